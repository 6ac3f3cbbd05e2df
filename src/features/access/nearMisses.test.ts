import { expect, test } from 'vitest';
import { contextOf, contextWith, readWhole } from '../../testing/contexts';
import { account, grant, namespace, object, rule, scc, seed, spell } from '../../testing/objects';
import { search } from '../search/search';
import { joinGroups, splitGroups } from './caller';
import { canI } from './canI';
import { whoCan } from './whoCan';

const SERVER = 'system:serviceaccount:argocd:argocd-server';
const tenants = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'tenants.org.example', {
  spec: {
    group: 'org.example',
    scope: 'Cluster',
    names: { plural: 'tenants', singular: 'tenant', kind: 'Org', shortNames: ['tn'] },
  },
});
const CLUSTER = [
  ['argocd', 'prod-a', 'prod-b'].map((name) => namespace(name)),
  account('argocd/argocd-server'),
  grant('argocd/server', [rule('list', 'secrets'), rule('create', 'pods/exec')], 'argocd/argocd-server'),
  grant('metrics', [rule('get', 'nodes/metrics')], '@Domain Admins', '@cn=ops,dc=corp', '@dev', '@qa'),
  grant('tenants', [rule('delete', 'tenants', 'org.example')], '@platform'),
  grant('argocd/tenants', [rule('delete', 'tenants', 'org.example')], 'local'),
  tenants,
];
const context = await contextWith(CLUSTER);

const holders = (question, within = context) =>
  whoCan(within, question)
    .json()
    .subjects.map(({ subject }) => spell(subject))
    .filter((name) => name !== '@system:masters');
const LIST = { verb: 'list', resource: 'secrets', namespace: 'argocd' };

test.each([
  [{ ...LIST, verb: 'List' }, ['argocd/argocd-server']],
  [{ ...LIST, verb: 'read' }, ['argocd/argocd-server']],
  [{ ...LIST, verb: 'get, list' }, ['argocd/argocd-server']],
  [{ ...LIST, namespace: 'ArgoCD' }, ['argocd/argocd-server']],
  [{ ...LIST, verb: 'create', resource: 'pods/exec' }, ['argocd/argocd-server']],
  [{ verb: 'get', resource: 'nodes/metrics' }, ['@Domain Admins', '@cn=ops,dc=corp', '@dev', '@qa']],
  ...['tenant', 'Org', 'tn', 'tenant.org.example', 'tenants.v1.org.example'].map((resource) => [
    { verb: 'delete', resource },
    ['@platform'],
  ]),
])('%j has one meaning, and is understood', (question, expected) => {
  expect([holders(question), whoCan(context, question).caption.warnings]).toEqual([expected, []]);
});

test.each([
  [{ namespace: 'argo-cd' }, /no namespace “argo-cd”.*Did you mean argocd\?/, { namespace: 'argocd' }],
  [{ namespace: 'prod-*' }, /Did you mean prod-a or prod-b\?/, { namespace: 'prod-a' }],
  [{ namespace: 'prod-a,argocd' }, /is not a namespace.*prod-a or argocd/, { namespace: 'prod-a' }],
  [{ verb: 'lsit' }, /Did you mean list\?/, { verb: 'list' }],
  [{ verb: 'edit' }, /Did you mean update,patch\?/, { verb: 'update,patch' }],
  [{ resource: 'secrest' }, /Did you mean secrets\?/, { resource: 'secrets' }],
  [{ resource: 'deployments.batch' }, /Did you mean deployments.apps\?/, { resource: 'deployments.apps' }],
  [{ resource: 'pods', subresource: 'exce' }, /Did you mean exec\?/, { subresource: 'exec' }],
  [{ resource: 'pods', name: 'exec' }, /object named “exec”.*give exec as the subresource/, { subresource: 'exec' }],
  ...[
    'argocd-server',
    'argocd:argocd-server',
    'argocd/argocd-server',
    'system:serviceaccounts:argocd:argocd-server',
    'system:serviceaccount:argo:argocd-server',
    'argocd/argocd-servr',
  ].map((as) => [{ as }, new RegExp(`Did you mean ${SERVER}\\? For that one the answer is yes`), { as: SERVER }]),
  [{ as: 'platform' }, /it is a group/, { groups: 'platform' }],
  [{ as: 'ann', groups: 'domain admins' }, /Did you mean Domain Admins\?/, { groups: 'Domain Admins' }],
])('%j is a near miss, and the likely word stands beside the answer', (typo, text, instead) => {
  const { caption, outcome, json } = canI(context, { ...LIST, as: SERVER, ...typo });
  expect([outcome, json().warnings]).toEqual(['no', [expect.stringMatching(text)]]);
  expect(caption.warnings[0].instead[0].params).toMatchObject(instead);
});

test.each([
  ['Domain Admins', ['Domain Admins']],
  ['cn=ops,dc=corp', ['cn=ops,dc=corp']],
  ['dev, cn=ops,dc=corp,Domain Admins', ['dev', 'cn=ops,dc=corp', 'Domain Admins']],
  ['cn=a,dc=x,cn=b,dc=x', ['cn=a,dc=x', 'cn=b,dc=x']],
  ['dev qa', ['dev', 'qa']],
  ['"dev qa", Other People', ['dev qa', 'Other People']],
  [joinGroups(['a,b', 'say "hi"', 'dev qa', 'c\\', 'x=1', 'y=2']), ['a,b', 'say "hi"', 'dev qa', 'c\\', 'x=1', 'y=2']],
])('the groups %s', (typed, groups) => expect(splitGroups(context.cluster, typed)).toEqual(groups));

test('a no for a person says that their groups are unseen, and which would change it', () => {
  const reasons = (as) => canI(context, { verb: 'delete', resource: 'tenants', as }).reasons.join(' ');
  expect(reasons('ann')).toMatch(/not visible.*yes for a member of Group platform/);
  expect(reasons(SERVER)).not.toMatch(/not visible/);
});

test('a cluster-wide no says where the caller may', () => {
  expect(canI(context, { verb: 'list', resource: 'secrets', as: SERVER }).reasons).toContain(
    'Only part of it is allowed: list secrets only in argocd.',
  );
});

test.each([
  [{ verb: 'delete', resource: 'tenants', namespace: 'argocd' }, 'argocd'],
  [{ verb: 'get', resource: '/metrics', name: 'x' }, 'x'],
  [{ verb: 'get', resource: 'secrets/a', name: 'b' }, 'a'],
  [{ preset: 'secrets', subresource: 'log' }, 'log'],
  [{ preset: 'secrets', verb: 'delete' }, 'delete'],
  [{ preset: 'anonymous', namespace: 'argocd' }, 'argocd'],
])('%j says that it does not use “%s”', (question, word) =>
  expect(whoCan(context, question).caption.warnings).toEqual([
    { text: expect.stringContaining(`“${word}” is not used`) },
  ]),
);

test('a namespace does not give a cluster-scoped resource to those bound in it', () =>
  expect(holders({ verb: 'delete', resource: 'tenants', namespace: 'argocd' })).toEqual(['@platform']));

test('a group without a user is any member of it, and the reasons link what they name', () => {
  const { caption, outcome, sections } = canI(context, { verb: 'delete', resource: 'tenants', groups: 'platform' });
  expect([caption.title, outcome]).toEqual([
    'Can a member of platform delete tenants.org.example cluster-wide?',
    'yes',
  ]);
  expect(sections[0].items[0].mentions.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'ClusterRoleBinding tenants',
    'Group platform',
    'ClusterRole tenants',
  ]);
});

test('a ready-made question takes a name', async () => {
  const named = await contextWith(grant('a/r', [rule('get', 'secrets', '', ['tls'])], 'x'));
  expect(['tls', 'other'].map((name) => holders({ preset: 'secrets', namespace: 'a', name }, named))).toEqual([
    ['x'],
    [],
  ]);
});

test('a gardenlet’s name implies its group, and an OpenShift login that of OAuth', async () => {
  const logins = grant('r', [rule('get', 'pods')], '@system:authenticated:oauth');
  const outcome = async (objects, question) => canI(await contextWith(objects), question).outcome;
  expect([
    await outcome([seed('one')], { verb: 'delete', resource: 'seeds/one', as: 'gardener.cloud:system:seed:one' }),
    await outcome([scc('s'), logins], { verb: 'get', resource: 'pods', as: 'ann' }),
    await outcome([scc('s'), logins], { verb: 'get', resource: 'pods', as: SERVER }),
    await outcome(logins, { verb: 'get', resource: 'pods', as: 'ann' }),
  ]).toEqual(['yes', 'yes', 'no', 'no']);
});

test('discovery decides what projects and groups are, and a request for one project is inside it', async () => {
  const snapshot = await readWhole([
    grant('team/owner', [rule('delete', 'projects', 'project.openshift.io')], 'pat'),
    grant('sync', [rule('update impersonate', 'groups', 'user.openshift.io')], 'gus'),
    grant('garden', [rule('delete', 'projects', 'core.gardener.cloud')], 'gardener'),
  ]);
  const serving = (...names) =>
    contextOf({ ...snapshot, resources: names.map(([plural, group]) => ({ plural, group, namespaced: false })) });
  const openShift = serving(['projects', 'project.openshift.io'], ['groups', 'user.openshift.io']);
  const project = { verb: 'delete', resource: 'projects/team' };
  expect([
    holders(project, openShift),
    holders(project, serving(['projects', 'core.gardener.cloud'])),
    holders({ verb: 'update', resource: 'groups' }, openShift),
    holders({ verb: 'impersonate', resource: 'groups' }, openShift),
  ]).toEqual([['pat'], ['gardener'], ['gus'], []]);
});

test('search finds an account by its user name', () => {
  expect(search(context, { text: SERVER }).hits).toMatchObject([
    { target: { kind: 'ServiceAccount', name: 'argocd-server' } },
  ]);
});

test.each([
  [
    { verb: 'exec' },
    /Did you mean create on pods\/exec, where exec is the subresource\? For that the answer is yes\.$/,
  ],
  [{ verb: 'logs' }, /Did you mean get on pods\/log, .* For that the answer is no\.$/],
  [{ verb: 'exec', subresource: 'exec' }, /Did you mean create\?$/],
  [{ name: 'exec' }, /object named “exec”.*as the subresource instead\. For that the answer is yes\.$/],
  [{ name: 'EXEC' }, /object named “EXEC”.*as the subresource instead\. For that the answer is yes\.$/],
])('%j on pods points to the subresource', (typo, text) => {
  const question = { verb: 'create', resource: 'pods', namespace: 'argocd', as: SERVER, ...typo };
  const { outcome, caption } = canI(context, question);
  expect([outcome, caption.warnings.map((each) => each.text)]).toEqual(['no', [expect.stringMatching(text)]]);
  expect(canI(context, { ...question, ...caption.warnings[0].instead[0].params }).caption.warnings).toEqual([]);
});

test('no answer is given for a subresource while the rest of the question is in doubt', () => {
  const question = { verb: 'create', resource: 'pods', name: 'exec', namespace: 'argo-cd', as: SERVER };
  expect(canI(context, question).json().warnings.join()).not.toMatch(/the answer is/);
});

test('a no for getting Secrets says that listing them shows as much', () => {
  const asked = (typo) => canI(context, { ...LIST, verb: 'get', as: SERVER, ...typo }).json();
  const warned = { outcome: 'no', warnings: ['It can list secrets, which reveals their contents just as get does.'] };
  const plain = { outcome: 'no', warnings: [] };
  expect([{}, { name: 'tls' }, { namespace: 'prod-a' }, { as: 'local' }].map(asked)).toMatchObject([
    warned,
    warned,
    plain,
    plain,
  ]);
});
