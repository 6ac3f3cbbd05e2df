export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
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
