import { generateKeyPairSync } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { Agent, request as https } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findKubernetes } from '../../.ci/tools.mjs';
import { object } from '../../src/testing/objects.js';
import { freePort, run, scratchFile, scratchFolder, start, until } from './processes.js';

/** Each is a user whose token is its name. Only admin has rights to begin with. */
const USERS = ['admin', 'partial', 'viewer'];

const plural = (kind) =>
  (kind.endsWith('ss') ? `${kind}es` : kind.endsWith('s') ? kind : `${kind.replace(/y$/, 'ie')}s`).toLowerCase();

export const collectionOf = ({ apiVersion, kind, metadata }) =>
  `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}${metadata.namespace ? `/namespaces/${metadata.namespace}` : ''}/${plural(kind)}`;
export const pathOf = (each) => `${collectionOf(each)}/${each.metadata.name}`;

/** Lets the server store another platform's kind, as it is. */
export function definitionOf({ apiVersion, kind, metadata }) {
  const [group, version] = apiVersion.split('/');
  const versions = [
    {
      name: version,
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
    },
  ];
  const spec = {
    group,
    versions,
    scope: metadata.namespace ? 'Namespaced' : 'Cluster',
    names: { kind, plural: plural(kind) },
  };
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural(kind)}.${group}`, { spec });
}

/** A real etcd and kube-apiserver on loopback. `controllers` names those of kube-controller-manager to run, if it is there. */
export async function startApiServer({ controllers, authorizers = 'RBAC', flags = [], admitsAccounts = false } = {}) {
  const [bin, folder] = [findKubernetes(), scratchFolder()];
  const [etcdPort, peerPort, port] = [await freePort(), await freePort(), await freePort()];
  const [key, tokens] = [join(folder, 'key.pem'), join(folder, 'tokens.csv')];
  writeFileSync(
    key,
    generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
  );
  writeFileSync(
    tokens,
    USERS.map((name) => `${name},${name},${name}${name === 'admin' ? ',system:masters' : ''}\n`).join(''),
  );
  const quietly = (name, words) => start(join(bin, name), words, { stdio: 'ignore' });
  const etcdUrl = `http://127.0.0.1:${etcdPort}`;
  const etcd = quietly('etcd', [
    `--data-dir=${folder}/etcd`,
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
    '--unsafe-no-fsync',
  ]);
  const agent = new Agent({ keepAlive: true, maxSockets: 8, rejectUnauthorized: false });

  function request(method, path, body, { as, headers } = {}) {
    const type =
      method === 'PATCH'
        ? `application/${path.includes('fieldManager') ? 'apply-patch+yaml' : 'strategic-merge-patch+json'}`
        : 'application/json';
    const all = {
      Authorization: 'Bearer admin',
      'Content-Type': type,
      ...(as && { 'Impersonate-User': as }),
      ...headers,
    };
    return new Promise((resolve, reject) => {
      const sent = https({ host: '127.0.0.1', port, method, path, agent, headers: all }, async (response) => {
        const reply = await text(response);
        resolve({ status: response.statusCode, body: reply.startsWith('{') ? JSON.parse(reply) : reply });
      });
      // While a command blocks this process, the server may close an idle connection unnoticed.
      const again = () => resolve(request(method, path, body, { as, headers }));
      sent.on('error', (error) => (sent.reusedSocket && error.code === 'ECONNRESET' ? again() : reject(error)));
      sent.end(body && JSON.stringify(body));
    });
  }

  let server;
  async function up() {
    server = quietly('kube-apiserver', [
      `--etcd-servers=${etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      '--endpoint-reconciler-type=none',
      `--cert-dir=${folder}/certs`,
      `--token-auth-file=${tokens}`,
      `--authorization-mode=${authorizers}`,
      '--service-account-issuer=https://issuer.invalid',
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      '--service-cluster-ip-range=10.0.0.0/24',
      '--allow-privileged',
      ...(admitsAccounts ? [] : ['--disable-admission-plugins=ServiceAccount']),
      '--feature-gates=WatchList=false',
      ...flags,
    ]);
    await until(async () => (await request('GET', '/readyz').catch(() => ({}))).status === 200, 'the API server');
  }

  const kubeconfig = (token = 'admin', namespace = undefined, { cluster, user, context = 'test-cluster' } = {}) =>
    scratchFile('kubeconfig', {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': context,
      clusters: [
        {
          name: 'test',
          cluster: { server: `https://127.0.0.1:${port}`, 'insecure-skip-tls-verify': true, ...cluster },
        },
      ],
      users: [{ name: 'test', user: user ?? { token } }],
      contexts: [{ name: context, context: { cluster: 'test', user: 'test', namespace } }],
    });

  async function applyOne(each) {
    const send = () => request('PATCH', `${pathOf(each)}?fieldManager=test&force=true`, each);
    let reply = await send();
    if (reply.status === 404 && /openshift|gardener|argoproj|kruise|ray\.io|example/.test(each.apiVersion)) {
      await applyOne(definitionOf(each));
      await until(async () => {
        reply = await send();
        return reply.status !== 404;
      }, `the kind ${each.kind}`);
    }
    if (reply.status >= 300) throw new Error(`${pathOf(each)}: ${reply.body.message ?? reply.body}`);
  }

  const allows = async (spec) =>
    (
      await request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
        apiVersion: 'authorization.k8s.io/v1',
        kind: 'SubjectAccessReview',
        spec,
      })
    ).body.status.allowed;

  let round = 0;
  /** The authorizer reads from caches. Each is in order, so a fresh grant through all four kinds shows that they have caught up. */
  async function settle() {
    const name = `round-${++round}`;
    const roleRef = (kind) => ({ apiGroup: 'rbac.authorization.k8s.io', kind, name: 'settled' });
    for (const [kind, path] of [
      ['ClusterRole', 'settled'],
      ['Role', 'default/settled'],
    ]) {
      await applyOne(
        object('rbac.authorization.k8s.io/v1', kind, path, {
          rules: [{ verbs: [name], apiGroups: [''], resources: [kind.toLowerCase()] }],
        }),
      );
      await applyOne(
        object('rbac.authorization.k8s.io/v1', `${kind}Binding`, path, {
          roleRef: roleRef(kind),
          subjects: [{ kind: 'User', name }],
        }),
      );
      await until(
        () =>
          allows({
            user: name,
            resourceAttributes: { verb: name, resource: kind.toLowerCase(), namespace: 'default' },
          }),
        'the authorizer',
      );
    }
  }

  await up();
  const hasControllers = Boolean(controllers) && existsSync(join(bin, 'kube-controller-manager'));
  const manager =
    hasControllers &&
    quietly('kube-controller-manager', [
      `--kubeconfig=${kubeconfig()}`,
      `--controllers=${controllers}`,
      '--leader-elect=false',
      '--secure-port=0',
      `--service-account-private-key-file=${key}`,
      '--kube-api-qps=200',
    ]);
  return {
    request,
    allows,
    kubeconfig,
    settle,
    up,
    hasControllers,
    port,
    etcdUrl,
    certificates: join(folder, 'certs'),
    /** SIGSTOP hangs the server or its storage, and SIGCONT lets it go on. */
    signal: (part, name) => ({ server, etcd })[part].child.kill(name),
    isUp: () => server.child.exitCode === null && server.child.signalCode === null,
    down: () => server.stop('SIGKILL'),
    kubectl: (words, options) => run(join(bin, 'kubectl'), [`--kubeconfig=${kubeconfig()}`, ...words], options),
    async apply(...objects) {
      for (const each of objects.flat(3)) await applyOne(each);
      await settle();
    },
    async stop() {
      agent.destroy();
      for (const each of [manager, server, etcd]) if (each) await each.stop('SIGKILL');
    },
  };
}
