import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { isAtLeast } from '../../model/severity';
import { demo } from '../../sources/demo/demo';
import { contextOf, contextWith, NOW, readObjects, readWhole } from '../../testing/contexts';
import {
  account,
  binding,
  grant,
  object,
  podSpec,
  project,
  role,
  rule,
  scc,
  seed,
  useScc,
  workload,
} from '../../testing/objects';
import { CHECKS } from './allChecks';
import { findings } from './findings';
import { toSarif } from './sarif';

const reader = [rule('get', 'pods')];
const reconciled = { labels: { 'addonmanager.kubernetes.io/mode': 'Reconcile' } };
const runningAs = (path, name) => workload('Deployment', path, podSpec({ serviceAccountName: name }));
const openShift = [
  project('a'),
  account('a/web'),
  scc('restricted', { groups: ['system:authenticated'] }),
  scc('host', { allowHostPID: true }),
];
const webhook = (name) =>
  object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'w', { webhooks: [{ name }] });
const labelledSeed = seed('one', { labels: { 'name.seed.gardener.cloud/one': 'true' } });

test.each([
  ['clobberable-name', [role('plain', [], reconciled)], [role('vendor:plain', [], reconciled)]],
  ['deprecated-role', [role('r', [], { annotations: { 'kubernetes.io/deprecation': 'soon' } })], [role('r', [])]],
  [
    'redundant-binding',
    [grant('r', reader, 'x'), grant('s', reader, 'x')],
    [grant('r', reader, 'x', 'y'), grant('s', reader, 'x', 'z')],
  ],
  [
    'redundant-binding',
    [grant('r', reader, '@system:serviceaccounts'), grant('a/s', reader, 'a/web')],
    [grant('b/r', reader, 'a/web'), grant('a/s', reader, 'a/web')],
  ],
  ['rule-never-matches', [role('r', [rule('get', 'configMaps')])], [role('r', [rule('get', 'configmaps')])]],
  ['rule-never-matches', [role('r', [rule('get', 'pods/*')])], [role('r', [rule('get', '*/scale')])]],
  [
    'rule-never-matches',
    [role('r', [rule('get', 'secrets', '', ['tls-*'])])],
    [role('r', [rule('approve', 'signers', 'certificates.k8s.io', ['example.com/*'])])],
  ],
  [
    'rule-never-matches',
    [role('a/r', [rule('list', 'nodes')])],
    [role('a/r', [rule('get', 'namespaces'), useScc('s')])],
  ],
  ['rule-never-matches', [role('r', [rule('get', 'deployments')])], [role('r', [rule('get', 'deployments', 'apps')])]],
  ['missing-role', [binding('b', 'gone', ['x'])], grant('r', [], 'x')],
  ['missing-account', grant('r', reader, 'a/web'), [account('a/web'), grant('r', reader, 'a/web')]],
  ['unused-role', [role('r', reader)], grant('r', reader, 'x')],
  [
    'account-without-role',
    [account('kube-system/node-lifecycle-controller')],
    [account('a/web'), runningAs('a/web', 'web')],
  ],
  [
    'shared-controller-account',
    [account('a/s'), grant('r', reader, 'a/s'), runningAs('a/one', 's'), runningAs('a/two', 's')],
    [account('a/s'), runningAs('a/one', 's'), runningAs('a/two', 's')],
  ],
  ['anonymous-access', grant('r', reader, 'system:anonymous'), grant('r', reader, '@system:authenticated')],
  [
    'syncer-blind-spot',
    [openShift, grant('a/r', [useScc('host')], 'system:serviceaccount:a:web')],
    [openShift, grant('a/r', [useScc('host')], 'a/web')],
  ],
  ['seed-label-drift', [seed('one', { generation: 1 })], [labelledSeed]],
  [
    'seed-authorizer-off',
    [labelledSeed, grant('gardener.cloud:system:seeds', [], '@gardener.cloud:system:seeds')],
    [labelledSeed],
  ],
  ['seed-authorizer-off', [labelledSeed, webhook('other')], [labelledSeed, webhook('seed-restriction.gardener.cloud')]],
])('%s fires once, and not on a near miss (%#)', async (check, faulty, sound) => {
  const hits = async (objects) =>
    findings(await contextWith(objects), {})
      .json()
      .findings.filter((each) => each.check === check).length;
  expect([await hits(faulty), await hits(sound)]).toEqual([1, 0]);
});

test('an API that discovery lacks is suppressed', async () => {
  const snapshot = {
    ...(await readWhole(grant('r', [rule('get', 'pods tops')], 'x'))),
    resources: [{ group: '', plural: 'pods', namespaced: true }],
  };
  expect([
    findings(contextOf(snapshot), {}).amount,
    findings(contextOf(snapshot), { all: '1' }).json().findings,
  ]).toMatchObject([0, [{ evidence: 'The API server does not list tops.' }]]);
});

test('a check whose kind was not read says so and does not fire', async () => {
  const { findings: found, notRun } = findings(
    await contextWith([grant('r', reader, 'a/web'), role('s', reader)], {}, ['ServiceAccount', 'RoleBinding']),
    { all: '1' },
  ).json();
  expect(found).toEqual([]);
  expect(notRun.map(({ check }) => check)).toEqual(expect.arrayContaining(['missing-account', 'unused-role']));
});

test('list-without-watch shows only for a role that changed, and only what is new fails a gate', async () => {
  const old = [grant('kept', [rule('list', 'pods')], 'x'), binding('b', 'gone', ['x'])];
  const baseline = await readWhole(old);
  expect(findings(contextOf(baseline, {}, { baseline }), {}).gate('info').failing).toBe(0);
  const answer = findings(
    contextOf(await readWhole([old, grant('new', [rule('list', 'nodes')], 'y')]), {}, { baseline }),
    {},
  );
  expect(answer.json().findings.map((each) => [each.check, each.objects[0].name, each.new])).toEqual([
    ['missing-role', 'b', false],
    ['list-without-watch', 'new', true],
  ]);
  expect([answer.gate('medium').failing, answer.gate('high').failing]).toEqual([1, 0]);
});

test('SARIF validates against the 2.1.0 schema', () => {
  const { current, baseline } = demo(NOW);
  const sarif = JSON.parse(
    JSON.stringify(
      toSarif(findings(contextOf(current, {}, { baseline }), { all: '1' }).forSarif(), () => ({
        path: 'my manifests/rbac.yaml',
        line: 3,
      })),
    ),
  );
  const validate = new Ajv({ schemaId: 'auto', validateSchema: false }).compile(
    createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'),
  );
  expect(sarif.runs[0].results.length).toBeGreaterThan(10);
  expect([validate(sarif), validate.errors]).toEqual([true, null]);
  expect(validate({ ...sarif, runs: [{}] })).toBe(false);
});

test('a known finding fails the gate once it gets worse, and not when it gets better', async () => {
  const deprecated = role('old', reader, { annotations: { 'kubernetes.io/deprecation': 'soon' } });
  const failing = async (before, after) =>
    findings(contextOf(await readWhole(after), {}, { baseline: await readWhole(before) }), {}).gate('low').failing;
  const [mild, grave] = [reader, [...reader, rule('get', 'secrets')]].map((rules) =>
    grant('r', rules, 'system:anonymous'),
  );
  const [few, many] = [['x'], ['x', 'y']].map((subjects) => [deprecated, binding('b', 'old', subjects)]);
  expect([
    await failing(mild, grave),
    await failing(grave, mild),
    await failing(few, many),
    await failing(many, few),
  ]).toEqual([1, 0, 1, 0]);
});

test('what someone adds to a built-in binding is not suppressed', async () => {
  const stock = { labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults' } };
  const context = await contextWith([
    role('system:discovery', [{ verbs: ['*'], nonResourceURLs: ['*'] }], stock),
    binding('system:discovery', 'system:discovery', ['dev/ghost', '@system:unauthenticated'], stock),
  ]);
  expect(
    findings(context, {})
      .json()
      .findings.map(({ check }) => check),
  ).toEqual(['anonymous-access', 'missing-account']);
});

test.each([
  ['r', [rule('create', 'serviceaccounts/token')], 'high'],
  ['r', [rule('patch', 'daemonsets', 'apps')], 'high'],
  ['r', [rule('get', 'nodes/proxy')], 'high'],
  ['a/r', [rule('get', 'nodes/proxy')], 'low'],
  ['a/r', [useScc('host')], 'high'],
  ['a/r', [useScc('restricted')], 'low'],
  ['r', [rule('get', 'secrets', '', ['one'])], 'medium'],
  ['r', reader, 'low'],
])('a missing account that %s gives %j is %s', async (path, rules, severity) => {
  const { findings: found } = findings(await contextWith([openShift, grant(path, rules, 'a/gone')])).json();
  expect(found.find(({ check }) => check === 'missing-account').severity).toBe(severity);
});

test('a copy of a default role’s marks suppresses nothing', async () => {
  const marks = {
    labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults' },
    annotations: { 'rbac.authorization.kubernetes.io/autoupdate': 'true' },
  };
  const shown = async (name) => findings(await contextWith([role(name, reader, marks)])).amount;
  expect([await shown('copy-of-view'), await shown('view')]).toEqual([1, 0]);
});

test('no finding is graver than its check declares, and no id holds a sentence', () => {
  const { findings: all } = findings(contextOf(demo(NOW).current), { all: '1' }).json();
  for (const { id, check, severity } of all) {
    expect(isAtLeast(CHECKS.find((each) => each.id === check).worst, severity), check).toBe(true);
    expect(id.split(' '), id).toHaveLength(3);
  }
});

test('only lost input that a grave enough check consulted keeps a gate from being decided', async () => {
  const objects = [account('a/web'), grant('a/r', reader, 'a/web'), runningAs('a/one', 'web')];
  const lost = async (least, unread) =>
    findings(await contextWith(objects, {}, unread))
      .gate(least)
      .lost.map(({ kind }) => kind);
  expect([await lost('critical', ['RoleBinding']), await lost('medium', ['Pod']), await lost('high', ['Pod'])]).toEqual(
    [['RoleBinding'], ['Pod'], []],
  );
  expect(findings(contextOf(await readObjects(objects))).gate('info').lost).toEqual([]);
});
