import { dequal } from 'dequal/lite';
import type { Cluster } from '../apiserver/cluster';
import { nextCreationOf } from '../apiserver/nextPod';
import type { Workload } from '../apiserver/workloads';
import { sortBy, uniqueBy } from '../model/collections';
import { isLooser, type Level } from '../model/level';
import type { Pod } from '../model/objects';
import type { PodSpec, PodTemplate } from '../model/pod';
import { attemptLike, attemptWith, firstFitting } from '../plugins/openshift/admission/admit';
import { pointsOf } from '../plugins/openshift/admission/order';
import type { Admission } from '../plugins/openshift/admission/workloadAdmission';
import { admissionOf, runningSccs } from '../plugins/openshift/admission/workloadAdmission';
import type { WorkloadViolation } from '../plugins/podSecurity/evaluatePod';
import { levelOfPod, violationsOf } from '../plugins/podSecurity/evaluatePod';
import { exemptionOf } from '../plugins/podSecurity/serverDefaults';

export interface WorkloadResult {
  workload: Workload;
  level: Level;
  admission?: Admission;
  /** What SCC admission would fill in is unknown, so its pods may pass a stricter level. */
  uncertain: boolean;
  /** Why Pod Security admission does not judge its pods, whatever the namespace's level. */
  exemption?: string;
}

/** Replicas that were read one after another share most of their parts, and need judging only once. */
function isReplicaOf({ spec, metadata }: Pod, other: Pod | undefined): boolean {
  if (!spec || !other?.spec || metadata.annotations !== other.metadata.annotations) return false;
  let field: keyof PodSpec;
  for (field in spec) if (field !== 'nodeName' && !dequal(spec[field], other.spec[field])) return false;
  for (field in other.spec) if (field !== 'nodeName' && !(field in spec)) return false;
  return true;
}

/** A refused pod runs only once it gets an SCC that fits, so it is judged as the narrowest of those would fill it in. */
function filledInPod(admission: Admission | undefined, attempt: typeof attemptWith): PodTemplate | undefined {
  if (admission?.state === 'admitted') return attempt(admission.request, admission.scc).pod;
  const request = admission?.state === 'refused' ? admission.request : undefined;
  return request && (firstFitting(request, sortBy(request.sccs, pointsOf))?.pod ?? request.template);
}

/** What a workload is evaluated by: its next pod, then those that run. Where the first is unknown, the others stand in. */
function podSpecsOf(cluster: Cluster, workload: Workload, attempt = attemptWith): PodTemplate[] {
  const { template, pods } = workload;
  const distinct = pods.filter((pod, index) => !isReplicaOf(pod, pods[index - 1]));
  if (!template || (template === pods[0] && (!cluster.hasSccs || runningSccs(workload).length))) return distinct;
  const admission = admissionOf(cluster, workload);
  const next = filledInPod(admission, attempt);
  if (next) return template === pods[0] ? [next] : [next, ...distinct];
  const isFilledIn = admission ? admission.state !== 'skipped' : runningSccs(workload).length > 0;
  return template === pods[0] || (isFilledIn && pods.length) ? distinct : [template, ...distinct];
}

export function evaluateWorkload(cluster: Cluster, workload: Workload, minor: number): WorkloadResult {
  let level: Level = 'restricted';
  for (const podSpec of podSpecsOf(cluster, workload, attemptLike)) {
    const needed = levelOfPod(podSpec, minor);
    if (isLooser(needed, level)) level = needed;
  }
  const admission = admissionOf(cluster, workload);
  const uncertain = admission?.state === 'unknown' && !workload.pods.length && workload.ref.kind !== 'Pod';
  const exemption = exemptionOf(cluster, nextCreationOf(cluster, workload));
  return { workload, level, admission, uncertain, exemption };
}

export const isRefused = ({ workload, admission }: WorkloadResult): boolean =>
  admission?.state === 'refused' && !workload.finished;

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
  results.filter((each) => !each.workload.finished && !each.exemption && isLooser(each.level, level));
