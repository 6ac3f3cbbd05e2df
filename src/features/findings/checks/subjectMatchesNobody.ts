import type { Cluster } from '../../../apiserver/cluster';
import { permissionsOf } from '../../../apiserver/permissions';
import { PLACEHOLDER } from '../../../model/iam';
import { describeRef, fullName, type Ref, refKey, refOf } from '../../../model/ref';
import { likelyWord } from '../../../model/similar';
import { account, accountGroup, accountOfUser, group, user } from '../../../model/subjects';
import {
  ALL_ACCOUNTS,
  ANONYMOUS,
  AUTHENTICATED,
  MASTERS,
  NODES,
  OAUTH_LOGINS,
  UNAUTHENTICATED,
} from '../../../model/wellKnown';
import { bindingGrants } from '../../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import { isImpossible } from '../../../plugins/rbac/impossibleSubjects';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'subject-matches-nobody',
  title: 'Subject that matches nobody',
  consequence: 'Nobody can log in under that name, so the intended users do not get these rights.',
  fix: 'Remove the subject. Correct it only if everyone it would then match should have these rights.',
};

const GROUPS = [AUTHENTICATED, UNAUTHENTICATED, ALL_ACCOUNTS, OAUTH_LOGINS, MASTERS, NODES];

/** For a user or group that no authenticator gives: the subject that was meant. */
function meantBy({ kind, name }: Ref): Ref | undefined {
  const [, plural, namespace, own] = name.match(/^system:serviceaccount(s?)(?::([^:]+))?(?::([^:]+))?$/) ?? [];
  if (kind === 'ServiceAccount' || (kind === 'User' && accountOfUser(name) && own !== '*')) return undefined;
  if (plural !== undefined) {
    if (own && own !== '*') return account(namespace, own);
    const meant = group(namespace && namespace !== '*' ? accountGroup(namespace) : ALL_ACCOUNTS);
    return kind === 'Group' && meant.name === name ? undefined : meant;
  }
  if (kind === 'User') return GROUPS.includes(name) ? group(name) : undefined;
  if (name === ANONYMOUS) return user(name);
  const likely =
    !GROUPS.includes(name) && name.startsWith('system:') && likelyWord(name, [AUTHENTICATED, UNAUTHENTICATED]);
  return likely ? group(likely) : undefined;
}

function causeFor(cluster: Cluster, subject: Ref): string | undefined {
  if (PLACEHOLDER.test(subject.name)) return 'AWS’s authenticator fills in such a placeholder, and RBAC does not.';
  if (subject.name === '*') return 'A * is not a wildcard in a subject’s name.';
  if (!isImpossible(cluster, subject)) return undefined;
  return `No namespace or account can have such a name${fullName(subject).includes('*') ? ', and * is not a wildcard here' : ''}.`;
}

export const subjectMatchesNobody: Check = {
  id: 'subject-matches-nobody',
  worst: 'medium',
  *find(cluster) {
    for (const { subject, source: binding, rules } of bindingGrants.all(cluster)) {
      const meant = subject.name.startsWith('system:') ? meantBy(subject) : undefined;
      const cause = meant ? `Most likely ${describeRef(meant)} was meant.` : causeFor(cluster, subject);
      if (!cause) continue;
      yield {
        rule: RULE,
        severity: 'medium',
        objects: [refOf(binding), subject],
        key: refKey(subject),
        extent: permissionsOf(rules),
        evidence: `It names ${describeRef(subject)}. ${cause}`,
        suppressed: isBuiltIn(binding) ? 'built-in' : undefined,
      };
    }
  },
};
