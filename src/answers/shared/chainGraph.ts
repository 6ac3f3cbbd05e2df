import { append, cached, groupBy, uniqueBy } from '../../model/collections';
import { kindLabel, type Ref, refKey } from '../../model/ref';
import { count } from '../../model/text';
import type { Caption, Card, Cell, EdgeStyle, Graph, Route } from '../../model/view';
import { type AnyTable, Table } from './table';

export interface Chain {
  cards: Card[];
  style?: EdgeStyle;
  why: string[];
}

/** Items that are collapsed into one card until it is expanded. */
export interface ItemGroup<T> {
  id: string;
  holds(item: T): boolean;
  /** What it counts, such as "limited grant". */
  noun: string;
  /** Where several items can be one of those. */
  keyOf?(item: T): string;
}

interface Spec<T> {
  caption: Caption;
  columns: string[];
  /** Most important first: what does not fit is taken from the end. */
  items: T[];
  chain(item: T): Chain;
  /** The cards that still show where a collapsed item leads. */
  tail(item: T): Card[];
  /** Where an item starts, if not in the first column. */
  start?(item: T): number;
  /** What one item is, such as "grant". */
  noun: string;
  groups?: ItemGroup<T>[];
  /** The ids of the expanded groups. */
  open: string[];
  rows?: number;
}

export interface GraphAnswer {
  caption: Caption;
  graph: Graph;
  table: AnyTable;
}

const MORE = 'more';
const ROWS = { usual: 14, opened: 80 };
/** After this many items that do not fit, the rest are not tried. */
const PATIENCE = 200;
/** A collapsed card that leads to more places than this shows only where they end. */
const MOST_TAILS = 3;

export const refCard = (column: number, target: Ref, extra: Partial<Card> = {}): Card => ({
  id: `${column}:${refKey(target)}`,
  column,
  kind: target.namespace
    ? `${target.kind === 'ServiceAccount' ? 'Account' : kindLabel(target.kind)} · ${target.namespace}`
    : kindLabel(target.kind),
  name: target.name,
  ref: target,
  ...extra,
});

export const textCard = (column: number, id: string, kind: string, name: string, extra: Partial<Card> = {}): Card => ({
  id: `${column}:${id}`,
  formerId: `${column}:${kind}/${name}`,
  column,
  kind,
  name,
  ...extra,
});

const routeId = (cards: Card[]) => cards.map(({ id }) => id).join('>');

/** Draws whole chains until a column is full, and collapses the rest into counted cards: no drawn path is ever cut. */
export function chainGraph<T>(spec: Spec<T>): GraphAnswer {
  const { open } = spec;
  const most = open.length ? ROWS.opened : (spec.rows ?? ROWS.usual);
  const cards = new Map<string, Card>();
  const routes = new Map<string, Route>();
  const heights = spec.columns.map(() => 0);
  const draw = (chain: Chain) => {
    for (const card of chain.cards.filter(({ id }) => !cards.has(id))) {
      cards.set(card.id, card);
      heights[card.column] = (heights[card.column] ?? 0) + 1;
    }
    const id = routeId(chain.cards);
    const route = cached(routes, id, () => ({
      id,
      cards: chain.cards.map((card) => card.id),
      style: chain.style ?? 'plain',
      why: [],
    }));
    for (const line of chain.why) if (!route.why.includes(line)) route.why.push(line);
  };

  const more: ItemGroup<T> = { id: MORE, holds: () => true, noun: `more ${spec.noun}` };
  const closed = (spec.groups ?? []).filter(({ id }) => !open.includes(id));
  const collapsed = new Map<ItemGroup<T>, T[]>();
  for (const item of spec.items) {
    const group = closed.find((each) => each.holds(item));
    const chain = group || (collapsed.get(more)?.length ?? 0) > PATIENCE ? undefined : spec.chain(item);
    const fits = chain?.cards.every(({ id, column }) => cards.has(id) || (heights[column] ?? 0) < most);
    if (chain && fits) draw(chain);
    else append(collapsed, group ?? more, item);
  }

  const labels: string[] = [];
  for (const group of [more, ...closed]) {
    const items = collapsed.get(group);
    if (!items) continue;
    const { id, noun, keyOf } = group;
    const label = (some: T[]) => count(keyOf ? new Set(some.map(keyOf)).size : some.length, noun);
    const isStuck = group === more && most === ROWS.opened;
    labels.push(label(items));
    for (const [column, same] of groupBy(items, (item) => spec.start?.(item) ?? 0)) {
      const head: Card = {
        id: `collapsed:${id}:${column}`,
        column,
        kind: isStuck ? 'Only in the table' : 'Collapsed',
        name: label(same),
        isCollapsed: true,
        expand: isStuck ? undefined : { id, label: `Show ${noun}s` },
      };
      const tails = uniqueBy(same.map(spec.tail), routeId);
      for (const whole of tails) {
        const tail = whole
          .slice(tails.length > MOST_TAILS ? -1 : 0)
          .filter((card) => cards.has(card.id) || (heights[card.column] ?? 0) < most + 8);
        draw({ cards: [head, ...tail], style: 'collapsed', why: [] });
      }
    }
  }

  const notes = labels.length ? [...spec.caption.notes, `Collapsed: ${labels.join('; ')}.`] : spec.caption.notes;
  const graph = {
    caption: { ...spec.caption, notes },
    columns: spec.columns,
    cards: [...cards.values()],
    routes: [...routes.values()],
    expanded: open,
  };
  return { caption: spec.caption, graph, table: chainTable(spec) };
}

function chainTable<T>({ caption, columns, items, chain }: Spec<T>): AnyTable {
  let last: [T, Chain] | undefined;
  const chainOf = (item: T) => {
    if (!last || last[0] !== item) last = [item, chain(item)];
    return last[1];
  };
  const cell = (item: T, column: number): Cell => {
    const { cards } = chainOf(item);
    const card = cards.find((each) => each.column === column);
    return card
      ? { text: card.name, sub: card.kind, select: card === cards[0] ? routeId(cards) : card.id }
      : { text: '' };
  };
  return new Table(caption.title, items, [
    ...columns.map((title, column) => ({ id: `column-${column}`, title, cell: (item: T) => cell(item, column) })),
    { id: 'why', title: 'Why', cell: (item) => chainOf(item).why.join(' ') },
  ]);
}
