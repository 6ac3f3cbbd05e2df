import { expect, test } from 'vitest';
import { adviceFor } from '../advice/namespaceAdvice';
import { distinctGaps, gapLines, stopsGate } from '../model/gaps';
import { readFiles, textInput } from '../sources/files/readFiles';
import { writeSnapshot } from '../sources/snapshotFormat';
import { contextOf, NOW, readObjects } from '../testing/contexts';
import { account, binding, grant, namespace, object, workload } from '../testing/objects';
import { canI } from './access/canI';
import { changes } from './changes/changes';
import { findings } from './findings/findings';
import { clusterInfo } from './sources/clusterInfo';
import { sources } from './sources/sources';

const subscription = (name, channel = 'stable') =>
  object('operators.coreos.com/v1alpha1', 'Subscription', name, { spec: { channel } });
const application = (destination) =>
  object('argoproj.io/v1alpha1', 'Application', 'argocd/app', { spec: { destination: { namespace: destination } } });
const release = (spec) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'flux-system/app', { spec });
const kustomization = (spec) => object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'ops/app', { spec });

const SCC = object('security.openshift.io/v1', 'SecurityContextConstraints', 'plain', {
  groups: ['system:authenticated'],
  runAsUser: { type: 'RunAsAny' },
  seLinuxContext: { type: 'MustRunAs' },
  volumes: ['secret'],
});
const APPS = ['shop', 'ops'].flatMap((name) => [
  namespace(name),
  account(`${name}/web`),
  workload('Deployment', `${name}/web`),
]);

function isKnown(snapshot, name, options) {
  const { cluster, hiding } = contextOf(snapshot, options);
  return Boolean(adviceFor(cluster, hiding?.standIns.name(name) ?? name).suggested);
}

test.each([
  ['a Subscription', subscription('ops/db'), true],
  ['a HelmRelease', release({ targetNamespace: 'ops' }), true],
  ['an Application', application('ops'), true],
  ['a Kustomization with a target', kustomization({ targetNamespace: 'ops' }), true],
  ['a Kustomization without one', kustomization({}), false],
  ['an Application without a destination', application(undefined), false],
  ['an Application of Applications', application('argocd'), false],
  ['a HelmRelease whose target is a variable', release({ targetNamespace: '$(WHERE)' }), false],
])('%s makes a level unknown only where it may install', async (_, installer, isShopKnown) => {
  for (const platform of [[], [SCC]]) {
    const snapshot = await readObjects([...APPS, ...platform, installer]);
    const saved = await readFiles([textInput('saved.json', writeSnapshot(snapshot))], { now: NOW });
    for (const [each, options] of [[snapshot], [saved], [snapshot, { hideNames: true }]])
      expect([isKnown(each, 'shop', options), isKnown(each, 'ops', options)]).toEqual([isShopKnown, false]);
  }
});

test('manifests have a default account, and an SCC that they grant without holding it leaves the level open', async () => {
  const use = { verbs: ['use'], apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'] };
  const snapshot = await readObjects([
    ...APPS,
    SCC,
    namespace('empty'),
    ...grant('shop/root', [{ ...use, resourceNames: ['privileged'] }], 'shop/web'),
  ]);
  expect(['empty', 'ops', 'shop'].map((name) => isKnown(snapshot, name))).toEqual([true, true, false]);
});

test('an operator’s rights stay unknown in every namespace, and its gap is told once', async () => {
  const context = contextOf(await readObjects([...APPS, subscription('ops/db'), subscription('ops/queue')]));
  const as = 'system:serviceaccount:ops:db';
  expect(canI(context, { as, verb: 'get', resource: 'secrets', namespace: 'shop' }).outcome).toBe('unknown');
  expect(gapLines(findings(context).gaps)[0]).toMatch(
    /^2 operators install objects that are not in these files\. Only/,
  );
  expect(clusterInfo(context)).toMatchObject({ unread: '1 gap', fault: undefined });
  expect(sources(context).causes.size).toBe(1);
});

const OLD = [...APPS, SCC, subscription('ops/db'), subscription('ops/queue')];
const diff = async (objects) =>
  changes(contextOf(await readObjects(objects), {}, { baseline: await readObjects(OLD) }));

test('operators that a change leaves alone do not decide its verdict', async () => {
  const harmless = await diff([...OLD, account('shop/batch')]);
  expect(harmless.gate('high')).toEqual({ failing: 0, lost: [] });
  expect(harmless.pullRequest('high')).toMatch(
    /^## Passed.*\n\nNo permission changes found\. 2 operators could not be checked/,
  );
  const viewer = await diff([...OLD, binding('shop/viewers', 'view', ['ann'])]);
  expect([viewer.subjects.size, viewer.gate('high').lost]).toEqual([1, []]);
  expect((await diff([...OLD, binding('all', 'cluster-admin', ['ann'])])).gate('high').failing).toBeGreaterThan(0);
  expect((await diff([...OLD, binding('shop/b', 'operator-role', ['ann'])])).gate('high').lost).not.toEqual([]);
});

test.each([
  ['adds', [...OLD, subscription('shop/cache')], 'cache'],
  ['upgrades', [...OLD.slice(0, -1), subscription('ops/queue', 'v2')], 'queue'],
])('a change that %s an operator is undecided, and says which and what to do', async (_, objects, name) => {
  const answer = await diff(objects);
  expect(answer.gate('high').lost).not.toEqual([]);
  const text = answer.pullRequest('high');
  expect(text).toMatch(
    new RegExp(`^## Undecided: 1 operator could not be checked.*Subscription ${name}.*What to do`, 's'),
  );
  expect(text).not.toContain('Subscription db');
});

test('a milder mention of a gap never replaces the one that stops a gate', () => {
  const lost = { kind: 'RoleBinding', state: 'incomplete', reason: 'r', cause: 'lost' };
  const milder = [
    { ...lost, cause: 'undeclared' },
    { ...lost, isOnBothSides: true },
  ];
  expect(distinctGaps([...milder, lost]).map(stopsGate)).toEqual([true]);
});
