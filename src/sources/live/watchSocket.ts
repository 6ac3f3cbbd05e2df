import type { Feed } from './feed';

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: { metadata?: { resourceVersion?: string } };
}

/** `refused`: it never opened. Only after `ended` is the feed sure to have missed nothing. */
export type WatchOutcome = 'ended' | 'expired' | 'broken' | 'refused';

/** The server ends each watch after this long; one that outlives it has lost its connection silently. */
const WATCH_SECONDS = 120;

export function watchUrl(base: string, feed: Feed): string {
  const query = new URLSearchParams({
    watch: 'true',
    allowWatchBookmarks: 'true',
    resourceVersion: feed.version ?? '',
    timeoutSeconds: String(WATCH_SECONDS),
  });
  return `${base.replace(/^http/, 'ws')}${feed.path}?${query}`;
}

/** What a watch needs of a WebSocket. */
export interface WatchSocket {
  onopen: (() => void) | null;
  onmessage: ((message: { data: unknown }) => void) | null;
  onerror: (() => void) | null;
  onclose: ((closing: { code: number }) => void) | null;
  close(): void;
}

interface Following {
  openWithinMs: number;
  signal: AbortSignal;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

/** Passes on the events of one watch, and tells how it ended. */
export function followSocket(
  socket: WatchSocket,
  { openWithinMs, signal, onOpen, onEvent }: Following,
): Promise<WatchOutcome> {
  return new Promise((resolve) => {
    let failure: WatchOutcome = 'refused';
    const fail = () => finish(failure);
    let overdue = setTimeout(fail, openWithinMs);
    function finish(outcome: WatchOutcome): void {
      clearTimeout(overdue);
      socket.onopen = socket.onmessage = null;
      signal.removeEventListener('abort', fail);
      socket.close();
      resolve(outcome);
    }
    signal.addEventListener('abort', fail);
    socket.onopen = () => {
      failure = 'broken';
      clearTimeout(overdue);
      overdue = setTimeout(fail, (WATCH_SECONDS + 15) * 1000);
      onOpen();
    };
    socket.onmessage = ({ data }) => {
      try {
        const event: WatchEvent = JSON.parse(String(data));
        if (event.type === 'ERROR') finish('expired');
        else onEvent(event);
      } catch {
        // An event that was cut off is a change that was missed.
        fail();
      }
    };
    socket.onerror = fail;
    socket.onclose = ({ code }) => finish(code === 1000 ? 'ended' : failure);
  });
}
