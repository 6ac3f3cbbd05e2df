import { ASSUMPTION_KEYS, type ViewOptions } from '../model/assumptions';
import type { Link, Params } from '../model/view';

const SINGLE_OPTIONS = ['cluster', ...ASSUMPTION_KEYS] as const;

/** The URL parameters that stay from page to page. */
const OPTION_PARAMS: string[] = [...SINGLE_OPTIONS, 'hideNames', 'without'];

export function viewOptionsOf(query: URLSearchParams): ViewOptions {
  const assumptions = Object.fromEntries(
    SINGLE_OPTIONS.flatMap((key) => (query.get(key) ? [[key, query.get(key)]] : [])),
  );
  return { ...assumptions, hideNames: query.has('hideNames'), without: query.getAll('without') };
}

/** A link's address, under some view options. A `without` in the link adds to theirs. */
export function hrefOf({ path, params = {} }: Link, options: ViewOptions): string {
  const query = new URLSearchParams();
  for (const key of SINGLE_OPTIONS) if (options[key]) query.set(key, options[key]);
  if (options.hideNames) query.set('hideNames', '1');
  for (const key of options.without ?? []) if (key !== params.without) query.append('without', key);
  for (const [key, value] of Object.entries(params)) if (value) query.append(key, value);
  return `#${path}${query.size ? `?${query}` : ''}`;
}

export function parseView(
  path: string,
  query: URLSearchParams,
): { link: Link & { params: Params }; options: ViewOptions } {
  const params = Object.fromEntries([...query].filter(([key]) => !OPTION_PARAMS.includes(key)));
  return { link: { path, params }, options: viewOptionsOf(query) };
}

export const queryOf = (params: Params): string =>
  new URLSearchParams(Object.entries(params).flatMap(([key, value]) => (value ? [[key, value]] : []))).toString();
