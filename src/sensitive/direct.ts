import type { Cluster } from '../apiserver/cluster';
import {
  allows,
  canCarryName,
  canLackName,
  matchesAnyName,
  namesOf,
  type Request,
  resourceWordOf,
  resourceWordsOf,
} from '../apiserver/match';
import { append, sortBy } from '../model/collections';
import { KINDS } from '../model/kinds';
import { memoize } from '../model/memoize';
import { CONTROLLER_KINDS, type Rule } from '../model/objects';
import type { Severity } from '../model/severity';
import { words } from '../model/text';
import { GARDENER_GROUP, RBAC_GROUP, SCC_GROUP, SEED_MANAGEMENT_GROUP } from '../model/wellKnown';

/** What sensitive permissions amount to, gravest first. The ids are those of the ready-made questions. */
export const RISKS = {
  secrets: { title: 'Read Secrets', ability: 'read Secrets', detail: 'get, list or watch', severity: 'high' },
  exec: {
    title: 'Exec into pods',
    ability: 'run commands in pods',
    detail: 'exec, attach or the kubelet',
    severity: 'high',
  },
  pods: { title: 'Run pods', ability: 'run pods', detail: 'directly or through a workload', severity: 'high' },
  'change-pods': {
    title: 'Change pods',
    ability: 'change running pods',
    detail: 'images or ephemeral containers',
    severity: 'high',
  },
  tokens: {
    title: 'Create tokens',
    ability: 'create tokens for service accounts',
    detail: 'TokenRequest',
    severity: 'high',
  },
  impersonate: { title: 'Impersonate', ability: 'impersonate', detail: 'users, groups or accounts', severity: 'high' },
  escalate: {
    title: 'Bind or escalate',
    ability: 'grant permissions that they do not have',
    detail: 'bind or escalate',
    severity: 'high',
  },
  certificates: {
    title: 'Approve certificates',
    ability: 'approve certificates',
    detail: 'requests or signers',
    severity: 'high',
  },
  seeds: {
    title: 'Delete Seeds',
    ability: 'delete Seeds',
    detail: 'directly or through a ManagedSeed',
    severity: 'high',
  },
  groups: {
    title: 'Change Groups',
    ability: 'change who is in a Group',
    detail: 'OpenShift Group objects',
    severity: 'high',
  },
  'change-sccs': { title: 'Change SCCs', ability: 'change SCCs', detail: 'create or change', severity: 'high' },
  admission: {
    title: 'Change admission control',
    ability: 'change admission webhooks or policies',
    detail: 'create, change or delete',
    severity: 'high',
  },
  controllers: {
    title: 'Deploy through a controller',
    ability: 'deploy with a controller’s permissions',
    detail: 'Flux, Argo, OLM or Tekton',
    severity: 'high',
  },
  nodes: {
    title: 'Run code on nodes',
    ability: 'run code as root on nodes',
    detail: 'MachineConfigs or custom builds',
    severity: 'high',
  },
  'aws-auth': {
    title: 'Change aws-auth',
    ability: 'change aws-auth',
    detail: 'the ConfigMap that decides who is admin on EKS',
    severity: 'high',
  },
  logins: {
    title: 'Log in as anyone',
    ability: 'log in as any user of OpenShift',
    detail: 'OAuth tokens or identity providers',
    severity: 'high',
  },
  'shoot-admin': {
    title: 'Administer Shoots',
    ability: 'get a Shoot’s admin kubeconfig',
    detail: 'shoots/adminkubeconfig',
    severity: 'high',
  },
  apis: {
    title: 'Change CRDs or APIServices',
    ability: 'change APIServices or CustomResourceDefinitions',
    detail: 'which can redirect an API',
    severity: 'high',
  },
  policy: {
    title: 'Sensitive by your policy',
    ability: 'do what the policy file lists as sensitive',
    detail: 'any of its entries',
    severity: 'high',
  },
  rbac: {
    title: 'Change RBAC',
    ability: 'change roles or bindings',
    detail: 'create, change or delete',
    severity: 'medium',
  },
  'write-secrets': { title: 'Write Secrets', ability: 'write Secrets', detail: 'create or change', severity: 'medium' },
  labels: {
    title: 'Relabel namespaces',
    ability: 'change namespace labels',
    detail: 'patch or update, also of status or finalize',
    severity: 'medium',
  },
  volumes: {
    title: 'Create PersistentVolumes',
    ability: 'create PersistentVolumes',
    detail: 'which can mount a node’s files',
    severity: 'medium',
  },
  destroy: {
    title: 'Delete namespaces, nodes or volumes',
    ability: 'delete namespaces, nodes or volumes',
    detail: 'any of them',
    severity: 'medium',
  },
  identities: {
    title: 'Create accounts or CSRs',
    ability: 'create service accounts or request certificates',
    detail: 'ServiceAccounts or CertificateSigningRequests',
    severity: 'low',
  },
  sccs: { title: 'Use SCCs', ability: 'use SCCs', detail: 'any of them', severity: 'low' },
} satisfies Record<string, { title: string; ability: string; detail: string; severity: Severity }>;

export type RiskId = keyof typeof RISKS;

/** One permission, which any one of its requests gives. */
export interface SensitivePermission {
  risk: RiskId;
  requests: Request[];
}

const ALL: SensitivePermission[] = [];

export const requestsOn = (verbs: string, group: string, resources: string): Request[] =>
  words(resources).flatMap((spelled) => {
    const [resource, subresource] = spelled.split('/');
    return words(verbs).map((verb) => ({ verb, group, resource, subresource }));
  });

function permission(
  risk: RiskId,
  verbs: string,
  group: string,
  spelled: string,
  others: Request[] = [],
): SensitivePermission {
  const made = { risk, requests: [...requestsOn(verbs, group, spelled), ...others] };
  ALL.push(made);
  return made;
}

const CHANGE = 'patch update';
const CERTIFICATES = 'certificates.k8s.io';
const AUTHENTICATION = 'authentication.k8s.io';
const OPENSHIFT_USERS = 'user.openshift.io';

const writing = (resource: string) => ({
  create: permission('rbac', 'create', RBAC_GROUP, resource),
  change: permission('rbac', CHANGE, RBAC_GROUP, resource),
  delete: permission('rbac', 'delete', RBAC_GROUP, resource),
});

const granting = (resource: string) => ({
  bind: permission('escalate', 'bind', RBAC_GROUP, resource),
  escalate: permission('escalate', 'escalate', RBAC_GROUP, resource),
});

/** The permissions that are sensitive by Kubernetes' own rules. Those that work through something else are in indirect.ts. */
export const SENSITIVE = {
  readSecrets: permission('secrets', 'get list watch', '', 'secrets'),
  createSecrets: permission('write-secrets', 'create', '', 'secrets'),
  changeSecrets: permission('write-secrets', CHANGE, '', 'secrets'),
  exec: permission('exec', 'create get', '', 'pods/exec'),
  attach: permission('exec', 'create get', '', 'pods/attach'),
  proxyNodes: permission('exec', 'create get', '', 'nodes/proxy'),
  createPods: permission('pods', 'create', '', 'pods'),
  workloads: CONTROLLER_KINDS.map((kind) => ({
    kind,
    create: permission('pods', 'create', KINDS[kind].group, KINDS[kind].plural),
    // A Job's pod template cannot be changed.
    change: kind === 'Job' ? undefined : permission('pods', CHANGE, KINDS[kind].group, KINDS[kind].plural),
  })),
  changePods: permission('change-pods', CHANGE, '', 'pods'),
  debugPods: permission('change-pods', CHANGE, '', 'pods/ephemeralcontainers'),
  requestToken: permission('tokens', 'create', '', 'serviceaccounts/token'),
  impersonateAccounts: permission('impersonate', 'impersonate', '', 'serviceaccounts'),
  impersonateUsers: permission('impersonate', 'impersonate', '', 'users'),
  impersonateGroups: permission('impersonate', 'impersonate', '', 'groups'),
  constrained: {
    accounts: permission('impersonate', 'impersonate:serviceaccount', AUTHENTICATION, 'serviceaccounts'),
    users: permission('impersonate', 'impersonate:user-info', AUTHENTICATION, 'users'),
    groups: permission('impersonate', 'impersonate:user-info', AUTHENTICATION, 'groups'),
  },
  createGroups: permission('groups', 'create', OPENSHIFT_USERS, 'groups'),
  changeGroups: permission('groups', CHANGE, OPENSHIFT_USERS, 'groups'),
  createSccs: permission('change-sccs', 'create', SCC_GROUP, 'securitycontextconstraints'),
  changeSccs: permission('change-sccs', CHANGE, SCC_GROUP, 'securitycontextconstraints'),
  createVolumes: permission('volumes', 'create', '', 'persistentvolumes'),
  createAccounts: permission('identities', 'create', '', 'serviceaccounts'),
  createCsr: permission('identities', 'create', CERTIFICATES, 'certificatesigningrequests'),
  approveCsr: permission('certificates', CHANGE, CERTIFICATES, 'certificatesigningrequests/approval'),
  approveSigner: permission('certificates', 'approve', CERTIFICATES, 'signers'),
  // A write to either subresource stores the labels too.
  changeNamespace: permission('labels', CHANGE, '', 'namespaces', [
    ...requestsOn(CHANGE, '', 'namespaces/status'),
    ...requestsOn('update', '', 'namespaces/finalize'),
  ]),
  ClusterRoleBinding: writing('clusterrolebindings'),
  ClusterRole: { ...writing('clusterroles'), ...granting('clusterroles') },
  RoleBinding: writing('rolebindings'),
  Role: { ...writing('roles'), ...granting('roles') },
  useSccs: permission('sccs', 'use', SCC_GROUP, 'securitycontextconstraints'),
  deleteSeeds: permission('seeds', 'delete deletecollection', GARDENER_GROUP, 'seeds'),
  deleteManagedSeeds: permission('seeds', 'delete deletecollection', SEED_MANAGEMENT_GROUP, 'managedseeds'),
};

/** The sensitive requests that make a new object. */
export const CREATIONS = ALL.flatMap(({ requests }) => requests).filter((request) => !canCarryName(request));

/**
 * Whether a request of the table gives its permission at this server's version. Where that is unknown, all do.
 * A WebSocket upgrade is authorized as get, and from 1.35 as create too. Constrained impersonation is on from 1.36.
 */
export function isInEffect(cluster: Cluster, { verb, group, resource }: Request): boolean {
  if (verb === 'get' && resource === 'pods') return (cluster.minor ?? 0) < 35;
  return group !== AUTHENTICATION || (cluster.minor ?? Infinity) >= 36;
}

export const directRequestsOf = (risk: RiskId): Request[] =>
  ALL.flatMap((each) => (each.risk === risk ? each.requests : []));

export interface RuleMatch {
  rule: Rule;
  request: Request;
  /** Set where the rule is limited to names. */
  names: string[] | undefined;
}

/** Each rule that gives a permission, those without a limit to names first. */
function matchesOf({ requests }: SensitivePermission, rules: Rule[]): RuleMatch[] {
  const matches: RuleMatch[] = [];
  for (const rule of rules) {
    if (!requests.some((request) => matchesAnyName(rule, request))) continue;
    const names = namesOf(rule)?.filter(Boolean);
    const isWhole = (one: Request) => allows(rule, one) && (!names || one.name || canLackName(one));
    const isByName = (one: Request) =>
      !one.name && canCarryName(one) && one.verb !== 'deletecollection' && matchesAnyName(rule, one);
    const whole = requests.find(isWhole);
    const named = !whole && names?.length && requests.find(isByName);
    if (whole) matches.unshift({ rule, request: whole, names: undefined });
    else if (named) matches.push({ rule, request: named, names });
  }
  return matches;
}

/** The numbers of a table's rows, by the resources that they are about. */
const rowsByResource = memoize((table: SensitivePermission[]) => {
  const rows = new Map<string, number[]>();
  for (const [at, { requests }] of table.entries())
    for (const word of new Set(requests.map(({ resource = '' }) => resourceWordOf(resource)))) append(rows, word, at);
  return rows;
});

/** The rows of a table that some rules give, in its order. A rule is tried only on the rows about its resources. */
export function matchesIn<P extends SensitivePermission>(table: P[], rules: Rule[]): [P, RuleMatch[]][] {
  const index = rowsByResource(table);
  const candidates = new Map<number, Rule[]>();
  for (const rule of rules) {
    const named = resourceWordsOf(rule);
    if (named?.every((word) => !index.has(word))) continue;
    for (const at of new Set(named?.flatMap((word) => index.get(word) ?? []) ?? table.keys()))
      append(candidates, at, rule);
  }
  if (!candidates.size) return [];
  const found: [P, RuleMatch[]][] = [];
  for (const [at, some] of sortBy(candidates, ([row]) => row)) {
    const matches = matchesOf(table[at] as P, some);
    if (matches.length) found.push([table[at] as P, matches]);
  }
  return found;
}

/** Which of `SENSITIVE` a role's rules give. Most roles give none. */
export const sensitiveIn = memoize((rules: Rule[]): Map<SensitivePermission, RuleMatch[]> | undefined => {
  const found = matchesIn(ALL, rules);
  return found.length ? new Map(found) : undefined;
});
