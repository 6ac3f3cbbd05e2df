import { expect, test } from 'vitest';
import { contextWith, rowsOf } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  managedSeed,
  namespace,
  pod,
  podSpec,
  project,
  RBAC,
  role,
  rule,
  scc,
  seed,
  shoot,
  spell,
  useScc,
  workload,
} from '../../testing/objects';
import { cuts } from './cuts';
import { paths } from './paths';

const admin = [
  account('ops/root'),
  role('cluster-admin', [EVERYTHING]),
  binding('root', 'cluster-admin', ['ops/root']),
];
const runPods = rule('create', 'pods');
const asRoot = (fields, status) =>
  pod('ops/p', podSpec({ serviceAccountName: 'root', nodeName: 'n1', ...fields }), {}, status);

async function wayOf(objects, goal, who = 'x') {
  const found = paths(await contextWith(objects), { goal })
    .json()
    .subjects.find(({ subject }) => spell(subject) === who);
  return found?.steps.map(({ technique }) => technique);
}

test.each([
  ['equal rights under another name', grant('r', [EVERYTHING], 'x'), []],
  ['everything, but in another namespace', grant('a/r', [EVERYTHING], 'x'), undefined],
  [
    'a chain through two namespaces',
    [account('a/ci'), grant('a/r', [runPods], 'x'), grant('ops/r', [runPods], 'a/ci')],
    ['create-pod', 'create-pod'],
  ],
  [
    'a self-grant in the admin’s namespace',
    grant('ops/r', [rule('bind', 'clusterroles', RBAC), rule('create', 'rolebindings', RBAC)], 'x'),
    ['bind', 'impersonate'],
  ],
  [
    'halves that come through different groups',
    [
      grant('r', [rule('bind', 'clusterroles', RBAC)], 'x'),
      grant('s', [rule('create', 'clusterrolebindings', RBAC)], '@system:authenticated'),
    ],
    ['bind'],
  ],
  [
    'an account that does not exist',
    [binding('b', 'cluster-admin', ['a/gone']), grant('a/r', [runPods], 'x')],
    undefined,
  ],
  [
    '…unless it can be created',
    [binding('b', 'cluster-admin', ['a/gone']), grant('a/r', [rule('create', 'pods serviceaccounts')], 'x')],
    ['create-pod'],
  ],
  [
    'an account that is admin through its group',
    [account('a/web'), binding('b', 'cluster-admin', ['@system:serviceaccounts:a']), grant('a/r', [runPods], 'x')],
    ['create-pod'],
  ],
  [
    'escalate on a part of a role that it holds',
    [
      role('all', [], {}, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: 'yes' } }] } }),
      role('part', [], { labels: { part: 'yes' } }),
      binding('all', 'all', ['x']),
      grant('r', [rule('escalate update', 'clusterroles', RBAC, ['part'])], '@system:authenticated'),
    ],
    ['escalate'],
  ],
  [
    'escalate and create, bound to a missing role',
    [binding('b', 'gone', ['x']), grant('r', [rule('escalate create', 'clusterroles', RBAC)], 'x')],
    ['escalate'],
  ],
  ['exec without a pod', grant('ops/r', [rule('create', 'pods/exec')], 'x'), undefined],
  [
    'exec into a finished pod',
    [asRoot({}, { phase: 'Succeeded' }), grant('ops/r', [rule('create', 'pods/exec')], 'x')],
    undefined,
  ],
  [
    'exec into a pod without a token',
    [asRoot({ automountServiceAccountToken: false }), grant('ops/r', [rule('create', 'pods/exec')], 'x')],
    undefined,
  ],
  ['the kubelet of another node', [asRoot(), grant('r', [rule('get', 'nodes/proxy', '', ['n2'])], 'x')], undefined],
  ['patch without a Deployment', grant('ops/r', [rule('patch', 'deployments', 'apps')], 'x'), undefined],
  [
    'patch on a Job, whose template is fixed',
    [workload('Job', 'ops/j'), grant('ops/r', [rule('patch', 'jobs', 'batch')], 'x')],
    undefined,
  ],
])('to cluster-admin: %s', async (_, objects, expected) => {
  expect(await wayOf([admin, objects])).toEqual(expected);
});

const mayBind = (name) => rule('bind', 'clusterroles', RBAC, [name]);
const locked = namespace('a', { [ENFORCE]: 'baseline' });
const hostScc = scc('host', { allowHostPID: true });

test.each([
  ['node', 'an unlabelled namespace', [namespace('a'), grant('a/r', [runPods], 'x')], []],
  ['node', 'a baseline namespace', [locked, grant('a/r', [runPods], 'x')], undefined],
  ['node', 'one whose label can be changed', [locked, grant('a/r', [runPods, rule('patch', 'namespaces')], 'x')], []],
  ['node', 'OpenShift without a privileged SCC', [project('a'), hostScc, grant('a/r', [runPods], 'x')], undefined],
  [
    'node',
    'an account there with one',
    [
      project('a'),
      hostScc,
      account('a/agent'),
      grant('a/s', [useScc('host')], 'a/agent'),
      grant('a/r', [runPods], 'x'),
    ],
    [],
  ],
  [
    'scc',
    'through that account',
    [
      project('a'),
      hostScc,
      account('a/agent'),
      grant('a/s', [useScc('host')], 'a/agent'),
      grant('a/r', [runPods], 'x'),
    ],
    ['create-pod'],
  ],
  ['scc', 'where the label forbids its pods', [locked, hostScc, grant('a/s', [useScc('host')], 'x')], undefined],
  [
    'seed',
    'through an extension’s account',
    [
      seed('one'),
      account('seed-one/extension-dns'),
      grant('seed-one/r', [rule('create', 'serviceaccounts/token')], 'x'),
    ],
    ['token-request'],
  ],
  [
    'seed',
    'through the ManagedSeed',
    [
      seed('one'),
      managedSeed('one'),
      shoot('garden/one', 'soil'),
      grant('garden/r', [rule('delete', 'managedseeds', 'seedmanagement.gardener.cloud')], 'x'),
    ],
    [],
  ],
  ...['scc', 'node'].map((goal) => [
    goal,
    'by binding a role that gives only an SCC',
    [
      project('a'),
      hostScc,
      role('use-host', [useScc('host')]),
      grant('a/r', [runPods, mayBind('use-host'), rule('create', 'rolebindings', RBAC)], 'x'),
    ],
    ['bind'],
  ]),
  [
    'scc',
    'not by binding one that gives a harmless SCC',
    [
      project('a'),
      hostScc,
      scc('mild'),
      role('use-mild', [useScc('mild')]),
      grant('a/r', [mayBind('use-mild'), rule('create', 'rolebindings', RBAC)], 'x'),
    ],
    undefined,
  ],
  [
    'seed',
    'by binding a role that gives only its deletion',
    [
      seed('one'),
      role('deleter', [rule('delete', 'seeds', 'core.gardener.cloud')]),
      grant('r', [mayBind('deleter'), rule('create', 'clusterrolebindings', RBAC)], 'x'),
    ],
    ['bind'],
  ],
])('to %s: %s', async (goal, _, objects, expected) => {
  expect(await wayOf(objects, goal)).toEqual(expected);
});

test('a way that depends on a Secret is listed, but not counted', async () => {
  const context = await contextWith([
    admin,
    grant('ops/r', [rule('create', 'secrets'), rule('get', 'secrets', '', ['own'])], 'x'),
  ]);
  const { subjects, dependingOnSecrets } = paths(context, {}).json();
  expect([subjects.length, dependingOnSecrets]).toMatchObject([
    2,
    [{ subject: { name: 'x' }, target: { name: 'root' } }],
  ]);
});

test('a cut counts those who lose every path, not those who have another', async () => {
  const context = await contextWith([
    admin,
    grant('ops/one', [runPods], 'x', 'y', 'z'),
    grant('ops/two', [runPods], 'z'),
  ]);
  expect(rowsOf(cuts(context, {}).table).map((row) => row.slice(0, 2))).toEqual([
    ['root', '4 subjects'],
    ['ops/one', '2 subjects'],
  ]);
});

test('without bindings, the headline asks for them rather than counting zero', async () => {
  const context = await contextWith([namespace('shop')], {}, ['ClusterRoleBinding']);
  expect(paths(context, {}).caption.title).toBe('Finding who can become cluster-admin needs the ClusterRoleBindings');
});

test('only a binding with a default name and role is left out of the cuts, unless it is not restored', async () => {
  const marked = (value) => ({ annotations: { 'rbac.authorization.kubernetes.io/autoupdate': value } });
  const offered = async (name, metadata) =>
    cuts(await contextWith([role('cluster-admin', [EVERYTHING]), binding(name, 'cluster-admin', ['x'], metadata)]))
      .table.size;
  expect([
    await offered('cluster-admin'),
    await offered('cluster-admin', marked('false')),
    await offered('vendor', marked('true')),
    await offered('system:node-proxier', marked('true')),
  ]).toEqual([0, 1, 1, 1]);
});
