import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { grantsAnywhere } from '../../apiserver/grantLookups';
import { identityOf } from '../../apiserver/identity';
import { subjectChanges } from '../../comparison/subjectChanges';
import { describeRef } from '../../model/ref';
import { user } from '../../model/subjects';
import { readMembers } from '../../sources/members/members';
import { auditOf, event, userInfo } from '../../testing/auditEvents';
import { contextOf, readWhole, rowsOf } from '../../testing/contexts';
import { aksAssignment, eksEntry, gkePolicy, iamOf, roleArn, userArn } from '../../testing/iam';
import { account, binding, EVERYTHING, grant, namespace, object, role, rule, scc } from '../../testing/objects';
import { fix } from '../fixes/fix';
import { paths } from '../paths/paths';
import { offboard } from './offboard';

const BASE = [
  namespace('shop'),
  account('shop/web'),
  role('cluster-admin', [EVERYTHING]),
  role('view', [rule('get', 'pods')]),
];
const ADMINS = binding('admins', 'cluster-admin', ['@admins']);

const open = async (objects, others = {}, options = {}) => contextOf(await readWhole([BASE, objects]), options, others);
const membersOf = (text, name = 'members.csv') => readMembers(name, new TextEncoder().encode(text));
const awsAuth = (data) =>
  membersOf(JSON.stringify(object('v1', 'ConfigMap', 'kube-system/aws-auth', { data })), 'aws-auth.json');
const group = (name, users, metadata) => object('user.openshift.io/v1', 'Group', name, { users }, metadata);

const named = ({ objects }) => objects.map(describeRef).join(', ');
const edited = ({ steps }) => steps.filter(({ manual }) => !manual).map(named);
const stepsAbout = ({ steps }, about) => steps.filter((each) => each.about === about);
const checksOf = (context, params) =>
  fix(context, params)
    .checks.map(({ tone, text }) => `${tone}: ${text}`)
    .join('\n');
const admins = (context) =>
  paths(context, {})
    .json()
    .subjects.map(({ subject }) => subject.name);

test('a person is taken out of bindings, Groups and SCCs, and out of other groups by hand', async () => {
  const context = await open(
    [
      ADMINS,
      binding('shop/viewers', 'view', ['kim', 'lee', '@team', '@others']),
      group('team', ['kim', 'lee']),
      scc('wide', { users: ['kim'] }),
    ],
    { members: membersOf('user,group\nkim,admins\nkim,canteen\n') },
  );
  const answer = offboard(context, { user: 'kim' });
  expect(edited(answer)).toEqual(['Group team', 'RoleBinding shop/viewers', 'SCC wide']);
  expect(stepsAbout(answer, 'group')).toMatchObject([
    { cluster: 'objects.json', manual: true, objects: [{ kind: 'Group', name: 'admins' }] },
  ]);
  expect(stepsAbout(answer, 'unknown-groups').map(named)).toEqual(['Group others']);
  expect(stepsAbout(answer, 'openshift-user')[0].command).toContain('--field-selector=userName=kim');
  expect(checksOf(context, { offboard: 'kim' })).toContain('unknown: kim may also have access as a member of others');
  expect(answer.caption.title).toBe('kim has access in 4 ways; 1 must be ended by hand');
  expect(structuredClone(answer.steps)).toEqual(answer.steps);
  expect(checksOf(context, { offboard: 'kim' })).toMatch(
    /warn: After the commands, kim still has access.*warn: User kim can still become cluster-admin/s,
  );
});

describe('a removal keeps what its commands cannot take', () => {
  test.each([
    ['a members file', async () => ({ members: membersOf('user,group\nkim,admins\n') })],
    ['an audit log', async () => ({ audit: await auditOf([event(userInfo('kim', ['admins']), 'get pods shop')]) })],
    [
      'aws-auth',
      async () => ({
        members: awsAuth({ mapUsers: [{ userarn: userArn('kim'), username: 'kim', groups: ['admins'] }] }),
      }),
    ],
    [
      'an access entry',
      async () => ({
        iam: await iamOf([eksEntry(userArn('kim'), { username: 'kim', kubernetesGroups: ['admins'] }, [])]),
      }),
    ],
    ['a role assignment', async () => ({ iam: await iamOf([aksAssignment('kim', 'clusterAdmin')]) })],
  ])('from %s', async (_, others) => {
    const context = await open([ADMINS, binding('shop/kim', 'view', ['kim'])], await others(), {
      without: ['User//kim'],
    });
    expect(admins(context)).toContain('kim');
    expect(paths(context, {}).caption.warnings[0].text).toMatch(/leaves out 1 step that must be done by hand/);
    expect(checksOf(context, {})).toContain('warn: User kim can still become cluster-admin.');
    expect(checksOf(context, {})).not.toContain('no longer');
  });

  test('also where a Group of that name lists them too', async () => {
    const members = membersOf('user,group\nkim,admins\n');
    const [both, stored] = [
      await open([ADMINS, group('admins', ['kim'])], { members }, { without: ['User//kim'] }),
      await open([ADMINS, group('admins', ['kim'])], {}, { without: ['User//kim'] }),
    ];
    expect([admins(both).includes('kim'), admins(stored).includes('kim')]).toEqual([true, false]);
    expect(both.whatIf.changes.manual.map(named)).toEqual(['Group admins']);
  });

  test('and a smaller role says that its path closes only by hand', async () => {
    const audit = await auditOf([event(userInfo('kim', ['admins']), 'get pods shop')]);
    const checks = checksOf(await open([ADMINS], { audit }), { as: 'kim' });
    expect(checks).toContain('warn: User kim can still become cluster-admin until the steps by hand are done.');
    expect(checks).not.toContain('no longer become');
  });
});

test('whatever a person has, some step ends it, and the commands take nothing from anyone else', async () => {
  const SUBJECTS = ['kim', 'lee', 'Kim', '@kim', '@a', '@b', '@c', 'shop/kim', '@system:authenticated'];
  const people = fc.subarray(['kim', 'lee']);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(fc.boolean(), fc.subarray(SUBJECTS)), { minLength: 1, maxLength: 5 }),
    people,
    people,
    people,
    async (bound, inA, inB, inFile) => {
      const objects = [
        bound.map(([isWide, subjects], at) =>
          grant(`${isWide ? '' : 'shop/'}r${at}`, [rule(`verb${at}`, 'pods')], ...subjects),
        ),
        group('a', inA),
        group('b', inB),
      ];
      const members = membersOf(`user,group\nzoe,c\n${inFile.map((name) => `${name},b\n${name},c\n`).join('')}`);
      const context = await open(objects, { members });
      const { access, steps } = offboard(context, { user: 'kim' }).json();
      const { cluster: after } = await open(objects, { members, changes: fix(context, { offboard: 'kim' }).changes() });
      const left = grantsAnywhere(after, identityOf(after, user('kim')));
      const needingHand = access.filter((each) => each.steps.some((at) => steps[at].manual));
      expect(access.filter((each) => !each.steps.length)).toEqual([]);
      expect(left.map(({ source, subject }) => `${source.metadata.name} ${subject.name}`).sort()).toEqual(
        needingHand.map(({ binding, subject }) => `${binding.name} ${subject.name}`).sort(),
      );
      const losers = subjectChanges(after, context.cluster).filter(({ lost }) => lost.length);
      expect(losers.filter(({ subject }) => describeRef(subject) !== 'User kim')).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a synced Group and a binding from Git say what would put them back', async () => {
  const context = await open([
    group('admins', ['kim'], { annotations: { 'openshift.io/ldap.uid': 'cn=admins' } }),
    ADMINS,
    binding('shop/kim', 'view', ['kim'], { labels: { 'argocd.argoproj.io/instance': 'shop' } }),
  ]);
  expect(stepsAbout(offboard(context, { user: 'kim' }), 'group').map(named)).toEqual(['Group admins']);
  expect(checksOf(context, { offboard: 'kim' })).toMatch(
    /A group sync manages Group admins.*Argo CD \(Application shop\)/s,
  );
});

test('system:masters is a certificate that cannot be revoked', async () => {
  const audit = await auditOf([event(userInfo('kim', ['system:masters']), 'get pods shop')]);
  const steps = stepsAbout(offboard(await open([], { audit }), { user: 'kim' }), 'certificate');
  expect(steps).toMatchObject([
    { objects: [{ name: 'system:masters' }], text: expect.stringContaining('cannot revoke') },
  ]);
});

describe('in a garden', () => {
  const member = (name, own) => ({
    apiGroup: 'rbac.authorization.k8s.io',
    kind: 'User',
    name,
    ...(own && { role: own }),
  });
  const GARDEN = [
    object('core.gardener.cloud/v1beta1', 'Project', 'shop', {
      spec: { namespace: 'shop', owner: member('lee'), members: [member('kim', 'viewer'), member('lee', 'admin')] },
    }),
    binding('shop/members', 'view', ['kim', 'lee'], { ownerReferences: [{ kind: 'Project', name: 'shop' }] }),
  ];

  test.each([false, true])(
    'a member leaves the Project first, so nothing is put back (names hidden: %s)',
    async (hideNames) => {
      const context = await open(GARDEN, {}, { hideNames });
      const { edits } = fix(context, { offboard: 'kim' }).changes();
      expect(edits.map(({ after }) => (after.spec?.members ?? after.subjects).length + after.kind)).toEqual([
        '1Project',
        '1RoleBinding',
      ]);
      expect(checksOf(context, { offboard: 'kim' })).not.toContain('put it back');
    },
  );

  test.each([[GARDEN], [GARDEN.slice(0, 1)]])('an owner needs a successor', async (objects) => {
    const context = await open(objects);
    const answer = offboard(context, { user: 'lee' });
    expect([edited(answer), stepsAbout(answer, 'project-owner').map(named)]).toEqual([[], ['Project shop']]);
    expect(answer.caption.title).toContain('must be ended by hand');
    expect(checksOf(context, { offboard: 'lee' })).toContain('lee still has access');
  });
});

describe('in a cloud', () => {
  const VIEWERS = binding('shop/viewers', 'view', ['kim', 'ops']);

  test('an IAM user is found by its ARN or by its user name', async () => {
    const iam = await iamOf([eksEntry(userArn('kim'), { username: 'kim' }, [['Admin', 'shop']])]);
    const context = await open([VIEWERS], { iam });
    for (const name of ['kim', userArn('kim')]) {
      const answer = offboard(context, { user: name });
      expect(edited(answer)).toEqual(['RoleBinding shop/viewers']);
      expect(stepsAbout(answer, 'iam').map(({ command }) => command)).toEqual([
        `aws eks delete-access-entry --cluster-name=prod --region=REGION --principal-arn=${userArn('kim')}`,
      ]);
    }
  });

  test('a role and a user name that others share are left to them', async () => {
    const members = awsAuth({
      mapRoles: [{ rolearn: roleArn('dev'), username: 'dev:{{SessionName}}', groups: ['admins'] }],
      mapUsers: ['ann', 'bob'].map((name) => ({ userarn: userArn(name), username: 'ops' })),
    });
    for (const hideNames of [false, true]) {
      const context = await open([ADMINS, VIEWERS], { members }, { hideNames });
      const [session, shared] = ['dev:kim', userArn('ann')].map((name) => offboard(context, { user: name }));
      expect(stepsAbout(session, 'aws-auth')).toMatchObject([{ title: 'Stop them from assuming an IAM role' }]);
      expect(session.caption.title).toContain('has access in 1 way, which must be ended by hand');
      expect([edited(shared), stepsAbout(shared, 'aws-auth').length]).toEqual([[], 1]);
      expect(edited(offboard(context, { user: 'ops' }))).toEqual([]);
    }
  });

  test('Google knows a person in any letter case, and a domain ends with the login', async () => {
    const policy = gkePolicy(
      ['roles/container.admin', 'user:Kim@example.com'],
      ['roles/container.viewer', 'domain:example.com'],
    );
    const iam = await iamOf([[{ id: 'prod', type: 'project', policy }]]);
    const answer = offboard(await open([], { iam }), { user: 'kim@example.com' });
    expect(stepsAbout(answer, 'iam').map(({ command }) => command)).toEqual([
      'gcloud projects remove-iam-policy-binding prod --member=user:Kim@example.com --role=roles/container.admin --all',
    ]);
    expect(rowsOf(answer.table).map((row) => row.at(-1))).toEqual(['step 2', 'step 1']);
  });
});

describe('tokens', () => {
  const accountsOf = (context) =>
    offboard(context, { user: 'kim' })
      .json()
      .serviceAccounts.map(({ account, reach }) => `${account.name} ${reach}`);
  const OTHER = [namespace('bank'), account('bank/vault')];

  test.each([
    [[rule('get', 'pods')], []],
    [[rule('impersonate', 'serviceaccounts')], []],
    [[rule('impersonate', 'serviceaccounts'), rule('create', 'serviceaccounts/token')], ['web direct']],
    [[rule('create', 'pods')], ['web direct']],
    [[rule('list', 'secrets')], ['web secret']],
  ])('%j exposes %j', async (rules, expected) => {
    expect(accountsOf(await open([OTHER, grant('shop/own', rules, 'kim')]))).toEqual(expected);
  });

  test('one account leads to another, and a cluster-admin has them all', async () => {
    const onward = grant('bank/tokens', [rule('create', 'serviceaccounts/token')], 'shop/web');
    expect(
      accountsOf(await open([OTHER, onward, grant('shop/own', [rule('impersonate', 'serviceaccounts')], 'kim')])),
    ).toEqual(['vault indirect']);
    expect(accountsOf(await open([OTHER, binding('kim', 'cluster-admin', ['kim'])])).sort()).toEqual([
      'vault admin',
      'web admin',
    ]);
  });

  test('they are still named once the rights are gone, from an earlier snapshot or the log', async () => {
    const baseline = await readWhole([BASE, grant('shop/own', [rule('create', 'pods')], 'kim')]);
    const audit = await auditOf([event('kim', 'create serviceaccounts/token shop web', 201)]);
    expect([accountsOf(await open([], { baseline })), accountsOf(await open([], { audit }))]).toEqual([
      ['web direct'],
      ['web logged'],
    ]);
  });
});

describe('names', () => {
  const PEOPLE = [
    binding('shop/viewers', 'view', ['oidc:kim@example.com', 'robert', 'Robert', '@team']),
    group('team', ['lee']),
  ];

  test.each([
    ['kim@example.com', ['oidc:kim@example.com']],
    ['KIM', ['oidc:kim@example.com']],
    ['oidc:kim@exmaple.com', ['oidc:kim@example.com']],
    ['robret', ['Robert', 'robert']],
    ['team', ['lee']],
    ['zzzzzzzz', expect.arrayContaining(['lee'])],
  ])('%s is not found, and suggests %j', async (name, suggestions) => {
    const answer = offboard(await open(PEOPLE), { user: name });
    expect(answer.json()).toMatchObject({ found: false, suggestions });
    expect(answer.caption.warnings[0].instead.length).toBeGreaterThan(0);
    expect(answer.steps[0].about).toBe('login');
  });

  test.each(['robert', ' robert ', 'User/robert', 'user/robert', 'User//robert'])(
    '“%s” is found, and its other spelling is pointed out',
    async (name) => {
      expect(offboard(await open(PEOPLE), { user: name }).json()).toMatchObject({
        user: 'robert',
        found: true,
        suggestions: ['Robert'],
      });
    },
  );

  test.each(['system:kube-scheduler', 'system:serviceaccount:shop:web', 'Group/team'])(
    '%s is no person',
    async (name) => {
      const context = await open(PEOPLE);
      expect(() => offboard(context, { user: name })).toThrow(/not a person/);
    },
  );
});
