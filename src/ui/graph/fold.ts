import { append, cached, groupBy, unique } from '../../model/collections';
import type { Card, EdgeStyle, Graph, Route } from '../../model/graph';
import { count } from '../../model/text';
import { foldColumn, type Opened, type Room } from './foldColumn';
import { linkId } from './linkIds';
import type { Tile, Unit } from './tiles';

export interface TileLink {
  id: string;
  from: Tile;
  to: Tile;
  style: EdgeStyle;
  routes: Route[];
  /** The cards that it stands for: bindings, groups, techniques and merged roles. */
  through: Card[];
  /** How many subjects take it. */
  weight: number;
}

export interface Folded {
  columns: { index: number; units: Unit[] }[];
  links: TileLink[];
}

/** For each card, those that start the routes through it. */
function startsOf({ routes }: Graph): Map<string, string[]> {
  const starts = new Map<string, string[]>();
  for (const { cards } of routes) for (const id of cards) append(starts, id, cards[0] ?? '');
  return starts;
}

const isMergeable = ({ columns }: Graph, card: Card) => columns[card.column]?.isMergeable && !card.tone && !card.accent;

/** The same graph, where a role that serves one subject is a note on that subject's card. */
export function withMergedRoles(graph: Graph): Graph {
  const starts = startsOf(graph);
  const inner = new Set(graph.routes.flatMap(({ cards }) => cards.slice(1, -1)));
  const isOwn = (card: Card) =>
    isMergeable(graph, card) && inner.has(card.id) && unique(starts.get(card.id) ?? []).length === 1;
  const own = groupBy(graph.cards.filter(isOwn), ({ id }) => starts.get(id)?.[0]);
  const cards = graph.cards.map((card): Card => {
    const [first, ...others] = own.get(card.id) ?? [];
    if (isOwn(card)) return { ...card, asEdge: 'plain' };
    if (!first) return card;
    const noun = graph.columns[first.column]?.noun ?? '';
    return { ...card, hint: others.length ? count(others.length + 1, noun) : `${noun} ${first.name}` };
  });
  return { ...graph, cards };
}

function linksOf({ routes, cards }: Graph, tiles: Map<string, Tile>): TileLink[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const links = new Map<string, TileLink>();
  for (const route of routes) {
    let from: Tile | undefined;
    let fromCard = '';
    let through: Card[] = [];
    for (const id of route.cards) {
      const to = tiles.get(id);
      if (!to) {
        through.push(byId.get(id) as Card);
        continue;
      }
      if (from) {
        const style = route.cards.indexOf(id) <= route.cards.indexOf(route.plainUntil ?? '') ? 'plain' : route.style;
        const fresh: TileLink = {
          id: linkId(fromCard, id),
          from,
          to,
          style,
          routes: [],
          through: [],
          weight: 0,
        };
        const link = cached(links, linkId(from.id, to.id), () => fresh);
        // A style marks only the part of a way that is special.
        if (link.style !== style) link.style = 'plain';
        link.routes.push(route);
        link.through.push(...through.filter((card) => !link.through.includes(card)));
      }
      [from, fromCard, through] = [to, id, []];
    }
  }
  for (const link of links.values())
    link.weight = [...groupBy(link.routes, (route) => route.cards[0]).values()].reduce(
      (sum, [route]) => sum + (route?.weight ?? 1),
      0,
    );
  return [...links.values()];
}

/** Groups cards, column by column, until each column fits its room. No route is dropped. */
export function fold(graph: Graph, roomOf: (column: number) => Room, opened: Opened, isMerging: boolean): Folded {
  const starts = startsOf(graph);
  const tiles = new Map<string, Tile>();
  /** A role whose subjects are all set aside, or all in one collapsed tile, goes onto their edges. */
  const isAbsorbed = (card: Card) => {
    const holders = unique((starts.get(card.id) ?? []).map((id) => tiles.get(id)));
    const isAside = holders.every(
      (tile) => tile?.members && tile.cards.every(({ group }) => group && !opened.open.includes(group)),
    );
    const isInOne = isMerging && holders.length === 1 && holders[0]?.members;
    return isMergeable(graph, card) && !opened.pinned.includes(card.id) && (isAside || isInOne);
  };
  const columns = graph.columns.flatMap((_, index) => {
    const cards = graph.cards.filter((card) => card.column === index && !card.asEdge && !isAbsorbed(card));
    if (!cards.length) return [];
    const units = foldColumn(graph, cards, roomOf(index), opened);
    for (const tile of units.flatMap((unit) => unit.tiles)) for (const { id } of tile.cards) tiles.set(id, tile);
    return [{ index, units }];
  });
  return { columns, links: linksOf(graph, tiles) };
}
