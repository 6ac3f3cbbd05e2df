import { isOnlyUndeclared } from '../../../answers/grants';
import { describeGrantor } from '../../../apiserver/grant';
import { describeScope } from '../../../apiserver/match';
import { fullName, refKey, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { isPayloadNamespace } from '../../../plugins/openshift/exempt';
import { isBuiltInGrant, isDefaultSubject } from '../../../plugins/rbac/builtIn';
import { isImpossible } from '../../../plugins/rbac/impossibleSubjects';
import type { Check, FindingRule } from '../check';
import { aboutGrant, editableGrants } from '../dangerous';
import { reachOf } from '../reach';

const RULE: FindingRule = {
  id: 'missing-account',
  title: 'Binding to a service account that was not found',
  consequence: 'Whoever creates an account of that name gets these rights, with no change to any binding.',
  fix: 'Remove the subject, or create the account so that the name is taken.',
};

export const missingAccount: Check = {
  id: 'missing-account',
  worst: 'high',
  *find(cluster) {
    for (const grant of editableGrants(cluster)) {
      const { source, namespace, roleRef } = grant;
      const account = canonical(grant.subject);
      if (account.kind !== 'ServiceAccount' || isImpossible(cluster, account) || !cluster.lacks(account)) continue;
      const isPlatforms = roleRef
        ? isBuiltInGrant(grant) && (isDefaultSubject(account) || account.namespace === namespace)
        : isPayloadNamespace(account.namespace ?? '');
      const reach = reachOf(cluster, [grant]);
      const doubt = isOnlyUndeclared(cluster, account)
        ? ' These manifests do not define it, but the cluster may have it.'
        : '';
      yield {
        rule: RULE,
        severity:
          reach.severity === 'critical' ? 'high' : roleRef || reach.severity !== 'low' ? reach.severity : 'medium',
        objects: [refOf(source), account],
        key: refKey(account),
        ...aboutGrant(grant),
        evidence: `${describeGrantor(grant)} gives whoever creates ${fullName(account)} these rights ${describeScope(namespace)}: ${reach.text}.${doubt}`,
        suppressed: isPlatforms ? 'built-in' : undefined,
      };
    }
  },
};
