import { refKey } from '../../model/ref';
import type { Graph, Route } from '../../model/view';
import { edgeId } from './layout';

/** The whole routes that a selected card or route is part of. */
export const routesOf = ({ routes }: Graph, selected: string | undefined): Route[] =>
  selected ? routes.filter(({ id, cards }) => id === selected || cards.includes(selected)) : [];

/** The routes that stay on a path, which is given as the keys of its objects. */
export function routesAlong({ routes, cards }: Graph, path: string[]): Route[] {
  const onPath = new Set(cards.filter(({ ref }) => ref && path.includes(refKey(ref))).map(({ id }) => id));
  const along = routes.filter((route) => route.cards.every((id) => onPath.has(id)));
  return along.length ? along : [{ id: '', cards: [...onPath], style: 'plain', why: [] }];
}

/** The ids of the cards and edges to keep lit; none where nothing is selected. */
export function litBy(routes: Route[]): Set<string> | undefined {
  if (!routes.length) return undefined;
  return new Set(
    routes.flatMap(({ cards }) => [...cards, ...cards.slice(1).map((to, index) => edgeId(cards[index] ?? '', to))]),
  );
}
