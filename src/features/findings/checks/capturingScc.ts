import { describeRef, refOf } from '../../../model/ref';
import { listed } from '../../../model/text';
import { STOCK_SCCS } from '../../../model/wellKnown';
import { pickScc } from '../../../plugins/openshift/admission/admit';
import { orderedSccs } from '../../../plugins/openshift/admission/order';
import { allAdmissions } from '../../../plugins/openshift/admission/workloadAdmission';
import { givesOnlySccs } from '../../../plugins/openshift/grants';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'capturing-scc',
  title: 'Custom SCC applied to unrelated pods',
  consequence:
    'Because of its priority, pods that never asked for it get its user ID, capabilities and limits when they next start.',
  fix: 'Remove the priority, and pin the pods that need the SCC with the annotation openshift.io/required-scc.',
};

export const capturingScc: Check = {
  id: 'capturing-scc',
  worst: 'medium',
  *find(cluster) {
    const suspects = (cluster.hasSccs ? orderedSccs(cluster) : []).filter(
      ({ priority = 0, metadata }) => priority > 0 && !STOCK_SCCS.includes(metadata.name),
    );
    for (const scc of suspects) {
      const captured = allAdmissions(cluster).flatMap(({ workload, admission }) => {
        if (admission.state !== 'admitted' || admission.scc !== scc) return [];
        const { request } = admission;
        const isMeant = request.grants.some(
          (grant) => grant.scc === scc && grant.subject.kind !== 'Group' && givesOnlySccs(grant),
        );
        const otherwise = pickScc({ ...request, grants: request.grants.filter((grant) => grant.scc !== scc) }).admitted;
        return otherwise && !isMeant ? [workload.ref] : [];
      });
      if (!captured.length) continue;
      yield {
        rule: RULE,
        severity: 'medium',
        objects: [refOf(scc), ...captured],
        evidence: `With priority ${scc.priority} it is chosen for ${listed(captured.map(describeRef))}, which another SCC would admit.`,
      };
    }
  },
};
