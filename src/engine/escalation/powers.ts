import { memoize } from '../../model/collections';
import { KINDS } from '../../model/kinds';
import type { Rule } from '../../model/objects';
import { CONTROLLER_KINDS } from '../../model/objects';
import { RBAC_GROUP } from '../../model/wellKnown';
import type { Assignment, Grant } from '../rbac/assignments';
import { canCarryName, matchesAnyName, namesOf, type Request } from '../rbac/match';

/** A permission that some technique needs, by any one of its verbs. */
export interface Power {
  requests: Request[];
}

const ALL: Power[] = [];

function power(verbs: string, group: string, spelled: string): Power {
  const [resource, subresource] = spelled.split('/');
  const made = { requests: verbs.split(' ').map((verb) => ({ verb, group, resource, subresource })) };
  ALL.push(made);
  return made;
}

const CHANGE = 'patch update';
const CERTIFICATES = 'certificates.k8s.io';
const rbac = (verbs: string, resource: string) => power(verbs, RBAC_GROUP, resource);

export const POWERS = {
  impersonateAccounts: power('impersonate', '', 'serviceaccounts'),
  impersonateUsers: power('impersonate', '', 'users'),
  impersonateGroups: power('impersonate', '', 'groups'),
  createAccounts: power('create', '', 'serviceaccounts'),
  requestToken: power('create', '', 'serviceaccounts/token'),
  createSecrets: power('create', '', 'secrets'),
  changeSecrets: power(CHANGE, '', 'secrets'),
  readSecrets: power('get list watch', '', 'secrets'),
  createCsr: power('create', CERTIFICATES, 'certificatesigningrequests'),
  approveCsr: power(CHANGE, CERTIFICATES, 'certificatesigningrequests/approval'),
  approveSigner: power('approve', CERTIFICATES, 'signers'),
  createPods: power('create', '', 'pods'),
  changePods: power(CHANGE, '', 'pods'),
  // A WebSocket upgrade is authorized as get.
  exec: power('create get', '', 'pods/exec'),
  attach: power('create get', '', 'pods/attach'),
  debugPods: power(CHANGE, '', 'pods/ephemeralcontainers'),
  proxyNodes: power('create get', '', 'nodes/proxy'),
  changeNamespace: power(CHANGE, '', 'namespaces'),
  createClusterRoleBindings: rbac('create', 'clusterrolebindings'),
  changeClusterRoleBindings: rbac(CHANGE, 'clusterrolebindings'),
  createRoleBindings: rbac('create', 'rolebindings'),
  changeRoleBindings: rbac(CHANGE, 'rolebindings'),
};

const rolePowers = (resource: string) => ({
  bind: rbac('bind', resource),
  escalate: rbac('escalate', resource),
  change: rbac(CHANGE, resource),
  create: rbac('create', resource),
});

export const ROLE_POWERS = { ClusterRole: rolePowers('clusterroles'), Role: rolePowers('roles') };

export const WORKLOAD_POWERS = CONTROLLER_KINDS.map((kind) => {
  const { group, plural } = KINDS[kind];
  // A Job's pod template cannot be changed.
  return {
    kind,
    create: power('create', group, plural),
    change: kind === 'Job' ? undefined : power(CHANGE, group, plural),
  };
});

interface Match {
  rule: Rule;
  request: Request;
  names: string[] | undefined;
}

export interface Held extends Grant, Match {}

/** The powers in a role's rules, unlimited ones first. Most roles have none. */
export const powersIn = memoize((rules: Rule[]): Map<Power, Match[]> | undefined => {
  let found: Map<Power, Match[]> | undefined;
  for (const rule of rules) {
    const names = namesOf(rule);
    for (const each of ALL) {
      const request = each.requests.find((one) => matchesAnyName(rule, one) && (!names || canCarryName(one)));
      if (!request) continue;
      found ??= new Map();
      const matches = found.get(each) ?? [];
      found.set(each, names ? [...matches, { rule, request, names }] : [{ rule, request, names }, ...matches]);
    }
  }
  return found;
});

/** What some assignments let their holder do in one scope. */
export class Holder {
  constructor(readonly assignments: Assignment[]) {}

  /** A grant of the power for this name: '' asks for every name, none for any. Cluster-scoped ones need `clusterWide`. */
  has(wanted: Power | undefined, name?: string, clusterWide = false): Held | undefined {
    for (const assignment of wanted ? this.assignments : []) {
      if (clusterWide && assignment.namespace) continue;
      const match = powersIn(assignment.rules)
        ?.get(wanted as Power)
        ?.find(({ names }) => name === undefined || !names || names.includes(name));
      if (match) return { ...match, assignment };
    }
    return undefined;
  }
}
