import type { Cluster } from '../../apiserver/cluster';
import { type Grant, grantsAmong } from '../../apiserver/grant';
import { authorizerLookups } from '../../apiserver/grantLookups';
import type { Authorizer } from '../../apiserver/plugins';
import { applyingIn } from '../../apiserver/subjectIndex';
import { groupBy, joined, unique } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { consultApart, type Gap } from '../../model/gaps';
import { PLACEHOLDER } from '../../model/iam';
import type { Binding, Kind, Role, Rule } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { ref, refKey, refOf } from '../../model/ref';
import { aggregatorsOf, rulesOf, unreadAggregators } from './aggregation';
import { withDefaultRules } from './assumedRoles';
import { bindingsIn, findRole, roleRefOf } from './bindings';

/** One subject of one binding. */
export interface BindingGrant extends Grant {
  source: Binding;
  roleRef: Ref;
  /** None where the role is not in the snapshot. */
  role: Role | undefined;
}

const NAME = { id: 'rbac', title: 'RBAC' };
const NO_RULES: Rule[] = [];

export const isBindingGrant = (grant: Grant): grant is BindingGrant => grant.by === NAME;

/** An aggregated role that no controller has filled is made of parts, which may be unread too. */
function unreadOf(cluster: Cluster, { kind, namespace }: Ref, role: Role | undefined): Gap[] | undefined {
  if (role && (!role.aggregationRule || role.metadata.uid)) return undefined;
  const gaps = cluster.coverage.gapsOfRole(kind as Kind, namespace);
  return gaps.length ? gaps : undefined;
}

/** A login goes by its pattern here, but AWS's authenticator fills that in, so a binding that repeats it names nobody. */
const isFilledIn = ({ assumptions, snapshot }: Cluster, { name }: Ref): boolean =>
  Boolean(assumptions.members?.format === 'aws-auth' || snapshot.iam) && PLACEHOLDER.test(name);

function grantsOfBinding(cluster: Cluster, source: Binding): BindingGrant[] {
  const roleRef = roleRefOf(source);
  const role = findRole(cluster, roleRef);
  const rules = role ? rulesOf(cluster, role) : NO_RULES;
  const unread = unreadOf(cluster, roleRef, role);
  const { namespace } = source.metadata;
  const grants = (source.subjects ?? []).map((subject): BindingGrant => {
    const grant = { by: NAME, subject, namespace, source, roleRef, role, rules, unread };
    return isFilledIn(cluster, subject) ? { ...grant, rules: NO_RULES, unread: undefined } : grant;
  });
  // Manifests cannot hold the default roles. Where a server's roles were not read, nothing is assumed of them.
  const isAssumed =
    cluster.snapshot.source.type === 'manifests' && unread?.every(({ cause }) => cause === 'not-in-files');
  return isAssumed ? grants.map((grant) => withDefaultRules(cluster, grant)) : grants;
}

/** What bindings give, for the checks that are about bindings. All other code asks every authorizer. */
export const bindingGrants = authorizerLookups<BindingGrant>(
  {
    grants(cluster, namespace) {
      const bindings = bindingsIn(cluster, namespace);
      cluster.coverage.checkDropped(namespace ? 'Role' : 'ClusterRole', namespace);
      // Each grant says itself whether its role was read.
      return consultApart(() => joined(bindings.map((binding) => grantsOfBinding(cluster, binding)))).value;
    },
    namespaces: (cluster) => namespacesWithBindings(cluster),
  },
  isBindingGrant,
);

export function namespacesWithBindings(cluster: Cluster): string[] {
  cluster.coverage.checkDropped('Role');
  return cluster.namespacesWith('RoleBinding');
}

export const rbac: Authorizer = {
  ...NAME,
  authorize(cluster, caller, request) {
    const { gained = [], without } = caller;
    const held = [
      ...applyingIn(gained, request.namespace),
      ...bindingGrants.heldIn(cluster, caller, request.namespace),
    ].filter(({ source }) => !without || source !== without);
    const grants = grantsAmong(held, request);
    return { decision: grants.length ? 'allow' : 'noOpinion', grants, unread: held.filter(({ unread }) => unread) };
  },
  grants: bindingGrants.inScope,
  namespaces: namespacesWithBindings,
};

const byRole = derive((cluster: Cluster) => groupBy(bindingGrants.all(cluster), ({ roleRef }) => refKey(roleRef)));

/** The grants that give a role's rules: its own, and those of each role that it is aggregated into, however indirectly. */
export const grantsOfRole = deriveEach((cluster: Cluster, role: Role): BindingGrant[] => {
  const wholes = new Set([role]);
  if (role.kind === 'ClusterRole')
    for (const part of wholes) for (const whole of aggregatorsOf(cluster, part)) wholes.add(whole);
  const unread = [...wholes].flatMap((each) => (each.kind === 'ClusterRole' ? unreadAggregators(cluster, each) : []));
  const keys = [...Array.from(wholes, refOf), ...unread.map((name) => ref('ClusterRole', name))].map(refKey);
  return unique(keys).flatMap((key) => byRole(cluster).get(key) ?? []);
});
