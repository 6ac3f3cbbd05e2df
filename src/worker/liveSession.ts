import { WORKLOAD_KINDS } from '../model/kinds';
import type { Snapshot } from '../model/snapshot';
import { takingTurns } from '../model/turns';
import type { Connection } from '../sources/live/api';
import type { Listed } from '../sources/live/listed';
import type { WatchSocket } from '../sources/live/watchSocket';
import type { Listener, Live } from './protocol';

export const currentTime = () => new Date().toISOString();

/** Another object after each change. */
export interface Changes {
  /** How often anything but workloads has changed. */
  ofRights: number;
}

export interface LiveSession {
  snapshot(): Snapshot;
  changes(): Changes;
  setPaused(paused: boolean): void;
}

/** A browser has six connections to an origin, and the heartbeat needs one. */
const MOST_REQUESTS = 5;

/** Events come in bursts, so the page is told of them together. Pods come and go all day; rights do not. */
const GATHERING_MS = { workloads: 600, others: 50 };

/** Lists the cluster and keeps up with it. */
export async function openLive(
  { base, name, namespaces, isTunnelled }: Live,
  listener: Listener,
): Promise<LiveSession> {
  // Files and the demo have no use for this code.
  const [{ connect }, { watch }, { tunnelledFetch, watchOver }] = await Promise.all([
    import('../sources/live/liveCluster'),
    import('../sources/live/watch'),
    import('../sources/live/tunnel'),
  ]);
  const connection: Connection = {
    base,
    fetch: isTunnelled ? tunnelledFetch(new URL(base).origin) : (...request) => fetch(...request),
    sleep: (ms) => new Promise((wake) => setTimeout(wake, ms)),
    inTurn: takingTurns(MOST_REQUESTS),
  };
  const openSocket = (url: string) =>
    isTunnelled ? watchOver(connection.fetch, url) : (new WebSocket(url) as WatchSocket);
  const cluster = await connect(connection, { name, namespaces, onProgress: listener.onProgress });
  /** Made only once it is asked for. */
  let snapshot: Snapshot | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let publishedAt = Date.now();
  let isOfRights = false;
  let changes: Changes = { ofRights: 0 };
  /** The last sign of life at which nothing was behind. */
  let currentAt = currentTime();
  let problem: string | undefined;
  let stop = () => {};

  function current(): Snapshot {
    snapshot ??= cluster.snapshot(new Date(publishedAt).toISOString());
    return snapshot;
  }

  function publish(): void {
    timer = undefined;
    publishedAt = Date.now();
    snapshot = undefined;
    changes = { ofRights: changes.ofRights + Number(isOfRights) };
    isOfRights = false;
    listener.onChange();
  }

  function onChange(kind?: Listed): void {
    const isUrgent = !kind || (typeof kind === 'string' && !WORKLOAD_KINDS.includes(kind));
    if (timer && (isOfRights || !isUrgent)) return;
    isOfRights = isUrgent;
    clearTimeout(timer);
    const wait = isUrgent ? 0 : publishedAt + GATHERING_MS.workloads - Date.now();
    timer = setTimeout(publish, Math.max(wait, GATHERING_MS.others));
  }

  function onHealth(reason: string | undefined): void {
    if (!reason) currentAt = currentTime();
    if (reason === problem) return;
    problem = reason;
    tellStatus();
  }

  function tellStatus(): void {
    listener.onStatus({ state: problem ? 'stale' : 'live', since: currentAt, reason: problem });
  }

  function keepUp(): void {
    stop = watch(cluster, { connection, openSocket, onChange, onHealth });
    tellStatus();
  }

  function setPaused(paused: boolean): void {
    stop();
    if (paused) {
      listener.onStatus({ state: 'paused', since: currentAt });
      return;
    }
    keepUp();
    // A list may have ended during the pause.
    onChange();
  }

  keepUp();
  return { snapshot: current, changes: () => changes, setPaused };
}
