import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  object,
  pod,
  podSpec,
  RBAC,
  role,
  rule,
  scc,
  useScc,
  workload,
} from '../../src/testing/objects';
import { collectionOf, pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { grantmap, run, scratchFolder } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const asRoot = podSpec({
  serviceAccountName: 'root',
  nodeName: 'n1',
  containers: [{ name: 'app', image: 'app', stdin: true }],
});
const [rootPod, deployment] = [pod('ops/root', asRoot), workload('Deployment', 'ops/web')];
const CERTIFICATES = 'certificates.k8s.io';
const SIGNER = 'kubernetes.io/kube-apiserver-client';

let server;
const accepted = async (method, path, body, options) => {
  const { status, body: reply } = await server.request(method, path, body, options);
  // Anything else would be a fault of the test, not a refusal.
  expect([200, 201, 403], reply.message).toContain(status);
  return status < 300;
};
const creates = (made) => (as) => accepted('POST', `${collectionOf(made)}?dryRun=All`, made, { as });
const patches = (path, patch) => (as) => accepted('PATCH', `${path}?dryRun=All`, patch, { as });
const applies = (made) => (as) => accepted('PATCH', `${pathOf(made)}?dryRun=All&fieldManager=test`, made, { as });
const merges = (stored, patch) => (as) =>
  accepted('PATCH', `${pathOf(stored)}?dryRun=All`, patch, {
    as,
    headers: { 'Content-Type': 'application/merge-patch+json' },
  });
const reviews =
  (...all) =>
  async (user) =>
    (await Promise.all(all.map((resourceAttributes) => server.allows({ user, resourceAttributes })))).every(Boolean);
const onPod = (verb, subresource) => reviews({ verb, resource: 'pods', subresource, name: 'root', namespace: 'ops' });

async function approves(as) {
  const pem = run('openssl', [
    'req',
    '-new',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    `${scratchFolder()}/key`,
    '-subj',
    '/CN=system:serviceaccount:ops:root',
  ]).stdout;
  const request = object(`${CERTIFICATES}/v1`, 'CertificateSigningRequest', as, {
    spec: { request: btoa(pem), signerName: SIGNER, usages: ['client auth'] },
  });
  return (
    (await accepted('POST', collectionOf(request), request, { as })) &&
    patches(`${pathOf(request)}/approval`, { status: { conditions: [{ type: 'Approved', status: 'True' }] } })(as)
  );
}

const csr = [
  rule('create', 'certificatesigningrequests', CERTIFICATES),
  rule('patch', 'certificatesigningrequests/approval', CERTIFICATES),
];
const makeBindings = rule('create', 'clusterrolebindings', RBAC);
const tokenSecret = object(
  'v1',
  'Secret',
  'ops/token',
  { type: 'kubernetes.io/service-account-token' },
  { annotations: { 'kubernetes.io/service-account.name': 'root' } },
);
const admins = object('user.openshift.io/v1', 'Group', 'admins', { users: [] });
const onHost = (name) => pod(`${name}/host`, podSpec({ hostPID: true }));

/** Each: Grantmap's name for the step, the scope and rules that allow it, those of a near miss, and how to try it. */
const TECHNIQUES = {
  'everything, under another name': [
    undefined,
    ['', EVERYTHING],
    ['shop', EVERYTHING],
    reviews({ verb: 'create', group: RBAC, resource: 'clusterrolebindings' }),
  ],
  'bind, with a binding': [
    'bind',
    ['', makeBindings, rule('bind', 'clusterroles', RBAC)],
    ['', makeBindings, rule('bind', 'clusterrolebindings', RBAC)],
    (as) => creates(binding('mine', 'cluster-admin', [as]))(as),
  ],
  'bind, limited by name': [
    'bind',
    ['', makeBindings, rule('bind', 'clusterroles', RBAC, ['cluster-admin'])],
    ['', makeBindings, rule('bind', 'clusterroles', RBAC, ['view'])],
    (as) => creates(binding('mine', 'cluster-admin', [as]))(as),
  ],
  'bind, by editing a binding': [
    'bind',
    ['', rule('patch', 'clusterrolebindings', RBAC), rule('bind', 'clusterroles', RBAC)],
    ['', rule('bind', 'clusterroles', RBAC)],
    (as) => patches(pathOf(binding('root', 'x', [])), { subjects: [{ kind: 'User', name: as }] })(as),
  ],
  escalate: [
    'escalate',
    ['', rule('escalate patch', 'clusterroles', RBAC)],
    ['', rule('patch', 'clusterroles', RBAC)],
    (as) => patches(pathOf(role(as)), { rules: [EVERYTHING] })(as),
  ],
  'impersonate an account': [
    'impersonate',
    ['ops', rule('impersonate', 'serviceaccounts')],
    ['ops', rule('impersonate', 'serviceaccounts', '', ['other'])],
    reviews({ verb: 'impersonate', resource: 'serviceaccounts', name: 'root', namespace: 'ops' }),
  ],
  'impersonate system:masters': [
    'impersonate',
    ['', rule('impersonate', 'groups'), rule('impersonate', 'users', '', ['nobody'])],
    ['', rule('impersonate', 'groups')],
    reviews(
      { verb: 'impersonate', resource: 'groups', name: 'system:masters' },
      { verb: 'impersonate', resource: 'users', name: 'nobody' },
    ),
  ],
  'a token Secret': [
    'token-secret',
    ['ops', rule('create list', 'secrets')],
    ['ops', rule('create', 'secrets')],
    async (as) => (await creates(tokenSecret)(as)) && accepted('GET', collectionOf(tokenSecret), undefined, { as }),
  ],
  'a token request': [
    'token-request',
    ['ops', rule('create', 'serviceaccounts/token', '', ['root'])],
    ['ops', rule('create', 'serviceaccounts')],
    (as) => accepted('POST', '/api/v1/namespaces/ops/serviceaccounts/root/token', { spec: {} }, { as }),
  ],
  'a client certificate': [
    'certificate',
    ['', ...csr, rule('approve', 'signers', CERTIFICATES, ['kubernetes.io/*'])],
    ['', ...csr, rule('approve', 'signers', CERTIFICATES, ['kubernetes.io/kubelet-serving'])],
    approves,
  ],
  'a pod': [
    'create-pod',
    ['ops', rule('create', 'pods')],
    ['shop', rule('create', 'pods')],
    creates(pod('ops/new', asRoot)),
  ],
  'a pod, limited by name': [
    'create-pod',
    ['', rule('create', 'pods')],
    ['', rule('create', 'pods', '', ['new'])],
    creates(pod('ops/new', asRoot)),
  ],
  'a pod, applied under its name': [
    'create-pod',
    ['ops', rule('create patch', 'pods', '', ['new'])],
    ['ops', rule('patch', 'pods', '', ['new']), rule('create', 'pods', '', ['other'])],
    applies(pod('ops/new', asRoot)),
  ],
  'a binding, applied under its name': [
    'bind',
    ['', rule('create patch', 'clusterrolebindings', RBAC, ['mine']), rule('bind', 'clusterroles', RBAC)],
    ['', rule('create', 'clusterrolebindings', RBAC, ['mine']), rule('bind', 'clusterroles', RBAC)],
    (as) => applies(binding('mine', 'cluster-admin', [as]))(as),
  ],
  'a binding, put under its name': [
    'bind',
    ['', rule('create update', 'clusterrolebindings', RBAC, ['mine']), rule('bind', 'clusterroles', RBAC)],
    ['', rule('update', 'clusterrolebindings', RBAC, ['mine']), rule('bind', 'clusterroles', RBAC)],
    (as) =>
      accepted('PUT', `${pathOf(binding('mine', 'x', []))}?dryRun=All`, binding('mine', 'cluster-admin', [as]), { as }),
  ],
  'an OpenShift Group': [
    'join-group',
    ['', rule('patch', 'groups', 'user.openshift.io')],
    ['', rule('patch', 'groups', 'user.openshift.io', ['devs'])],
    (as) => merges(admins, { users: [as] })(as),
  ],
  'a CronJob': [
    'write-workload',
    ['ops', rule('create', 'cronjobs', 'batch')],
    ['ops', rule('create', 'cronjobs', 'apps')],
    creates(workload('CronJob', 'ops/new', asRoot)),
  ],
  'a changed Deployment': [
    'write-workload',
    ['ops', rule('patch', 'deployments', 'apps')],
    ['ops', rule('patch', 'deployments/scale', 'apps')],
    patches(pathOf(deployment), { spec: { template: { spec: { serviceAccountName: 'root' } } } }),
  ],
  exec: ['exec', ['ops', rule('get', 'pods/exec')], ['ops', rule('get', 'pods pods/log')], onPod('get', 'exec')],
  attach: [
    'exec',
    ['ops', rule('create', 'pods/attach', '', ['root'])],
    ['ops', rule('create', 'pods/attach', '', ['other'])],
    onPod('create', 'attach'),
  ],
  'an ephemeral container': [
    'ephemeral-container',
    ['ops', rule('patch', 'pods/ephemeralcontainers')],
    ['ops', rule('create', 'pods/ephemeralcontainers')],
    patches(`${pathOf(rootPod)}/ephemeralcontainers`, {
      spec: { ephemeralContainers: [{ name: 'debug', image: 'debug' }] },
    }),
  ],
  'a replaced image': [
    'change-pod',
    ['ops', rule('patch', 'pods')],
    ['ops', rule('patch', 'pods/status')],
    patches(pathOf(rootPod), { spec: { containers: [{ name: 'app', image: 'other' }] } }),
  ],
  'the kubelet': [
    'node-proxy',
    ['', rule('get', 'nodes/proxy')],
    ['ops', rule('get', 'nodes/proxy')],
    reviews({ verb: 'get', resource: 'nodes', subresource: 'proxy', name: 'n1' }),
  ],
};

const grantOf = (user, [scope, ...rules]) => grant(scope ? `${scope}/${user}` : user, rules, user);
const pathsTo = (goal) =>
  new Map(
    JSON.parse(
      grantmap(['paths', '--goal', goal, '-o', 'json', '--kubeconfig', server.kubeconfig()]).stdout,
    ).subjects.map((path) => [path.subject.name, path]),
  );

describe.skipIf(lacksKubernetes())('each technique, on a real kube-apiserver', () => {
  const cases = Object.entries(TECHNIQUES).map(([name, each], index) => [
    name,
    `hit-${index}`,
    `miss-${index}`,
    ...each,
  ]);
  let found;
  beforeAll(async () => {
    server = await borrowApiServer();
    const spaces = [
      namespace('ops'),
      namespace('shop'),
      namespace('open'),
      namespace('locked', { [ENFORCE]: 'baseline' }),
      namespace('mine', { [ENFORCE]: 'baseline' }),
    ];
    await server.apply(
      spaces,
      account('ops/root'),
      binding('root', 'cluster-admin', ['ops/root']),
      admins,
      binding('admins', 'cluster-admin', ['@admins']),
      rootPod,
      deployment,
      cases.map(([, hit, miss, , enough, near]) => [grantOf(hit, enough), grantOf(miss, near)]),
    );
    found = pathsTo('admin');
  });
  afterAll(() => server.stop());

  test.each(cases)('%s', async (_, hit, miss, technique, __, ___, attempt) => {
    expect([found.get(hit)?.steps.map((step) => step.technique), await attempt(hit)]).toEqual([
      technique ? [technique] : [],
      true,
    ]);
    // A near miss that can run pods may still get there through a node, which is another technique.
    const other = found.get(miss)?.steps[0]?.technique === 'node-root' ? undefined : found.get(miss);
    expect([other, await attempt(miss)]).toEqual([undefined, false]);
  });

  test('a node, where the label allows it or can be changed', async () => {
    const runPods = rule('create', 'pods');
    await server.apply(
      grantOf('in-open', ['open', runPods]),
      grantOf('in-locked', ['locked', runPods]),
      grantOf('relabeller', ['mine', runPods, rule('patch', 'namespaces')]),
    );
    const reach = pathsTo('node');
    const relabels = (name) =>
      patches(`/api/v1/namespaces/${name}`, { metadata: { labels: { [ENFORCE]: 'privileged' } } });
    expect([reach.has('in-open'), await creates(onHost('open'))('in-open')]).toEqual([true, true]);
    expect([reach.has('relabeller'), await relabels('mine')('relabeller')]).toEqual([true, true]);
    expect([
      reach.has('in-locked'),
      await creates(onHost('locked'))('in-locked'),
      await relabels('locked')('in-locked'),
    ]).toEqual([false, false, false]);
  });

  test.each(['status', 'finalize'])('a node, by relabelling through namespaces/%s', async (subresource) => {
    const as = `by-${subresource}`;
    await server.apply(grantOf(as, ['mine', rule('create', 'pods'), rule('update', `namespaces/${subresource}`)]));
    const { body: stored } = await server.request('GET', '/api/v1/namespaces/mine');
    stored.metadata.labels[ENFORCE] = 'privileged';
    const { body } = await server.request('PUT', `/api/v1/namespaces/mine/${subresource}?dryRun=All`, stored, { as });
    expect([pathsTo('node').has(as), body.metadata.labels[ENFORCE]]).toEqual([true, 'privileged']);
  });

  test('a node, through an ephemeral container where the label allows it', async () => {
    const ephemeralContainers = [{ name: 'debug', image: 'app', securityContext: { privileged: true } }];
    const places = ['open', 'locked'];
    await server.apply(
      places.map((place) => [
        pod(`${place}/tame`),
        grantOf(`debugs-${place}`, [place, rule('patch', 'pods/ephemeralcontainers')]),
      ]),
    );
    const reach = pathsTo('node');
    for (const place of places) {
      const adds = patches(`/api/v1/namespaces/${place}/pods/tame/ephemeralcontainers`, {
        spec: { ephemeralContainers },
      });
      expect([reach.has(`debugs-${place}`), await adds(`debugs-${place}`)]).toEqual([
        place === 'open',
        place === 'open',
      ]);
    }
  });

  test('a node, through a hostPath volume', async () => {
    const [runPods, makeVolumes] = [rule('create', 'pods'), rule('create', 'persistentvolumes')];
    await server.apply(
      grantOf('with-volumes', ['locked', runPods]),
      grantOf('with-volumes', ['', makeVolumes]),
      grantOf('with-volumes-here', ['locked', runPods, makeVolumes]),
    );
    const [size, accessModes] = [{ storage: '1Gi' }, ['ReadWriteOnce']];
    const volume = object('v1', 'PersistentVolume', 'host', {
      spec: { hostPath: { path: '/' }, capacity: size, accessModes },
    });
    const volumeClaimTemplate = { spec: { volumeName: 'host', accessModes, resources: { requests: size } } };
    const claimant = pod(
      'locked/claimant',
      podSpec({ volumes: [{ name: 'host', ephemeral: { volumeClaimTemplate } }] }),
    );
    const reach = pathsTo('node');
    const tried = async (as) => [reach.has(as), (await creates(volume)(as)) && (await creates(claimant)(as))];
    expect([await tried('with-volumes'), await tried('with-volumes-here')]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test('a part for an aggregated role, or the end of its aggregation', async () => {
    const labels = { part: 'yes' };
    const whole = role('whole', [], {}, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] } });
    const part = role('part', [EVERYTHING], { labels });
    const users = {
      'part-maker': [[rule('create escalate', 'clusterroles', RBAC)], creates(part), true],
      'part-applier': [[rule('create patch escalate', 'clusterroles', RBAC, ['part'])], applies(part), true],
      'part-poster': [
        [rule('create', 'clusterroles', RBAC), rule('escalate', 'clusterroles', RBAC, ['part'])],
        creates(part),
        false,
      ],
      'whole-writer': [
        [rule('patch escalate', 'clusterroles', RBAC, ['whole'])],
        merges(whole, { aggregationRule: null, rules: [EVERYTHING] }),
        true,
      ],
    };
    await server.apply(
      whole,
      binding('whole', 'whole', Object.keys(users)),
      Object.entries(users).map(([name, [rules]]) => grantOf(name, ['', ...rules])),
    );
    const reach = pathsTo('admin');
    for (const [name, [, attempt, works]] of Object.entries(users))
      expect([reach.has(name), await attempt(name)], name).toEqual([works, works]);
  });

  test('a token for another audience does not log in', async () => {
    const logsIn = async (audiences) => {
      const { body } = await server.request('POST', '/api/v1/namespaces/ops/serviceaccounts/root/token', {
        spec: { audiences },
      });
      const headers = { Authorization: `Bearer ${body.status.token}` };
      return (await server.request('GET', '/api/v1/namespaces', undefined, { headers })).status === 200;
    };
    const holding = (name, audience) => [
      pod(`ops/${name}`, {
        ...asRoot,
        automountServiceAccountToken: false,
        volumes: [{ name: 'token', projected: { sources: [{ serviceAccountToken: { path: 'jwt', audience } }] } }],
      }),
      grantOf(name, ['ops', rule('create', 'pods/exec', '', [name])]),
    ];
    await server.apply(holding('for-api'), holding('for-vault', 'vault'));
    const reach = pathsTo('admin');
    expect([reach.has('for-api'), await logsIn([]), reach.has('for-vault'), await logsIn(['vault'])]).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test('a privileged SCC, by editing one', async () => {
    const mild = scc('mild');
    const edit = rule('patch', 'securitycontextconstraints', 'security.openshift.io');
    await server.apply(mild, grantOf('scc-editor', ['', edit]), grantOf('scc-editor-here', ['open', edit]));
    const reach = pathsTo('scc');
    const tried = async (as) => [reach.has(as), await merges(mild, { allowHostPID: true, users: [as] })(as)];
    expect([await tried('scc-editor'), await tried('scc-editor-here')]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test('a privileged SCC, through a RoleBinding', async () => {
    await server.apply(
      scc('host', { allowHostPID: true }),
      scc('plain'),
      grantOf('with-host', ['open', useScc('host')]),
      grantOf('with-plain', ['open', useScc('plain')]),
    );
    const reach = pathsTo('scc');
    const uses = reviews({
      verb: 'use',
      group: 'security.openshift.io',
      resource: 'securitycontextconstraints',
      name: 'host',
      namespace: 'open',
    });
    expect([
      reach.has('with-host'),
      await uses('with-host'),
      reach.has('with-plain'),
      await uses('with-plain'),
    ]).toEqual([true, true, false, false]);
  });
});
