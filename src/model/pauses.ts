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
}

let slice: Slice | undefined;

/** The results that some task has paused after, and that nobody has looked for since. */
const unclaimed = new Set<object>();

/** Work that is done a slice at a time. */
export class Task<V = unknown> {
  /** Unless it is found again, the last pause gained nothing, and the task must not pause again. */
  pausedAfter?: object;

  constructor(
    private readonly compute: () => V,
    readonly sliceMs: number,
  ) {}

  /** Gives nothing if it has paused. */
  run(): { value: V } | undefined {
    slice = { task: this, startedAt: performance.now(), kept: 0, isHeld: false };
    try {
      return { value: this.compute() };
    } catch (error) {
      if (error !== PAUSE) throw error;
      return undefined;
    } finally {
      slice = undefined;
    }
  }

  /** Must follow the last run. */
  end(): void {
    if (this.pausedAfter) unclaimed.delete(this.pausedAfter);
  }
}

function isDue({ task, startedAt, kept, isHeld }: Slice, alsoKept = 0): boolean {
  if (isHeld || kept + alsoKept < task.sliceMs * LEAST_KEPT) return false;
  const spent = performance.now() - startedAt;
  const isInVain = task.pausedAfter && unclaimed.has(task.pausedAfter);
  return !isInVain && spent >= task.sliceMs && kept + alsoKept >= spent * LEAST_KEPT;
}

function pauseAfter(kept: object, { task }: Slice): never {
  task.pausedAfter = kept;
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
  const result = recording(compute);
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

type Steps<V> = Generator<unknown, V>;

interface Progress<V> {
  steps: Steps<V>;
  /** What the steps so far have read. */
  soFar?: Recorded<unknown>;
}

/**
 * For a long loop, which can then pause wherever it yields and go on from there. Before its first yield it pauses as
 * other code does, and starts again, so that is the place to get what it needs. It does not remember its result, so
 * it goes straight into `derive` or `memoize`.
 */
export function stepwise<O extends object, V, K = void>(
  start: (owner: O, key: K) => Steps<V>,
): (owner: O, key: K) => V {
  const paused = new WeakMap<O, Map<K, Progress<V>>>();
  return (owner, key) => {
    const progress = paused.get(owner)?.get(key) ?? { steps: start(owner, key) };
    paused.get(owner)?.delete(key);
    unclaimed.delete(progress);
    const reached = recording(() => advance(progress));
    if (reached.value || !slice) return (replay(reached) as { value: V }).value;
    progress.soFar = reached;
    paused.set(owner, (paused.get(owner) ?? new Map()).set(key, progress));
    return pauseAfter(progress, slice);
  };
}

/** Takes steps up to the last, or until a pause is due. */
function advance<V>({ steps, soFar }: Progress<V>): { value: V } | undefined {
  if (soFar) replay(soFar);
  let step = soFar ? undefined : steps.next();
  const [now, startedAt] = [slice, performance.now()];
  // An exception would end the generator, so nothing within a step may pause.
  slice = undefined;
  try {
    while (!step?.done) {
      step = steps.next();
      if (now && !step.done && isDue(now, performance.now() - startedAt)) return undefined;
    }
    return step;
  } finally {
    slice = now;
  }
}

export function* mapInSteps<T, V>(items: Iterable<T>, compute: (item: T) => V): Steps<V[]> {
  const values: V[] = [];
  for (const item of items) yield values.push(compute(item));
  return values;
}
