import { reuse, toKeep, withKept } from './pauses';
import type { Recorded } from './reads';

interface Cache<K, V> {
  get(key: K): Recorded<V> | undefined;
  set(key: K, result: Recorded<V>): unknown;
}

export function recall<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => V): V {
  const known = cache.get(key);
  return known ? reuse(known) : workOut(cache, key, compute);
}

/** Apart from `recall`, so that finding a result allocates nothing. */
function workOut<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => V): V {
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
  const within = memoize((owner: O) => ({ cache: new Map<K, Recorded<V>>(), of: (key: K) => compute(owner, key) }));
  return (owner, key) => {
    const { cache, of } = within(owner);
    return recall(cache, key, of);
  };
}
