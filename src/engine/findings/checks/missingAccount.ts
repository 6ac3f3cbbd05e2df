import { fullName, type Ref, refKey, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { isSystemNamespace } from '../../../model/wellKnown';
import { allAssignments } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { describeScope } from '../../rbac/match';
import { allSccGrants } from '../../scc/grants';
import { BUILT_IN, type Check } from '../check';
import { reachOf } from '../reach';

const concern = {
  title: 'Grant to an account that does not exist',
  consequence: 'Whoever creates an account of that name gets these rights, with no change to any binding.',
  fix: 'Remove the subject, or create the account so that the name is taken.',
};

export const missingAccount: Check = {
  id: 'missing-account',
  needs: ['ServiceAccount'],
  *find(cluster) {
    const missing = (named: Ref) => {
      const account = canonical(named);
      // The server gives every namespace its default account; manifests do not list it.
      const isImplied = account.name === 'default' && cluster.isManifests;
      const isMissing =
        account.kind === 'ServiceAccount' &&
        cluster.isRead('ServiceAccount', account.namespace) &&
        !cluster.find(account);
      return isMissing && !isImplied ? account : undefined;
    };
    for (const { subject, binding, rules, namespace } of allAssignments(cluster)) {
      const account = missing(subject);
      if (!account) continue;
      const { words, isSensitive } = reachOf(rules);
      yield {
        concern,
        severity: isSensitive ? 'high' : 'low',
        objects: [refOf(binding), account],
        key: refKey(account),
        evidence: `Whoever creates ${fullName(account)} gets, ${describeScope(namespace)}, ${words}.`,
        folded:
          isBuiltIn(binding) && (isSystemNamespace(account.namespace ?? '') || account.namespace === namespace)
            ? BUILT_IN
            : undefined,
      };
    }
    for (const { scc, subject, through } of allSccGrants(cluster)) {
      const account = !through && missing(subject);
      if (!account) continue;
      const evidence = `Whoever creates ${fullName(account)} may use this SCC.`;
      const folded = account.namespace?.startsWith('openshift-') ? BUILT_IN : undefined;
      yield { concern, severity: 'medium', objects: [refOf(scc), account], key: refKey(account), evidence, folded };
    }
  },
};
