import { cached, sortBy } from './collections';
import { recall } from './memoize';
import { mapPausing, mayPause, type Progress, releaseLater } from './pauses';
import type { Recorded } from './reads';

/**
 * The steps of one long computation. After a pause it runs again from its start, and each step that was done gives its
 * result at once. A step is known by its place in the order, so every run must take the same steps.
 */
export interface Steps {
  /** Steps within it come from the `Steps` that it is given. */
  once<V>(compute: (inner: Steps) => V): V;
  /** An item that was under way at a pause is done again, so doing part of it twice must do no harm. */
  map<T, V>(items: readonly T[], compute: (item: T) => V): V[];
}

/** For work that does not pause. It keeps nothing. */
export const AT_ONCE: Steps = {
  once: (compute) => compute(AT_ONCE),
  map: (items, compute) => items.map((item) => compute(item)),
};

class KeptSteps implements Steps {
  private next = 0;
  private readonly done = new Map<number, Recorded<unknown>>();
  private underWay?: { steps: KeptSteps; progress: Progress };

  fromTheStart(): this {
    this.next = 0;
    return this;
  }

  once<V>(compute: (inner: Steps) => V): V {
    return this.take(({ steps }) => compute(steps.fromTheStart()));
  }

  map<T, V>(items: readonly T[], compute: (item: T) => V): V[] {
    return this.take(({ progress }) => mapPausing(progress, items, compute));
  }

  private take<V>(compute: (underWay: NonNullable<KeptSteps['underWay']>) => V): V {
    return recall(this.done, this.next++, () => {
      this.underWay ??= { steps: new KeptSteps(), progress: { values: [] } };
      const value = compute(this.underWay);
      this.underWay = undefined;
      return value;
    }) as V;
  }
}

/** For one kind of long computation. Its owner and key find its steps again, until no pause can lead back to it. */
export function stepwise() {
  const unfinished = new WeakMap<object, Map<unknown, KeptSteps>>();
  return <V>(owner: object, key: unknown, compute: (steps: Steps) => V): V => {
    if (!mayPause()) return compute(AT_ONCE);
    const own = unfinished.get(owner) ?? new Map<unknown, KeptSteps>();
    unfinished.set(owner, own);
    const value = compute(cached(own, key, () => new KeptSteps()).fromTheStart());
    releaseLater(() => own.delete(key));
    return value;
  };
}

/** As `sortBy`, where working out the keys takes long. */
export const sortInSteps = <V>(steps: Steps, values: readonly V[], keyOf: (value: V) => string | number): V[] =>
  steps.once((inner) => {
    const keys = inner.map(values, keyOf);
    return sortBy(values.keys(), (at) => keys[at] ?? '').map((at) => values[at] as V);
  });
