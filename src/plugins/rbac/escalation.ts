import { anyOf, decide, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { ALL_RULES, describeScope, matchesAnyName, namesOf, type Request } from '../../apiserver/match';
import { breakDown, type Permission, permissionKey } from '../../apiserver/permissions';
import type { Identity } from '../../apiserver/plugins';
import { unique, uniqueBy } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import { KINDS, RBAC_KINDS } from '../../model/kinds';
import type { Binding, Role, Rule } from '../../model/objects';
import { listed } from '../../model/text';
import { RBAC_GROUP } from '../../model/wellKnown';
import { bindingGrants } from './authorizer';

// Escalation prevention, as in the policybased storages of pkg/registry/rbac in Kubernetes: whoever writes a role or a
// binding must hold all that it grants, or else be allowed to escalate the role or to bind it.

/** What the server demands of the writer of one role or binding. */
export interface Demand {
  /** Where the rules must be held. None is cluster-wide. */
  namespace: string | undefined;
  /** None where the bound role is not there to look at. */
  rules: Rule[] | undefined;
  /** The `escalate` or `bind` that excuses the writer. */
  excuse: Request;
}

/** A POST carries no name, so only a patch or a server-side apply is excused by a rule that names the role. */
export function demandOfRole(role: Role, stored: Role | undefined, carriesName: boolean): Demand {
  const { name, namespace } = role.metadata;
  // An aggregation rule could gather anything, so setting or removing one takes everything.
  const aggregates = [role, stored].some((each) => each?.aggregationRule?.clusterRoleSelectors?.length);
  const excuse = { verb: 'escalate', group: RBAC_GROUP, resource: KINDS[role.kind].plural, namespace };
  return {
    namespace,
    rules: aggregates ? ALL_RULES : (role.rules ?? []),
    excuse: carriesName ? { ...excuse, name } : excuse,
  };
}

export function demandOfBinding({ metadata: { namespace }, roleRef }: Binding, rules: Rule[] | undefined): Demand {
  const resource = KINDS[roleRef.kind === 'Role' ? 'Role' : 'ClusterRole'].plural;
  return { namespace, rules, excuse: { verb: 'bind', group: RBAC_GROUP, resource, name: roleRef.name, namespace } };
}

/** Rules are compared word for word, even those that no request could use there, as nodes or URLs in a namespace. */
export const demanded = ({ rules = [], namespace }: Pick<Demand, 'rules' | 'namespace'>): Permission[] =>
  uniqueBy(rules.flatMap(breakDown), permissionKey).map((each) => ({ ...each, namespace }));

/** Only a wildcard covers a wildcard, and no list of names covers a rule without one. */
export function ruleCovers(rule: Rule, permission: Permission): boolean {
  if (!matchesAnyName(rule, permission)) return false;
  const names = namesOf(rule);
  return !names || (permission.name !== undefined && names.includes(permission.name));
}

export interface EscalationVerdict {
  /** Whether the write passes. */
  outcome: Outcome;
  /** What the writer is not known to hold. */
  missing: Permission[];
}

/** Any authorizer can excuse a writer, but only what RBAC gives counts as held. */
export function judgeEscalation(cluster: Cluster, writer: Identity, demand: Demand): EscalationVerdict {
  const excused = decide(cluster, writer, demand.excuse).authorized;
  if (excused === 'yes' || !demand.rules) return { outcome: excused, missing: [] };
  const { value: grants, gaps } = consult(() => bindingGrants.heldIn(cluster, writer, demand.namespace));
  const held = grants.flatMap(({ rules }) => rules);
  const missing = demanded(demand).filter((each) => !held.some((rule) => ruleCovers(rule, each)));
  return { outcome: anyOf([excused, !missing.length ? 'yes' : mayHoldMore(gaps) ? 'unknown' : 'no']), missing };
}

/** The limit on an authorized write of roles or bindings, which no access review shows. None where there is none. */
export function describeEscalationLimit(cluster: Cluster, writer: Identity, request: Request): string | undefined {
  const { verb, group, resource, subresource, name } = request;
  const kind = RBAC_KINDS.find((each) => KINDS[each].plural === resource);
  if (!kind || group !== RBAC_GROUP || subresource || !['create', 'update', 'patch', '*'].includes(verb))
    return undefined;
  const namespace = KINDS[kind].namespaced ? request.namespace : undefined;
  const passes = (excuse: Omit<Request, 'group'>) =>
    judgeEscalation(cluster, writer, { namespace, rules: ALL_RULES, excuse: { ...excuse, group, namespace } })
      .outcome === 'yes';
  const held = `permissions that it holds itself ${describeScope(namespace)}`;
  if (!kind.endsWith('Binding'))
    return passes({ verb: 'escalate', resource, name: verb === 'create' ? undefined : name })
      ? undefined
      : `But a role that it writes may grant only ${held}. For more, the API server demands the verb escalate.`;
  const bindable = (kind === 'RoleBinding' ? (['ClusterRole', 'Role'] as const) : (['ClusterRole'] as const)).map(
    (role) => ({ role, bind: { verb: 'bind', group, resource: KINDS[role].plural } }),
  );
  if (bindable.every(({ bind }) => passes(bind))) return undefined;
  const rules = bindingGrants.heldIn(cluster, writer, namespace).flatMap((grant) => grant.rules);
  const excused = bindable.flatMap(({ role, bind }) =>
    rules
      .filter((rule) => matchesAnyName(rule, bind))
      .flatMap((rule) => namesOf(rule)?.map((each) => `${role} ${each}`) ?? `any ${role}`),
  );
  const besides = excused.length ? `, and ${listed(unique(excused))}` : '';
  return `But it may bind only roles with ${held}${besides}. For any other role, the API server demands the verb bind.`;
}
