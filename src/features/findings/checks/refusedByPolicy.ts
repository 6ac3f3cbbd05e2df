import { namespaceNames } from '../../../apiserver/namespaces';
import { describeWorkload, workloadsIn } from '../../../apiserver/workloads';
import { refKey } from '../../../model/ref';
import { boundPolicies, judgementsOfNextPod } from '../../../plugins/admissionPolicy/judge';
import { describeRefusal, verdictOf } from '../../../plugins/admissionPolicy/verdict';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'refused-by-policy',
  title: 'Workload refused by an admission policy',
  consequence: 'Its controller cannot create pods, so those that still run are not replaced.',
  fix: 'Change the pod template as the policy’s message asks, or take the workload out of the policy’s binding.',
};

export const refusedByPolicy: Check = {
  id: 'refused-by-policy',
  worst: 'medium',
  *find(cluster) {
    for (const name of boundPolicies(cluster).length ? namespaceNames(cluster) : [])
      for (const workload of workloadsIn(cluster, name)) {
        // Nothing makes a bare pod again.
        if (workload.finished || workload.ref.kind === 'Pod') continue;
        const { refusals } = verdictOf(judgementsOfNextPod(cluster, workload.ref));
        if (refusals.length)
          yield {
            rule: RULE,
            severity: 'medium',
            objects: [workload.ref],
            causes: [`refused ${refKey(workload.ref)}`],
            evidence: `${describeWorkload(workload)} cannot create a pod. ${refusals.map(describeRefusal).join('. ')}.`,
          };
      }
  },
};
