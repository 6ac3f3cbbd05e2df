import { policyTag } from '../model/launch';
import { AT_ONCE, type Steps } from '../model/steps';
import { escapeControls } from '../model/text';
import type { Cell, TablePage } from '../model/view';

export interface Chapter {
  title: string;
  lines?: string[];
  table?: TablePage;
}

export interface Printout {
  title: string;
  lead: string;
  facts: [name: string, value: string][];
  chapters: Chapter[];
}

const text = (plain: string): string => escapeControls(plain).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

const STYLE = `
@page { size: landscape; margin: 14mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt system-ui; } }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; color: #111; background: #fff; font: 10pt/1.4 system-ui, sans-serif; }
h1 { margin: 0; font-size: 18pt; }
h2 { margin: 1.4em 0 .4em; font-size: 12pt; break-after: avoid; }
.lead { margin: .3em 0 1em; font-size: 12pt; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1.5em; }
dt { font-weight: 600; }
dd { margin: 0; overflow-wrap: anywhere; }
ul { margin: .4em 0; padding-left: 1.2em; }
table { width: 100%; border-collapse: collapse; font-size: 9pt; }
th { border-bottom: 1.5px solid #111; }
th, td { padding: .3em .8em .3em 0; text-align: left; vertical-align: top; }
td { min-width: 7em; border-bottom: 1px solid #ccc; overflow-wrap: anywhere; }
td:first-child { min-width: 15em; }
td div + div { margin-top: .3em; }
tr { break-inside: avoid; }
small { display: block; color: #555; }
@media print { body { max-width: none; margin: 0; padding: 0; } }
`;

const small = (plain: string | undefined): string => (plain ? `<small>${text(plain)}</small>` : '');

/** Items that have details of their own take a line each. */
function cellHtml({ text: own, items = [], sub }: Cell): string {
  const list = items.some((each) => each.items ?? each.sub)
    ? items.map((each) => `<div>${cellHtml(each)}</div>`).join('')
    : small(items.map((each) => each.text).join(', '));
  return text(own) + list + small(sub);
}

const tableHtml = ({ columns, rows }: TablePage, steps: Steps): string =>
  [
    `<table><thead><tr>${columns.map(({ title }) => `<th scope="col">${text(title)}</th>`).join('')}</tr></thead><tbody>`,
    ...steps.map(rows, ({ cells }) => `<tr>${cells.map((cell) => `<td>${cellHtml(cell)}</td>`).join('')}</tr>`),
    '</tbody></table>',
  ].join('\n');

const chapterHtml = ({ title, lines = [], table }: Chapter, steps: Steps): string =>
  `<h2>${text(title)}</h2>\n${lines.length ? `<ul>${lines.map((line) => `<li>${text(line)}</li>`).join('')}</ul>\n` : ''}${table?.rows.length ? tableHtml(table, steps) : ''}`;

/** One page to print or file. It has no script, and loads nothing. */
export const toHtml = ({ title, lead, facts, chapters }: Printout, steps = AT_ONCE): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${policyTag("default-src 'none'; style-src 'unsafe-inline'")}
<meta name="viewport" content="width=device-width">
<title>${text(title)}</title>
<style>${STYLE}</style>
<main>
<h1>${text(title)}</h1>
<p class="lead">${text(lead)}</p>
<dl>${facts.map(([name, value]) => `<dt>${text(name)}</dt><dd>${text(value)}</dd>`).join('')}</dl>
${chapters.map((chapter) => steps.once((inner) => chapterHtml(chapter, inner))).join('\n')}
</main>
</html>
`;
