import { describeSccGrant } from '../../../advice/namespaceAdvice';
import { namespaceNames } from '../../../apiserver/namespaces';
import { isLooser } from '../../../model/level';
import { ref, refOf } from '../../../model/ref';
import { holderOf } from '../../../plugins/openshift/grants';
import { namespaceSccs } from '../../../plugins/openshift/namespaceSccs';
import { syncerOutcome } from '../../../plugins/openshift/syncer';
import { BASELINE_CAPABILITIES } from '../../../plugins/podSecurity/allowed';
import type { Check, FindingRule } from '../check';
import { fact } from '../extent';

const RULE: FindingRule = {
  id: 'syncer-blind-spot',
  title: 'The label syncer misses an SCC grant',
  consequence: 'SCC admission accepts pods that the synced Pod Security label then rejects.',
  fix: 'Name the account as kind ServiceAccount rather than User, list default capabilities under allowedCapabilities too, or set the labels yourself.',
};

export const syncerBlindSpot: Check = {
  id: 'syncer-blind-spot',
  worst: 'high',
  *find(cluster) {
    for (const name of cluster.hasSccs ? namespaceNames(cluster) : []) {
      const { admission, syncer, grants } = namespaceSccs(cluster, name);
      const unseen =
        admission.level && syncer.level && isLooser(admission.level, syncer.level) ? admission.decidedBy : undefined;
      const adding = grants.find(({ scc }) =>
        scc.defaultAddCapabilities?.some((each) => !BASELINE_CAPABILITIES.includes(each)),
      );
      if ((!unseen && (!adding || syncer.level === 'privileged')) || !syncerOutcome(cluster, name).level) continue;
      const finding = { rule: RULE, severity: 'high' as const };
      if (unseen?.grant.roleRef) {
        const evidence = `The label syncer sets ${syncer.level}, but an account may use ${describeSccGrant(unseen)}. The syncer misses that, because the binding names the account as a User.`;
        yield { ...finding, objects: [ref('Namespace', name), refOf(holderOf(unseen))], evidence };
      } else if (adding) {
        const evidence = `The label syncer sets ${syncer.level}, but SCC ${adding.scc.metadata.name} adds ${adding.scc.defaultAddCapabilities?.join(', ')} to every pod.`;
        yield {
          ...finding,
          objects: [ref('Namespace', name), refOf(adding.scc)],
          key: 'capabilities',
          evidence,
          extent: adding.scc.defaultAddCapabilities?.map((each) => fact(each)),
        };
      }
    }
  },
};
