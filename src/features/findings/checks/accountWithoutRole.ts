import type { Cluster } from '../../../apiserver/cluster';
import { describeWorkload, workloadsRunningAs } from '../../../apiserver/workloads';
import { present } from '../../../model/collections';
import { consult, isConclusive } from '../../../model/gaps';
import type { Ref } from '../../../model/ref';
import { refOf } from '../../../model/ref';
import { accountGroup, group } from '../../../model/subjects';
import { listed } from '../../../model/text';
import { bindingGrants } from '../../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, Finding, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'account-without-role',
  title: 'Controller whose account has no role',
  consequence: 'All its requests are refused. Most controllers only log the error, and then do nothing.',
  fix: 'Bind the role that the controller needs, or delete the account if the controller is gone.',
};

const CONTROLLER_NAME = /controller|operator/;

function findingOn(cluster: Cluster, account: Ref): Finding | undefined {
  const { value: held, gaps } = consult(() => [
    ...bindingGrants.naming(cluster, account),
    ...bindingGrants
      .naming(cluster, group(accountGroup(account.namespace)))
      .filter(({ source: binding }) => !isBuiltIn(binding)),
  ]);
  if (!isConclusive(gaps) || held.some(({ rules }) => rules.length)) return undefined;
  const workloads = workloadsRunningAs(cluster, account);
  const controllers = CONTROLLER_NAME.test(account.name)
    ? workloads
    : workloads.filter(({ ref }) => CONTROLLER_NAME.test(ref.name));
  // kube-controller-manager runs each of its controllers as such an account, without a pod.
  const isManagers = account.namespace === 'kube-system' && account.name.endsWith('-controller');
  if (!controllers.length && !isManagers) return undefined;
  const runner = controllers.length ? listed(controllers.map(describeWorkload)) : 'A controller of the control plane';
  return {
    rule: RULE,
    severity: 'medium',
    objects: [account, ...controllers.map(({ ref }) => ref)],
    evidence: `${runner} ${controllers.length > 1 ? 'run' : 'runs'} as this account, and ${held.length ? 'its bindings grant nothing' : 'no binding names it'}.`,
  };
}

export const accountWithoutRole: Check = {
  id: 'account-without-role',
  worst: 'medium',
  find: (cluster, _, steps) =>
    steps.map(cluster.all('ServiceAccount'), (each) => findingOn(cluster, refOf(each))).filter(present),
};
