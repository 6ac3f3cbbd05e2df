import { Task } from '../model/pauses';
import { afterMessages } from '../model/turns';

/** Other questions get their turn this often. */
export const SLICE_MS = 20;
/** The time that the page needs to draw a first result and ask for its rows. */
const REST_MS = 40;

let restsUntil = 0;

async function afterRest(): Promise<void> {
  while (performance.now() < restsUntil) await new Promise((wake) => setTimeout(wake, restsUntil - performance.now()));
}

/** Holds long work back for a moment, so that a first result and the questions which follow it find the worker free. */
export function makeWay(): Promise<void> {
  restsUntil = performance.now() + REST_MS;
  return afterRest();
}

let line: Promise<unknown> = Promise.resolve();

/** Long work takes turns, so a new question waits for one slice, however much is under way. */
function inTurn<V>(slice: () => V): Promise<V> {
  const done = line.then(afterMessages).then(afterRest).then(slice);
  line = done.catch(() => undefined);
  return done;
}

/** Computes with pauses, until it is done or no longer wanted. `ms` leaves the pauses out. */
export async function inSlices<V>(
  compute: () => V,
  signal?: AbortSignal,
  sliceMs = SLICE_MS,
): Promise<{ value: V; ms: number }> {
  const task = new Task(compute, sliceMs);
  let ms = 0;
  function slice() {
    signal?.throwIfAborted();
    const startedAt = performance.now();
    const done = task.run();
    ms += performance.now() - startedAt;
    return done;
  }
  try {
    let done = slice();
    while (!done) done = await inTurn(slice);
    return { ...done, ms };
  } finally {
    task.end();
  }
}
