import type { Level } from './level';

export const SYNC_MODES = ['enforcing', 'advising'] as const;
export type SyncMode = (typeof SYNC_MODES)[number];

/** What the user says about the cluster, over what the snapshot shows. */
export interface Assumptions {
  syncMode?: SyncMode;
  pssVersion?: string;
  podSecurityDefault?: Level;
  gardenerVersion?: string;
  seedAuthorizer?: 'on' | 'off';
  seedRestriction?: 'on' | 'off';
}

/** A setting with where it came from, so that a guess never passes for a fact. */
export interface Setting<T> {
  value: T;
  basis: 'chosen' | 'observed' | 'assumed';
  why: string;
}

export const chosen = <T>(value: T): Setting<T> => ({ value, basis: 'chosen', why: 'your choice' });

/** What a what-if can be compared with: the baseline, or the cluster as it is. */
export const SIDES = ['baseline', 'cluster'] as const;
export type Side = (typeof SIDES)[number];

/** How a loaded snapshot is looked at. It applies to every screen. */
export interface ViewOptions extends Assumptions {
  /** What exported files cover, over what their content suggests: `cluster`, `sample`, or namespaces joined by commas. */
  scope?: string;
  hideNames?: boolean;
  /** Ref keys of the bindings, roles and subjects that a what-if removes. */
  without?: string[];
  /** Decides where there are both a baseline and a what-if. */
  against?: Side;
  /** Where several clusters are open: the id of the one that is shown, or `all`. Without it, the first is. */
  cluster?: string;
  /** What that cluster is called, in place of its source's name. It is in no address. */
  clusterName?: string;
}

export const ASSUMPTION_KEYS = [
  'scope',
  'against',
  'syncMode',
  'pssVersion',
  'podSecurityDefault',
  'gardenerVersion',
  'seedAuthorizer',
  'seedRestriction',
] as const;

/** What the user has said about one cluster, which goes with it when another is shown. */
export const assumptionsIn = (options: ViewOptions): ViewOptions =>
  Object.fromEntries(ASSUMPTION_KEYS.flatMap((key) => (options[key] ? [[key, options[key]]] : [])));

const SCOPE_WORDS = ['cluster', 'sample'];

export const namespacesInScope = (scope: string): string[] =>
  SCOPE_WORDS.includes(scope) ? [] : (scope.match(/[^,\s]+/g) ?? []);

/** A choice goes before the one that a snapshot was saved with. */
export const withSaved = <Chosen extends Assumptions>(given: Chosen, saved: Assumptions = {}): Chosen => ({
  ...given,
  ...Object.fromEntries(Object.entries(saved).filter(([key]) => !given[key as keyof Assumptions])),
});
