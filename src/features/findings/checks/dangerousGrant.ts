import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantKey } from '../../../apiserver/grant';
import { refKey, refOf } from '../../../model/ref';
import type { Severity } from '../../../model/severity';
import { isAtLeast } from '../../../model/severity';
import { canonical } from '../../../model/subjects';
import { isBuiltInGrant, isDefaultSubject } from '../../../plugins/rbac/builtIn';
import { exposuresOf } from '../../../sensitive/exposures';
import type { Check, Finding, FindingRule } from '../check';
import {
  aboutGrant,
  type BroadSubject,
  broadGrantSeverity,
  broadSubjectOf,
  describeGrantedRole,
  editableGrants,
  heldBefore,
  isAdminAccount,
  isPlatformsGrant,
} from '../dangerous';
import { reachOf } from '../reach';

const BROAD_RULES: Record<BroadSubject, FindingRule> = {
  everyone: {
    id: 'granted-to-everyone',
    title: 'Sensitive rights for everyone',
    consequence:
      'Every pod has these rights. With system:authenticated, so does everyone who can log in: on GKE, any Google account.',
    fix: 'Bind the role to those who need it, and then remove this subject.',
  },
  namespace: {
    id: 'granted-to-all-accounts',
    title: 'Sensitive rights for every service account in a namespace',
    consequence: 'Every pod in that namespace has these rights, including pods that are added later.',
    fix: 'Bind the role to the accounts that need it, and then remove the group.',
  },
  'default-account': {
    id: 'granted-to-default-account',
    title: 'Sensitive rights for a default service account',
    consequence: 'Every pod in the namespace that names no service account gets these rights.',
    fix: 'Give the workload that needs them an account of its own and bind that, and then remove this subject.',
  },
};

const ADMIN_ACCOUNT: FindingRule = {
  id: 'admin-account',
  title: 'Service account with admin rights',
  consequence:
    'Anyone who breaks into that application, or can run a pod in its namespace, controls the whole cluster.',
  fix: 'Replace the binding with a role that lists what it uses. If it must manage everything, as a GitOps controller does, accept the risk.',
};

const IMPERSONATES_MASTERS: FindingRule = {
  id: 'impersonates-masters',
  title: 'Can impersonate system:masters',
  consequence: 'That group skips authorization, so this is cluster-admin under another name.',
  fix: 'Use resourceNames to limit the rule to the groups that it must act as.',
};

function faultOf(cluster: Cluster, grant: Grant): Pick<Finding, 'rule' | 'severity'> | undefined {
  const broad = broadSubjectOf(grant.subject);
  const severity = broad && broadGrantSeverity(cluster, grant);
  if (broad && severity) return { rule: BROAD_RULES[broad], severity };
  const [worst] = exposuresOf(cluster, grant);
  if (worst?.risk === 'impersonate' && worst.severity === 'critical')
    return { rule: IMPERSONATES_MASTERS, severity: 'critical' };
  return isAdminAccount(cluster, grant) ? { rule: ADMIN_ACCOUNT, severity: 'high' } : undefined;
}

export const isDangerous = (cluster: Cluster, grant: Grant, least: Severity): boolean =>
  isAtLeast(faultOf(cluster, grant)?.severity ?? 'info', least);

export const dangerousGrant: Check = {
  id: 'dangerous-grant',
  worst: 'critical',
  *find(cluster, baseline) {
    for (const grant of editableGrants(cluster)) {
      const fault = faultOf(cluster, grant);
      if (!fault) continue;
      const [subject, earlier] = [canonical(grant.subject), baseline && heldBefore(baseline, grant)];
      // Anyone can add a subject to a built-in binding, so only the harmless ones are suppressed.
      const isStock =
        isBuiltInGrant(grant) && (fault.severity === 'low' || (isDefaultSubject(subject) && !broadSubjectOf(subject)));
      yield {
        ...fault,
        ...aboutGrant(grant),
        objects: [refOf(grant.source), subject],
        key: refKey(subject),
        evidence: `${describeGrantedRole(grant)}: ${reachOf(cluster, [grant]).text}.`,
        causes: [grantKey(grant)],
        isMoved: baseline && earlier && isDangerous(baseline, earlier, fault.severity),
        suppressed: isStock || isPlatformsGrant(cluster, grant) ? 'built-in' : undefined,
      };
    }
  },
};
