import { refOf } from '../../../model/ref';
import { accountGroup, group } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { subjectIndex } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { describeWorkload, workloadsRunningAs } from '../../workloads/workloads';
import type { Check } from '../check';

const concern = {
  title: 'Controller whose account has no role',
  consequence: 'Every request that it makes is refused, and most controllers only log that and go on doing nothing.',
  fix: 'Bind the role that the controller needs, or delete the account if the controller is gone.',
};

const CONTROLLER_NAME = /controller|operator/;

export const accountWithoutRole: Check = {
  id: 'account-without-role',
  needs: ['ServiceAccount', 'RoleBinding', 'ClusterRoleBinding'],
  *find(cluster) {
    // A binding in any namespace could be the account's.
    if (!cluster.isManifests && !cluster.isRead('RoleBinding')) return;
    for (const account of cluster.all('ServiceAccount').map(refOf)) {
      const ofNamespace = subjectIndex(cluster)
        .naming(group(accountGroup(account.namespace)))
        .filter(({ binding }) => !isBuiltIn(binding));
      const held = [...subjectIndex(cluster).naming(account), ...ofNamespace];
      if (held.some(({ role, rules }) => rules.length || (!role && cluster.isManifests))) continue;
      const workloads = workloadsRunningAs(cluster, account);
      const controllers = CONTROLLER_NAME.test(account.name)
        ? workloads
        : workloads.filter(({ ref }) => CONTROLLER_NAME.test(ref.name));
      // kube-controller-manager runs each of its controllers as such an account, without a pod.
      const isManagers = account.namespace === 'kube-system' && account.name.endsWith('-controller');
      if (!controllers.length && !isManagers) continue;
      const runner = controllers.length
        ? listed(controllers.map(describeWorkload))
        : 'A controller of the control plane';
      yield {
        concern,
        severity: 'medium',
        objects: [account, ...controllers.map(({ ref }) => ref)],
        evidence: `${runner} runs as it, and ${held.length ? 'its bindings grant nothing' : 'no binding names it'}.`,
      };
    }
  },
};
