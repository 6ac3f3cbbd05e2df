import { proxy, wrap } from 'comlink';
import ClusterWorker from '../clusterWorker?worker';
import type { LiveStatus } from '../model/snapshot';
import type { Live, Origin } from '../worker/protocol';
import type { Session } from '../worker/session';
import { followChange } from './following';
import { hasLostChange } from './memory';
import { beginReading } from './readings';
import { clusterMeant, type Loaded, nextRevision, update } from './store';

/** The launcher also tries `default` unasked, for a context that names no namespace. */
const namedIn = ({ namespaces = [], typed = [] }: Live) => [
  ...namespaces.filter((name) => name !== 'default'),
  ...typed,
];

/** Loads in a new worker, so that a failure or a cancel leaves what was loaded untouched. None if it was cancelled. */
export async function loadInWorker(id: string, origin: Origin) {
  const worker = new ClusterWorker();
  const session = wrap<Session>(worker);
  const isInUse = () => clusterMeant(id)?.loaded?.session === session;
  let live: LiveStatus | undefined;
  const onStatus = (status: LiveStatus) => {
    live = status;
    if (isInUse()) update(id, { live });
  };
  let close = () => {};
  const closed = new Promise<void>((resolve) => {
    close = () => resolve(worker.terminate());
  });
  const reading = beginReading(id, 'current', giveUp);
  function giveUp() {
    close();
    reading.end();
  }
  async function read() {
    await session.open(
      origin,
      reading.onProgress,
      proxy(() => isInUse() && followChange(id)),
      proxy(onStatus),
    );
    const refused = origin.type === 'live' ? await session.refusedAmong(namedIn(origin)) : undefined;
    const summary = await session.summary();
    const loaded: Loaded = { key: nextRevision(), session, origin, sourceName: summary.name, refused, close, closed };
    return { loaded, summary };
  }
  const result = await new Promise<Awaited<ReturnType<typeof read>> | undefined>((resolve, reject) => {
    void closed.then(() => resolve(undefined));
    worker.onerror = ({ message }) =>
      reject(new Error(`The background worker stopped: ${message ?? 'it could not start'}.`));
    read().then(resolve, reject);
  }).catch((error) => {
    giveUp();
    throw error;
  });
  if (!result) return undefined;
  const { loaded, summary } = result;
  /** Puts it in place of what the cluster held. */
  function use(): void {
    const { loaded: earlier, isNamed, name } = clusterMeant(id) ?? {};
    earlier?.close();
    update(id, {
      loaded,
      name: isNamed ? name : summary.shortName,
      revision: loaded.key,
      live,
      readings: [],
      problem: undefined,
      demoReason: undefined,
      announcement: hasLostChange(id) ? { about: 'change-lost' } : undefined,
    });
  }
  return { loaded, summary, use, giveUp };
}
