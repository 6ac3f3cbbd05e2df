import { Task } from '../model/pauses';

/** Other questions get their turn this often. */
export const SLICE_MS = 20;

/** Computes with pauses, until it is done or no longer wanted. `ms` leaves the pauses out. */
export async function inSlices<V>(compute: () => V, signal?: AbortSignal): Promise<{ value: V; ms: number }> {
  const task = new Task(compute, SLICE_MS);
  try {
    for (let ms = 0; ; ) {
      signal?.throwIfAborted();
      const startedAt = performance.now();
      const done = task.run();
      ms += performance.now() - startedAt;
      if (done) return { ...done, ms };
      await new Promise((resume) => setTimeout(resume));
    }
  } finally {
    task.end();
  }
}
