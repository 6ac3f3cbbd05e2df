import { expect, test } from 'vitest';
import { QUESTIONS } from '../features/questions';
import { cellText, levelCell } from '../model/view';
import { demo } from '../sources/demo/demo';
import { contextOf, NOW, rowsOf } from '../testing/contexts';
import { DEMO_THINGS, waysToAsk, wholeAnswer } from '../testing/questions';
import { Table } from './table';

const { current, baseline } = demo(NOW);
const context = contextOf(current, {}, { baseline });
const tables = waysToAsk(DEMO_THINGS).flatMap((way) =>
  Object.entries(wholeAnswer(context, way))
    .filter(([, value]) => value instanceof Table && value.size)
    .map(([field, table]) => ({ label: `${way.name}.${field} ${JSON.stringify(way.params)}`, table })),
);

const wordsOf = ({ text, sub = '', lines = [], items = [] }) => [
  ...[text, sub, ...lines].flatMap((each) => each.match(/\S+/g) ?? []),
  ...items.flatMap(wordsOf),
];
const lineOf = ({ cells }) => cells.map(cellText).join('|');

/** Page by page, because a table that is written out whole lacks the columns that only the screen has. */
function onScreen(table, filter) {
  const { length } = table.page({ filter, all: true }).rows;
  const rows = [];
  for (let page = 1; rows.length < length; page++) rows.push(...table.page({ filter, page }).rows);
  return rows;
}

test('in every table, each word that a row shows finds that row', () => {
  expect(tables.length).toBeGreaterThan(50);
  // A plan is filtered only by what running it does not change, or its rows would leave their own undo.
  for (const { label, table } of tables.filter((each) => !each.label.startsWith('plan.table'))) {
    const rows = onScreen(table);
    for (const word of new Set(rows.flatMap(({ cells }) => cells.flatMap(wordsOf)))) {
      const found = new Set(onScreen(table, word).map(lineOf));
      const missed = rows.filter((row) => row.cells.flatMap(wordsOf).includes(word) && !found.has(lineOf(row)));
      expect(missed.map(lineOf), `${label}: ${word}`).toEqual([]);
    }
  }
});

test('a word that no row shows finds none but a wildcard’s', () => {
  for (const { label, table } of tables) {
    const { rows } = table.page({ filter: 'undefined', all: true });
    expect(
      rows.map(lineOf).filter((line) => !line.includes('every resource')),
      label,
    ).toEqual([]);
  }
});

test('in every table, levels and severities sort by rank', () => {
  const scales = [
    ['restricted', 'baseline', 'privileged'],
    ['info', 'low', 'medium', 'high', 'critical'],
  ];
  let mixed = 0;
  for (const { label, table } of tables) {
    for (const [index, { id }] of table.page({ all: true }).columns.entries()) {
      const cells = table.page({ sort: id, all: true }).rows.map((row) => row.cells[index]);
      for (const scale of scales) {
        const ranks = cells
          .filter(({ tone, text }) => tone && scale.includes(text))
          .map(({ text }) => scale.indexOf(text));
        expect(ranks, `${label} by ${id}`).toEqual([...ranks].sort());
        if (new Set(ranks).size > 1) mixed++;
      }
    }
  }
  expect(mixed).toBeGreaterThan(15);
});

test('without a rule of its own, a column sorts levels by rank and numbers by size', () => {
  const sorted = (items, cell) =>
    new Table('', items, [{ id: 'a', title: 'A', cell }]).page({ sort: 'a' }).rows.map(({ cells }) => cells[0].text);
  expect(sorted([undefined, 'privileged', 'baseline', 'restricted'], levelCell)).toEqual([
    'restricted',
    'baseline',
    'privileged',
    'unknown',
  ]);
  expect(sorted(['1,000 pods', '10 pods', '2 pods'], String)).toEqual(['2 pods', '10 pods', '1,000 pods']);
});

test('the findings export adds titles and fixes, in the screen’s order, and they widen no filter', () => {
  const { table, groups } = QUESTIONS.findings(context);
  const { columns, rows } = table.page({ all: true, isExport: true });
  expect(columns.map(({ title }) => title)).toEqual([
    'Check',
    'Severity',
    'Object',
    'Evidence',
    'Finding',
    'Fix',
    'Id',
  ]);
  expect([...new Set(rows.map(({ cells }) => `${cells[4].text} ${cells[5].text}`))]).toEqual(
    groups.map(({ title, fix }) => `${title} ${fix}`),
  );
  expect(rowsOf(table)[0]).toHaveLength(4);
  expect(table.page({ filter: groups[0].fix, isExport: true }).matching).toBe(0);
});
