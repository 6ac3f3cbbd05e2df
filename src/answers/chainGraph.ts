import { dequal } from 'dequal/lite';
import { cached } from '../model/collections';
import type { Card, EdgeStyle, Graph, GraphColumn, Route, Subgraph } from '../model/graph';
import { AT_ONCE } from '../model/steps';
import type { Caption, Cell } from '../model/view';
import { type AnyTable, Table } from './table';

export interface Chain {
  /** `drawnIn` puts a card in another column of the picture than of the table. */
  cards: (Card & { drawnIn?: number })[];
  style?: EdgeStyle;
  plainUntil?: string;
  steps: Cell[];
}

/** Items whose cards start collapsed into one. */
export interface ItemGroup<T> {
  id: string;
  adjective: string;
  holds(item: T): boolean;
}

interface Outline {
  id: string;
  column: number;
  tail: Card[];
  style?: EdgeStyle;
}

interface Spec<T> {
  caption: Caption;
  columns: GraphColumn[];
  edgeMeaning: string;
  limitedMeaning?: string;
  accentMeaning?: string;
  /** Riskiest first. */
  items: T[];
  chain(item: T): Chain;
  /** For the many items that are only counted: the id and column of the first card, and the cards that show where it leads. */
  outline(item: T): Outline;
  groups?: ItemGroup<T>[];
}

export interface GraphAnswer {
  caption: Caption;
  graph: Graph;
  /** The routes through a card, or the one of an id, even if the graph only counts them. */
  trace(id: string): Subgraph;
}

/** Of each group, and of the others. It is several windows' worth, and bounds what crosses to the page. */
const MOST_CHAINS = 200;

const routeId = (cards: Card[]) => cards.map(({ id }) => id).join('>');

class Builder {
  readonly cards = new Map<string, Card>();
  readonly routes = new Map<string, Route>();
  private readonly inSight = new Set<Card>();
  private readonly counted = new Set<string>();
  private last?: { group?: string; head: Card; tail: Card[]; route: Route };

  add({ cards, style = 'plain', plainUntil, steps }: Chain, group?: string): Route {
    for (const [place, { drawnIn, ...card }] of cards.entries()) {
      const kept = cached(this.cards, card.id, () => ({ ...card, column: drawnIn ?? card.column }));
      // What an item of no group passes stays in sight.
      if (!group) this.inSight.add(kept);
      kept.group = this.inSight.has(kept) ? undefined : (kept.group ?? (place ? undefined : group));
    }
    const id = routeId(cards);
    const route = cached(this.routes, id, () => ({
      id,
      cards: cards.map((card) => card.id),
      style,
      plainUntil,
      steps: [],
    }));
    const isKnown = ({ text, sub }: Cell) => route.steps.some((step) => step.text === text && step.sub === sub);
    route.steps.push(...steps.filter((step) => !isKnown(step)));
    return route;
  }

  /** Adds an item as one of the rest, unless its first card is there already. */
  count({ id, column, tail, style }: Outline, group?: string): void {
    const [own, last] = [this.cards.get(id), this.last];
    // Tens of thousands in a row can end alike.
    const same =
      !own && last && last.group === group && last.head.column === column && dequal(last.tail, tail) ? last : undefined;
    const head = own ?? same?.head ?? cached(this.cards, `rest:${group}:${column}`, () => restCard(column, group));
    const route = same?.route ?? this.add({ cards: [head, ...tail], style, steps: [] }, group);
    if (own) return;
    if (!same) this.last = { group, head, tail, route };
    route.weight = (route.weight ?? 0) + 1;
    if (!this.counted.has(id)) head.rest = (head.rest ?? 0) + 1;
    this.counted.add(id);
  }

  get result(): Subgraph {
    return { cards: [...this.cards.values()], routes: [...this.routes.values()] };
  }
}

/** Apart from `chainGraph`, so that an answer does not hold all that went into building it. */
const tracing =
  <T>(items: T[], chain: Spec<T>['chain']) =>
  (id: string): Subgraph => {
    const traced = new Builder();
    for (const item of items) {
      const each = chain(item);
      if (routeId(each.cards) === id || each.cards.some((card) => card.id === id)) traced.add(each);
      if (traced.routes.size === MOST_CHAINS) break;
    }
    return traced.result;
  };

/** Gives the first items whole and counts the others, so that no subject is dropped. */
export function chainGraph<T>(
  { items, chain, outline, groups = [], ...described }: Spec<T>,
  steps = AT_ONCE,
): GraphAnswer {
  const groupIds = steps.map(items, (item) => groups.find(({ holds }) => holds(item))?.id);
  const { built, others } = steps.once(() => {
    const first = { built: new Builder(), others: [] as number[] };
    const given = new Map<string | undefined, number>();
    for (const [at, group] of groupIds.entries()) {
      const amount = given.get(group) ?? 0;
      if (amount < MOST_CHAINS) first.built.add(chain(items[at] as T), group);
      else first.others.push(at);
      given.set(group, amount + 1);
    }
    return first;
  });
  steps.map(others, (at) => built.count(outline(items[at] as T), groupIds[at]));
  return {
    caption: described.caption,
    graph: {
      ...described,
      ...built.result,
      groups: Object.fromEntries(groups.map(({ id, adjective }) => [id, adjective])),
    },
    trace: tracing(items, chain),
  };
}

const restCard = (column: number, group: string | undefined): Card => ({
  id: `rest:${group}:${column}`,
  column,
  group,
  kind: '',
  icon: '',
  name: '',
});

/** A row for each chain, whose cells select its cards. */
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
      ? {
          text: card.name,
          sub: card.kind,
          tone: card.icon === 'level' ? card.tone : undefined,
          select: card === cards[0] ? routeId(cards) : card.id,
        }
      : { text: '' };
  };
  return new Table(caption.title, items, [
    ...columns.map(({ title }, column) => ({ id: `column-${column}`, title, cell: (item: T) => cell(item, column) })),
    {
      id: 'why',
      title: 'Why',
      cell: (item) =>
        chainOf(item)
          .steps.map(({ text, sub }) => (sub ? `${text}: ${sub}`.replace(/\.?$/, '.') : text))
          .join(' '),
    },
  ]);
}

export const chainGraphAndTable = <T>(spec: Spec<T>, steps = AT_ONCE) => ({
  ...chainGraph(spec, steps),
  table: chainTable(spec),
});

/** The outline of a chain that is cheap to build whole. */
export function outlineOf({ cards, style }: Chain): Outline {
  return { id: cards[0]?.id ?? '', column: cards[0]?.column ?? 0, tail: cards.slice(1).slice(-1), style };
}

/** The columns of a subject's way through RBAC. */
export const GRANT_COLUMNS: GraphColumn[] = [
  { title: 'Subject', noun: 'subject' },
  { title: 'Binding', noun: 'binding' },
  { title: 'Role', noun: 'role', isMergeable: true },
];
