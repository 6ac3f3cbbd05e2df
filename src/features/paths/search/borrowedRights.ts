import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { namesOf, type Request } from '../../../apiserver/match';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import { type Principal, principalsOf } from '../../../apiserver/principals';
import { applyingIn } from '../../../apiserver/subjectIndex';
import { unique } from '../../../model/collections';
import type { Rule } from '../../../model/objects';
import { after } from '../../../model/text';
import { MASTERS, RBAC_GROUP } from '../../../model/wellKnown';
import { SENSITIVE } from '../../../sensitive/direct';
import type { GrantIndex } from './grantIndex';
import { GrantSet, IMPERSONATE_ON, type PermissionGrant } from './grantSet';
import { gainedGrant, ifAll, type SelfGrant } from './step';

type Mode = 'serviceaccount' | 'user-info';

/** The server checks these within another request, as the one impersonated, so no constraint applies to them. */
const INNER_CHECKS: Rule = { verbs: ['bind', 'escalate', 'approve', 'use'], apiGroups: ['*'], resources: ['*'] };

const common = (a: string[] = [], b: string[] = []): string[] =>
  a.includes('*') ? b : b.includes('*') ? a : a.filter((each) => b.includes(each));

/** What both rules allow, if anything. */
function overlap(a: Rule, b: Rule): Rule[] {
  const [namesA, namesB] = [namesOf(a), namesOf(b)];
  const rule = {
    verbs: common(a.verbs, b.verbs),
    apiGroups: common(a.apiGroups, b.apiGroups),
    resources: common(a.resources, b.resources),
    resourceNames: namesA && namesB ? namesA.filter((name) => namesB.includes(name)) : (namesA ?? namesB),
  };
  return Object.values(rule).some((values) => values?.length === 0) ? [] : [rule];
}

/** A rule's `impersonate-on:MODE:VERB` verbs, as the plain verbs that they let through. */
const letThrough = (rule: Rule, mode: Mode): Rule => ({
  ...rule,
  verbs: rule.verbs?.flatMap((verb) => (verb === '*' ? verb : (after(verb, `${IMPERSONATE_ON}${mode}:`) ?? []))),
});

const letsAnyThrough = ({ verbs = [] }: Rule) => verbs.some((verb) => verb === '*' || verb.startsWith(IMPERSONATE_ON));

/** What it takes to name the target in a request. system:masters and nodes cannot be named in these modes. */
function naming(grants: GrantSet, { subject: { kind, name } }: Principal): PermissionGrant[] | undefined {
  const { accounts, users, groups } = SENSITIVE.constrained;
  if (kind === 'ServiceAccount')
    return grants.has(SENSITIVE.impersonateAccounts, name) ? undefined : ifAll(grants.has(accounts, name));
  if (kind === 'User') return name.startsWith('system:node:') ? undefined : ifAll(grants.has(users, name, true));
  return name === MASTERS ? undefined : ifAll(grants.has(groups, name, true), grants.has(users, undefined, true));
}

function borrow(held: Grant[], theirs: Grant[], mode: Mode, namespace: string | undefined) {
  const theirRules = applyingIn(theirs, namespace).flatMap(({ rules }) => rules);
  const shared = (rule: Rule) => theirRules.flatMap((each) => overlap(rule, each));
  const ways = applyingIn(held, namespace).flatMap((grant) =>
    grant.rules.flatMap((rule) => {
      const rules = shared(letThrough(rule, mode));
      const [first] = permissionsOf(rules);
      if (!first) return [];
      const request = { ...first, verb: `${IMPERSONATE_ON}${mode}:${first.verb}` };
      return { rules, need: { ...grant, rules: [rule], request, names: namesOf(rule) } };
    }),
  );
  // Anyone may pass on what they hold, so one binding made in their name lifts the constraint.
  const resource = namespace ? 'rolebindings' : 'clusterrolebindings';
  const createBinding: Request = { verb: 'create', group: RBAC_GROUP, resource };
  const binding = ways.find(({ rules }) => covers(rules, createBinding));
  if (binding) return { rules: theirRules, needs: [binding.need], how: 'and bind its roles to oneself' };
  const inner = ways.length ? shared(INNER_CHECKS) : [];
  // What a wildcard lets through, it also allows outright.
  if (!inner.length && ways.every(({ need }) => need.rules[0]?.verbs?.includes('*'))) return undefined;
  const rules = [...ways.flatMap((way) => way.rules), ...inner];
  return { rules, needs: ways.map(({ need }) => need), how: 'for some requests' };
}

/**
 * Constrained impersonation takes over no identity. It lends those of the target's rights that the caller's
 * `impersonate-on` rules let through.
 */
export function borrowedRights(cluster: Cluster, index: GrantIndex, principal: Principal, all: GrantSet): SelfGrant[] {
  const { accounts, users } = SENSITIVE.constrained;
  if (!all.has(accounts) && !all.has(users)) return [];
  // A wildcard gives plain impersonation as well, which is stronger.
  const lending = all.held.filter((grant) => {
    const grants = new GrantSet(cluster, [grant]);
    return (
      (grants.has(accounts) && !grants.has(SENSITIVE.impersonateAccounts, '')) || grants.has(users, undefined, true)
    );
  });
  const held = lending.length ? index.bound(principal).filter(({ rules }) => rules.some(letsAnyThrough)) : [];
  if (!held.length) return [];
  const places = new Set(lending.map(({ namespace }) => namespace));
  const version = cluster.minor ? '' : ', from Kubernetes 1.36 on';
  return principalsOf(cluster).principals.flatMap((target) => {
    const { subject } = target;
    const isInReach = target !== principal && (places.has(undefined) || places.has(subject.namespace));
    const identity = isInReach && naming(index.grantSet(principal, subject.namespace), target);
    if (!identity) return [];
    const [theirs, mode] = [index.bound(target), subject.namespace ? 'serviceaccount' : 'user-info'] as const;
    return unique([undefined, ...[...held, ...theirs].map(({ namespace }) => namespace)]).flatMap((namespace) => {
      const borrowed = borrow(held, theirs, mode, namespace);
      if (!borrowed) return [];
      const step = {
        technique: 'constrained-impersonation',
        how: `impersonate it ${borrowed.how}${version}`,
        label: 'impersonate, constrained',
        target: subject,
        namespace,
        needs: [...identity, ...borrowed.needs],
      };
      return { step, gained: gainedGrant(principal.subject, namespace, borrowed.rules) };
    });
  });
}
