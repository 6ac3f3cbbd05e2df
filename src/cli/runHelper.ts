import { Worker } from 'node:worker_threads';
import { transfer, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Helper } from '../sources/files/runs/readRuns';

export function startHelper(): Helper {
  // The reader does without one that fails.
  const worker = new Worker(new URL('./runWorker.js', import.meta.url)).on('error', () => undefined);
  const packRun = wrap<Helper['packRun']>(nodeEndpoint(worker));
  return { packRun: (run) => packRun(transfer(run, [run.buffer])), stop: () => void worker.terminate() };
}
