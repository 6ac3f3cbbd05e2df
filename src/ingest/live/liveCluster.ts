import { unique } from '../../model/collections';
import { messageOf } from '../../model/errors';
import { ALL_KINDS, KINDS, PROJECTS_PATH } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import type { KindCoverage, Progress, Snapshot } from '../../model/snapshot';
import { ApiError, type Connection, get } from './api';
import { type Discovery, discover } from './discovery';
import { Feed, pagesOf } from './feed';

export interface LiveOptions {
  name: string;
  /** Tried one by one for each kind that may not be listed cluster-wide. */
  namespaces?: string[];
  onProgress?: (progress: Progress) => void;
}

export interface LiveCluster {
  feeds: Feed[];
  /** The feeds' objects as they are now. */
  snapshot(now: string): Snapshot;
}

const NAMESPACE_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

export async function serverVersion(connection: Connection): Promise<string | undefined> {
  return (await get<{ gitVersion?: string }>(connection, '/version')).gitVersion;
}

/** Reads every kind that the cluster serves. A kind that fails is recorded and never stops the others. */
export async function connect(connection: Connection, options: LiveOptions): Promise<LiveCluster> {
  const version = await serverVersion(connection).catch(unlessFatal);
  const discovery = await discover(connection);
  const feeds = new Map<Kind, Feed[]>();
  const coverage = Object.fromEntries(ALL_KINDS.map((kind) => [kind, { state: 'absent' }])) as Record<
    Kind,
    KindCoverage
  >;

  async function read(kind: Kind, fallback: () => Promise<string[]>): Promise<void> {
    const report = (state: Progress['state'], done = 0, total?: number) =>
      options.onProgress?.({ item: kind, state, done, total });
    const whole = new Feed(kind);
    try {
      await whole.load(connection, (done, total) => report('reading', done, total));
      feeds.set(kind, [whole]);
      coverage[kind] = { state: 'read' };
      report('done', whole.objects.size);
    } catch (error) {
      unlessFatal(error);
      const divisible = whole.isList && (KINDS[kind].namespaced || kind === 'Namespace');
      const isForbidden = error instanceof ApiError && error.failure === 'forbidden';
      const parts = await readEach(connection, kind, divisible && isForbidden ? await fallback() : []);
      feeds.set(kind, [...parts.values()]);
      const reason = messageOf(error);
      coverage[kind] = parts.size
        ? { state: 'partial', reason, namespaces: [...parts.keys()] }
        : { state: 'failed', reason };
      report('failed');
    }
  }

  const kinds = ALL_KINDS.filter(discovery.serves);
  for (const item of kinds) options.onProgress?.({ item, state: 'waiting', done: 0 });
  let guessed: Promise<string[]> | undefined;
  const guess = () => (guessed ??= guessNamespaces(connection, discovery, options.namespaces));
  await read('Namespace', guess);
  const listed = [...(feeds.get('Namespace')?.[0]?.objects.values() ?? [])].map(({ metadata }) => metadata.name);
  const fallback = coverage.Namespace.state === 'read' ? async () => listed : guess;
  await Promise.all(kinds.filter((kind) => kind !== 'Namespace').map((kind) => read(kind, fallback)));

  const all = kinds.flatMap((kind) => feeds.get(kind) ?? []);
  return {
    feeds: all,
    snapshot: (now) => ({
      source: { type: 'live', name: options.name, readAt: now, serverVersion: version },
      objects: all.flatMap((feed) => [...feed.objects.values()]),
      coverage,
      resources: discovery.resources,
      notices: all.flatMap(({ malformed }) => [...malformed.values()]),
    }),
  };
}

function unlessFatal(error: unknown): undefined {
  if (error instanceof ApiError && error.isFatal) throw error;
  return undefined;
}

async function readEach(connection: Connection, kind: Kind, namespaces: string[]): Promise<Map<string, Feed>> {
  const parts = new Map<string, Feed>();
  for (const namespace of namespaces) {
    const feed = new Feed(kind, namespace);
    await feed.load(connection).then(() => parts.set(namespace, feed), unlessFatal);
  }
  return parts;
}

/** For a user who may not list namespaces. OpenShift tells each user their projects. */
async function guessNamespaces(connection: Connection, discovery: Discovery, named: string[] = []): Promise<string[]> {
  const names = [...named];
  try {
    for await (const page of discovery.hasGroup('project.openshift.io') ? pagesOf(connection, PROJECTS_PATH) : []) {
      for (const project of page.items ?? []) names.push((project.metadata as { name: string }).name);
    }
  } catch (error) {
    unlessFatal(error);
  }
  // The names go into URL paths.
  return unique(names).filter((name) => NAMESPACE_NAME.test(name));
}
