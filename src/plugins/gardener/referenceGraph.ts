import type { Cluster } from '../../apiserver/cluster';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { assuming, consultApart, type Gap, noteGaps } from '../../model/gaps';
import { KINDS } from '../../model/kinds';
import { isSameRef, parseRefKey, type Ref, refKey } from '../../model/ref';
import { holdsFields } from '../../model/snapshot';
import { GARDEN_NAMESPACE } from '../../model/wellKnown';
import { ISSUER_NAMESPACE } from './names';
import { isWatched, type Reference, referencesOf, WATCHED_KINDS, type WatchedKind } from './references';
import { seedRef } from './topology';

// The graph is never built whole: a question about Seeds touches few of a Shoot's fifteen edges.

/** For each kind of vertex, the kinds of other objects that can give it a way on. */
const NAMED_BY: Record<string, WatchedKind[] | undefined> = {
  Seed: ['ManagedSeed'],
  Secret: [
    'Seed',
    'Shoot',
    'ManagedSeed',
    'SecretBinding',
    'CredentialsBinding',
    'BackupBucket',
    'ControllerDeployment',
    'Gardenlet',
    'ServiceAccount',
  ],
  WorkloadIdentity: ['Seed', 'Shoot', 'ManagedSeed', 'CredentialsBinding', 'BackupBucket', 'Gardenlet'],
  ConfigMap: ['Seed', 'Shoot', 'ManagedSeed', 'ControllerDeployment'],
  InternalSecret: ['Shoot', 'CredentialsBinding'],
  Namespace: ['Seed', 'Shoot'],
  Lease: ['Seed'],
  ServiceAccount: ['Seed', 'ManagedSeed'],
  ClusterRoleBinding: ['Seed', 'ManagedSeed'],
  BackupBucket: ['BackupEntry'],
  ControllerDeployment: ['ControllerInstallation'],
  ...Object.fromEntries(
    [
      'ShootState',
      'SecretBinding',
      'CredentialsBinding',
      'CloudProfile',
      'NamespacedCloudProfile',
      'ExposureClass',
    ].map((kind) => [kind, ['Shoot']]),
  ),
};

/** Their edges need no field that the first snapshots lacked. */
const FOUND_BY_NAME = ['Seed', 'Namespace', 'Lease', 'ShootState', 'BackupBucket'];

const UNSAVED: Gap = {
  kind: 'Shoot',
  state: 'incomplete',
  cause: 'lost',
  reason: 'an earlier release saved this snapshot without what they and the Seeds refer to',
};

/** Notes what could hide an edge that starts at a vertex of some kind: in one namespace, or in any. */
function checkReferrers({ coverage, snapshot }: Cluster, kind: string, namespace?: string): void {
  const isIssuers = kind === 'Secret' && (!namespace || namespace === ISSUER_NAMESPACE);
  if (isIssuers) coverage.check('Namespace');
  for (const referrer of NAMED_BY[kind] ?? []) {
    if (referrer === 'ControllerDeployment' && namespace && namespace !== GARDEN_NAMESPACE) continue;
    const isBeside = referrer === 'ServiceAccount' || (referrer === 'Shoot' && !isIssuers);
    coverage.check(
      referrer,
      KINDS[referrer].group.startsWith('seedmanagement') ? GARDEN_NAMESPACE : isBeside ? namespace : undefined,
    );
  }
  if (!holdsFields(snapshot, 'gardenReferences') && NAMED_BY[kind] && !FOUND_BY_NAME.includes(kind))
    noteGaps([UNSAVED]);
}

const indexBy = (side: 'outward' | 'inward', end: 'from' | 'to') =>
  deriveEach(
    (cluster: Cluster, kind: WatchedKind) =>
      consultApart(() =>
        groupBy(
          cluster.all(kind).flatMap((object) => referencesOf(cluster, object, side)),
          (reference) => refKey(reference[end]),
        ),
      ).value,
  );

const [byStart, byEnd] = [indexBy('inward', 'from'), indexBy('outward', 'to')];

function own(cluster: Cluster, vertex: Ref, side: 'outward' | 'inward'): Reference[] {
  const object = isWatched(vertex.kind) && cluster.get(vertex.kind, vertex.name, vertex.namespace);
  const end = side === 'outward' ? 'from' : 'to';
  return object ? referencesOf(cluster, object, side).filter((each) => isSameRef(each[end], vertex)) : [];
}

/** These kinds' objects lead nowhere by themselves, so a way on does not depend on reading them. */
const PASSIVE = ['Seed', 'SecretBinding', 'CredentialsBinding', 'ControllerDeployment', 'ServiceAccount'];

export function referencesFrom(cluster: Cluster, vertex: Ref): Reference[] {
  checkReferrers(cluster, vertex.kind, vertex.kind === 'Namespace' ? vertex.name : vertex.namespace);
  const key = refKey(vertex);
  return [
    ...(PASSIVE.includes(vertex.kind) ? [] : own(cluster, vertex, 'outward')),
    ...(NAMED_BY[vertex.kind] ?? []).flatMap((kind) => byStart(cluster, kind).get(key) ?? []),
  ];
}

/** The objects of a kind that name a Seed. */
export function dependantsOf(cluster: Cluster, seed: string, kind: WatchedKind): Ref[] {
  cluster.coverage.check(kind);
  return unique((byEnd(cluster, kind).get(refKey(seedRef(seed))) ?? []).map(({ holder }) => holder));
}

/** For a vertex by its key, each Seed that it leads to. */
export const seedsReached = deriveEach((cluster: Cluster, key: string) => {
  const ways = new Map([[key, { vertex: parseRefKey(key), path: [] as Reference[] }]]);
  const seeds = new Map<string, Reference[]>();
  for (const { vertex, path } of ways.values()) {
    if (vertex.kind === 'Seed' && !vertex.namespace) seeds.set(vertex.name, path);
    for (const each of referencesFrom(cluster, vertex))
      if (!ways.has(refKey(each.to))) ways.set(refKey(each.to), { vertex: each.to, path: [...path, each] });
  }
  return seeds;
});

/** A shortest chain of references from a vertex to a Seed. */
export function pathToSeed(cluster: Cluster, vertex: Ref, seed: string): Reference[] | undefined {
  const path = seedsReached(cluster, refKey(vertex)).get(seed);
  return path?.length || isKnown(cluster, vertex) ? path : undefined;
}

const NAMING_SEEDS: WatchedKind[] = ['Shoot', 'BackupBucket', 'ControllerInstallation'];
/** Readers who may list only what answers about Seeds need still get those answers. */
const RARELY_ALONE: WatchedKind[] = ['Gardenlet', 'BackupEntry', 'Bastion'];

/** Whether the graph has a vertex of this name, whether or not such an object exists. */
export function isKnown(cluster: Cluster, vertex: Ref): boolean {
  if (isWatched(vertex.kind) && cluster.find(vertex)) return true;
  if (referencesFrom(cluster, vertex).length) return true;
  if (vertex.kind !== 'Seed') return false;
  const isNamedBy = (kind: WatchedKind) => !vertex.namespace && dependantsOf(cluster, vertex.name, kind).length > 0;
  return NAMING_SEEDS.some(isNamedBy) || assuming(() => RARELY_ALONE.some(isNamedBy));
}

/** A vertex from which a Seed is reached, with the first step there. */
export interface Reached {
  vertex: Ref;
  by?: Reference;
  next?: Reached;
}

export const pathOf = ({ by, next }: Reached): Reference[] => (by && next ? [by, ...pathOf(next)] : []);

const TOPOLOGY: WatchedKind[] = ['Seed', 'Shoot', 'ManagedSeed'];

function searchBack(cluster: Cluster, seed: string, isTopology: boolean): Map<string, Reached[]> {
  const start = seedRef(seed);
  const found = new Map<string, Reached>(isKnown(cluster, start) ? [[refKey(start), { vertex: start }]] : []);
  for (const [key, next] of found) {
    const { kind } = next.vertex;
    const references = [
      ...(isTopology && kind !== 'ManagedSeed' ? [] : own(cluster, next.vertex, 'inward')),
      ...(['Seed', 'Shoot', 'Namespace'].includes(kind) ? (isTopology ? TOPOLOGY : WATCHED_KINDS) : []).flatMap(
        (each) => byEnd(cluster, each).get(key) ?? [],
      ),
    ];
    for (const by of references) {
      const from = refKey(by.from);
      if (!found.has(from)) found.set(from, { vertex: by.from, by, next });
    }
  }
  return groupBy(found.values(), ({ vertex }) => vertex.kind);
}

const searched = (isTopology: boolean) =>
  deriveEach((cluster: Cluster, seed: string) => consultApart(() => searchBack(cluster, seed, isTopology)).value);

const [topologyOf, wholeOf] = [searched(true), searched(false)];

const checkWaysFrom = deriveEach((cluster: Cluster, kind: string) => {
  for (const each of new Set([kind, 'Seed', 'Shoot']).values()) {
    if (isWatched(each) && !PASSIVE.includes(each)) cluster.coverage.check(each);
    checkReferrers(cluster, each);
  }
  for (const referrer of NAMED_BY[kind] ?? []) checkReferrers(cluster, referrer);
});

/** Every vertex of a kind from which a Seed is reached, nearest first. */
export function reachedBy(cluster: Cluster, seed: string, kind: string): Reached[] {
  checkWaysFrom(cluster, kind);
  return (TOPOLOGY.some((each) => each === kind) ? topologyOf : wholeOf)(cluster, seed).get(kind) ?? [];
}

const allVertices = derive((cluster: Cluster) =>
  groupBy(
    uniqueBy(
      unique(WATCHED_KINDS.flatMap((kind) => [...byStart(cluster, kind).values(), ...byEnd(cluster, kind).values()]))
        .flat()
        .flatMap(({ from, to }) => [from, to]),
      refKey,
    ),
    ({ kind }) => kind,
  ),
);

/** Every name of a kind that some reference holds. */
export function verticesOf(cluster: Cluster, kind: string): Ref[] {
  checkWaysFrom(cluster, kind);
  return allVertices(cluster).get(kind) ?? [];
}
