export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

/** A list that has grown keeps room for 16 more items, which is most of its memory where there are many short ones. */
export function trim<K, V>(lists: Map<K, V[]>): void {
  for (const [key, values] of lists) if (values.length > 1) lists.set(key, values.slice());
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  trim(groups);
  return groups;
}

const NONE: never[] = [];

/** As `flat`, for a result that is kept and never changed: it has no room to spare, and may be one of the lists. */
export function joined<V>(lists: V[][]): V[] {
  const filled = lists.filter(({ length }) => length);
  if (filled.length < 2) return filled[0] ?? NONE;
  const all: V[] = [];
  for (const list of filled) for (const value of list) all.push(value);
  return all.slice();
}

export function mapValues<K, V, W>(map: Map<K, V>, convert: (value: V) => W): Map<K, W> {
  const converted = new Map<K, W>();
  for (const [key, value] of map) converted.set(key, convert(value));
  return converted;
}

export function cached<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as V;
  const value = compute();
  cache.set(key, value);
  return value;
}

export const unique = <V>(values: Iterable<V>): V[] => [...new Set(values)];

export function uniqueBy<V>(values: Iterable<V>, keyOf: (value: V) => unknown): V[] {
  const first = new Map<unknown, V>();
  for (const value of values) {
    const key = keyOf(value);
    if (!first.has(key)) first.set(key, value);
  }
  return [...first.values()];
}

const byKey = <K extends { key: string | number }>(a: K, b: K) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0);

/** Stable, and by code unit, so that no locale changes an answer's order. */
export function sortBy<V>(values: Iterable<V>, keyOf: (value: V) => string | number): V[] {
  const keyed: { value: V; key: string | number }[] = [];
  for (const value of values) keyed.push({ value, key: keyOf(value) });
  return keyed.sort(byKey).map(({ value }) => value);
}

export function firstOf<V, R>(values: Iterable<V>, attempt: (value: V) => R | undefined): R | undefined {
  for (const value of values) {
    const result = attempt(value);
    if (result !== undefined) return result;
  }
  return undefined;
}

export const present = <V>(value: V | undefined | null | false | '' | 0): value is V => Boolean(value);
