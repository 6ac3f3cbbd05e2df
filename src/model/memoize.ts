import { reuse, toKeep, withKept } from './pauses';
import type { Recorded } from './reads';

interface Cache<K, V> {
  get(key: K): Recorded<V> | undefined;
  set(key: K, result: Recorded<V>): unknown;
}

function recall<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => V): V {
  const known = cache.get(key);
  if (known) return reuse(known);
  const result = toKeep(() => compute(key));
  cache.set(key, result);
  return withKept(result);
}

/** Computes once per object, and lets the result go with it. What is computed from a cluster uses `derive`. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, Recorded<V>>();
  return (key) => recall(cache, key, compute);
}

/** As `memoize`, for each key within one owner. */
export function memoizeEach<O extends object, K, V>(compute: (owner: O, key: K) => V): (owner: O, key: K) => V {
  const cacheOf = memoize((_: O) => new Map<K, Recorded<V>>());
  return (owner, key) => recall(cacheOf(owner), key, () => compute(owner, key));
}

/** Makes something large for one `use`, and keeps it only through the pauses of that. */
export function meanwhile<O extends object, K, T>(make: (owner: O, key: K) => T) {
  const cacheOf = memoize((_: O) => new Map<K, Recorded<T>>());
  return <V>(owner: O, key: K, use: (made: T) => V): V => {
    const cache = cacheOf(owner);
    const value = use(recall(cache, key, () => make(owner, key)));
    cache.delete(key);
    return value;
  };
}

/** The same object for the same owner and key, where a `pausingMap` goes by both. */
export const jointly = memoizeEach((_owner: object, _key: unknown) => ({}));
