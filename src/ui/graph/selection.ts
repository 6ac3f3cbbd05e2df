import { uniqueBy } from '../../model/collections';
import type { Card, Graph, Route, Subgraph } from '../../model/graph';
import { refKey } from '../../model/ref';
import type { Layout } from './layout';
import { isLinkId, joins } from './linkIds';
import type { Tile } from './tiles';

const idsIn = ({ cards }: Tile) => cards.map(({ id }) => id);

/** A subject's own routes. For any other card, edge or route, all that pass through it. */
export function routesOf({ routes }: Graph, layout: Layout | undefined, selected: string | undefined): Route[] {
  if (!selected) return [];
  const own = routes.filter(({ id, cards }) => id === selected || cards[0] === selected);
  if (own.length) return own;
  if (!isLinkId(selected)) return routes.filter(({ cards }) => cards.includes(selected));
  const link = layout?.links.find(({ from, to }) => joins(selected, idsIn(from), idsIn(to)));
  return link?.routes ?? routes.filter(({ cards }) => joins(selected, cards, cards));
}

const withoutColumn = (id: string) => id.replace(/^\d+:/, '');

/** The id that a card has now. It changes with the column, as when an answer gains longer paths. */
export const movedCard = ({ cards }: Graph, id: string): string | undefined =>
  cards.find((card) => withoutColumn(card.id) === withoutColumn(id))?.id;

/** The routes that stay on a path, which is given as the keys of its objects. */
export function routesAlong({ routes, cards }: Graph, path: string[]): Route[] {
  const onPath = new Set(cards.filter(({ ref }) => ref && path.includes(refKey(ref))).map(({ id }) => id));
  const along = routes.filter((route) => route.cards.every((id) => onPath.has(id)));
  return along.length ? along : [{ id: '', cards: [...onPath], style: 'plain', steps: [] }];
}

/** The ids of the tiles and edges to keep lit; none where nothing is selected. */
export function litBy({ tiles, links }: Layout, routes: Route[]): Set<string> | undefined {
  if (!routes.length) return undefined;
  const [cards, ids] = [new Set(routes.flatMap((route) => route.cards)), new Set(routes.map(({ id }) => id))];
  return new Set([
    ...tiles.filter(({ tile }) => tile.cards.some(({ id }) => cards.has(id))).map(({ tile }) => tile.id),
    ...links.filter((link) => link.routes.some(({ id }) => ids.has(id))).map(({ id }) => id),
  ]);
}

/** One route by itself. */
export const onlySelected = (graph: Graph, route: Route): Graph => ({
  ...graph,
  routes: [route],
  cards: graph.cards.filter(({ id }) => route.cards.includes(id)).map((card) => ({ ...card, group: undefined })),
});

/** The graph with some routes that it had only counted. Their subjects leave the count. */
export function withTraced(graph: Graph, traced: Subgraph): Graph {
  const fresh = traced.cards.filter(({ id }) => !graph.cards.some((card) => card.id === id));
  const starts = fresh.filter(({ id }) => traced.routes.some(({ cards }) => cards[0] === id));
  const counting = (column: number) => graph.cards.find((card) => card.rest && card.column === column);
  const lessened = (card: Card) => {
    const taken = starts.filter(({ column }) => counting(column) === card).length;
    return taken ? { ...card, rest: Math.max(1, (card.rest ?? 0) - taken) } : card;
  };
  return {
    ...graph,
    cards: [...fresh, ...graph.cards.map(lessened)],
    routes: uniqueBy([...traced.routes, ...graph.routes], ({ id }) => id),
  };
}
