import { markdownTable } from 'markdown-table';
import Papa from 'papaparse';
import { AT_ONCE } from '../model/steps';
import { escapeControls, escapeControlsInLines } from '../model/text';
import { type Caption, captionLines, cellText, type TablePage } from '../model/view';

/** Backslashes end markup. GitHub links addresses and @names even so, which a word joiner after the sign prevents. */
export const markdownText = (text: string): string =>
  escapeControls(text)
    .replace(/[\\`*_[\]<>|~&#!$]/g, '\\$&')
    .replace(/(?<![\w.])@|:(?=\/\/)|(?<=www)\./gi, '$&\u2060');

export function markdownCode(code: string, language = ''): string {
  const longest = Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${escapeControlsInLines(code.trimEnd())}\n${fence}`;
}

export const markdownRows = ({ columns, rows }: TablePage): string =>
  markdownTable(
    [columns.map(({ title }) => title), ...rows.map(({ cells }) => cells.map(cellText))].map((cells) =>
      cells.map(markdownText),
    ),
    { alignDelimiters: false },
  );

export const markdownCaption = (caption: Caption): string =>
  `## ${markdownText(caption.title)}\n\n${captionLines(caption).map(markdownText).join('  \n')}`;

export const toMarkdown = (table: TablePage, caption: Caption): string =>
  `${markdownCaption(caption)}\n\n${markdownRows(table)}\n`;

/** The library's own pattern misses a formula after spaces, and one in a cell of several lines. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** A CSV has no caption, so under a what-if every row says so. A line at a time, since there can be 100,000. */
export function csvOf<T>(
  titles: string[],
  rows: readonly T[],
  cellsOf: (row: T) => string[],
  { whatIf }: Pick<Caption, 'whatIf'>,
  steps = AT_ONCE,
): string {
  const [heading, mark] = whatIf ? [['What if'], [whatIf]] : [[], []];
  const lineOf = (cells: string[]) =>
    [Papa.unparse([cells.map(escapeControls)], { escapeFormulae: FORMULA, quotes: true }), '\r\n'].join('');
  return lineOf(titles.concat(heading)) + steps.map(rows, (row) => lineOf(cellsOf(row).concat(mark))).join('');
}

export const toCsv = ({ columns, rows }: TablePage, caption: Pick<Caption, 'whatIf'>): string =>
  csvOf(
    columns.map(({ title }) => title),
    rows,
    ({ cells }) => cells.map(cellText),
    caption,
  );
