import { describe, expect, test } from 'vitest';
import { readAudit } from '../sources/audit/readAudit';
import { readMembers } from '../sources/members/members';
import { readPolicy } from '../sources/policy';
import { readWorkspace } from '../sources/savedWorkspace';
import { writeWorkspace } from '../sources/snapshotFormat';
import { linesOf, logInput } from '../testing/auditEvents';
import { contextOf, KEY, NOW, readWhole } from '../testing/contexts';
import {
  aksAssignment,
  aksCluster,
  aksRole,
  aksScope,
  eksEntry,
  gkePolicy,
  gkeRole,
  iamOf,
  roleArn,
  userArn,
} from '../testing/iam';
import { account, binding, EVERYTHING, grant, namespace, role, rule, spell } from '../testing/objects';
import { verdictsOf, waysToAsk, wholeAnswer, writtenOut } from '../testing/questions';
import { shownWorkspace } from '../workspace/createContext';
import { canI } from './access/canI';
import { whoCan } from './access/whoCan';
import { changes } from './changes/changes';
import { findings } from './findings/findings';
import { paths } from './paths/paths';
import { review } from './review/review';

const BASE = [
  ['shop', 'dev-a', 'bank'].map((name) => namespace(name)),
  account('shop/web'),
  role('cluster-admin', [EVERYTHING]),
  binding('none', 'cluster-admin', []),
  grant('bank/team', [rule('get', 'configmaps')], '@team'),
];
const EKS = role('eks:node-manager', []);
const bytes = (text) => new TextEncoder().encode(text);
const open = async (outputs, objects = [], options = {}, others = {}) =>
  contextOf(await readWhole([BASE, objects]), options, { iam: outputs && (await iamOf(outputs)), ...others });

/** "USER VERB RESOURCE [NAMESPACE [GROUP]]" */
function ask(context, question) {
  const [as, verb, resource, place, groups] = question.split(' ');
  return canI(context, { as, verb, resource, namespace: place, groups }).outcome;
}

/** Each answer must also hold under hidden names, and after a reload. */
function answers(outputs, table) {
  test.each(Object.entries(table))('%s: %s', async (question, expected) => {
    const workspace = { current: await readWhole(BASE), iam: await iamOf(outputs) };
    const { current, iam } = await readWorkspace(writeWorkspace(workspace), NOW);
    expect(ask(contextOf(current, {}, { iam }), question)).toBe(expected);
    expect(ask(contextOf(workspace.current, { hideNames: true }, workspace), question)).toBe(expected);
  });
}

const SESSION = 'arn:aws:sts::111122223333:assumed-role/dev/jo';

describe('EKS', () => {
  answers(
    [
      eksEntry(roleArn('teams/dev'), { kubernetesGroups: ['team'] }, [['Edit', 'shop', 'dev-*'], ['View']]),
      eksEntry(userArn('a'), { username: 'admin' }, [['Admin', 'shop']]),
      eksEntry(userArn('b'), { username: 'seer' }, [['AdminView']]),
      eksEntry(userArn('c'), { username: 'unlisted' }),
      eksEntry(userArn('d'), { username: 'newer' }, [['Future', 'shop']]),
      eksEntry(userArn('e'), { username: 'starred' }, [['Edit', '*-a']]),
      eksEntry(userArn('f'), { username: 'shared' }, [['ClusterAdmin']]),
      eksEntry(userArn('g'), { username: 'shared' }, []),
    ],
    {
      [`${SESSION} get secrets shop`]: 'yes',
      [`${SESSION} get secrets dev-later`]: 'yes',
      [`${SESSION} get secrets bank`]: 'no',
      [`${SESSION} get pods/log bank`]: 'yes',
      [`${SESSION} create rolebindings shop`]: 'no',
      [`${SESSION} create serviceaccounts/token shop`]: 'no',
      [`${SESSION} get certificates.cert-manager.io shop`]: 'no',
      [`${roleArn('teams/dev')} get secrets shop`]: 'yes',
      [`${SESSION.replace('dev', 'dev2')} get secrets shop`]: 'unknown',
      'admin create rolebindings shop': 'yes',
      'admin create rolebindings bank': 'no',
      'seer list secrets': 'yes',
      'seer delete secrets shop': 'no',
      'unlisted get secrets shop': 'unknown',
      'newer get secrets shop': 'unknown',
      'newer get secrets bank': 'no',
      'starred get secrets dev-a': 'unknown',
      'starred get secrets shop': 'no',
      'shared get secrets shop': 'unknown',
      [`${userArn('f')} get secrets shop`]: 'yes',
      [`${userArn('g')} get secrets shop`]: 'no',
      'system:serviceaccount:shop:web get secrets shop': 'no',
    },
  );

  describe('with an entry that is listed and not described', () =>
    answers([{ accessEntries: [userArn('a')] }], { 'anyone get secrets shop': 'unknown' }));

  describe('with the list of all entries', () =>
    answers([{ accessEntries: [userArn('a')] }, eksEntry(userArn('a'), {}, [])], { 'stranger get secrets': 'no' }));

  const ofTwo = ['prod', 'test'].map((clusterName) =>
    eksEntry(userArn(clusterName), { clusterName, username: clusterName }, [['ClusterAdmin']]),
  );
  describe('with two clusters’ entries', () => answers(ofTwo, { 'test get secrets': 'unknown' }));
  describe('with the cluster described too', () =>
    answers([...ofTwo, { cluster: { name: 'prod', arn: 'arn:aws:eks:r:1:cluster/prod' } }], {
      'prod get secrets': 'yes',
      'test get secrets': 'unknown',
    }));

  test('impersonating a user does not get its access policies', async () => {
    const starts = async (objects) =>
      paths(await open(eksEntry(userArn('a'), { username: 'boss' }, [['ClusterAdmin']]), objects), {})
        .json()
        .subjects.map((each) => spell(each.subject));
    const mimic = grant('mimic', [rule('impersonate', 'users')], 'mimic');
    expect(await starts([mimic])).toEqual(['boss', '@system:masters']);
    expect(await starts([mimic, binding('boss', 'cluster-admin', ['boss'])])).toContain('mimic');
  });

  test('an access entry overrides aws-auth for the same principal alone', async () => {
    const mapRoles = ['DEV', 'ops'].map((name) => ({
      rolearn: roleArn(name),
      username: 'x',
      groups: ['system:masters'],
    }));
    const awsAuth = { kind: 'ConfigMap', metadata: { name: 'aws-auth' }, data: { mapRoles: JSON.stringify(mapRoles) } };
    const members = readMembers('aws-auth', bytes(JSON.stringify(awsAuth)));
    const { people, warnings } = review(
      await open(eksEntry(roleArn('teams/dev'), {}, []), [], {}, { members }),
      {},
    ).json();
    expect(people.find(({ name }) => name === 'x').iamRoles).toEqual([roleArn('ops')]);
    expect(warnings).toEqual([expect.stringMatching(/access entry.*role\/DEV/)]);
  });
});

describe('GKE', () =>
  answers(
    [
      gkePolicy(
        ['roles/container.admin', 'user:Ann@example.com'],
        ['roles/container.admin', 'deleted:user:gone@example.com?uid=1'],
        ['roles/container.developer', 'group:devs@example.com'],
        ['roles/container.developer', 'user:bob@example.com', { title: 'for now' }],
        ['roles/container.viewer', 'domain:corp.example'],
        ['roles/container.clusterAdmin', 'user:ops@example.com'],
        ['roles/storage.admin', 'user:ops@example.com'],
        ['roles/editor', 'serviceAccount:ci@p.iam.gserviceaccount.com'],
        ['roles/viewer_withcond_1a', 'user:old@example.com'],
        ['projects/p/roles/debug', 'user:cy@example.com'],
        ['projects/p/roles/off', 'user:cy@example.com'],
        ['projects/p/roles/unread', 'user:di@example.com'],
      ),
      gkeRole('projects/p/roles/debug', 'pods.exec pods.list'),
      gkeRole('projects/p/roles/off', 'secrets.get', { stage: 'DISABLED' }),
    ],
    {
      'ann@example.com escalate clusterroles': 'yes',
      'gone@example.com get pods shop': 'no',
      'x get secrets shop devs@example.com': 'yes',
      'x create serviceaccounts/token shop devs@example.com': 'yes',
      'x patch certificates.cert-manager.io shop devs@example.com': 'yes',
      'x create rolebindings shop devs@example.com': 'no',
      'x create validatingadmissionpolicies shop devs@example.com': 'unknown',
      'bob@example.com get secrets shop': 'unknown',
      'bob@example.com create rolebindings shop': 'no',
      'new@corp.example watch pods shop': 'yes',
      'new@corp.example get pods/log shop': 'no',
      'new@notcorp.example get pods shop': 'no',
      'ops@example.com get pods shop': 'no',
      'ci@p.iam.gserviceaccount.com create mutatingwebhookconfigurations': 'yes',
      'ci@p.iam.gserviceaccount.com create serviceaccounts/token shop': 'no',
      'old@example.com get pods shop': 'unknown',
      'cy@example.com create pods/exec shop': 'yes',
      'cy@example.com get secrets shop': 'no',
      'di@example.com get secrets shop': 'unknown',
    },
  ));

describe('AKS', () => {
  answers(
    [
      aksAssignment('root', 'clusterAdmin', { scope: '/providers/Microsoft.Management/managementGroups/all' }),
      aksAssignment('admin', 'admin', { scope: '/subscriptions/S/resourcegroups/PROD' }),
      aksAssignment('devs', 'writer', { principalType: 'Group', scope: aksScope('prod', 'shop').toUpperCase() }),
      aksAssignment('reader', 'reader', { scope: '/subscriptions/s' }),
      aksAssignment('app', 'reader', { principalType: 'ServicePrincipal' }),
      aksAssignment('near', 'clusterAdmin', { scope: '/subscriptions/s/resourceGroups/pro' }),
      aksAssignment('limited', 'reader', { condition: '@Resource[…]' }),
      aksAssignment('owner', 'owner'),
      aksAssignment('custom', 'own'),
      aksAssignment('unread', 'other', { roleDefinitionName: 'Azure Kubernetes Service RBAC Reader' }),
      aksRole('own', ['*/read'], ['secrets/read']),
    ],
    {
      'root delete namespaces/shop': 'yes',
      'admin bind clusterroles': 'yes',
      'admin create certificates.cert-manager.io shop': 'yes',
      'admin delete namespaces/shop': 'no',
      'admin update resourcequotas shop': 'no',
      'x create pods/exec shop id-of-devs': 'yes',
      'x create serviceaccounts/token shop id-of-devs': 'yes',
      'x get secrets bank id-of-devs': 'no',
      'x get secrets shop devs': 'no',
      'reader get pods/log shop': 'yes',
      'id-of-reader get pods shop': 'yes',
      'reader get pods/exec shop': 'no',
      'reader get secrets shop': 'no',
      'id-of-app get pods shop': 'yes',
      'near get pods shop': 'no',
      'limited get pods shop': 'unknown',
      'limited get secrets shop': 'no',
      'owner get pods shop': 'no',
      'custom list nodes': 'yes',
      'custom get secrets shop': 'no',
      'unread get secrets shop': 'unknown',
      'system:serviceaccount:shop:web get pods shop id-of-devs': 'no',
    },
  );

  const ofTwo = [
    ...['prod', 'test'].map((name) => aksAssignment(name, 'writer', { scope: aksScope(name) })),
    aksAssignment('both', 'writer', { scope: '/subscriptions/s' }),
  ];
  describe('with two clusters’ assignments', () =>
    answers(ofTwo, { 'test get secrets': 'unknown', 'both get secrets': 'yes' }));
  describe('with the cluster shown too', () =>
    answers([...ofTwo, aksCluster('prod')], { 'prod get secrets': 'yes', 'test get secrets': 'no' }));
  describe('with Azure RBAC off', () => answers([...ofTwo, aksCluster('prod', false)], { 'both get secrets': 'no' }));
});

const logOf = (username, reason) =>
  readAudit([
    logInput(
      linesOf([
        {
          auditID: '1',
          stage: 'ResponseComplete',
          stageTimestamp: NOW,
          verb: 'get',
          user: { username, groups: [] },
          objectRef: { resource: 'secrets', namespace: 'shop', name: 'db' },
          annotations: { 'authorization.k8s.io/decision': 'allow', 'authorization.k8s.io/reason': reason },
        },
      ]),
    ),
  ]);

describe('until IAM is read', () => {
  test.each([
    ['ann get secrets shop', 'unknown'],
    ['ann get configmaps bank team', 'yes'],
    ['system:serviceaccount:shop:web get secrets shop', 'no'],
    ['system:anonymous get secrets shop', 'no'],
    ['eks:authenticator get secrets shop', 'no'],
  ])('%s: %s', async (question, expected) => expect(ask(await open(undefined, [EKS]), question)).toBe(expected));

  test('the answers about people say so once, with the command, and no other does', async () => {
    const context = await open(undefined, [EKS]);
    const asked = { verb: 'get', resource: 'secrets' };
    for (const answer of [
      whoCan(context, asked),
      canI(context, { ...asked, as: 'ann' }),
      review(context),
      paths(context),
    ])
      expect(answer.json()).toMatchObject({
        platform: 'EKS',
        warnings: [expect.stringContaining('; do aws eks describe-access-entry')],
      });
    for (const answer of [findings(context), canI(context, { ...asked, as: 'system:serviceaccount:shop:web' })])
      expect(answer.json()).toMatchObject({ warnings: [], gaps: [] });
  });

  test('another cloud’s files settle nothing', async () => {
    const context = await open([gkePolicy(['roles/owner', 'user:ann'])], [EKS]);
    expect(ask(context, 'ann get secrets')).toBe('unknown');
    expect(whoCan(context, {}).json().iamNotes).toEqual([expect.stringContaining('GKE were skipped')]);
  });

  test('a gate decides as on any other cluster', async () => {
    const audit = await logOf('ann', 'RBAC: allowed');
    const gateOn = async (more) => {
      const baseline = await readWhole([BASE, more, grant('shop/r', [rule('get', 'secrets')], 'ann')]);
      return changes(await open(undefined, more, {}, { baseline, audit })).gate('medium');
    };
    expect(await gateOn([EKS])).toEqual({ failing: 1, lost: [] });
    expect(await gateOn([])).toEqual({ failing: 1, lost: [] });
  });
});

test.each([
  'EKS Access Policy: allowed by ClusterRoleBinding "a+b" of ClusterRole "b" to User "c"',
  'access granted by IAM permissions.',
  'Access allowed by Azure RBAC',
])('a log that says “%s” is evidence, though the IAM files do not explain it', async (reason) => {
  const outputs = [
    { accessEntries: [userArn('a')] },
    eksEntry(userArn('a'), {}, []),
    gkePolicy(),
    aksAssignment('a', 'owner'),
  ];
  const context = await open(outputs, [], {}, { audit: await logOf('lee', reason) });
  expect(['lee get secrets shop', 'lee get secrets bank'].map((each) => ask(context, each))).toEqual(['unknown', 'no']);
  const { people } = review(context).json();
  expect(people.find(({ name }) => name === 'lee').unknown).toEqual({ shop: ['secrets'] });
});

test('the provider’s components are no people and raise no findings, but whoever joins their binding does', async () => {
  const seen = async (...subjects) => {
    const context = await open(undefined, [
      EKS,
      grant('eks:addon-manager', [rule('list', 'secrets'), rule('impersonate', 'groups users')], ...subjects),
    ]);
    return [
      review(context)
        .json()
        .people.flatMap(({ kind, name }) => (kind === 'User' ? name : [])),
      findings(context)
        .json()
        .findings.map(({ objects }) => objects.at(-1).name),
    ];
  };
  expect(await seen('eks:addon-manager')).toEqual([[], []]);
  const [people, found] = await seen('eks:addon-manager', 'robin');
  expect(people).toEqual(['robin']);
  expect(found).toContain('robin');
});

test('an assignment breaks a policy rule, and can be removed in a what-if', async () => {
  const policy = readPolicy(
    'p',
    bytes('version: 1\nrules: [{name: keys, verbs: [get], resources: [secrets], allowed: []}]'),
  );
  const gateWith = async (without) =>
    findings(
      await open([aksAssignment('ann', 'writer', { scope: aksScope('prod', 'dev-a') })], [], { without }, { policy }),
    )
      .json()
      .findings.filter(({ check, id }) => `${check} ${id}`.includes('policy'));
  expect(JSON.stringify(await gateWith([]))).toContain('RoleAssignment ann-writer');
  expect(await gateWith(['RoleAssignment//ann-writer'])).toEqual([]);
  const { whatIf } = await open([aksAssignment('ann', 'writer')], [], {
    without: ['RoleAssignment//ann-writer'],
  });
  expect(whatIf.changes).toMatchObject({
    edits: [],
    manual: [{ text: expect.stringContaining('RoleAssignment ann-writer') }],
  });
});

test.each([
  [
    'EKS',
    [
      eksEntry(roleArn('qzx'), { username: 'qzx' }, [['Admin', 'qzx-*']]),
      eksEntry(roleArn('qzx2')),
      { accessEntries: [userArn('qzx3')] },
    ],
  ],
  [
    'GKE',
    [
      gkePolicy(
        ['roles/editor', 'user:qzx'],
        ['projects/qzx/roles/a', 'domain:qzx.example'],
        ['roles/owner', 'user:qzx2', { title: 'qzx' }],
        ['roles/owner', 'deleted:user:qzx3'],
      ),
    ],
  ],
  [
    'AKS',
    [
      aksAssignment('qzx', 'qzx-role', { scope: aksScope('qzx', 'qzx-a') }),
      aksRole('qzx-role', ['*'], ['pods/delete']),
      aksAssignment('qzx2', 'admin', { principalType: 'Group', scope: '/' }),
    ],
  ],
])('on %s, hiding names changes no answer and leaves none in a report', async (_, outputs) => {
  const objects = [
    BASE,
    namespace('qzx-a'),
    account('qzx-a/qzx'),
    grant('qzx-a/qzx', [rule('get', 'pods')], 'jo@qzx.example'),
  ];
  const workspace = {
    current: await readWhole(objects),
    baseline: await readWhole(BASE),
    iam: await iamOf(outputs, 'qzx.json'),
  };
  const [plain, hidden] = [false, true].map((hideNames) => contextOf(workspace.current, { hideNames }, workspace));
  const things = {
    namespace: 'qzx-a',
    account: 'qzx',
    user: 'qzx',
    group: 'team',
    role: 'Role/qzx-a/qzx',
    binding: 'RoleBinding/qzx-a/qzx',
    scc: 's',
    seed: 's',
    workload: 'Pod/qzx-a/p',
    resource: 'secrets',
  };
  const asked = waysToAsk(things).filter(({ name }) =>
    /^(whoCan|canI|review|paths|cuts|findings|changes|object|platform|overview)/.test(name),
  );
  for (const question of asked) {
    const [real, shown] = [plain, hidden].map((context) => writtenOut(wholeAnswer(context, question)));
    expect(verdictsOf(shown, hidden.hiding.standIns), JSON.stringify(question)).toEqual(verdictsOf(real));
    expect(JSON.stringify(shown)).not.toMatch(/qzx/i);
  }
  const report = writeWorkspace(shownWorkspace(workspace, { hideNames: true }, KEY));
  expect(report).not.toMatch(/qzx/i);
  const saved = await readWorkspace(report, NOW);
  expect(review(contextOf(saved.current, {}, saved)).json().people).toEqual(review(hidden).json().people);
});
