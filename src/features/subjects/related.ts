import { type AnyTable, type Column, Table } from '../../answers/table';
import type { Ref } from '../../model/ref';
import { formatNumber } from '../../model/text';
import { type Cell, linkTo, type Section } from '../../model/view';

export const LIST_IDS = [
  'rules',
  'holders',
  'bindings',
  'subjects',
  'members',
  'groups',
  'workloads',
  'sccs',
  'parts',
  'wholes',
  'unknown',
] as const;

/** What an object is tied to: the start of the list stands beside its rights, and all of it is a table. */
export interface Related {
  id: (typeof LIST_IDS)[number];
  title: string;
  table: AnyTable;
  /** Said in place of an empty list, which is otherwise left out. */
  none?: string;
  first: Cell[];
}

export const PREVIEWED = 6;

interface Spec<T> extends Pick<Related, 'id' | 'title' | 'none'> {
  items: T[];
  cell(item: T): Cell;
  /** By default `cell` alone. */
  columns?: Column<T>[];
}

export const related = <T>({ items, cell, columns, ...rest }: Spec<T>): Related => ({
  ...rest,
  first: items.slice(0, PREVIEWED).map(cell),
  table: new Table(rest.title, items, columns ?? [{ id: 'name', title: 'Name', cell }]),
});

export function relatedSection(owner: Ref, { id, title, table, none, first }: Related): Section | undefined {
  if (!table.size) return none ? { title, text: none } : undefined;
  const { path, params } = linkTo(owner);
  const whole = { text: `Show all ${formatNumber(table.size)}`, link: { path, params: { ...params, tab: id } } };
  return { title, items: first, whole: table.size > first.length ? whole : undefined };
}
