import { dequal } from 'dequal/lite';
import { messageOf } from '../../model/errors';
import { refKey, refOf } from '../../model/ref';
import type { Connection } from './api';
import type { Feed } from './feed';

export interface WatchOptions {
  connection: Connection;
  /** WebSockets, because six watches over fetch use up a browser's connections to the origin. */
  openSocket(url: string): WebSocket;
  onChange(): void;
  /** Called with a reason when some feed falls behind, and with none once all are current again. */
  onHealth(problem: string | undefined): void;
}

interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: { metadata?: { resourceVersion?: string } };
}

/** Chromium refuses a 256th socket. Feeds beyond this number are listed again at intervals. */
const MOST_SOCKETS = 200;
const POLL_MS = 30_000;
const RETRY_MS = { first: 250, whileDown: 2000, calmAfter: 5000 };
/** The server ends each watch after this long; one that outlives it has lost its connection silently. */
const WATCH_SECONDS = 120;

/** Keeps the feeds current until the returned function is called. */
export function watch(feeds: Feed[], options: WatchOptions): () => void {
  const { connection } = options;
  const sockets = new Set<WebSocket>();
  const problems = new Map<Feed, string>();
  let stopped = false;

  function report(feed: Feed, problem?: string): void {
    const changed = problem ? problems.get(feed) !== problem : problems.has(feed);
    if (problem) problems.set(feed, problem);
    else problems.delete(feed);
    if (changed && !stopped) options.onHealth([...problems.values()][0]);
  }

  function apply(feed: Feed, { type, object: raw }: WatchEvent): void {
    feed.version = raw.metadata?.resourceVersion ?? feed.version;
    const object = type === 'BOOKMARK' ? undefined : feed.slim(raw);
    if (!object) return;
    const key = refKey(refOf(object));
    // Most events change only fields that no answer reads.
    if (type !== 'DELETED' && dequal(feed.objects.get(key), object)) return;
    if (type === 'DELETED') feed.objects.delete(key);
    else feed.objects.set(key, object);
    options.onChange();
  }

  function follow(feed: Feed): Promise<'ended' | 'expired' | 'broken'> {
    const query = new URLSearchParams({
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: feed.version ?? '',
      timeoutSeconds: String(WATCH_SECONDS),
    });
    const socket = options.openSocket(`${connection.base.replace(/^http/, 'ws')}${feed.path}?${query}`);
    sockets.add(socket);
    return new Promise((resolve) => {
      const finish = (outcome: 'ended' | 'expired' | 'broken') => {
        clearTimeout(overdue);
        sockets.delete(socket);
        socket.onmessage = null;
        socket.close();
        resolve(outcome);
      };
      const overdue = setTimeout(() => finish('broken'), (WATCH_SECONDS + 15) * 1000);
      socket.onopen = () => report(feed);
      socket.onmessage = ({ data }) => {
        const event: WatchEvent = JSON.parse(String(data));
        if (event.type === 'ERROR') finish('expired');
        else apply(feed, event);
      };
      socket.onerror = () => finish('broken');
      socket.onclose = ({ code }) => finish(code === 1000 ? 'ended' : 'broken');
    });
  }

  async function relist(feed: Feed): Promise<boolean> {
    const before = feed.objects;
    try {
      await feed.load(connection);
    } catch (error) {
      report(feed, messageOf(error));
      return false;
    }
    if (!stopped && !dequal([...before.values()], [...feed.objects.values()])) options.onChange();
    return true;
  }

  async function keepWatching(feed: Feed): Promise<void> {
    let wait = RETRY_MS.first;
    while (!stopped) {
      const startedAt = Date.now();
      const outcome = await follow(feed);
      if (stopped) return;
      if (outcome === 'broken' && !problems.has(feed))
        report(feed, `The watch on ${feed.kind} objects was refused or broke.`);
      if (Date.now() - startedAt > RETRY_MS.calmAfter) wait = RETRY_MS.first;
      // A socket never says why it was refused; the list that catches up does.
      await connection.sleep(wait);
      while (!stopped && outcome !== 'ended' && !(await relist(feed))) await connection.sleep(RETRY_MS.whileDown);
      wait = Math.min(wait * 2, POLL_MS);
    }
  }

  async function keepPolling(feed: Feed): Promise<void> {
    for (await connection.sleep(POLL_MS); !stopped; await connection.sleep(POLL_MS)) {
      if (await relist(feed)) report(feed);
    }
  }

  for (const [index, feed] of feeds.entries())
    void (feed.isList && index < MOST_SOCKETS ? keepWatching : keepPolling)(feed);
  return () => {
    stopped = true;
    for (const socket of sockets) socket.close();
  };
}
