import { type Recorded, recording, replay } from './reads';

// Engine code is synchronous. It pauses by being left, with an exception, just after a result was remembered. When it
// is run again, it finds all that it had remembered, and so is soon back where it was.

const PAUSE = Symbol('pause');

/** A pause throws away what was not remembered, so at least this share of the time must have been. */
const LEAST_KEPT = 0.6;

interface Slice {
  task: Task;
  startedAt: number;
  /** The time that went into results that are remembered. */
  kept: number;
  /** Set while the work under way would not be found again. */
  isHeld: boolean;
  /** How many results are being computed, one within another. */
  depth: number;
}

let slice: Slice | undefined;

/** The results that some task has paused after, and that nobody has looked for since. */
const unclaimed = new Set<object>();

/** Work that is done a slice at a time. */
export class Task<V = unknown> {
  /** Unless it is found again, the last pause gained nothing, and the next must be further out. */
  pausedAfter?: { kept: object; depth: number };

  constructor(
    private readonly compute: () => V,
    readonly sliceMs: number,
  ) {}

  /** Gives nothing if it has paused. */
  run(): { value: V } | undefined {
    slice = { task: this, startedAt: performance.now(), kept: 0, isHeld: false, depth: 0 };
    try {
      return { value: this.compute() };
    } catch (error) {
      if (error !== PAUSE) throw error;
      return undefined;
    } finally {
      slice = undefined;
    }
  }

  /** Forgets the last pause. It must follow the last run. */
  end(): void {
    if (this.pausedAfter) unclaimed.delete(this.pausedAfter.kept);
  }
}

function isDue({ task, startedAt, kept, isHeld, depth }: Slice): boolean {
  if (isHeld || kept < task.sliceMs * LEAST_KEPT) return false;
  const spent = performance.now() - startedAt;
  const last = task.pausedAfter;
  const isInVain = last && unclaimed.has(last.kept) && depth >= last.depth;
  return !isInVain && spent >= task.sliceMs && kept >= spent * LEAST_KEPT;
}

function pauseAfter(kept: object, { task, depth }: Slice): never {
  task.end();
  task.pausedAfter = { kept, depth };
  unclaimed.add(kept);
  throw PAUSE;
}

/** Rules out a pause until the innermost result is remembered, where running again would start from something new. */
export function holdOn(): void {
  if (slice) slice.isHeld = true;
}

/** Computes a result that the caller remembers, and then passes to `withKept`. */
export function toKeep<V>(compute: () => V): Recorded<V> {
  const now = slice;
  if (!now || now.isHeld) return recording(compute);
  const [kept, startedAt] = [now.kept, performance.now()];
  now.depth++;
  const result = recording(compute);
  now.depth--;
  now.kept = kept + performance.now() - startedAt;
  now.isHeld = false;
  return result;
}

export function withKept<V>(result: Recorded<V>): V {
  if (slice && isDue(slice)) pauseAfter(result, slice);
  return replay(result);
}

export function reuse<V>(result: Recorded<V>): V {
  if (unclaimed.size) unclaimed.delete(result);
  return replay(result);
}

interface Progress {
  values: unknown[];
  /** What working them out has read. */
  soFar?: Recorded<unknown>;
}

/**
 * Makes a `map` for one long loop, which can pause after any item and go on from there. `owner` finds its place again,
 * so with the same owner it must get the same items, and give the same for each.
 */
export function pausingMap() {
  const paused = new WeakMap<object, Progress>();
  return <T, V>(owner: object, items: readonly T[], compute: (item: T) => V): V[] => {
    const [now, earlier] = [slice?.isHeld ? undefined : slice, paused.get(owner)];
    if (!now && !earlier) return items.map((item) => compute(item));
    const progress = earlier ?? { values: [] };
    paused.delete(owner);
    unclaimed.delete(progress);
    const reached = recording(() => advance(progress, items, compute, now));
    if (!reached.value) {
      paused.set(owner, Object.assign(progress, { soFar: reached }));
      throw PAUSE;
    }
    replay(reached);
    // A later pause would throw away what several slices have done.
    if (earlier) holdOn();
    return progress.values as V[];
  };
}

/** Tells whether it has come to the end. */
function advance<T>(progress: Progress, items: readonly T[], compute: (item: T) => unknown, now?: Slice): boolean {
  const { values, soFar } = progress;
  const [kept, startedAt] = [now?.kept ?? 0, performance.now()];
  if (soFar) replay(soFar);
  try {
    while (values.length < items.length) {
      values.push(compute(items[values.length] as T));
      if (!now) continue;
      now.kept = kept + performance.now() - startedAt;
      now.isHeld = false;
      if (isDue(now)) pauseAfter(progress, now);
    }
  } catch (error) {
    if (error !== PAUSE) throw error;
    return false;
  }
  if (now) now.kept = kept;
  return true;
}
