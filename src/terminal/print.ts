import { AsyncLocalStorage } from 'node:async_hooks';
import type { AnyTable } from '../answers/table';
import { toCsv, toMarkdown } from '../formats/tables';
import { groupBy } from '../model/collections';
import { gapLines } from '../model/gaps';
import type { WorkspaceNotice } from '../model/snapshot';
import { describeNotice, isUnlisted, isWarning } from '../model/snapshot';
import { count, escapeControls, escapeControlsInLines, formatNumber } from '../model/text';
import { type Caption, cellText, type Warning } from '../model/view';

export const OUTPUTS = ['table', 'json', 'csv', 'markdown'];

export const print = (text: string): void => void process.stdout.write(text);

/** Where several clusters are read at once: the name of the one that a message is about. */
export const aboutCluster = new AsyncLocalStorage<string>();

export function warn(message: string): void {
  const cluster = aboutCluster.getStore();
  process.stderr.write(`${escapeControlsInLines(cluster ? `${cluster}: ${message}` : message)}\n`);
}

/** JSON leaves some terminal controls as they are, so those are spelled out too. */
export const printJson = (value: unknown, indent = 2): void =>
  print(`${escapeControlsInLines(JSON.stringify(value, null, indent))}\n`);

/** Fits a namespace, a name and a kind. One far longer cell does not push every row apart. */
const WIDEST_PADDING = 100;

/** As kubectl prints: one line a row, so that grep finds whole rows. */
function printTable(table: AnyTable): void {
  const { columns, rows } = table.page({ all: true });
  const lines = [columns.map(({ title }) => title.toUpperCase()), ...rows.map(({ cells }) => cells.map(cellText))].map(
    (cells) => cells.map(escapeControls),
  );
  const widths = columns.map((_, index) =>
    lines.reduce((widest, cells) => Math.max(widest, Math.min(cells[index]?.length ?? 0, WIDEST_PADDING)), 0),
  );
  print(
    lines
      .map(
        (cells) =>
          `${cells
            .map((text, index) => text.padEnd(widths[index] ?? 0))
            .join('   ')
            .trimEnd()}\n`,
      )
      .join(''),
  );
}

/** Those that have rows, each under its title. */
export function printTables(tables: AnyTable[]): void {
  for (const table of tables.filter(({ size }) => size)) {
    print(`\n${table.title}\n`);
    printTable(table);
  }
}

const printedNotices = new Set<string>();

/** What must reach the user whatever the form of the output. */
export function printCaveats({ warnings, gaps }: Caption): void {
  const fresh = warnings.filter(({ text }) => !printedNotices.has(text));
  const linesOf = ({ text, remedy }: Warning) =>
    remedy
      ? [
          `Note: ${text}`,
          ...remedy.command.split('\n').map((line) => `  ${line}`),
          `Then ask again with ${remedy.option}.`,
        ]
      : [`Warning: ${text}`];
  for (const line of [...fresh.flatMap(linesOf), ...gapLines(gaps)]) warn(escapeControls(line));
}

export function printCaption(caption: Caption): void {
  for (const line of [caption.title, caption.source, ...caption.notes]) warn(escapeControls(line));
  printCaveats(caption);
}

const MOST = { ofACause: 5, remarks: 3, characters: 200 };

function printFirst(notices: WorkspaceNotice[], most: number): void {
  for (const line of notices.slice(0, most).map(describeNotice)) {
    printedNotices.add(line);
    warn(line);
  }
  if (notices.length > most) warn(`${formatNumber(notices.length - most)} more like these; -o json has them all.`);
}

/** What the user can mend or must know. What controllers install is left to the answers that it bears on. */
export function printNotices(notices: WorkspaceNotice[]): void {
  const isTelling = (each: WorkspaceNotice) => isWarning(each) || isUnlisted(each) || each.namespace || each.digest;
  const told = notices.filter((each) => isTelling(each) && !each.installer);
  for (const same of groupBy(told, ({ type }) => type).values()) printFirst(same, MOST.ofACause);
  const remarks = notices.filter((each) => !isTelling(each) && !each.installer);
  const isShort = (each: WorkspaceNotice) => each.message.length <= MOST.characters;
  if (remarks.length <= MOST.remarks && remarks.every(isShort)) printFirst(remarks, MOST.remarks);
  else warn(`${count(remarks.length, 'note')} on how the files were read; -o json lists them under "notices".`);
}

export interface Printable {
  caption: Caption;
  table: AnyTable;
  /** What the table leaves out, and a reader must not miss. The JSON holds them too. */
  apart?: AnyTable[];
  json(): unknown;
}

export function printAnswer({ caption, table, apart = [], json }: Printable, output: string): void {
  (output === 'table' ? printCaption : printCaveats)(caption);
  if (output === 'json') printJson(json());
  else if (output === 'csv') print(toCsv(table.page({ all: true, isExport: true }), caption));
  else if (output === 'markdown') print(toMarkdown(table.page({ all: true, isExport: true }), caption));
  else if (table.size) printTable(table);
  if (output === 'table') printTables(apart);
  else if (output !== 'json')
    for (const { title, size } of apart) if (size) warn(`${title}: ${formatNumber(size)}, which -o table lists.`);
}
