// node cluster.mjs SIZE [SHAPE [next]] > cluster.json
// An invented OpenShift cluster. Each namespace has 5 accounts, 2 roles, 6 bindings, 3 Deployments and 15 pods.
// In the hostile shape, every namespace's deployer and its owner may also run pods everywhere.
// The shapes of shapes.mjs have other objects in place of those namespaces.
import { pipeline } from 'node:stream/promises';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  HARDENED,
  namespace,
  ownedBy,
  pod,
  role,
  rule,
  scc,
  useScc,
  workload,
} from '../../src/testing/objects.js';

import { READ, SHAPES, view, WRITE } from './shapes.mjs';

const [size, shape, isNext] = process.argv.slice(2);
const SCCS = {
  anyuid: { runAsUser: { type: 'RunAsAny' } },
  nonroot: { runAsUser: { type: 'MustRunAsNonRoot' } },
  hostnetwork: { allowHostNetwork: true, allowHostPorts: true },
  privileged: { allowPrivilegedContainer: true, volumes: ['*'] },
  restricted: { groups: ['system:authenticated'] },
};

function* platform() {
  // What shows an export to be of the whole cluster.
  for (const name of ['default', 'kube-system', 'kube-public']) {
    yield* [namespace(name), account(`${name}/default`)];
    yield* grant(`${name}/signer`, [rule('get', 'configmaps')], 'kube-system/default');
  }
  yield binding('cluster-admin', 'cluster-admin', ['@system:masters']);
  const addOns = (verbs) => Array.from({ length: 40 }, (_, at) => rule(verbs, 'things parts', `api-${at}.example.com`));
  const everyday = (verbs) => [
    rule(verbs, 'pods pods/exec services configmaps serviceaccounts replicationcontrollers'),
    rule(verbs, 'deployments daemonsets statefulsets replicasets', 'apps'),
    rule(verbs, 'jobs cronjobs', 'batch'),
    ...addOns(verbs),
  ];
  yield* grant('cluster-admin', [EVERYTHING], '@system:masters', '@platform-team');
  yield role('admin', [...everyday(WRITE), rule(WRITE, 'secrets'), rule('impersonate', 'serviceaccounts')]);
  yield role('cluster-reader', [rule(READ, 'pods nodes namespaces services'), ...addOns(READ)]);
  yield role('image-puller', [rule('get', 'imagestreams/layers', 'image.openshift.io')]);
  yield role('image-builder', [rule('get update', 'imagestreams/layers', 'image.openshift.io')]);
  yield role('pod-runner', [rule('create', 'pods')]);
  for (const [name, fields] of Object.entries(SHAPES[shape] ? {} : SCCS))
    yield* [
      scc(name, { volumes: ['configMap', 'projected', 'secret'], ...fields }),
      role(`scc-${name}`, [useScc(name)]),
    ];
  yield namespace('platform');
  for (let at = 0; at < 80; at++) {
    yield account(`platform/agent-${at}`);
    yield* grant(`agent-${at}`, addOns(WRITE).slice(at % 30, (at % 30) + 6), `platform/agent-${at}`);
  }
}

function specOf(app, team) {
  const isLax = app === 'batch' && team % 10 === 0;
  const container = {
    name: app,
    image: `images.example.com/tenant-${team}/${app}:2.${team % 13}.1`,
    env: ['REGION', 'QUEUE', 'CACHE', 'TRACING', 'PROFILE', 'TIMEOUT'].map((name) => ({
      name: `APP_${name}`,
      value: `tenant-${team}`,
    })),
    ports: [{ protocol: 'TCP', containerPort: 8443 }],
    resources: { limits: { memory: '512Mi' }, requests: { cpu: '250m', memory: '256Mi' } },
    volumeMounts: [{ name: 'settings', mountPath: '/settings', readOnly: true }],
    securityContext: isLax ? {} : HARDENED,
  };
  return {
    serviceAccountName: app === 'front' ? 'default' : app,
    ...(isLax && team % 40 === 20 && { hostNetwork: true }),
    containers: [container],
    volumes: [{ name: 'settings', configMap: { name: app } }],
  };
}

const RUNNING = {
  phase: 'Running',
  conditions: ['PodScheduled', 'Initialized', 'ContainersReady', 'Ready'].map((type) => ({
    type,
    status: 'True',
    lastTransitionTime: '2026-03-01T12:00:00Z',
  })),
};

function* tenant(team) {
  const name = `team-${team}`;
  const inside = (each) => `${name}/${each}`;
  const allowed = team % 10 ? 'restricted' : Object.keys(SCCS)[(team / 10) % 4];
  yield namespace(
    name,
    { 'kubernetes.io/metadata.name': name },
    {
      'openshift.io/sa.scc.uid-range': `${1e9 + team * 1e4}/10000`,
      'openshift.io/sa.scc.mcs': `s0:c${team % 1000},c1000`,
    },
  );
  yield* ['default', 'builder', 'deployer', 'backend', 'batch'].map((each) => account(inside(each)));
  yield* grant(inside('settings'), [rule(READ, 'configmaps secrets')], inside('backend'));
  yield* grant(
    inside('release'),
    [rule('get create patch', 'deployments', 'apps')],
    inside('deployer'),
    `team-${team - (team % 50)}/deployer`,
  );
  yield binding(inside('admin'), 'admin', [`@department-${team % 500}`, `owner-${team}@example.com`]);
  yield binding(inside('image-pullers'), 'image-puller', [`@system:serviceaccounts:${name}`]);
  yield binding(inside('image-builders'), 'image-builder', [inside('builder')]);
  yield binding(inside('scc'), `scc-${allowed}`, [inside('batch')]);
  if (team % 20 === 0)
    yield binding(`${name}-wide`, team % 500 ? 'cluster-reader' : 'cluster-admin', [inside('backend')]);
  if (shape === 'hostile')
    yield binding(`${name}-pods`, 'pod-runner', [inside('deployer'), `owner-${team}@example.com`]);
  for (const app of ['front', 'backend', 'batch']) {
    const [spec, hash] = [specOf(app, team), '7b9c6d5f4'];
    const [owner] = ownedBy('ReplicaSet', `${app}-${hash}`).ownerReferences;
    const metadata = {
      labels: { app, 'pod-template-hash': hash },
      ownerReferences: [{ apiVersion: 'apps/v1', ...owner, uid: `${name}-${app}` }],
    };
    yield workload('Deployment', inside(app), spec, { replicas: 5 });
    for (let replica = 0; replica < 5; replica++)
      yield pod(
        inside(`${app}-${hash}-${replica}`),
        { ...spec, nodeName: `node-${(team * 7 + replica) % 1500}` },
        metadata,
        RUNNING,
      );
  }
}

let serial = 0;
function stored(each) {
  const uid = `11111111-2222-4333-8444-${String(++serial).padStart(12, '0')}`;
  const metadata = {
    ...each.metadata,
    uid,
    resourceVersion: String(serial),
    creationTimestamp: '2026-03-01T12:00:00Z',
  };
  return JSON.stringify({ ...each, metadata });
}

function* tenants(amount) {
  if (shape === 'tenants') yield* view();
  for (let team = 0; team < amount * (isNext ? 1.01 : 1); team++) {
    yield* tenant(team);
    if (shape === 'tenants') yield binding(`team-${team}/view`, 'view', [`@readers-${team}`]);
  }
}

function* text() {
  yield `{"apiVersion":"v1","items":[\n${Array.from(platform(), stored).join(',\n')}`;
  for (const each of (SHAPES[shape] ?? tenants)(Number(size), isNext)) yield `,\n${stored(each)}`;
  yield '\n],"kind":"List"}\n';
}

await pipeline(text, process.stdout);
