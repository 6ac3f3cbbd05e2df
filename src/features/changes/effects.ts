import { allAdvice } from '../../advice/namespaceAdvice';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { workloadAt, workloadsIn } from '../../apiserver/workloads';
import type { ReachChange } from '../../comparison/reachChanges';
import { reachChanges } from '../../comparison/reachChanges';
import { unique } from '../../model/collections';
import { consult, isConclusive } from '../../model/gaps';
import { describeRef, isSameRef, type Ref, ref, refKey, refOf } from '../../model/ref';
import type { Steps } from '../../model/steps';
import { count } from '../../model/text';
import { boundPolicies, judgementsOfNextPod } from '../../plugins/admissionPolicy/judge';
import { verdictOf } from '../../plugins/admissionPolicy/verdict';
import { describeActions } from '../../plugins/gardener/exposure';
import { seedDeletion } from '../../plugins/gardener/seedAccess';
import { describeChain } from '../../plugins/gardener/seedAuthorizer';
import { seedNames, seedRef } from '../../plugins/gardener/topology';
import type { Admission } from '../../plugins/openshift/admission/workloadAdmission';
import { allAdmissions } from '../../plugins/openshift/admission/workloadAdmission';
import { accountSccGrants } from '../../plugins/openshift/namespaceSccs';
import { policyIn } from '../../plugins/podSecurity/policy';
import { pathsTo } from '../paths/search/search';

/** A derived answer that differs between two clusters. */
export interface Effect {
  aspect: string;
  about: string;
  object: Ref;
  before: string;
  after: string;
  why?: string;
}

type Facts = (cluster: Cluster, steps: Steps) => [object: Ref, value: string | undefined][];

interface Aspect {
  id: string;
  about: string;
  /** The value of an object that a side does not list. Without it, only objects on both sides compare. */
  absent?: string;
  facts: Facts;
}

function nextScc(admission: Admission): string | undefined {
  if (admission.state === 'admitted') return admission.scc.metadata.name;
  return admission.state === 'unknown' ? undefined : admission.state;
}

const ASPECTS: Aspect[] = [
  {
    id: 'admission',
    about: 'SCC of its next pod',
    absent: 'no such workload',
    facts: (cluster) => allAdmissions(cluster).map(({ workload, admission }) => [workload.ref, nextScc(admission)]),
  },
  {
    id: 'admin-path',
    about: 'Path to cluster-admin',
    absent: 'none',
    facts: (cluster) =>
      pathsTo(cluster, 'admin').map(({ subject, steps }) => [
        subject,
        steps.length ? count(steps.length, 'step') : 'is admin',
      ]),
  },
  {
    id: 'scc-level',
    about: 'Level that its SCCs allow',
    facts: (cluster) => allAdvice(cluster).map(({ name, sccs }) => [ref('Namespace', name), sccs?.admission.level]),
  },
  {
    id: 'workload-level',
    about: 'Level that its workloads need',
    facts: (cluster) => allAdvice(cluster).map(({ name, workloads }) => [ref('Namespace', name), workloads.level]),
  },
  {
    id: 'enforce-label',
    about: 'Enforced level',
    facts: (cluster) =>
      namespaceNames(cluster).map((name) => [
        ref('Namespace', name),
        cluster.get('Namespace', name) && (policyIn(cluster, name).enforce.level ?? 'no label'),
      ]),
  },
  {
    id: 'sccs',
    about: 'SCCs',
    facts: (cluster, steps) =>
      steps.map(cluster.hasSccs ? cluster.all('ServiceAccount') : [], (account): [Ref, string] => {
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

function differences({ id, about, absent, facts }: Aspect, before: Cluster, after: Cluster, steps: Steps): Effect[] {
  const sideOf = (cluster: Cluster, inner: Steps) => {
    const { value, gaps } = consult(() => facts(cluster, inner));
    return { gaps, values: new Map(value.map(([object, fact]) => [refKey(object), { object, fact }])) };
  };
  const [old, now] = [steps.once((inner) => sideOf(before, inner)), steps.once((inner) => sideOf(after, inner))];
  const valueOn = (side: typeof old, other: typeof old, key: string) => {
    if (side.values.has(key)) return side.values.get(key)?.fact ?? 'unknown';
    // A gap of both sides stands in the caption. One of this side alone may be all that differs.
    const ownGaps = side.gaps.filter(({ kind }) => !other.gaps.some((gap) => gap.kind === kind));
    return absent && (isConclusive(ownGaps) ? absent : 'unknown');
  };
  const effects: Effect[] = [];
  for (const side of [old, now])
    for (const [key, { object }] of side.values) {
      if (side === now && old.values.has(key)) continue;
      const [from, to] = [valueOn(old, now, key), valueOn(now, old, key)];
      if (from && to && from !== to) effects.push({ aspect: id, about, object, before: from, after: to });
    }
  return effects;
}

const deletionOf = (name: string): Aspect => ({
  id: 'seed-deletion',
  about: `Delete ${describeRef(ref('Seed', name))}`,
  absent: 'may not',
  facts: (cluster) => {
    const { mayDelete, unknown } = seedDeletion(cluster, name);
    return [
      ...mayDelete.map(({ subject }): [Ref, string] => [subject, 'may']),
      ...unknown.map(({ subject }): [Ref, undefined] => [subject, undefined]),
    ];
  },
});

function reachEffect({ seed, way, exposed, isUnsure }: ReachChange): Effect {
  const [held, lacking] = [describeActions(exposed.actions), isUnsure ? 'unknown' : 'out of reach'];
  return {
    aspect: 'seed-reach',
    about: `Reach of the Seed’s clients to ${describeRef(exposed.object)}`,
    object: seedRef(seed),
    before: way === 'gained' ? lacking : held,
    after: way === 'gained' ? held : lacking,
    why: describeChain(exposed.path ?? []),
  };
}

export function effectsOf(before: Cluster, after: Cluster, steps: Steps): Effect[] {
  const seeds = seedNames(after).filter((name) => before.get('Seed', name));
  return [
    ...[...ASPECTS, ...seeds.map(deletionOf)].flatMap((aspect) =>
      steps.once((inner) => differences(aspect, before, after, inner)),
    ),
    ...reachChanges(after, before).map(reachEffect),
  ];
}

/** The workloads that SCC admission refuses only afterwards. */
export function newlyRefused(before: Cluster, after: Cluster): Ref[] {
  const refusedIn = (cluster: Cluster) =>
    allAdmissions(cluster).flatMap(({ workload, admission }) => (admission.state === 'refused' ? [workload.ref] : []));
  const earlier = new Set(refusedIn(before).map(refKey));
  return refusedIn(after).filter((workload) => !earlier.has(refKey(workload)));
}

/** The workloads whose next pod an admission policy now refuses, or may refuse where that cannot be worked out. */
export function newlyOpposed(
  before: Cluster,
  after: Cluster,
  how: 'refusals' | 'doubts',
): { workload: Ref; by: Ref }[] {
  if (!boundPolicies(after).length) return [];
  const opposing = (cluster: Cluster, target: Ref) =>
    verdictOf(judgementsOfNextPod(cluster, target))[how].map(({ by }) => by);
  return namespaceNames(after)
    .flatMap((name) => workloadsIn(after, name))
    .filter(({ ref: target, finished }) => !finished && workloadAt(before, target))
    .flatMap(({ ref: workload }) => {
      const by = opposing(after, workload).find(
        (now) => !opposing(before, workload).some((old) => isSameRef(old, now)),
      );
      return by ? { workload, by } : [];
    });
}
