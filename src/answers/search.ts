import type { Cluster } from '../engine/cluster';
import { principalsOf } from '../engine/escalation/principals';
import { namespaceNames } from '../engine/namespaces';
import { allBindings, allRoles } from '../engine/rbac/assignments';
import { workloadsIn } from '../engine/workloads/workloads';
import { memoize, sortBy } from '../model/collections';
import { isKind, WORKLOAD_KINDS } from '../model/kinds';
import type { Kind } from '../model/objects';
import { fullName, kindLabel, type Ref, ref, refKey, refOf } from '../model/ref';
import { type Link, linkTo, namespaceLink, type Params } from '../model/view';
import type { QueryContext } from './shared/context';

const MOST = { shown: 30, ranked: 2000 };

const index = memoize((cluster: Cluster) => {
  const stored = (...kinds: Kind[]) => kinds.flatMap((kind) => cluster.all(kind).map(refOf));
  const refs: Ref[] = [
    ...namespaceNames(cluster).map((name) => ref('Namespace', name)),
    ...stored('SecurityContextConstraints', 'Seed', 'ManagedSeed', 'Shoot'),
    ...principalsOf(cluster).principals.map(({ subject }) => subject),
    ...[...allRoles(cluster), ...allBindings(cluster)].map(refOf),
    ...namespaceNames(cluster).flatMap((name) => workloadsIn(cluster, name).map((workload) => workload.ref)),
  ];
  return refs.map((target) => ({ target, text: `${kindLabel(target.kind)} ${fullName(target)}`.toLowerCase() }));
});

function pageOf(cluster: Cluster, target: Ref): Link {
  if (WORKLOAD_KINDS.includes(target.kind as Kind) || !(isKind(target.kind) || target.kind === 'User'))
    return { ...namespaceLink(target.namespace ?? ''), params: { workload: refKey(target) } };
  if (target.kind !== 'Shoot' && target.kind !== 'ManagedSeed') return linkTo(target);
  const seed =
    target.kind === 'Shoot' ? cluster.get('Shoot', target.name, target.namespace)?.spec?.seedName : target.name;
  return { path: '/seeds', params: { seed: seed && cluster.get('Seed', seed)?.metadata.name } };
}

/** Objects whose kind and name hold every word. `kinds` narrows them, joined by commas. */
export function search({ cluster }: QueryContext, { text = '', kinds }: Params) {
  const words: string[] = text.toLowerCase().match(/\S+/g) ?? [];
  const wanted = kinds?.split(',');
  const hits: Ref[] = [];
  for (const entry of index(cluster)) {
    if (hits.length === MOST.ranked) break;
    if (words.every((word) => entry.text.includes(word)) && (!wanted || wanted.includes(entry.target.kind)))
      hits.push(entry.target);
  }
  const closeness = ({ name }: Ref) =>
    words.includes(name.toLowerCase()) ? 0 : words.some((word) => name.startsWith(word)) ? 1 : 2;
  return {
    hits: sortBy(hits, closeness)
      .slice(0, MOST.shown)
      .map((target) => ({ target, link: pageOf(cluster, target) })),
  };
}
