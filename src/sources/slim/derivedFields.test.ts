import { describe, expect, test } from 'vitest';
import { writeChanges } from '../../formats/changesFile';
import { hideSnapshot } from '../../hiding/hideSnapshot';
import { StandIns } from '../../hiding/standIns';
import { reconcilerOf } from '../../model/controllers';
import { KEY, readObjects, readWhole } from '../../testing/contexts';
import { account, ownedBy, podSpec, workload } from '../../testing/objects';
import { MIRROR, podOn, WAYS_TO_REFER } from '../../testing/randomNodes';
import { applyManifests } from '../../whatIf/applyManifests';
import { readFiles, textInput } from '../files/readFiles';
import { restoreChanges } from '../savedChanges';
import { writeSnapshot } from '../snapshotFormat';

const ARCH = 'kubernetes.io/arch';
const specOf = ({ spec }) => spec.template?.spec ?? spec;
const read = async (object) => (await readObjects([object])).objects[0];
const readSpec = async (fields) => specOf(await read(workload('Deployment', 'a/b', podSpec(fields))));
const reopened = (snapshot) => readFiles([textInput('saved.json', writeSnapshot(snapshot))], {});

const term = (...values) => ({ matchExpressions: [{ key: ARCH, operator: 'In', values }] });
const requiring = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});
const running = (fields) => ({ containers: [{ name: 'main', image: 'app', ...fields }] });
const flux = (...args) => running({ image: 'mirror.example:5000/fluxcd/kustomize-controller:v1.3.0', args });
const CONFINED = flux('--default-service-account=tenant');

test('only a pod that the graph follows has references, and none that it claims itself', async () => {
  const uses = { ...WAYS_TO_REFER.ephemeral(), ...WAYS_TO_REFER.imagePullSecrets('key') };
  const fields = { ...uses, references: { configMaps: ['claimed'] } };
  expect((await read(podOn('n1', 'a/p', fields))).spec.references).toEqual({ secrets: ['key'], claims: ['p-v'] });
  for (const object of [
    podOn(undefined, 'a/p', fields),
    podOn('n1', 'a/p', fields, MIRROR),
    workload('Deployment', 'a/p', podSpec({ ...fields, nodeName: 'n1' })),
  ])
    expect(specOf(await read(object)).references).toBeUndefined();
});

test.each([
  [{ nodeSelector: { [ARCH]: 'arm64', team: 'x' } }, { [ARCH]: 'arm64' }],
  [
    { nodeSelector: { [`beta.${ARCH}`]: 'arm64', 'beta.kubernetes.io/os': 'linux' } },
    { [ARCH]: 'arm64', 'kubernetes.io/os': 'linux' },
  ],
  [requiring(term('s390x', 'amd64'), term('arm64', 'amd64')), { [ARCH]: 'amd64,arm64,s390x' }],
  [
    requiring({ matchExpressions: [term('arm', 'amd64'), term('arm')].flatMap((each) => each.matchExpressions) }),
    { [ARCH]: 'arm' },
  ],
  [requiring(term('amd64'), { matchExpressions: [{ key: 'team', operator: 'Exists' }] }), undefined],
  [requiring({ matchExpressions: [{ key: ARCH, operator: 'NotIn', values: ['arm'] }] }), undefined],
])('the platform of %j', async (fields, platform) => expect((await readSpec(fields)).nodeSelector).toEqual(platform));

test.each([
  [flux(), 'kustomizations'],
  [CONFINED, 'kustomizations:confined'],
  [flux('--default-service-account', 'tenant'), 'kustomizations:confined'],
  [flux('--default-service-account=tenant', '--default-service-account='), 'kustomizations'],
  [flux('--default-service-account=$(TENANT)'), 'kustomizations'],
  [{ ...flux(), reconciles: 'kustomizations:confined' }, 'kustomizations'],
  [{ containers: [...flux().containers, { name: 'side', args: CONFINED.containers[0].args }] }, 'kustomizations'],
  [{ ...flux(), serviceAccountName: 'helm-controller' }, 'kustomizations'],
  [{ serviceAccountName: 'helm-controller' }, 'helmreleases'],
  [
    running({ image: 'quay.io/argoproj/argocd:v3', args: ['/usr/local/bin/argocd-application-controller'] }),
    'applications',
  ],
  [
    running({ image: 'quay.io/argoproj/argocd:v3', args: ['/usr/local/bin/argocd-applicationset-controller'] }),
    undefined,
  ],
  [running({ command: ['/operator-controller'] }), 'clusterextensions'],
  [running({ image: 'example/db-operator-controller:1' }), undefined],
  [running({ name: 'catalog-operator' }), 'subscriptions'],
  [running({ image: 'quay.io/argoproj/workflow-controller@sha256:0' }), 'workflows'],
  [running({ image: 'ghcr.io/tektoncd/pipeline/controller-10a3:v1' }), 'pipelineruns'],
  [{ reconciles: 'workflows' }, undefined],
])('the controller of %j', async (fields, value) => expect((await readSpec(fields)).reconciles).toBe(value));

test('an account is known by its name alone', async () => {
  const claiming = (name) => read(account(`a/${name}`, { reconciles: 'helmreleases:confined' }));
  expect(reconcilerOf(await claiming('gitops-argocd-application-controller'))).toEqual({
    id: 'applications',
    isConfined: false,
  });
  expect(reconcilerOf(await claiming('web'))).toBeUndefined();
});

test('the fields survive a snapshot and hidden names, and replicas share them', async () => {
  const fields = { ...CONFINED, ...requiring(term('arm64', 'amd64')), ...WAYS_TO_REFER.secret('key') };
  const snapshot = await readWhole([
    podOn('n1', 'a/p', fields, ownedBy('ReplicaSet', 'app')),
    podOn('n2', 'a/q', fields, ownedBy('ReplicaSet', 'app')),
    account('a/helm-controller'),
    workload('CronJob', 'a/c', fields),
    { ...workload('Rollout', 'a/r', fields), apiVersion: 'argoproj.io/v1alpha1' },
  ]);
  const standIns = new StandIns(KEY);
  for (const [saved, secret] of [
    [snapshot, 'key'],
    [hideSnapshot(snapshot, standIns), standIns.name('key')],
  ]) {
    const { objects, customWorkloads } = await reopened(saved);
    const [first, second] = objects.filter(({ kind }) => kind === 'Pod');
    const ofKind = (wanted) => objects.find(({ kind }) => kind === wanted);
    for (const each of [first, ofKind('CronJob').spec.jobTemplate, customWorkloads[0]]) {
      expect(specOf(each).nodeSelector).toEqual({ [ARCH]: 'amd64,arm64' });
      expect(reconcilerOf(specOf(each))).toEqual({ id: 'kustomizations', isConfined: true });
    }
    expect(ofKind('ServiceAccount').reconciles).toBe('helmreleases');
    expect(first.spec.references).toEqual({ secrets: [secret] });
    expect(second.spec.references).toBe(first.spec.references);
    expect(writeSnapshot(saved)).not.toMatch(/tenant|fluxcd/);
  }
});

test('a saved change set keeps the fields of the objects that it was made from', async () => {
  const saved = writeChanges({ title: 'a', edits: [{ after: await read(workload('Deployment', 'a/b', CONFINED)) }] });
  expect(specOf(restoreChanges(JSON.parse(saved)).edits[0].after).reconciles).toBe('kustomizations:confined');
});

describe('applying a manifest', () => {
  const stored = (manifest) => ({
    ...manifest,
    metadata: {
      ...manifest.metadata,
      uid: '1',
      annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(manifest) },
    },
  });
  const apply = async (before, after) => applyManifests(await readWhole([before]), await readObjects([after]));

  test('takes away what the last apply led to', async () => {
    const before = stored(workload('Deployment', 'a/b', { ...CONFINED, ...requiring(term('arm64')) }));
    const after = async (spec) =>
      specOf((await apply(before, workload('Deployment', 'a/b', spec))).snapshot.objects[0]);
    expect((await after(flux())).reconciles).toBe('kustomizations');
    expect(await after(running())).toEqual({ containers: [{ name: 'main' }] });
  });

  test('leaves a scheduled pod what it uses', async () => {
    const manifest = podOn(undefined, 'a/p', WAYS_TO_REFER.secret('key'));
    const spec = { ...manifest.spec, nodeName: 'n1', ...WAYS_TO_REFER.imagePullSecrets('added') };
    const { refused, snapshot } = await apply({ ...stored(manifest), spec }, manifest);
    expect(refused).toEqual([]);
    expect(snapshot.objects[0].spec.references).toEqual({ secrets: ['added', 'key'] });
  });

  test('is not refused for fields that an older snapshot lacks', async () => {
    const objects = (spec) => [workload('Job', 'a/j', spec), podOn('n1', 'a/p', spec)];
    const older = await readWhole(objects(running()));
    const manifests = await readObjects(
      objects({ ...CONFINED, ...requiring(term('arm64')), ...WAYS_TO_REFER.imagePullSecrets('key') }),
    );
    expect(applyManifests(older, manifests).refused).toEqual([]);
  });
});
