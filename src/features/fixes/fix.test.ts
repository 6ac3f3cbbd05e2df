import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeChanges } from '../../formats/changesFile';
import { inverted } from '../../model/changeSet';
import { demo } from '../../sources/demo/demo';
import { restoreChanges } from '../../sources/savedChanges';
import { contextOf, contextWith, NOW, readObjects, readWhole } from '../../testing/contexts';
import { account, binding, EVERYTHING, grant, namespace, podSpec, role, rule, workload } from '../../testing/objects';
import { NAMESPACES, randomRbac } from '../../testing/randomRbac';
import { canI } from '../access/canI';
import { changes } from '../changes/changes';
import { newFindings } from '../changes/newFindings';
import { findings } from '../findings/findings';
import { withoutRepeats } from '../findings/judged';
import { sentenceOf } from '../findings/sentences';
import { bestFixes } from './bestFixes';
import { fix } from './fix';

const findingsIn = (context) => findings(context, {}).json().findings;
const BASE = [
  namespace('shop'),
  account('shop/ci'),
  account('shop/default'),
  account('shop/web'),
  role('cluster-admin', [EVERYTHING]),
];
const KEYS = [rule('get list watch', 'secrets configmaps')];
const textsOf = ({ checks }) => checks.map(({ text }) => text).join('\n');

test('each fix of a random cluster ends its finding, names the new ones, survives saving, and inverts to the start', async () => {
  const checks = new Set();
  const property = fc.asyncProperty(randomRbac, async (objects) => {
    const snapshot = await readWhole([BASE, NAMESPACES.map((name) => namespace(name)), account('red/web'), objects]);
    const context = contextOf(snapshot);
    for (const { id, check, fixes } of findingsIn(context))
      for (const index of fixes.keys()) {
        const answer = fix(context, { findings: id, option: String(index + 1) });
        const label = `${id}: ${answer.caption.title}\n${textsOf(answer)}`;
        const saved = restoreChanges(JSON.parse(writeChanges(answer.changes())));
        const tried = contextOf(snapshot, {}, { changes: saved });
        // A rule whose spelling is corrected starts to grant something.
        const mayAdd = check === 'rule-never-matches';
        expect(
          answer.checks.filter(({ tone, about }) => tone === 'bad' && !(mayAdd && about === 'findings')),
          label,
        ).toEqual([]);
        expect(
          findingsIn(tried).map((each) => each.id),
          label,
        ).not.toContain(id);
        const told = answer.checks.flatMap(({ tone, lines = [] }) => (tone === 'good' ? [] : lines)).join('\n');
        for (const each of withoutRepeats(newFindings(tried))) expect(told, label).toContain(sentenceOf(each));
        const whatIf = [{ changes: saved }, { changes: { title: 'back', edits: inverted(saved.edits) } }];
        expect(contextOf(snapshot, {}, { whatIf }).whatIf.changes.edits, label).toEqual([]);
        checks.add(check);
      }
  });
  await fc.assert(property, { seed: 23, numRuns: 15, endOnFailure: true });
  expect(checks.size).toBeGreaterThan(5);
});

const secretsFix = (context, name) =>
  fix(context, {
    findings: findingsIn(context).find(
      ({ check, objects }) => check === 'dangerous-grant' && objects.some((each) => each.name === name),
    ).id,
  });

test('the least fix takes one right from one subject, and leaves the role’s other holder alone', async () => {
  const snapshot = await readWhole([
    BASE,
    grant('keys', KEYS, 'shop/default'),
    binding('others', 'keys', ['shop/web']),
  ]);
  const after = contextOf(snapshot, {}, { changes: secretsFix(contextOf(snapshot), 'default').changes() });
  const may = (name, resource) =>
    canI(after, { as: `system:serviceaccount:shop:${name}`, verb: 'list', resource, namespace: 'shop' }).outcome;
  expect([may('default', 'secrets'), may('default', 'configmaps'), may('web', 'secrets')]).toEqual([
    'no',
    'yes',
    'yes',
  ]);
  expect(
    changes(after)
      .json()
      .subjects.map(({ subject, gained }) => [subject.name, gained]),
  ).toEqual([['default', []]]);
});

test.each([
  [
    { annotations: { 'meta.helm.sh/release-name': 'ci' }, labels: { 'app.kubernetes.io/managed-by': 'Helm' } },
    'Helm (release ci)',
  ],
  [
    { annotations: { 'argocd.argoproj.io/tracking-id': 'apps:rbac.authorization.k8s.io/ClusterRole:/keys' } },
    'Argo CD (Application apps)',
  ],
  [{ labels: { 'kustomize.toolkit.fluxcd.io/name': 'infra' } }, 'Flux'],
  [
    { ownerReferences: [{ apiVersion: 'example.com/v1', kind: 'Database', name: 'main', controller: true }] },
    'Database',
  ],
])('it says who puts an object back: %j', async (metadata, who) => {
  const context = await contextWith([BASE, role('keys', KEYS, metadata), binding('keys', 'keys', ['shop/default'])]);
  expect(secretsFix(context, 'default').checks.find(({ about }) => about === 'managers').text).toContain(who);
});

test('nothing is promised of what was not read', async () => {
  const context = await contextWith([BASE, grant('keys', KEYS, 'shop/default')], {}, ['RoleBinding']);
  expect(secretsFix(context, 'default').checks.find(({ text }) => text.startsWith('Nobody else'))).toMatchObject({
    tone: 'unknown',
  });
});

test('a fix on top of a what-if has no script of its own, and the whole starts from the real cluster', async () => {
  const snapshot = await readWhole([BASE, grant('keys', KEYS, 'shop/default', 'shop/web')]);
  const answer = secretsFix(contextOf(snapshot, { without: ['ServiceAccount/shop/web'] }), 'default');
  expect(answer.script).toBeUndefined();
  for (const { before } of answer.whole().changes.edits) expect(snapshot.objects).toContain(before);
});

test('the fix that cuts off most subjects leads', async () => {
  const context = await contextWith([
    BASE,
    grant('keys', KEYS, 'ann'),
    binding('ci', 'cluster-admin', ['shop/ci']),
    grant('shop/pods', [rule('create', 'pods')], 'bob', 'carl', 'dora'),
  ]);
  expect(bestFixes(context).best[0]).toMatchObject({
    title: expect.stringContaining('shop/ci'),
    effect: expect.stringContaining('3 users can no longer become cluster-admin'),
  });
});

test('a fix that would break a workload follows one that breaks nothing known, and says so', async () => {
  const context = await contextWith([
    BASE,
    binding('ci', 'cluster-admin', ['shop/ci']),
    workload('Deployment', 'shop/sync', podSpec({ serviceAccountName: 'ci' })),
    grant('keys', KEYS, 'shop/gone'),
  ]);
  expect(bestFixes(context).best.map(({ title, effect }) => [title, effect])).toEqual([
    [expect.stringContaining('shop/gone'), expect.stringContaining('Only accounts that do not exist lose rights.')],
    [expect.stringContaining('shop/ci'), expect.stringContaining('would probably break Deployment sync')],
  ]);
});

test('a wildcard of an API group that shows no resources is never listed as nothing', async () => {
  const rules = [rule('*', '*', 'source.example.com'), rule('*', 'secrets')];
  const context = await contextWith([BASE, grant('keys', rules, 'shop/ci')]);
  const { id } = findingsIn(context).find(({ check }) => check === 'wildcard-rule');
  const answer = fix(context, { findings: id });
  expect(answer.changes().edits[0].after.rules).toContainEqual(expect.objectContaining({ resources: ['*'] }));
  expect(answer.script).toContain('every verb on secrets cluster-wide, apart from what is now listed');
});

test('a removal is checked like any fix', async () => {
  const context = await contextWith([BASE, grant('keys', KEYS, 'shop/ci')], { without: ['ClusterRoleBinding//keys'] });
  expect(textsOf(fix(context, {}))).toContain('ServiceAccount shop/ci loses rights');
});

test('a finding about the change itself is among the new ones', async () => {
  const snapshot = await readWhole([namespace('shop', { 'pod-security.kubernetes.io/enforce': 'restricted' })]);
  const [before] = snapshot.objects;
  const after = { ...before, metadata: { name: 'shop', labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } } };
  const { checks } = fix(contextOf(snapshot, {}, { changes: { title: 'Loosen', edits: [{ before, after }] } }), {});
  expect(checks.filter(({ about }) => about === 'findings')).toMatchObject([
    { tone: 'bad', lines: ['Pod Security is now looser in Namespace shop (high)'] },
  ]);
});

test('a finding that passes to a renamed binding neither goes nor is new', async () => {
  const pods = grant('shop/pods', [rule('create', 'pods')], 'bob');
  const snapshot = await readWhole([BASE, binding('ci', 'cluster-admin', ['shop/ci']), pods]);
  const before = snapshot.objects.find(({ kind }) => kind === 'RoleBinding');
  const edits = [{ before }, { after: { ...before, metadata: { name: 'renamed', namespace: 'shop' } } }];
  const { checks } = fix(contextOf(snapshot, {}, { changes: { title: 'Rename', edits } }), {});
  expect(textsOf({ checks: checks.filter(({ about }) => about === 'findings') })).toBe('No new finding appears.');
});

test('the rights that lead to cluster-admin include those that need a second binding', () => {
  const answer = fix(contextOf(demo(NOW).current), { findings: 'admin-path RoleBinding/payments/owners' });
  expect(answer.text).toContain('deployments.apps');
  expect(textsOf(answer)).toMatch(/Group payments-team .*can no longer become cluster-admin/);
});

test('whoever keeps or gains the right to read an admin’s Secrets is not said to be without a path', async () => {
  const admin = [BASE, binding('ci', 'cluster-admin', ['shop/ci'])];
  const onPaths = (answer) => answer.checks.filter(({ about }) => about === 'paths').map(({ text }) => text);
  const both = await contextWith([admin, grant('shop/r', [rule('create', 'pods'), rule('get', 'secrets')], 'bob')]);
  expect(onPaths(fix(both, { findings: 'admin-path' }))).toEqual([
    'User bob might still become cluster-admin, depending on which Secrets exist.',
  ]);
  const edits = grant('shop/r', [rule('get', 'secrets')], 'bob').map((after) => ({ after }));
  expect(onPaths(fix(contextOf(await readWhole(admin), {}, { changes: { title: 'Grant', edits } }), {}))).toEqual([
    'User bob might be able to become cluster-admin, depending on which Secrets exist.',
  ]);
});

test('a path that goes is named by its binding, and one that its subject keeps is told', async () => {
  const context = await contextWith([
    BASE,
    [namespace('bank'), account('bank/root'), binding('root', 'cluster-admin', ['bank/root'])],
    binding('ci', 'cluster-admin', ['shop/ci']),
    ['shop', 'bank'].map((name) => grant(`${name}/pods`, [rule('create', 'pods')], 'bob')),
  ]);
  const answer = secretsFix(context, 'ci');
  expect(answer.checks.flatMap(({ lines = [] }) => lines)).toContain(
    'User bob can become cluster-admin, through RoleBinding shop/pods (high)',
  );
  expect(textsOf(answer)).toContain('User bob can still become cluster-admin.');
});

test('an account that manifests do not define is not taken for one that nobody uses', async () => {
  const context = contextOf(await readObjects([...BASE, ...grant('shop/keys', KEYS, 'shop/elsewhere')]));
  expect(findingsIn(context).map(({ evidence }) => evidence)).toContainEqual(
    expect.stringContaining('the cluster may have it'),
  );
  expect(bestFixes(context).best[0].effect).toContain(
    'Check first whether the cluster uses ServiceAccount shop/elsewhere',
  );
});

test.each([
  'Deployment/shop/chekout',
  'Deployment/shpo/checkout',
  'StatefulSet/shop/checkout',
  'Deployment/other/checkout',
])('%s suggests the workload that was meant', async (typed) => {
  const context = await contextWith([...BASE, workload('Deployment', 'shop/checkout')]);
  expect(() => fix(context, { workload: typed })).toThrow('Did you mean Deployment shop/checkout?');
});

test('more findings than can be checked together are refused, with how many to choose', async () => {
  const context = await contextWith(Array.from({ length: 2600 }, (_, at) => role(`idle-${at}`, KEYS)));
  expect(() => fix(context, { findings: 'unused-role' })).toThrow(/2,600 findings are too many.*up to 2,\d{3}\.$/);
});
