import { ref } from '../../../model/ref';
import { RUN_LEVEL_LABEL } from '../../../model/wellKnown';
import { runLevelOf } from '../../../plugins/openshift/admission/skipped';
import { isPayloadNamespace } from '../../../plugins/openshift/exempt';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'scc-admission-off',
  title: 'SCC admission turned off by a label',
  consequence: 'No SCC applies in the namespace, so whoever can run a pod there can run it privileged.',
  fix: `Grant its workloads the SCCs that they need, and then remove the label ${RUN_LEVEL_LABEL}.`,
};

export const sccAdmissionOff: Check = {
  id: 'scc-admission-off',
  worst: 'high',
  *find(cluster) {
    // The label means nothing elsewhere, but manifests can be meant for any cluster.
    if (!cluster.isOpenShift && cluster.snapshot.source.type !== 'manifests') return;
    for (const { metadata } of cluster.all('Namespace')) {
      const runLevel = runLevelOf(metadata.labels);
      if (!runLevel) continue;
      yield {
        rule: RULE,
        severity: 'high',
        objects: [ref('Namespace', metadata.name)],
        evidence: `It is labelled ${RUN_LEVEL_LABEL}=${runLevel}.`,
        suppressed: isPayloadNamespace(metadata.name) ? 'built-in' : undefined,
      };
    }
  },
};
