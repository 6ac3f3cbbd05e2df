import { expect, test } from 'vitest';
import { canI } from '../../features/access/canI';
import { workloads } from '../../features/podSecurity/workloads';
import { losesInput } from '../../model/snapshot';
import { contextOf, NOW, readObjects } from '../../testing/contexts';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  list,
  namespace,
  object,
  ownedBy,
  pod,
  podSpec,
  role,
  rule,
  workload,
} from '../../testing/objects';
import { writeSnapshot } from '../snapshotFormat';
import { readFiles, textInput } from './readFiles';

const PRIVILEGED = podSpec({}, { privileged: true });
const SHOP = namespace('shop');
const stored = (each, uid = 'u') => ({ ...each, metadata: { ...each.metadata, uid } });
const read = (files) =>
  readFiles(
    Object.entries(files).map(([name, content]) => ({
      ...textInput(
        name,
        typeof content === 'string' ? content : JSON.stringify(Array.isArray(content) ? list(content.flat()) : content),
      ),
      found: name.includes('/'),
    })),
    { now: NOW },
  );
const levels = (snapshot, options) =>
  workloads(contextOf(snapshot, options))
    .json()
    .workloads.map(({ kind, name, level }) => `${kind}/${name} ${level}`);
const notices = ({ notices: all }) => all.map(({ type, message }) => `${type}: ${message}`);
const may = (snapshot, as, resource, space) =>
  canI(contextOf(snapshot), { as, verb: 'get', resource, namespace: space }).outcome;

test('kinds that cannot matter are counted in one quiet notice, and alone they are refused by name', async () => {
  const ingress = object('networking.k8s.io/v1', 'Ingress', 'shop/web', { spec: { rules: [{ host: 'a' }] } });
  const files = {
    a: [object('v1', 'Service', 'shop/a'), ingress],
    b: [object('v1', 'Service', 'shop/b'), object('v1', 'ConfigMap', 'shop/b')],
  };
  expect(notices(await read({ ...files, c: SHOP }))).toEqual([
    expect.stringMatching(/^skipped: .*ConfigMap \(1\), Ingress \(1\), Service \(2\)/),
  ]);
  await expect(read(files)).rejects.toThrow(/Ingress \(1\), Service \(2\)/);
});

test.each([
  ['RoleTemplate', { rules: [rule('get', 'secrets')] }, 'ClusterRoleBinding'],
  ['RBACDefinition', { rbacBindings: [{ subjects: [{ kind: 'User', name: 'ann' }] }] }, 'ClusterRoleBinding'],
  ['ManifestWork', { spec: { manifests: [binding('b', 'cluster-admin', ['ann'])] } }, 'ClusterRoleBinding'],
  ['Prometheus', { spec: { containers: [{ name: 'reloader' }] } }, 'Pod'],
  ['Object', { spec: { manifest: workload('Deployment', 'shop/web') } }, 'Pod'],
])('a %s may hide rights or pods, unless its controller has run', async (kind, fields, lost) => {
  const other = object('example.com/v1', kind, 'shop/x', fields);
  expect((await readObjects([SHOP, other])).notices).toMatchObject([{ type: 'uninterpreted', kind: lost }]);
  expect((await readObjects([SHOP, stored(other)])).notices).toMatchObject([{ type: 'note' }]);
});

test('any kind with a pod template is a workload, in a snapshot and under hidden names too', async () => {
  const template = { spec: PRIVILEGED };
  const snapshot = await readObjects([
    object('serving.knative.dev/v1', 'Service', 'shop/fn', {
      spec: { template: { spec: { containers: [{ image: 'fn' }] } } },
    }),
    object('keda.sh/v1alpha1', 'ScaledJob', 'shop/job', { spec: { jobTargetRef: { template } } }),
    object('apps.kruise.io/v1beta1', 'StatefulSet', 'shop/db', { spec: { template } }),
    object('kubeflow.org/v1', 'PyTorchJob', 'shop/train', {
      spec: { replicas: { Master: { template: { spec: podSpec() } }, Worker: { template } } },
    }),
    pod('shop/job-1', podSpec(), ownedBy('ScaledJob', 'job')),
    object('v1', 'PodTemplate', 'shop/unused', { template }),
  ]);
  const expected = [
    'StatefulSet/db privileged',
    'Service/fn baseline',
    'ScaledJob/job privileged',
    'PyTorchJob/train restricted',
    'PyTorchJob/train/Worker privileged',
  ];
  expect(levels(snapshot)).toEqual(expected);
  expect(levels(await read({ saved: writeSnapshot(snapshot) }))).toEqual(expected);
  const hidden = writeSnapshot(contextOf(snapshot, { hideNames: true }).cluster.snapshot);
  expect(hidden).not.toMatch(/shop|"train|kubeflow|PyTorch/);
  expect(levels(await read({ hidden })).filter((each) => each.endsWith('privileged'))).toHaveLength(3);
});

const template = (parameters, ...objects) =>
  object('template.openshift.io/v1', 'Template', 't', { parameters, objects });
// biome-ignore-start lint/suspicious/noTemplateCurlyInString: a Template's own syntax
test('a Template is processed as oc does', async () => {
  const app = workload('Deployment', 'fixed/${NAME}', podSpec({ hostPID: '${{HOST}}' }, {}));
  app.spec.template.spec.containers[0].env = [{ name: 'P', value: '${PASSWORD}' }];
  const snapshot = await readObjects([
    template(
      [
        { name: 'NAME', value: 'web' },
        { name: 'HOST', value: 'true' },
        { name: 'PASSWORD', generate: 'expression' },
      ],
      app,
    ),
  ]);
  expect(snapshot.objects).toMatchObject([
    {
      metadata: { name: 'web', namespace: 'default' },
      origin: { kind: 'Template' },
      spec: { template: { spec: { hostPID: true } } },
    },
  ]);
  expect(snapshot.notices.filter(losesInput)).toEqual([]);
  expect(notices(snapshot).join()).toContain('none for PASSWORD');
});

test('a parameter without a default is named, and what depends on it is unknown', async () => {
  const snapshot = await readObjects(
    [template([{ name: 'WHO' }], grant('r', [EVERYTHING], '${WHO}'))].map((each) => ({
      ...each,
      objects: each.objects.flat(),
    })),
  );
  expect(notices(snapshot)[0]).toMatch(/^uninterpreted: ClusterRoleBinding r depends on WHO/);
  expect(may(snapshot, 'ann', 'secrets')).toBe('unknown');
});

test('a Template that grows past the limit is refused', async () => {
  const bomb = template([{ name: 'A', value: 'x'.repeat(100_000) }], account(`shop/${'${A}'.repeat(200)}`));
  await expect(readObjects([bomb])).rejects.toThrow(/limit/);
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: a Template's own syntax

const OPERATOR = 'system:serviceaccount:ops:keeper';
const READ = [rule('get', 'secrets')];
const csv = (modes, metadata) =>
  object(
    'operators.coreos.com/v1alpha1',
    'ClusterServiceVersion',
    'ops/keeper.v1',
    {
      spec: {
        installModes: modes.map((type) => ({ type, supported: true })),
        install: {
          spec: {
            permissions: [{ serviceAccountName: 'keeper', rules: READ }],
            deployments: [{ name: 'keeper', spec: workload('Deployment', 'ops/keeper').spec }],
          },
        },
      },
    },
    metadata,
  );
const operatorGroup = (spec) => object('operators.coreos.com/v1', 'OperatorGroup', 'ops/group', { spec });

test.each([
  ['its own namespace', [csv(['OwnNamespace'])], ['yes', 'no', 'no']],
  ['the widest mode', [csv(['OwnNamespace', 'AllNamespaces'])], ['yes', 'yes', 'yes']],
  [
    'its OperatorGroup',
    [csv(['SingleNamespace', 'AllNamespaces']), operatorGroup({ targetNamespaces: ['shop'] })],
    ['yes', 'yes', 'no'],
  ],
  [
    'what OLM recorded',
    [csv(['AllNamespaces'], { annotations: { 'olm.targetNamespaces': 'shop' } })],
    ['yes', 'yes', 'no'],
  ],
  [
    'a selector',
    [csv(['MultiNamespace']), operatorGroup({ selector: { matchLabels: { a: 'b' } } })],
    ['yes', 'unknown', 'unknown'],
  ],
  ['an unnamed namespace', [csv(['SingleNamespace'])], ['yes', 'unknown', 'unknown']],
])('an operator’s permissions follow %s', async (_, objects, expected) => {
  const snapshot = await readObjects([objects, grant('other', READ, 'ann')]);
  expect(['ops', 'shop', 'bank'].map((space) => may(snapshot, OPERATOR, 'secrets', space))).toEqual(expected);
});

test('an installed operator gets no twins, and a copy of its ClusterServiceVersion installs nothing', async () => {
  const installed = [
    account('ops/keeper'),
    grant('ops/keeper.v1-keeper-7c9f', READ, 'ops/keeper'),
    grant('ops/keeper.v1', [], 'ops/keeper'),
    workload('Deployment', 'ops/keeper'),
  ].flat();
  const copy = csv(['OwnNamespace'], { namespace: 'shop', labels: { 'olm.copiedFrom': 'ops' } });
  const snapshot = await readObjects([csv(['OwnNamespace']), copy, installed].flat().map((each) => stored(each)));
  expect(snapshot.objects).toHaveLength(installed.length);
});

test('a patch replaces its base in neither order', async () => {
  const base = workload('Deployment', 'shop/agent', PRIVILEGED);
  const patch = object('apps/v1', 'Deployment', 'shop/agent', { spec: { template: { spec: podSpec() } } });
  for (const objects of [
    [base, patch],
    [patch, base],
  ]) {
    const snapshot = await readObjects(objects);
    expect([levels(snapshot), snapshot.notices[0].type]).toEqual([['Deployment/agent privileged'], 'unrendered']);
  }
});

test('an unrendered tree or chart gives no sure answer, and says how to render it', async () => {
  const tree = await read({
    'tree/base/role.yaml': grant('r', READ, 'ann'),
    'tree/prod/kustomization.yaml': 'resources: [../base]\npatches: [{path: ./role.yaml}]',
    'tree/prod/role.yaml': role('r', [rule('get', 'pods')]),
  });
  expect([may(tree, 'ann', 'secrets'), may(tree, 'bob', 'secrets')]).toEqual(['yes', 'unknown']);
  expect(notices(tree)).toEqual([expect.stringContaining('kubectl kustomize FOLDER')]);
  const chart = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: web',
    'chart/templates/a.yaml': account('shop/a'),
    'chart/templates/b.yaml': 'kind: Role\n{{- if .x }}',
  };
  await expect(read(chart)).rejects.toThrow(/^chart\/Chart.yaml: [^\n]*helm template[^\n]*$/);
  await expect(readObjects([account('shop/{{ .Release.Name }}')])).rejects.toThrow(/helm template/);
});

test('two clusters, or a cluster and manifests, do not pass for one cluster', async () => {
  const exported = (uid) => [stored(namespace('kube-system'), uid), stored(role('view', []), uid)];
  const two = await read({ prod: exported('1'), test: exported('2') });
  expect([two.source.mixedWith, two.notices[0].type]).toEqual(['another-cluster', 'conflict']);
  expect((await read({ one: exported('1'), again: exported('1') })).source.mixedWith).toBeUndefined();
  const saved = writeSnapshot({
    ...(await readObjects(exported('1'))),
    source: { type: 'live', name: 'prod', readAt: NOW },
  });
  const mixed = contextOf(await read({ saved, more: grant('r', READ, 'ann') }));
  expect(workloads(mixed).caption.source).toContain('live cluster, with manifests mixed in');
});

const rollout = (spec) => object('argoproj.io/v1alpha1', 'Rollout', 'shop/web', { spec: { template: { spec } } });
const { subjects, ...unbound } = binding('b', 'cluster-admin', ['ann']);
const withInstall = (spec) => ({ ...csv(['AllNamespaces']), spec: { install: { spec } } });

test.each([
  [rollout(podSpec({ hostnetwork: true })), 'most likely for hostNetwork'],
  [{ ...unbound, spec: { subjects } }, '“subjects”, which belongs elsewhere'],
  [{ ...account('shop/a'), roleRef: unbound.roleRef, subjects }, 'the --- lines'],
  [
    workload('Deployment', 'shop/a', { containers: [{ name: 'a', image: 'a', privileged: true }] }),
    '“privileged”, which belongs elsewhere',
  ],
  [workload('Deployment', 'shop/a', podSpec({}, { priviledged: true })), 'most likely for privileged'],
  [withInstall({ clusterPermission: [] }), 'most likely for clusterPermissions'],
  [withInstall({ permissions: [{ serviceAccountName: 'a', rule: READ }] }), 'most likely for rules'],
  [csv(['AllNamespace']), 'must be one of'],
  [object('template.openshift.io/v1', 'Template', 't', { object: [] }), 'most likely for objects'],
])('a typo in a name or in indentation is named: %#', async (slipped, cause) =>
  expect(notices(await readObjects([SHOP, slipped]))[0]).toMatch(new RegExp(`^malformed: .*${cause}`)),
);

test.each([
  [object('monitoring.coreos.com/v1', 'Prometheus', 'shop/p', { spec: { hostNetwork: true } }), 'uninterpreted'],
  [object('helm.fluxcd.io/v1', 'HelmRelease', 'shop/r'), 'uninterpreted'],
  [object('v1', 'PersistentVolume', 'v', { spec: { hostPath: { path: '/' } } }), 'skipped'],
])('what a skipped kind may do: %#', async (other, type) =>
  expect((await readObjects([SHOP, other])).notices).toMatchObject([{ type }]),
);

test('a settings file that names kinds loses no input', async () =>
  expect(
    (
      await read({ a: SHOP, 'tree/kustomizeconfig.yaml': 'nameReference:\n- kind: Service\n  version: v1' })
    ).notices.filter(losesInput),
  ).toEqual([]));
