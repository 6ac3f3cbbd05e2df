import type { Assumptions, Lens } from '../model/assumptions';
import type { Link } from '../model/view';

const ASSUMPTIONS: (keyof Assumptions)[] = [
  'syncMode',
  'pssVersion',
  'gardenerVersion',
  'seedAuthorizer',
  'seedRestriction',
];

/** The URL parameters that stay from page to page. */
export const LENS_PARAMS: string[] = [...ASSUMPTIONS, 'hideNames', 'without'];

export function lensOf(query: URLSearchParams): Lens {
  const assumptions = Object.fromEntries(ASSUMPTIONS.flatMap((key) => (query.get(key) ? [[key, query.get(key)]] : [])));
  return { ...assumptions, hideNames: query.has('hideNames'), without: query.getAll('without') };
}

/** A link's address, under a lens. A `without` in the link adds to the lens's. */
export function hrefOf({ path, params = {} }: Link, lens: Lens): string {
  const query = new URLSearchParams();
  for (const key of ASSUMPTIONS) if (lens[key]) query.set(key, lens[key]);
  if (lens.hideNames) query.set('hideNames', '1');
  for (const key of lens.without ?? []) if (key !== params.without) query.append('without', key);
  for (const [key, value] of Object.entries(params)) if (value) query.append(key, value);
  return `#${path}${query.size ? `?${query}` : ''}`;
}
