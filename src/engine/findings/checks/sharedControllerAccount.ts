import { isAtLeast } from '../../../model/severity';
import { listed } from '../../../model/text';
import { principalsOf } from '../../escalation/principals';
import { assignmentsNaming } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { describeWorkload, workloadsRunningAs } from '../../workloads/workloads';
import type { Check, FindingRule } from '../check';
import { reachOf } from '../reach';

const RULE: FindingRule = {
  id: 'shared-controller-account',
  title: 'Several workloads share one account',
  consequence:
    'Each gets the rights of all, and splitting one off later can leave it without a right that it used unnoticed.',
  fix: 'Give each workload an account of its own, with only the rights that it needs.',
};

export const sharedControllerAccount: Check = {
  id: 'shared-controller-account',
  worst: 'medium',
  *find(cluster) {
    for (const { subject: account } of principalsOf(cluster).principals.filter(({ subject }) => subject.namespace)) {
      const held = assignmentsNaming(cluster, account);
      // One-off Jobs and bare pods, such as installers and builds, are not controllers.
      const workloads = held.length
        ? workloadsRunningAs(cluster, account).filter(({ ref }) => ref.kind !== 'Job' && ref.kind !== 'Pod')
        : [];
      if (workloads.length < 2) continue;
      const reach = reachOf(cluster, held);
      yield {
        rule: RULE,
        severity: isAtLeast(reach.severity, 'high') ? 'medium' : 'low',
        objects: [account, ...workloads.map(({ ref }) => ref)],
        evidence: `${listed(workloads.map(describeWorkload))} each get ${reach.text}.`,
        suppressed: held.every(({ binding }) => isBuiltIn(binding)) ? 'built-in' : undefined,
      };
    }
  },
};
