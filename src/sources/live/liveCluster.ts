import { dequal } from 'dequal/lite';
import { unique } from '../../model/collections';
import { messageOf } from '../../model/errors';
import { KindList, type KindLists, objectsOf } from '../../model/kindList';
import { ALL_KINDS, KINDS, PROJECTS_PATH } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import type { KindCoverage, Notice, Progress, Snapshot } from '../../model/snapshot';
import { type Connection, serverVersion } from './api';
import { type Discovery, discoverer } from './discovery';
import { failedWith, isOutage, unlessFatal } from './failures';
import { type Feed, pagesOf } from './feed';
import { clusterUid } from './heartbeat';
import { isCustom, type Listed, nameOf, pathOf } from './listed';
import { coverageNow, type KindReading, lacksParts, readKind, wholly } from './readKind';
import { unlistedNotices } from './unlisted';

export interface LiveOptions {
  name: string;
  /** Tried one by one for each kind that may not be listed cluster-wide. */
  namespaces?: string[];
  onProgress?: (progress: Progress) => void;
}

export interface LiveCluster {
  /** That of kube-system, if it may be read. */
  uid(): string | undefined;
  feeds(): Feed[];
  /** Whether something is unread that another try may bring: the server failed, or the cluster has changed. */
  hasOutages(): boolean;
  /** Tries that again, and calls back after each gain. It never fails. */
  retryOutages(onGain: () => void): Promise<void>;
  /** Tells whether the cluster's APIs have changed. A new kind is unknown until `retryOutages` has read it. */
  rediscover(): Promise<boolean>;
  /** A feed that was refused has been listed again. One of the whole cluster takes the place of its namespaces' feeds. */
  regained(feed: Feed): void;
  /** The feeds' objects as they are now. */
  snapshot(now: string): Snapshot;
}

const NAMESPACE_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const LOGIN_POLL_MS = 500;

/** Reads every kind that the cluster serves. A kind that fails is recorded and never stops the others. */
export async function connect(connection: Connection, options: LiveOptions): Promise<LiveCluster> {
  const version = await versionAfterLogin(connection, options);
  const discover = discoverer(connection);
  /** By path, so that a custom kind whose version changes is read anew. */
  const readings = new Map<string, KindReading>();
  let discovery: Discovery | undefined;
  let discoveryError: unknown;
  let projectsError: unknown;
  let uid: string | undefined;
  let retrying = Promise.resolve();

  const readingOf = (kind: Listed) => readings.get(pathOf(kind));

  async function readUid(): Promise<void> {
    uid ??= await clusterUid(connection).catch(() => undefined);
  }

  async function readDiscovery(): Promise<void> {
    try {
      discovery = await discover();
      discoveryError = undefined;
    } catch (error) {
      discoveryError = error;
      unlessFatal(error);
    }
  }

  async function rediscover(): Promise<boolean> {
    // A first success is for `retryOutages`, which keeps trying.
    if (!discovery) return false;
    const earlier = discovery;
    discovery = await discover();
    if (discovery === earlier) return false;
    // What an API held before it went says nothing about one that comes back.
    const paths = new Set(candidates().map((kind) => pathOf(kind)));
    for (const path of readings.keys()) if (!paths.has(path)) readings.delete(path);
    return true;
  }

  const candidates = (): Listed[] => [
    ...ALL_KINDS.filter((kind) => discovery?.serves(kind) ?? true),
    ...(discovery?.customKinds ?? []),
  ];

  /** Where discovery does not tell, every kind is tried, and a 404 tells that it is not served. */
  function isServed(kind: Listed): boolean {
    const lacks = (each: Listed) => readingOf(each)?.isNotFound;
    if (isCustom(kind)) return Boolean(discovery?.resources) || !lacks(kind);
    if (discovery) return discovery.serves(kind);
    const sign =
      KINDS[kind].platform === 'Gardener' ? 'Seed' : kind === 'CSIDriver' ? 'SecurityContextConstraints' : kind;
    return !lacks(kind) && !lacks(sign);
  }

  /** For a user who may not list namespaces. OpenShift tells each user their projects. */
  async function guessNamespaces(): Promise<string[]> {
    const names = [...(options.namespaces ?? [])];
    projectsError = undefined;
    try {
      for await (const page of discovery?.hasGroup('project.openshift.io') === false
        ? []
        : pagesOf(connection, PROJECTS_PATH))
        for (const project of page.items ?? []) names.push((project.metadata as { name: string }).name);
    } catch (error) {
      unlessFatal(error);
      projectsError = error;
    }
    // The names go into URL paths.
    return unique(names).filter((name) => NAMESPACE_NAME.test(name));
  }

  async function readKinds(
    kinds: Listed[],
    onProgress?: LiveOptions['onProgress'],
    onGain?: () => void,
  ): Promise<void> {
    let guessed: Promise<string[]> | undefined;
    const guess = () => (guessed ??= guessNamespaces());
    async function read(kind: Listed, fallback: () => Promise<string[]>): Promise<void> {
      const [item, earlier] = [nameOf(kind), coverageOf(kind)];
      const onCount = (done: number, total: number) => onProgress?.({ item, state: 'reading', done, total });
      const reading = await readKind(connection, kind, { fallback, kept: readingOf(kind)?.feeds ?? [], onCount });
      readings.set(pathOf(kind), reading);
      const isRead = reading.coverage.state === 'read' || !isServed(kind);
      onProgress?.({ item, state: isRead ? 'done' : 'failed', done: reading.feeds[0]?.objects.size ?? 0 });
      if (!dequal(earlier, coverageOf(kind))) onGain?.();
    }
    for (const kind of kinds) onProgress?.({ item: nameOf(kind), state: 'waiting', done: 0 });
    const namespacesRead = kinds.includes('Namespace') ? read('Namespace', guess) : undefined;
    async function namespaces(): Promise<string[]> {
      await namespacesRead;
      if (coverageOf('Namespace').state !== 'read') return guess();
      return feedsOf('Namespace').flatMap((feed) => feed.known().all.map(({ metadata }) => metadata.name));
    }
    await Promise.all([
      namespacesRead,
      ...kinds.filter((kind) => kind !== 'Namespace').map((kind) => read(kind, namespaces)),
    ]);
  }

  const served = () => candidates().filter(isServed);
  const feedsOf = (kind: Listed) => readingOf(kind)?.feeds ?? [];
  const feeds = () => served().flatMap(feedsOf);

  function coverageOf(kind: Listed): KindCoverage {
    if (!isServed(kind)) return { state: 'absent' };
    const reading = readingOf(kind);
    return reading ? coverageNow(reading) : { state: 'failed', reason: 'its API has just appeared', isOutage: true };
  }

  function kindsToRetry(): Listed[] {
    const names = coverageOf('Namespace');
    // Without the names of the namespaces, a kind that is read one by one may lack some.
    const lacksNames = names.isOutage || (names.state !== 'read' && isOutage(projectsError));
    return candidates().filter((kind) => {
      const [reading, { state, isOutage }] = [readingOf(kind), coverageOf(kind)];
      // Discovery is ahead of a new API for a moment. Without discovery, asking again is the only way to find one.
      if (reading?.isNotFound) return true;
      return isOutage || (reading && lacksParts(reading)) || (lacksNames && state !== 'read' && state !== 'absent');
    });
  }

  async function retryOutages(onGain: () => void): Promise<void> {
    try {
      if (isOutage(discoveryError)) {
        await readDiscovery();
        if (discovery) onGain();
      }
      await Promise.all([readUid(), readKinds(kindsToRetry(), undefined, onGain)]);
    } catch {
      // What stops every request is for the heartbeat to report.
    }
  }

  function regained(feed: Feed): void {
    if (readingOf(feed.kind)?.feeds.includes(feed) && !feed.namespace) readings.set(feed.path, wholly(feed));
  }

  function notices(): Notice[] {
    if (discovery)
      return discovery.customKinds
        .filter(isServed)
        .flatMap((kind) => unlistedNotices(kind, coverageOf(kind), coverageOf('Pod')));
    const message = `Discovery failed (${messageOf(discoveryError)}), so the scope and short names of custom resources are unknown.`;
    return [
      { type: 'note', message },
      { type: 'unlisted', message: 'Custom kinds cannot be listed without discovery.' },
    ];
  }

  function lists(): KindLists {
    const all = served().flatMap((kind): [Kind, KindList][] => {
      if (isCustom(kind)) return [];
      const parts = feedsOf(kind).map((feed) => feed.known());
      return [[kind, (parts.length === 1 && parts[0]) || new KindList(parts.flatMap((part) => part.all))]];
    });
    return new Map(all.filter(([, list]) => list.all.length));
  }

  function snapshot(now: string): Snapshot {
    const customWorkloads = feeds().flatMap((feed) => feed.workloads());
    return {
      source: { type: 'live', name: options.name, readAt: now, serverVersion: version },
      objects: objectsOf(lists()),
      ...(customWorkloads.length > 0 && { customWorkloads }),
      coverage: Object.fromEntries(ALL_KINDS.map((kind) => [kind, coverageOf(kind)])) as Snapshot['coverage'],
      resources: discovery?.resources,
      notices: [...notices(), ...feeds().flatMap(({ malformed }) => [...malformed.values()])],
    };
  }

  await Promise.all([readUid(), readDiscovery().then(() => readKinds(served(), options.onProgress))]);
  return {
    uid: () => uid,
    feeds,
    hasOutages: () => isOutage(discoveryError) || kindsToRetry().length > 0,
    // One after another, since a try may outlast a pause.
    retryOutages: (onGain) => (retrying = retrying.then(() => retryOutages(onGain))),
    rediscover,
    regained,
    snapshot,
  };
}

async function versionAfterLogin(connection: Connection, { onProgress }: LiveOptions): Promise<string | undefined> {
  const item = 'Your login, in the terminal';
  for (let hasWaited = false; ; hasWaited = true) {
    try {
      const version = await serverVersion(connection);
      if (hasWaited) onProgress?.({ item, state: 'done', done: 1 });
      return version;
    } catch (error) {
      if (!failedWith(error, 'login-pending')) throw error;
      onProgress?.({ item, state: 'waiting', done: 0 });
      await connection.sleep(LOGIN_POLL_MS);
    }
  }
}
