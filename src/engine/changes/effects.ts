import { unique } from '../../model/collections';
import { describeRef, type Ref, ref, refKey, refOf } from '../../model/ref';
import { count } from '../../model/text';
import { allAdvice } from '../advice/namespaceAdvice';
import type { Cluster } from '../cluster';
import { pathsTo } from '../escalation/search';
import { seedDeletion } from '../gardener/seedAccess';
import { seedNames } from '../gardener/seedGraph';
import { accountSccGrants } from '../scc/namespaceSccs';

/** A derived answer that differs between two clusters. */
export interface Effect {
  about: string;
  object: Ref;
  before: string;
  after: string;
}

type Facts = (cluster: Cluster) => [object: Ref, value: string | undefined][];

/** `absent` is the value of an object that a side does not list; without it, only objects on both sides compare. */
const ASPECTS: { about: string; absent?: string; facts: Facts }[] = [
  {
    about: 'Way to cluster-admin',
    absent: 'none',
    facts: (cluster) =>
      pathsTo(cluster, 'admin').map(({ subject, steps }) => [
        subject,
        steps.length ? count(steps.length, 'step') : 'is admin',
      ]),
  },
  {
    about: 'SCC level',
    facts: (cluster) => allAdvice(cluster).map(({ name, sccs }) => [ref('Namespace', name), sccs?.admission.level]),
  },
  {
    about: 'Workload level',
    facts: (cluster) => allAdvice(cluster).map(({ name, workloads }) => [ref('Namespace', name), workloads.level]),
  },
  {
    about: 'Enforce label',
    facts: (cluster) =>
      allAdvice(cluster).map(({ name, policy }) => [ref('Namespace', name), policy.enforce.level ?? 'none']),
  },
  {
    about: 'SCCs',
    facts: (cluster) =>
      (cluster.hasSccs ? cluster.all('ServiceAccount') : []).map((account) => {
        const grants = accountSccGrants(cluster, account.metadata.namespace ?? '', account.metadata.name);
        return [
          refOf(account),
          unique(grants.map(({ scc }) => scc.metadata.name))
            .sort()
            .join(', ') || 'none',
        ];
      }),
  },
];

function differences(about: string, before: ReturnType<Facts>, after: ReturnType<Facts>, absent?: string): Effect[] {
  const index = (facts: ReturnType<Facts>) =>
    new Map(facts.map(([object, value]) => [refKey(object), { object, value }]));
  const [old, now] = [index(before), index(after)];
  return [...new Map([...old, ...now])].flatMap(([key, { object }]) => {
    const [from, to] = [old, now].map((side) => (side.has(key) ? (side.get(key)?.value ?? 'unknown') : absent));
    return from && to && from !== to ? [{ about, object, before: from, after: to }] : [];
  });
}

export function effectsOf(before: Cluster, after: Cluster): Effect[] {
  const deleters = (cluster: Cluster, name: string): ReturnType<Facts> =>
    seedDeletion(cluster, name).mayDelete.map(({ subject }) => [subject, 'may']);
  const seeds = seedNames(after).filter((name) => before.get('Seed', name));
  return [
    ...ASPECTS.flatMap(({ about, facts, absent }) => differences(about, facts(before), facts(after), absent)),
    ...seeds.flatMap((name) =>
      differences(`Delete ${describeRef(ref('Seed', name))}`, deleters(before, name), deleters(after, name), 'may not'),
    ),
  ];
}
