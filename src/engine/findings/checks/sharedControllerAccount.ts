import { listed } from '../../../model/text';
import { principalsOf } from '../../escalation/principals';
import { subjectIndex } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { describeWorkload, workloadsRunningAs } from '../../workloads/workloads';
import { BUILT_IN, type Check } from '../check';
import { reachOf } from '../reach';

const concern = {
  title: 'Several workloads share one account',
  consequence:
    'Each gets the rights of all, and splitting one off later can leave it without a right that it used unnoticed.',
  fix: 'Give each workload an account of its own, with only the rights that it needs.',
};

export const sharedControllerAccount: Check = {
  id: 'shared-controller-account',
  needs: [],
  skipped: (cluster) =>
    cluster.all('Pod').length || cluster.isManifests ? [] : cluster.gaps(['Deployment', 'DaemonSet', 'StatefulSet']),
  *find(cluster) {
    for (const { subject: account } of principalsOf(cluster).principals.filter(({ subject }) => subject.namespace)) {
      const held = subjectIndex(cluster).naming(account);
      // One-off Jobs and bare pods, such as installers and builds, are not controllers.
      const workloads = held.length
        ? workloadsRunningAs(cluster, account).filter(({ ref }) => ref.kind !== 'Job' && ref.kind !== 'Pod')
        : [];
      if (workloads.length < 2) continue;
      const { words, isSensitive } = reachOf(held.flatMap(({ rules }) => rules));
      yield {
        concern,
        severity: isSensitive ? 'medium' : 'low',
        objects: [account, ...workloads.map(({ ref }) => ref)],
        evidence: `${listed(workloads.map(describeWorkload))} each get ${words}.`,
        folded: held.every(({ binding }) => isBuiltIn(binding)) ? BUILT_IN : undefined,
      };
    }
  },
};
