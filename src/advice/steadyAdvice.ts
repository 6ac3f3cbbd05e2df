import { dequal } from 'dequal';
import type { Cluster } from '../apiserver/cluster';
import { areSame } from '../model/kindList';
import type { WorkloadResult } from './evaluateWorkload';
import { allAdvice, type NamespaceAdvice } from './namespaceAdvice';

const podless = (results: WorkloadResult[]) =>
  results.map((each) => ({ ...each, workload: { ...each.workload, pods: [] } }));

const withoutPods = (advice: NamespaceAdvice): NamespaceAdvice => ({
  ...advice,
  workloads: { ...advice.workloads, results: podless(advice.workloads.results) },
  refused: podless(advice.refused),
  rejectedNow: podless(advice.rejectedNow),
  rejectedBySuggestion: podless(advice.rejectedBySuggestion),
});

/** With more changes than this, comparing costs more than it could save. */
const MOST_COMPARED = 1000;

/** By the list of Namespace objects, which clusters share until one of those changes. */
const lastGiven = new WeakMap<object, { exact: NamespaceAdvice[]; steady: NamespaceAdvice[] }>();

function keptWhereEqual(exact: NamespaceAdvice[], last: NamespaceAdvice[], steady: NamespaceAdvice[]) {
  let compared = 0;
  const kept = exact.map((advice, at) => {
    const earlier = steady[at] as NamespaceAdvice;
    if (advice === last[at]) return earlier;
    return ++compared <= MOST_COMPARED && dequal(withoutPods(advice), withoutPods(earlier)) ? earlier : advice;
  });
  return areSame(kept, steady) ? steady : kept;
}

/**
 * `allAdvice` for an answer that never looks at a workload's `pods`, which may be those of an earlier state. It is the
 * same list for as long as only replicas come and go, so whatever is remembered about it stands.
 */
export function steadyAdvice(cluster: Cluster): NamespaceAdvice[] {
  const [exact, key] = [allAdvice(cluster), cluster.all('Namespace')];
  const last = lastGiven.get(key);
  if (last?.exact === exact) return last.steady;
  const steady = last?.exact.length === exact.length ? keptWhereEqual(exact, last.exact, last.steady) : exact;
  lastGiven.set(key, { exact, steady });
  return steady;
}
