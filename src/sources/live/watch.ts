import { dequal } from 'dequal/lite';
import { messageOf } from '../../model/errors';
import type { Connection } from './api';
import { type ApiError, failedWith, isFatal } from './failures';
import type { Feed } from './feed';
import { startHeartbeat } from './heartbeat';
import type { Listed } from './listed';
import type { LiveCluster } from './liveCluster';
import { followSocket, type WatchEvent, type WatchSocket, watchUrl } from './watchSocket';

export interface WatchOptions {
  connection: Connection;
  /** WebSockets, because six watches over fetch use up a browser's connections to the origin. */
  openSocket(url: string): WatchSocket;
  /** Names the kind, where only one has changed. */
  onChange(kind?: Listed): void;
  /** Called with a reason while something is behind, and with none at each sign of life while all is current. */
  onHealth(problem: string | undefined): void;
}

/** Chromium refuses a 256th socket. Feeds beyond this number are listed again at intervals. */
const MOST_SOCKETS = 200;
const POLL_MS = 30_000;
const RETRY_MS = { first: 250, afterFailedList: 2000, calmAfter: 5000 };
/** The list that explains a refused watch has this long, before the feed counts as behind. */
const EXPLAIN_MS = 3000;
/** A browser opens its sockets to one host one after another. */
const OPEN_MS = { first: 20_000, eachOther: 500 };
/** After this many refusals in a row, a feed that can be listed counts as current by that alone. */
const REFUSALS_BEFORE_POLLING = 2;

const longer = (wait: number) => Math.min(wait * 2, POLL_MS);

/** Keeps the cluster current until the returned function is called. */
export function watch(cluster: Omit<LiveCluster, 'snapshot'>, options: WatchOptions): () => void {
  const { connection } = options;
  /** Each is aborted when its feed is no longer wanted. */
  const running = new Map<Feed, AbortController>();
  const watches = new Map<Feed, AbortController>();
  const problems = new Map<Feed | 'discovery', string>();
  let outage: string | undefined;
  let stopped = false;
  let isDiscovering = false;
  let isRecovering = false;

  const heartbeat = startHeartbeat(connection, cluster.uid, (failure) => {
    outage = failure ? messageOf(failure) : undefined;
    // A socket that has been through an outage may be dead without knowing it.
    if (outage) for (const each of watches.values()) each.abort();
    else void lookForNewApis();
    tellHealth();
  });

  function tellHealth(): void {
    if (!stopped) options.onHealth(outage ?? problems.values().next().value);
  }

  function report(about: Feed | 'discovery', problem?: string): void {
    if (problem && (about === 'discovery' || running.has(about))) problems.set(about, problem);
    else problems.delete(about);
    tellHealth();
  }

  function apply(feed: Feed, { type, object: raw }: WatchEvent): void {
    feed.version = raw.metadata?.resourceVersion ?? feed.version;
    tellHealth();
    if (type !== 'BOOKMARK' && feed.apply(raw, type === 'DELETED')) options.onChange(feed.kind);
  }

  /** What may no longer be read is unknown, and the rest is as current as before. */
  function giveUp(feed: Feed, error: ApiError): void {
    const isNews = feed.refusal?.failure !== error.failure;
    feed.refuse(error);
    report(feed);
    if (isNews) takeUpChanges();
  }

  /** Lists the feed again, however many tries that takes, and tells whether it had been refused. */
  async function catchUp(feed: Feed, signal: AbortSignal): Promise<boolean> {
    for (let wait = RETRY_MS.afterFailedList; !signal.aborted; wait = longer(wait)) {
      await heartbeat.confirmed();
      if (signal.aborted) break;
      const { objects: before, refusal } = feed;
      try {
        await feed.load(connection);
        if (refusal) {
          cluster.regained(feed);
          takeUpChanges();
        } else if (!stopped && !dequal([...before.values()], [...feed.objects.values()])) options.onChange(feed.kind);
        return Boolean(refusal);
      } catch (error) {
        if (failedWith(error, 'forbidden', 'not-found')) giveUp(feed, error);
        else if (!refusal)
          report(feed, isFatal(error) ? error.message : `${feed.name} objects cannot be listed: ${messageOf(error)}`);
        await connection.sleep(wait);
      }
    }
    return false;
  }

  async function watchOnce(feed: Feed) {
    const control = new AbortController();
    watches.set(feed, control);
    const outcome = await followSocket(options.openSocket(watchUrl(connection.base, feed)), {
      openWithinMs: OPEN_MS.first + OPEN_MS.eachOther * watches.size,
      signal: control.signal,
      onOpen: () => report(feed),
      onEvent: (event) => apply(feed, event),
    });
    watches.delete(feed);
    return outcome;
  }

  async function keepWatching(feed: Feed, signal: AbortSignal): Promise<void> {
    let wait = RETRY_MS.first;
    let refusals = 0;
    const fallBehind = () =>
      feed.refusal || problems.has(feed) || report(feed, `The watch on ${feed.name} objects was refused or broke.`);
    await (feed.refusal ? catchUp(feed, signal) : heartbeat.confirmed());
    while (!signal.aborted) {
      const startedAt = Date.now();
      const outcome = await watchOnce(feed);
      if (signal.aborted) return;
      refusals = outcome === 'refused' ? refusals + 1 : 0;
      if (outcome === 'broken') fallBehind();
      const overdue = refusals && refusals <= REFUSALS_BEFORE_POLLING ? setTimeout(fallBehind, EXPLAIN_MS) : undefined;
      if (!refusals && Date.now() - startedAt > RETRY_MS.calmAfter) wait = RETRY_MS.first;
      await connection.sleep(refusals === 1 ? RETRY_MS.first : wait);
      // A socket never says why it was refused; the list that catches up does.
      const wasRefused = (outcome !== 'ended' || outage) && (await catchUp(feed, signal));
      clearTimeout(overdue);
      if (refusals >= REFUSALS_BEFORE_POLLING) report(feed);
      if (wasRefused) refusals = 0;
      wait = wasRefused ? RETRY_MS.first : longer(wait);
    }
  }

  async function keepPolling(feed: Feed, signal: AbortSignal): Promise<void> {
    for (await connection.sleep(POLL_MS); !signal.aborted; await connection.sleep(POLL_MS)) {
      await catchUp(feed, signal);
      report(feed);
    }
  }

  function end(feed: Feed): void {
    running.get(feed)?.abort();
    running.delete(feed);
    watches.get(feed)?.abort();
    if (problems.has(feed)) report(feed);
  }

  /** Follows the feeds that the cluster has now, and tells whether any is new. */
  function followFeeds(): boolean {
    const wanted = new Set(cluster.feeds());
    for (const feed of running.keys()) if (!wanted.has(feed)) end(feed);
    const added = [...wanted].filter((feed) => !running.has(feed));
    for (const feed of added) {
      const control = new AbortController();
      const keep = feed.isList && running.size < MOST_SOCKETS ? keepWatching : keepPolling;
      running.set(feed, control);
      void keep(feed, control.signal);
    }
    return added.length > 0;
  }

  async function keepRecovering(): Promise<void> {
    if (isRecovering) return;
    isRecovering = true;
    for (let wait = RETRY_MS.afterFailedList; !stopped && cluster.hasOutages(); wait = longer(wait)) {
      await connection.sleep(wait);
      await heartbeat.confirmed();
      await cluster.retryOutages(takeUpGains);
      // A try from before a pause may have gained something too.
      if (!stopped && followFeeds()) options.onChange();
    }
    isRecovering = false;
  }

  async function lookForNewApis(): Promise<void> {
    if (isDiscovering) return;
    isDiscovering = true;
    try {
      if (await cluster.rediscover()) takeUpChanges();
      if (problems.has('discovery')) report('discovery');
    } catch (error) {
      // What stops every request is for the heartbeat to report.
      if (!isFatal(error)) report('discovery', `Discovery fails, so a new API would be missed: ${messageOf(error)}`);
    }
    isDiscovering = false;
  }

  function takeUpGains(): void {
    if (stopped) return;
    followFeeds();
    options.onChange();
  }

  /** What can be read has changed, which may leave something to be tried at once. */
  function takeUpChanges(): void {
    takeUpGains();
    if (stopped || !cluster.hasOutages()) return;
    void cluster.retryOutages(takeUpGains);
    void keepRecovering();
  }

  followFeeds();
  void keepRecovering();
  return () => {
    stopped = true;
    heartbeat.stop();
    for (const feed of running.keys()) end(feed);
  };
}
