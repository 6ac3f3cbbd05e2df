import { Table } from '../answers/table';
import { QUESTIONS } from '../features/questions';
import { InputError } from '../model/errors';

/** Ways to ask every question, by every one of its parameters, about some things that a cluster has. */
export function waysToAsk({ namespace, account, user, group, role, binding, scc, seed, workload, resource }) {
  const accountUser = `system:serviceaccount:${namespace}:${account}`;
  const accountRef = `ServiceAccount/${namespace}/${account}`;
  const requests = [
    {},
    { preset: 'exec', namespace },
    { preset: 'tokens', namespace, name: account },
    { verb: 'get,list', resource, namespace },
    { verb: 'create', resource: 'sa', subresource: 'token', name: account, namespace },
    { verb: 'create', resource: 'pods/exec', namespace },
    { verb: 'use', resource: `scc/${scc}`, namespace },
    { verb: 'delete', resource: `seeds/${seed}` },
    { verb: 'get,delete', resource: `secrets/${seed}.ssh-keypair`, namespace: 'garden' },
  ];
  const callers = [
    { as: user },
    { as: accountUser },
    { as: 'system:admin', groups: `${group}, system:nodes` },
    { as: `gardener.cloud:system:seed:${seed}` },
  ];
  const goals = ['admin', 'node', 'scc', 'seed'].map((goal) => ({ goal }));
  const open = `more,built-in,accounts/${namespace}`;
  const reviewed = { selector: 'env!=dev', namespaces: namespace, permission: 'secrets' };
  const [kind, , workloadName] = workload.split('/');
  const errors = [
    `Failed to watch: User "${accountUser}" cannot list resource "configmaps" in API group "" at the cluster scope`,
    `secrets "${account}" is forbidden: User "${user}" cannot get resource "secrets" in API group "" in the namespace "${namespace}"`,
    `roles.rbac.authorization.k8s.io "${account}" is forbidden: user "${accountUser}" (groups=["${group}"]) is attempting to grant RBAC permissions not currently held: {APIGroups:[""], Resources:["secrets"], ResourceNames:["${account}"], Verbs:["get"]}`,
    `pods "${workloadName}-${kind === 'StatefulSet' ? 0 : '5f-'}" is forbidden: violates PodSecurity "restricted:latest": ${group}`,
    `admission webhook "${scc}" denied the request: ${user}`,
  ];
  const deployer = {
    as: `${namespace}/${account}`,
    shortAccounts: '1',
    groups: group,
    tool: 'helm',
    release: namespace,
  };
  const ways = {
    why: [
      { message: errors.slice(0, 2).join('\n'), only: '2', groups: group },
      ...[user, ...errors].map((message) => ({ message, namespace })),
    ],
    search: [{ text: accountUser }, { text: namespace, kinds: 'Namespace' }],
    holders: ['admin', 'people', 'escalation', 'findings', 'secrets', 'seeds'].map((of) => ({ of })),
    namespaces: [
      {},
      { status: 'change', level: 'restricted' },
      { enforcing: '1' },
      { enforced: 'none', lacking: '1', withoutSystem: '1', names: namespace },
    ],
    namespace: [{ name: namespace }],
    restrict: [{ name: namespace }],
    workloadAdmission: [{ workload }],
    relabellers: [{ name: namespace }],
    workloads: [{}, { namespace }],
    levelPreview: [{ name: namespace }, { name: namespace, level: 'restricted', version: 'v1.30', workload }],
    plan: [
      {},
      { names: namespace, level: 'baseline', version: 'v1.30', format: 'script' },
      { among: namespace, release: namespace, allowLoosening: '1', format: 'kustomize' },
      { from: `${namespace}_baseline_30_restricted_v1.30____`, format: 'yaml', earlier: 'restricted_', madeOn: '' },
    ],
    sccGraph: [
      { open },
      ...[`Namespace//${namespace}`, accountRef, `SecurityContextConstraints//${scc}`].map((focus) => ({ focus })),
    ],
    seedMatrix: [{}, { verb: 'update/status', seed }],
    seedStages: [`User//gardener.cloud:system:seed:${seed}`, `User//${user}`].map((who) => ({
      verb: 'delete',
      cell: `${seed}/${who}`,
    })),
    seeds: [{}, { unblocked: '1' }],
    seedGraph: [{ open }, { name: seed }],
    seed: [{ name: seed }],
    shoot: [`Shoot/garden/${seed}`, `ManagedSeed/garden/${seed}`, 'Shoot/garden-shop/staging'].map((ref) => ({ ref })),
    seedChecklist: [{ name: seed }],
    seedReach: [{ name: seed }, { name: seed, topic: 'credential', open }],
    whoCan: [...requests, { preset: 'anonymous', open }],
    canI: [
      ...requests.flatMap((request) => callers.map((caller) => ({ ...request, ...caller }))),
      { ...requests[0], as: `${namespace}/${account}`, shortAccounts: '1' },
    ],
    canIList: [...callers.map((caller) => ({ ...caller, namespace })), { as: user, everywhere: '1' }],
    offboard: [{ user }],
    offboardChecklist: [{ user }],
    object: [
      ...[`User//${user}`, `Group//${group}`, role, binding].map((ref) => ({ ref })),
      { ref: accountRef, groups: 'off', cell: `create|${namespace}||serviceaccounts|token|${account}||` },
      { ref: role, tab: 'holders' },
      { ref: accountRef, tab: 'rules' },
      { ref: accountRef, tab: 'bindings' },
    ],
    subjects: [{}, { kind: 'ServiceAccount' }],
    roles: [{}, { kind: 'Role' }],
    review: [
      {},
      { namespaces: namespace, changed: '1' },
      { selector: `kubernetes.io/metadata.name=${namespace}`, permission: 'tokens' },
    ],
    reviewGrants: [{ cell: `/User//${user}` }, { ...reviewed, cell: `${namespace}/User//${user}` }],
    reviewFile: [{ format: 'csv' }, reviewed],
    usage: [{}, { as: accountUser }],
    objectUsage: [accountRef, `Group//${group}`, role, binding].map((ref) => ({ ref })),
    smallerRole: [{ as: accountUser }],
    loggedViolations: [{ name: namespace }],
    namespaceAccess: [{ name: namespace }],
    paths: [...goals, ...requests.slice(1)],
    pathsGraph: [...goals, requests[2], requests[4]].map((goal) => ({ ...goal, open })),
    pathsFrom: [accountRef, `User/${user}`, `Group/${group}`].map((from) => ({ from, open })),
    cuts: [...goals.slice(0, 2), requests[2], requests[4]],
    cutsToTry: [goals[0], requests[2], requests[4]],
    findings: [{}, { all: '1' }],
    fix: [
      { findings: 'missing-account' },
      { findings: 'admin-path', option: '2' },
      { workload },
      { workload, level: 'restricted', version: 'v1.30' },
      { restrict: namespace },
      { as: accountUser },
      { refusal: 'none' },
      { errors: errors[0] },
      { deployer: `as=${accountUser}&prune=1` },
      { offboard: user },
      { plan: `names=${namespace}&level=baseline` },
    ],
    peoplePart: [{}, reviewed],
    whoCanPart: [requests[0], requests[2], requests[3], requests[4]],
    offboardPart: [{ user }],
    findingsPart: [{ all: '1' }],
    changes: [{}, { all: '1', ...deployer }],
    deployerRefusals: [deployer],
    deployerRole: [{ ...deployer, prune: '1', wait: '1', bind: '1', escalate: '1', missing: '1' }],
    findingGroup: [{ all: '1', group: 'missing-account' }, { new: '1' }],
    changesGraph: [{ open }],
  };
  return Object.keys(QUESTIONS).flatMap((name) => (ways[name] ?? [{}]).map((params) => ({ name, params })));
}

/** All that an answer holds, with its tables and JSON written out; or the message that it gives instead. */
export function wholeAnswer(context, { name, params }) {
  try {
    return QUESTIONS[name](context, params);
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message, gaps: [] };
    throw error;
  }
}

export const writtenOut = (answer) =>
  Object.fromEntries(
    Object.entries(answer).map(([key, value]) => [
      key,
      value instanceof Table ? value.page({ all: true }) : ['json', 'markdown'].includes(key) ? value() : value,
    ]),
  );

/**
 * What an answer says, apart from its order and from what goes by that: which of two equal ways is shown, and which
 * names a cut list keeps. With `standIns`, in real names again.
 */
export function verdictsOf(written, standIns) {
  const real = new Map(Array.from(standIns?.known ?? [], ([name, standIn]) => [standIn, name]));
  const longestFirst = [...real.keys()].sort((a, b) => b.length - a.length);
  const reveal = (text) =>
    longestFirst.reduce((result, standIn) => result.replaceAll(standIn, real.get(standIn)), text);
  const { caption, outcome, refusal, hits, sections = [], gaps } = written;
  const rows = Object.values(written).flatMap((value) =>
    (value?.rows ?? []).map(({ cells }) =>
      [
        cells[0].text,
        ...cells
          .filter(({ tone }) => tone)
          .map(({ text }) => text)
          .sort(),
      ].join(' | '),
    ),
  );
  const lines = [
    ...rows,
    ...sections.map(({ title, verdict, items = [] }) => `${title} ${verdict?.text} ${items.length}`),
    ...gaps.map(({ kind, cause }) => `${kind} ${cause}`),
    ...(hits ?? []).slice(0, 1).map(({ target }) => target.name),
    `${outcome} ${Boolean(refusal)} ${caption?.title} ${caption?.warnings.length}`,
  ];
  return lines.map(reveal).sort();
}

export const DEMO_THINGS = {
  namespace: 'payments',
  account: 'ledger',
  user: 'break-glass',
  group: 'payments-team',
  role: 'ClusterRole//admin',
  binding: 'RoleBinding/payments/owners',
  scc: 'anyuid',
  seed: 'azure-old',
  workload: 'StatefulSet/payments/ledger-db',
  resource: 'secrets',
};
