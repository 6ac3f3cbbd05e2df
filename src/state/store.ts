import type { Remote } from 'comlink';
import { create } from 'zustand';
import type { ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS } from '../model/clusters';
import type { LiveStatus, Progress } from '../model/snapshot';
import type { Live, Origin, ReadBeside, Upload } from '../worker/protocol';
import type { Session } from '../worker/session';
import { tabItem } from './tabStorage';

export interface Loaded {
  /** Tells this session from all others of the page. */
  key: number;
  session: Remote<Session>;
  origin: Origin;
  /** Its file or context, whatever the user calls it. */
  sourceName: string;
  /** The namespaces that the user named, and that the live cluster refused. */
  refused?: string[];
  close(): void;
  closed: Promise<void>;
}

/** Something that happened to what is open, which the user did not ask for in so many words. */
export type Announcement =
  | { about: 'lost' | 'switched'; name: string }
  | { about: 'comparison-lost' | 'change-lost' }
  /** Among several clusters, `before` is what this one goes back to if the files were another's. */
  | { about: 'added'; uploads: Upload[]; before: Origin };

/** A cluster of the page, whether or not it could be read. Each has a worker of its own. */
export interface OpenCluster {
  id: string;
  name: string;
  /** The user or the launcher gave the name, so it stays whatever is loaded. */
  isNamed?: boolean;
  /** What the user has said about it, while the address holds another cluster's. */
  options: ViewOptions;
  /** The kubeconfig's context, where the user chose it in the page. */
  context?: string;
  /** For one among several: finds what to load, at first and at each retry. */
  find?(): Promise<Origin>;
  /** It is loaded only once it is looked at. */
  isDormant?: boolean;
  loaded?: Loaded;
  /** Why one among several is not loaded. */
  problem?: string;
  /** Rises whenever its answers go out of date. */
  revision: number;
  /** Rises with each change of a live cluster, which every answer follows at its own pace. */
  liveRevision?: number;
  readings: Reading[];
  live?: LiveStatus;
  /** Why the demo is shown instead of a cluster. */
  demoReason?: string;
  /** The live cluster that it can be read from, if any. */
  reachable?: Live;
  announcement?: Announcement;
  /** How far what the user opened is stored for a reload. */
  keeping?: 'pending' | 'kept' | 'failed';
}

export interface Reading {
  part: 'current' | ReadBeside;
  progress: Progress[];
  cancel(): void;
}

interface State {
  clusters: OpenCluster[];
  /** How many parts of answers about all clusters have arrived. */
  arrivals: number;
  isStarting: boolean;
  hasLauncher?: boolean;
  offersContexts?: boolean;
  /** Dropped files that were opened as a cluster each, and the ids of those. */
  setApart?: { uploads: Upload[]; ids: string[] };
  /** Why the last save or copy failed. */
  shareError?: string;
  defaultNamespace: string;
  toast?: string;
}

/** The id of the cluster that the page starts with, unless it starts with several. */
export const FIRST = 'first';

export const clusterOf = (id: string, fields: Partial<OpenCluster> = {}): OpenCluster => ({
  id,
  name: '',
  options: {},
  revision: 0,
  readings: [],
  ...fields,
});

const storedNamespace = tabItem<string>('grantmap.default-namespace');

export const useStore = create<State>(() => ({
  clusters: [clusterOf(FIRST)],
  arrivals: 0,
  isStarting: true,
  defaultNamespace: storedNamespace.get() ?? 'default',
}));

/** Means a cluster with the assumptions that the page keeps for it, for a link that must not spell them out. */
export const asKept = (id: string): string => `${id}~`;

/**
 * The cluster that an address means: by its id, or as people type it, by its name. Where it means all of them, any that
 * is loaded can tell what the page needs besides the answer, such as how to spell a resource.
 */
export function clusterMeant(id: string | undefined, clusters = useStore.getState().clusters): OpenCluster | undefined {
  if (!id) return clusters[0];
  if (id === ALL_CLUSTERS) return clusters.find(({ loaded }) => loaded) ?? clusters[0];
  return clusters.find((each) => [each.id, asKept(each.id)].includes(id)) ?? clusters.find(({ name }) => name === id);
}

export const clusterInAddress = (): string | undefined =>
  /^#\/clusters(\?|$)/.test(location.hash)
    ? ALL_CLUSTERS
    : (new URLSearchParams(location.hash.replace(/^[^?]*/, '')).get('cluster') ?? undefined);

/** The one that the user's actions are about. */
export function shownCluster(): OpenCluster {
  const cluster = clusterMeant(clusterInAddress());
  if (!cluster) throw new Error('The cluster of this address is not open.');
  return cluster;
}

export function update(id: string, changes: Partial<OpenCluster>): void {
  useStore.setState(({ clusters }) => ({
    clusters: clusters.map((each) => (each.id === id ? { ...each, ...changes } : each)),
  }));
}

/** The demo's clusters come and go together, and never stand beside real ones. */
export const isDemo = (clusters = useStore.getState().clusters): boolean => clusters[0]?.loaded?.origin.type === 'demo';

export function setDefaultNamespace(defaultNamespace: string): void {
  useStore.setState({ defaultNamespace });
  storedNamespace.set(defaultNamespace);
}

let lastRevision = 0;

/** No two clusters ever have the same, so one cluster's answer is never taken for another's. */
export const nextRevision = (): number => ++lastRevision;

export const outdate = (id: string) => update(id, { revision: nextRevision() });

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string): void {
  clearTimeout(toastTimer);
  useStore.setState({ toast: text });
  toastTimer = setTimeout(() => useStore.setState({ toast: undefined }), 4000);
}
