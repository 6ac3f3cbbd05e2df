import type { Level } from './level';
import { fullName, kindLabel, type Ref, refKey } from './ref';
import type { Gap } from './snapshot';

/** What answers hand to the page and to the terminal: plain data that both can print. */
export type Tone = 'good' | 'warn' | 'bad' | 'unknown' | 'muted' | 'info';

export type Params = Record<string, string | undefined>;

export interface Link {
  path: string;
  params?: Params;
}

export interface Cell {
  text: string;
  sub?: string;
  tone?: Tone;
  mono?: boolean;
  /** Shows each part of `sub`, between semicolons, on a line of its own. */
  isList?: boolean;
  link?: Link;
  /** Makes the cell a button that selects this id. */
  select?: string;
}

export interface Row {
  id: string;
  cells: Cell[];
}

export interface TableView {
  filter?: string;
  /** A column's title, with a leading "-" for descending. */
  sort?: string;
  page?: number;
  all?: boolean;
}

export interface TablePage {
  title: string;
  columns: string[];
  rows: Row[];
  total: number;
  matching: number;
  first: number;
  page: number;
  pages: number;
}

/** One part of an explanation. */
export interface Section {
  title: string;
  /** A word or two beside the title. */
  verdict?: Cell;
  text?: string;
  items?: Cell[];
  code?: string;
  /** Lines that start with +, - or a space. */
  diff?: string;
}

export interface Caption {
  title: string;
  /** Cluster and time. */
  source: string;
  notes: string[];
  gaps: Gap[];
}

export interface Card {
  id: string;
  column: number;
  kind: string;
  name: string;
  sub?: string;
  tone?: Tone;
  ref?: Ref;
  /** Set on a card that stands for several: the name by which it is opened. */
  fold?: string;
  facts?: string[];
}

export type EdgeStyle = 'plain' | 'unseen' | 'limited' | 'folded' | 'added' | 'removed' | 'leaving';

/** One whole way through a graph. Selecting any of its cards lights all of it. */
export interface Route {
  id: string;
  cards: string[];
  style: EdgeStyle;
  why: string[];
}

export interface Graph {
  caption: Caption;
  columns: string[];
  cards: Card[];
  routes: Route[];
  /** Folds that are open, and can be closed again. */
  opened: string[];
}

export const levelTone = (level: Level | null | undefined): Tone =>
  level ? ({ restricted: 'good', baseline: 'warn', privileged: 'bad' } as const)[level] : 'unknown';

export const levelCell = (level: Level | null | undefined, sub?: string): Cell => ({
  text: level ?? 'unknown',
  tone: levelTone(level),
  sub,
});

export const namespaceLink = (name: string): Link => ({ path: `/namespaces/${encodeURIComponent(name)}` });

export function linkTo(target: Ref): Link {
  if (target.kind === 'Namespace') return namespaceLink(target.name);
  if (target.kind === 'SecurityContextConstraints') return { path: '/sccs', params: { focus: refKey(target) } };
  if (target.kind === 'Seed') return { path: '/seeds', params: { seed: target.name } };
  return { path: '/object', params: { ref: refKey(target) } };
}

export const refCell = (target: Ref, note?: string): Cell => ({
  text: fullName(target),
  sub: note ? `${kindLabel(target.kind)} · ${note}` : kindLabel(target.kind),
  link: linkTo(target),
});

export const cellText = ({ text, sub }: Cell): string => (sub ? `${text} (${sub})` : text);

export function captionLines({ source, notes, gaps }: Caption): string[] {
  const unread = gaps.map((gap) =>
    gap.state === 'partial' ? `${kindLabel(gap.kind)} (${gap.reason})` : kindLabel(gap.kind),
  );
  return [source, ...notes, ...(gaps.length ? [`Not read, so there may be more: ${unread.join(', ')}.`] : [])];
}
