import type { QueryContext } from '../answers/context';
import type { Cluster } from '../apiserver/cluster';
import { targetOf } from '../model/changeSet';
import { unique } from '../model/collections';
import type { Excerpt } from '../model/firstResults';
import { ALL_KINDS, KINDS } from '../model/kinds';
import { memoize } from '../model/memoize';
import type { KubeObject } from '../model/objects';
import type { Snapshot } from '../model/snapshot';
import { clusterOf } from '../plugins/plugins';
import { namespacesBindingAnonymous, namespacesOfClusterWideAccounts } from '../plugins/rbac/bindings';

/** An excerpt must be answered within moments, and is of use only where the whole takes many times as long. */
const SIZES = { namespaces: 20, objects: 600, leastSaving: 10 };

/** Gardener's stay, since a Shoot in any namespace protects its Seed. */
const CUT_KINDS = ALL_KINDS.filter(
  (kind) => kind === 'Namespace' || (KINDS[kind].namespaced && KINDS[kind].platform !== 'Gardener'),
);

/** First come those that a what-if edits, that are open to anonymous requests, or whose accounts have rights everywhere. */
function candidatesIn({ cluster, whatIf }: QueryContext, most: number): string[] {
  const edited = whatIf?.changes.edits.map(targetOf) ?? [];
  const others = cluster.all('Namespace').slice(0, most);
  return unique([
    'kube-system',
    ...unique(edited.map(({ kind, name, namespace = '' }) => (kind === 'Namespace' ? name : namespace))).slice(
      0,
      most / 2,
    ),
    ...namespacesBindingAnonymous(cluster).slice(0, most / 2),
    ...namespacesOfClusterWideAccounts(cluster),
    ...others.map(({ metadata }) => metadata.name),
  ])
    .filter((name) => cluster.get('Namespace', name))
    .slice(0, most);
}

function objectsIn(cluster: Cluster, namespace: string): KubeObject[] {
  const inside = CUT_KINDS.flatMap((kind) => cluster.inNamespace(kind, namespace));
  return [cluster.get('Namespace', namespace) as KubeObject, ...inside];
}

function cut(context: QueryContext, sizes: typeof SIZES): Snapshot | undefined {
  const { cluster } = context;
  const { snapshot } = cluster;
  if (snapshot.objects.length < sizes.objects * sizes.leastSaving) return undefined;
  const clusterWide = ALL_KINDS.flatMap((kind) => (CUT_KINDS.includes(kind) ? [] : cluster.all(kind)));
  const [chosen, inside]: [string[], KubeObject[]] = [[], []];
  for (const name of candidatesIn(context, sizes.namespaces)) {
    const objects = objectsIn(cluster, name);
    if (inside.length + objects.length > sizes.objects) continue;
    chosen.push(name);
    inside.push(...objects);
  }
  if (!chosen.length || snapshot.objects.length < (clusterWide.length + inside.length) * sizes.leastSaving)
    return undefined;
  const coverage = { ...snapshot.coverage };
  for (const kind of CUT_KINDS)
    if (coverage[kind].state === 'read') coverage[kind] = { state: 'partial', namespaces: chosen };
  return {
    ...snapshot,
    objects: [...clusterWide, ...inside],
    customWorkloads: snapshot.customWorkloads?.filter(({ metadata }) => chosen.includes(metadata.namespace ?? '')),
    coverage,
  };
}

/**
 * A large cluster with only a few of its namespaces, for a first result. Its lists count as not read in full, so an
 * answer knows that there may be more. It is compared with nothing, since it would miss most of what has changed.
 */
export function excerptOf(context: QueryContext, sizes = SIZES): QueryContext | undefined {
  const { cluster, baseline: _, whatIf: __, ...rest } = context;
  const snapshot = cut(context, sizes);
  return snapshot && { ...rest, cluster: clusterOf(snapshot, cluster.assumptions, { whole: cluster }) };
}

/** None for a whole cluster. */
export const shareOf = (cluster: Cluster): Excerpt | undefined =>
  cluster.whole && { namespaces: cluster.all('Namespace').length, of: cluster.whole.all('Namespace').length };

export const usualExcerptOf = memoize((context: QueryContext) => excerptOf(context));
