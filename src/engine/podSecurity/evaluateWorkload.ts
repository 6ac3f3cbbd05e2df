import { uniqueBy } from '../../model/collections';
import { isLooser, type Level } from '../../model/level';
import type { Pod } from '../../model/objects';
import type { PodSpec, PodTemplate } from '../../model/pod';
import { POD_SCC_ANNOTATION } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { Workload } from '../workloads/workloads';
import { levelOfPod, type Violation, violationsOf } from './evaluatePod';

export interface WorkloadResult {
  workload: Workload;
  level: Level;
  /** On OpenShift a template has not been through SCC admission, so its pods may pass a stricter level. */
  uncertain: boolean;
}

/** Replicas that were read one after another share their parts, and need judging only once. */
function isReplicaOf({ spec, metadata }: Pod, other: Pod | undefined): boolean {
  if (!spec || !other?.spec || metadata.annotations !== other.metadata.annotations) return false;
  let field: keyof PodSpec;
  for (field in spec) if (field !== 'nodeName' && spec[field] !== other.spec[field]) return false;
  for (field in other.spec) if (field !== 'nodeName' && !(field in spec)) return false;
  return true;
}

/** What a workload is evaluated by. SCC admission fills in a pod's security context, so on OpenShift pods come first. */
function podSpecsOf(cluster: Cluster, { template, pods }: Workload): PodTemplate[] {
  const distinct = pods.filter((pod, index) => !isReplicaOf(pod, pods[index - 1]));
  const isFilledIn = cluster.hasSccs || pods[0]?.metadata.annotations?.[POD_SCC_ANNOTATION] !== undefined;
  return !template || template === pods[0] || (isFilledIn && pods.length) ? distinct : [template, ...distinct];
}

export function evaluateWorkload(cluster: Cluster, workload: Workload, minor: number): WorkloadResult {
  let level: Level = 'restricted';
  for (const podSpec of podSpecsOf(cluster, workload)) {
    const needed = levelOfPod(podSpec, minor);
    if (isLooser(needed, level)) level = needed;
  }
  return { workload, level, uncertain: cluster.hasSccs && !workload.pods.length && workload.ref.kind !== 'Pod' };
}

export interface WorkloadViolation extends Violation {
  /** Set where only a running pod has the violation, as with an injected sidecar or an older revision. */
  pod?: string;
}

export function workloadViolations(
  cluster: Cluster,
  workload: Workload,
  level: Level,
  minor: number,
): WorkloadViolation[] {
  const all = podSpecsOf(cluster, workload).flatMap((podSpec, index) => {
    const pod = index === 0 ? undefined : (podSpec as Pod).metadata.name;
    return violationsOf(podSpec, level, minor).map((violation) => ({ ...violation, pod }));
  });
  // A sidecar shifts the indexes in a pod, so a container counts by its name.
  return uniqueBy(all, ({ check, owner, field, found }) =>
    JSON.stringify([check.id, owner?.container?.name, field.replace(/\[\d+\]/, ''), found]),
  );
}

export const failing = (results: WorkloadResult[], level: Level): WorkloadResult[] =>
  results.filter((each) => !each.workload.finished && isLooser(each.level, level));
