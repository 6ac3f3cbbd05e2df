import type { Connection } from '../ingest/live/api';
import { connect } from '../ingest/live/liveCluster';
import { watch } from '../ingest/live/watch';
import type { Snapshot } from '../model/snapshot';
import type { Listener, Live } from './protocol';

export const now = () => new Date().toISOString();

export interface LiveSession {
  snapshot(): Snapshot;
  setPaused(paused: boolean): void;
}

const SHORTEST_WAIT_MS = 50;

/** Lists the cluster and keeps up with it. `busyFor` spaces updates out by how long the last answers took. */
export async function openLive(
  { base, name, namespaces }: Live,
  listener: Listener,
  busyFor: () => number,
): Promise<LiveSession> {
  const connection: Connection = {
    base,
    fetch: (...request) => fetch(...request),
    sleep: (ms) => new Promise((wake) => setTimeout(wake, ms)),
  };
  const cluster = await connect(connection, { name, namespaces, onProgress: listener.onProgress });
  let snapshot = cluster.snapshot(now());
  let timer: ReturnType<typeof setTimeout> | undefined;
  let publishedAt = 0;
  let staleSince: string | undefined;
  let stop = () => {};

  function publish(): void {
    timer = undefined;
    publishedAt = Date.now();
    snapshot = cluster.snapshot(now());
    listener.onChange();
  }

  function onChange(): void {
    if (!timer) timer = setTimeout(publish, Math.max(SHORTEST_WAIT_MS, publishedAt + 2 * busyFor() - Date.now()));
  }

  function onHealth(reason: string | undefined): void {
    staleSince = reason && (staleSince ?? now());
    listener.onStatus(staleSince ? { state: 'stale', since: staleSince, reason } : { state: 'live', since: now() });
  }

  function setPaused(paused: boolean): void {
    stop();
    if (paused) {
      listener.onStatus({ state: 'paused', since: staleSince ?? now() });
      return;
    }
    stop = watch(cluster.feeds, { connection, openSocket: (url) => new WebSocket(url), onChange, onHealth });
    onHealth(undefined);
  }

  setPaused(false);
  return { snapshot: () => snapshot, setPaused };
}
