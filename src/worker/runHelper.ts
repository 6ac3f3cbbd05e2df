import { transfer, wrap } from 'comlink';
import type { Helper } from '../sources/files/runs/readRuns';
import RunWorker from './runWorker?worker';

export function startHelper(): Helper {
  const worker = new RunWorker();
  // The reader does without one that fails. Left alone, the error would pass for one of this worker.
  worker.onerror = (event) => event.preventDefault();
  const packRun = wrap<Helper['packRun']>(worker);
  return { packRun: (run) => packRun(transfer(run, [run.buffer])), stop: () => worker.terminate() };
}
