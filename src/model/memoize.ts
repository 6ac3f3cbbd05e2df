import { type Consulted, consultApart, noteGaps } from './gaps';

interface Cache<K, V> {
  get(key: K): Consulted<V> | undefined;
  set(key: K, result: Consulted<V>): unknown;
}

/** A remembered result brings its gaps along, so that no answer loses them by asking second. */
function recall<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => V): V {
  let result = cache.get(key);
  if (!result) {
    result = consultApart(() => compute(key));
    cache.set(key, result);
  }
  noteGaps(result.gaps);
  return result.value;
}

/** Computes once per object, and lets the result go with it. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, Consulted<V>>();
  return (key) => recall(cache, key, compute);
}

/** As `memoize`, for each key within one owner. */
export function memoizeEach<O extends object, K, V>(compute: (owner: O, key: K) => V): (owner: O, key: K) => V {
  const cacheOf = memoize((_: O) => new Map<K, Consulted<V>>());
  return (owner, key) => recall(cacheOf(owner), key, () => compute(owner, key));
}

/** An index reads everything, and a look-up needs little of it. So it notes no gaps, and its look-ups must. */
export const memoizeIndex = <K extends object, V>(build: (key: K) => V): ((key: K) => V) =>
  memoize((key) => consultApart(() => build(key)).value);
