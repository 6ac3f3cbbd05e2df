import { describeWorkload } from '../../../apiserver/workloads';
import { refKey } from '../../../model/ref';
import { whyRefused } from '../../../plugins/openshift/admission/explain';
import { allAdmissions } from '../../../plugins/openshift/admission/workloadAdmission';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'refused-workload',
  title: 'Workload that no SCC admits',
  consequence:
    'Its controller cannot create pods: “unable to validate against any security context constraint”. Pods that still run are not replaced.',
  fix: 'Patch the workload, or else grant it the strictest SCC that fits.',
};

export const refusedWorkload: Check = {
  id: 'refused-workload',
  worst: 'medium',
  *find(cluster) {
    for (const { workload, admission } of allAdmissions(cluster))
      if (admission.state === 'refused')
        yield {
          rule: RULE,
          severity: 'medium',
          objects: [workload.ref],
          causes: [`refused ${refKey(workload.ref)}`],
          evidence: `${describeWorkload(workload)} is refused: ${whyRefused(admission)}.`,
        };
  },
};
