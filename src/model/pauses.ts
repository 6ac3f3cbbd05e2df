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
  /** The least depth at which a result was remembered. */
  outermost: number;
  pausedAfter?: Pause;
  /** What to let go of once the results under way are remembered, the innermost last. */
  releases: (() => void)[];
}

interface Pause {
  kept: object;
  depth: number;
}

let slice: Slice | undefined;

/** The results that some task has paused after, and that nobody has looked for since. */
const unclaimed = new Set<object>();

/** Work that is done a slice at a time. */
export class Task<V = unknown> {
  /** Unless it is found again, the last pause gained nothing, and the next must be further out. */
  pausedAfter?: Pause;
  sliceMs: number;

  constructor(
    private readonly compute: () => V,
    private readonly usualMs: number,
  ) {
    this.sliceMs = usualMs;
  }

  /** Gives nothing if it has paused. */
  run(): { value: V } | undefined {
    const now: Slice = {
      task: this,
      startedAt: performance.now(),
      kept: 0,
      isHeld: false,
      depth: 0,
      outermost: Infinity,
      releases: [],
    };
    slice = now;
    try {
      const value = this.compute();
      for (const release of now.releases) release();
      return { value };
    } catch (error) {
      if (error !== PAUSE) throw error;
      // Work that goes round in circles gets longer slices each time, and so always comes to an end.
      const wasInVain = this.pausedAfter && unclaimed.has(this.pausedAfter.kept);
      this.sliceMs = Math.max(this.usualMs, this.sliceMs * (wasInVain ? 1.25 : 0.95));
      this.end();
      this.pausedAfter = now.pausedAfter;
      if (now.pausedAfter) unclaimed.add(now.pausedAfter.kept);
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

function isDue({ task, startedAt, kept, isHeld, depth, outermost }: Slice): boolean {
  if (isHeld || kept < task.sliceMs * LEAST_KEPT) return false;
  const spent = performance.now() - startedAt;
  const last = task.pausedAfter;
  const isInVain = last && unclaimed.has(last.kept) && Math.min(depth, outermost) >= last.depth;
  return !isInVain && spent >= task.sliceMs && kept >= spent * LEAST_KEPT;
}

/** For what a pause would need again, until the innermost result under way is remembered. */
export function releaseLater(release: () => void): void {
  slice?.releases.push(release);
}

/** Rules out a pause until the innermost result is remembered, where running again would start from something new. */
export function holdOn(): void {
  if (slice) slice.isHeld = true;
}

/** Computes a result that the caller remembers, and then passes to `withKept`. */
export function toKeep<V>(compute: () => V): Recorded<V> {
  const now = slice;
  if (!now || now.isHeld) return recording(compute);
  const [kept, startedAt, releases] = [now.kept, performance.now(), now.releases.length];
  now.depth++;
  const result = recording(compute);
  now.depth--;
  now.outermost = Math.min(now.outermost, now.depth);
  while (now.releases.length > releases) now.releases.pop()?.();
  now.kept = kept + performance.now() - startedAt;
  now.isHeld = false;
  return result;
}

export function withKept<V>(result: Recorded<V>): V {
  if (!slice || !isDue(slice)) return replay(result);
  slice.pausedAfter = { kept: result, depth: slice.depth };
  throw PAUSE;
}

export function reuse<V>(result: Recorded<V>): V {
  if (unclaimed.size) unclaimed.delete(result);
  return replay(result);
}

/** Whether the work under way may be left at all. */
export const mayPause = (): boolean => slice?.isHeld === false;

/** How far a long loop has come. */
export interface Progress {
  values: unknown[];
  /** What working them out has read. */
  soFar?: Recorded<unknown>;
}

/** A `map` that can pause after any item, and goes on from there when it gets the same progress and items again. */
export function mapPausing<T, V>(progress: Progress, items: readonly T[], compute: (item: T) => V): V[] {
  const now = mayPause() ? slice : undefined;
  unclaimed.delete(progress);
  const reached = recording(() => advance(progress, items, compute, now));
  if (reached.value) {
    replay(reached);
    return progress.values as V[];
  }
  progress.soFar = reached;
  throw PAUSE;
}

/** Tells whether it has come to the end. */
function advance<T>(progress: Progress, items: readonly T[], compute: (item: T) => unknown, now?: Slice): boolean {
  const { values, soFar } = progress;
  const [kept, startedAt, done, depth] = [now?.kept ?? 0, performance.now(), values.length, now?.depth ?? 0];
  if (soFar) replay(soFar);
  try {
    while (values.length < items.length) {
      values.push(compute(items[values.length] as T));
      if (!now) continue;
      now.kept = kept + performance.now() - startedAt;
      now.isHeld = false;
      if (isDue(now)) throw PAUSE;
    }
  } catch (error) {
    if (error !== PAUSE) throw error;
    // The items that are done are a gain, whether or not the result that the pause came after is asked for again.
    if (now && values.length > done) now.pausedAfter = { kept: progress, depth };
    return false;
  }
  if (now) now.kept = kept;
  return true;
}
