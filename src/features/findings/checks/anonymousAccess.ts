import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantKey } from '../../../apiserver/grant';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import type { Rule } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import type { Severity } from '../../../model/severity';
import { isAtLeast } from '../../../model/severity';
import { isAnonymous } from '../../../model/subjects';
import { CLUSTER_INFO } from '../../../model/wellKnown';
import { isBuiltInGrant } from '../../../plugins/rbac/builtIn';
import { parseRules } from '../../../plugins/rbac/ruleNotation';
import type { Check, FindingRule } from '../check';
import { aboutGrant, describeGrantedRole, editableGrants, heldBefore } from '../dangerous';
import { reachOf } from '../reach';

const RULE: FindingRule = {
  id: 'anonymous-access',
  title: 'Access without a login',
  consequence: 'Anyone who can reach the API server has these rights, unless anonymous requests are turned off.',
  fix: 'Bind the role to those who need it, and then remove the anonymous subject.',
};

/** What Kubernetes, kubeadm and OpenShift leave open on purpose. None of it changes anything, or tells about others. */
const OPEN_BY_DEFAULT =
  parseRules(`get,head,options / /.well-known /.well-known/* /api /api/* /apis /apis/* /healthz /healthz/* /livez /livez/*
  /readyz /readyz/* /oapi /oapi/* /osapi /osapi/* /openapi /openapi/* /openid/* /swagger* /version /version/*;
  create @authentication.k8s.io selfsubjectreviews @,authorization.k8s.io,authorization.openshift.io selfsubjectaccessreviews selfsubjectrulesreviews;
  delete @,oauth.openshift.io oauthaccesstokens oauthauthorizetokens;
  create,get @,build.openshift.io buildconfigs/webhooks`);

/** These let a stranger test tokens, and learn what others may do. */
const REVIEWS = parseRules(`create @authentication.k8s.io,oauth.openshift.io tokenreviews
  @,authorization.k8s.io,authorization.openshift.io subjectaccessreviews localsubjectaccessreviews subjectrulesreviews resourceaccessreviews localresourceaccessreviews`);

const CLUSTER_INFO_RULES = parseRules(`get configmaps =${CLUSTER_INFO.name}`);

const givesOnly = ({ rules, unread }: Grant, ...lists: Rule[][]): boolean =>
  !unread && permissionsOf(rules).every((each) => lists.some((list) => covers(list, each)));

function severityOf(cluster: Cluster, grant: Grant): Severity {
  const open = grant.namespace === CLUSTER_INFO.namespace ? [OPEN_BY_DEFAULT, CLUSTER_INFO_RULES] : [OPEN_BY_DEFAULT];
  if (isAtLeast(reachOf(cluster, [grant]).severity, 'high')) return 'critical';
  // A role that is missing, or of which only a part is known, may give anything later.
  if (!grant.rules.length || grant.assumed?.isWhole === false) return 'high';
  return givesOnly(grant, ...open) ? 'low' : givesOnly(grant, ...open, REVIEWS) ? 'medium' : 'high';
}

export const anonymousAccess: Check = {
  id: 'anonymous-access',
  worst: 'critical',
  *find(cluster, baseline) {
    for (const grant of editableGrants(cluster)) {
      const { subject, source, namespace } = grant;
      if (!isAnonymous(subject)) continue;
      const severity = severityOf(cluster, grant);
      // Anyone can add a subject to a built-in binding, so only the harmless ones are suppressed.
      const isStock = severity === 'low' && (isBuiltInGrant(grant) || namespace === CLUSTER_INFO.namespace);
      yield {
        rule: RULE,
        severity,
        ...aboutGrant(grant),
        objects: [refOf(source), subject],
        key: subject.name,
        evidence: `${describeGrantedRole(grant)}: ${reachOf(cluster, [grant]).text}.`,
        causes: [grantKey(grant)],
        isMoved: baseline && Boolean(heldBefore(baseline, grant)),
        suppressed: isStock ? 'built-in' : undefined,
      };
    }
  },
};
