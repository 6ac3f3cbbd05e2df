import { WORKLOAD_KINDS } from '../model/kinds';
import type { Snapshot } from '../model/snapshot';
import { takingTurns } from '../model/turns';
import type { Connection } from '../sources/live/api';
import type { Listed } from '../sources/live/listed';
import type { WatchSocket } from '../sources/live/watchSocket';
import type { Listener, Live } from './protocol';

export const currentTime = () => new Date().toISOString();

export interface LiveSession {
  snapshot(): Snapshot;
  setPaused(paused: boolean): void;
}

const SHORTEST_WAIT_MS = 50;
/** A browser has six connections to an origin, and the heartbeat needs one. */
const MOST_REQUESTS = 5;

/** How far apart updates are, by how long their answers take. Pods come and go all day; rights do not. */
const SPACING = {
  workloads: (busyMs: number) => Math.max(2 * busyMs, Math.min(40 * busyMs, 30_000)),
  others: (busyMs: number) => 2 * busyMs,
};

interface Load {
  isBusy(): boolean;
  /** How long the last answers took. */
  busyFor(): number;
}

/** Lists the cluster and keeps up with it. */
export async function openLive(
  { base, name, namespaces, isTunnelled }: Live,
  listener: Listener,
  load: Load,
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
  let snapshot = cluster.snapshot(currentTime());
  let timer: ReturnType<typeof setTimeout> | undefined;
  let publishedAt = 0;
  let spacing = SPACING.workloads;
  /** The last sign of life at which nothing was behind. */
  let currentAt = currentTime();
  let problem: string | undefined;
  let stop = () => {};

  function publish(): void {
    timer = undefined;
    // An update would withdraw the questions under way, and in a busy cluster none would ever be answered.
    if (load.isBusy() || Date.now() < publishedAt + spacing(load.busyFor())) {
      timer = setTimeout(publish, SHORTEST_WAIT_MS);
      return;
    }
    spacing = SPACING.workloads;
    publishedAt = Date.now();
    snapshot = cluster.snapshot(currentTime());
    listener.onChange();
  }

  function onChange(kind?: Listed): void {
    if (!kind || (typeof kind === 'string' && !WORKLOAD_KINDS.includes(kind))) spacing = SPACING.others;
    if (!timer) timer = setTimeout(publish, SHORTEST_WAIT_MS);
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
  return { snapshot: () => snapshot, setPaused };
}
