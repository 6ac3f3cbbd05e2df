import { dequal } from 'dequal';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { describeGrantor, describeRole } from '../../apiserver/grant';
import { allGrants, grantsNaming } from '../../apiserver/grantLookups';
import { describeScope } from '../../apiserver/match';
import { permissionKey, permissionsOf, splitBy } from '../../apiserver/permissions';
import { applyingIn } from '../../apiserver/subjectIndex';
import { derive } from '../../model/derive';
import type { Gap } from '../../model/gaps';
import { consultApart } from '../../model/gaps';
import { isIamKind } from '../../model/iam';
import type { Base } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { describeRef, refKey } from '../../model/ref';
import { SEVERITIES, type Severity } from '../../model/severity';
import { canonical, isEveryone, namespaceOfGroup } from '../../model/subjects';
import { OAUTH_LOGINS } from '../../model/wellKnown';
import { isPayloadNamespace } from '../../plugins/openshift/exempt';
import { withDefaultRules } from '../../plugins/rbac/assumedRoles';
import { isBuiltInGrant, isCloudAgent, isDefaultSubject } from '../../plugins/rbac/builtIn';
import { GARDENER_ADMINS } from '../../plugins/rbac/defaultPolicy';
import { exposuresOf } from '../../sensitive/exposures';
import type { Finding } from './check';
import type { Extent } from './extent';
import { fact } from './extent';

/** Subjects that stand for more than anyone chose. */
export type BroadSubject = 'everyone' | 'namespace' | 'default-account';

export function broadSubjectOf(named: Ref): BroadSubject | undefined {
  const subject = canonical(named);
  if (subject.kind === 'ServiceAccount') return subject.name === 'default' ? 'default-account' : undefined;
  if (subject.kind !== 'Group') return undefined;
  return isEveryone(subject) || subject.name === OAUTH_LOGINS
    ? 'everyone'
    : namespaceOfGroup(subject.name)
      ? 'namespace'
      : undefined;
}

export const shifted = (severity: Severity, steps: number): Severity =>
  SEVERITIES[Math.max(1, Math.min(SEVERITIES.length - 1, SEVERITIES.indexOf(severity) + steps))] as Severity;

/** By the gravest permission, by how many get it, and by where. None for a subject that is not broad, or for harmless rights. */
export function broadGrantSeverity(cluster: Cluster, grant: Grant): Severity | undefined {
  const broad = broadSubjectOf(grant.subject);
  if (!broad) return undefined;
  const isUnknown = grant.unread && broad === 'everyone';
  const own = exposuresOf(cluster, grant)[0]?.severity ?? (isUnknown ? 'medium' : undefined);
  if (!own || own === 'low') return own;
  const { namespace } = grant;
  return shifted(own, broad === 'everyone' ? (namespace || isUnknown ? 0 : 1) : namespace ? -1 : 0);
}

/** An account that is no part of the platform, and may do everything, or holds `admin` in every namespace. */
export function isAdminAccount(cluster: Cluster, grant: Grant): boolean {
  const { subject, roleRef, namespace } = grant;
  if (namespace || canonical(subject).kind !== 'ServiceAccount' || broadSubjectOf(subject)) return false;
  if (isDefaultSubject(subject) && isBuiltInGrant(grant)) return false;
  return roleRef?.name === 'admin' || exposuresOf(cluster, grant)[0]?.risk === 'everything';
}

/** The facts and the extent of a finding that is about one grant. */
export function aboutGrant({ rules, unread, assumed, roleRef }: Grant): Pick<Finding, 'facts' | 'extent'> {
  const role = (unread || assumed) && roleRef ? [roleRef.name] : [];
  const permissions = permissionsOf(rules);
  return {
    facts: [...(assumed ? [] : permissions.map(permissionKey)), ...role],
    extent: unread ? [...permissions, ...role.map((name) => fact(name))] : permissions,
  };
}

/** Who holds something, and where. */
export const holderFacts = (grants: Grant[]): Extent =>
  grants.map(({ subject, namespace }) => fact(refKey(canonical(subject)), namespace));

/** A grant of the baseline that gave the same subject all of this. */
export const heldBefore = (
  baseline: Cluster,
  { subject, namespace, rules, roleRef, unread }: Grant,
): Grant | undefined =>
  applyingIn(consultApart(() => grantsNaming(baseline, subject)).value, namespace)
    .map((each) => withDefaultRules(baseline, each))
    .find((each) =>
      unread ? dequal(each.roleRef, roleRef) : !splitBy(permissionsOf(rules), each.rules).others.length,
    );

/** Keeps a gate from passing where the verdict hangs on such a role. */
export const UNREAD_ROLE: Gap = {
  kind: 'ClusterRole',
  state: 'missing',
  cause: 'lost',
  reason: 'a bound role was not read',
};

const OPEN_ASSIGNMENT: Gap = { ...UNREAD_ROLE, kind: 'IAM', reason: 'it is unknown what an assignment gives' };

export const gapBehind = ({ source }: Grant): Gap => (source && isIamKind(source.kind) ? OPEN_ASSIGNMENT : UNREAD_ROLE);

/** The operators of a new OpenShift cluster, and Gardener's own components, have wide rights that nobody can change. */
export function isPlatformsGrant(cluster: Cluster, { subject: named, source }: Grant): boolean {
  const { kind, name, namespace } = canonical(named);
  if (source && isIamKind(source.kind)) return isCloudAgent(cluster, named);
  if (namespace === 'kube-system' || kind === 'User')
    return Boolean(GARDENER_ADMINS.get(source?.metadata.name ?? '')?.includes(name));
  return Boolean(cluster.isOpenShift && namespace?.startsWith('openshift-') && isPayloadNamespace(namespace));
}

/** "RoleBinding shop/devs gives ClusterRole edit to User kim in shop" */
export const describeGrantedRole = (grant: Grant): string =>
  grant.roleRef
    ? `${describeGrantor(grant)} gives ${describeRole(grant)} to ${describeRef(canonical(grant.subject))} ${describeScope(grant.namespace)}`
    : `${describeGrantor(grant)} lists ${describeRef(canonical(grant.subject))}`;

/** Those that an object makes, and that can so be changed. A default role counts by its default rules, read or not. */
export const editableGrants = derive((cluster: Cluster) =>
  allGrants(cluster).flatMap((grant) =>
    grant.source ? withDefaultRules(cluster, grant as Grant & { source: Base }) : [],
  ),
);

/** Whether the platform ships it for one of its own components, so that nobody can take it away. */
export const isPlatformsOwn = (cluster: Cluster, grant: Grant): boolean =>
  isPlatformsGrant(cluster, grant) ||
  (isBuiltInGrant(grant) &&
    !broadSubjectOf(grant.subject) &&
    (isDefaultSubject(grant.subject) || Boolean(grant.namespace)));
