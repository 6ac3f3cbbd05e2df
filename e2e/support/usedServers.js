import { startApiServer } from './apiServer.js';
import { until } from './processes.js';

/** The server keeps these up to date by itself. */
const ITS_OWN = /^\/registry\/(leases\/kube-system\/apiserver-|apiregistration|ranges|masterleases)/;
/** Admission takes these up at intervals, and nothing shows when it has let go of them. */
const LINGERING = /^\/registry\/(validating|mutating)/;

const encoded = (text) => Buffer.from(text).toString('base64');
const decoded = (text) => Buffer.from(text, 'base64').toString();

async function askEtcd({ etcdUrl }, action, body) {
  const request = { method: 'POST', body: JSON.stringify(body), headers: { Connection: 'close' } };
  const reply = await fetch(`${etcdUrl}/v3/kv/${action}`, request);
  if (!reply.ok) throw new Error(`etcd refused a ${action}: ${await reply.text()}`);
  return reply.json();
}

async function storedIn(server) {
  const { kvs } = await askEtcd(server, 'range', { key: encoded('/registry/'), range_end: encoded('/registry0') });
  return new Map(kvs.filter(({ key }) => !ITS_OWN.test(decoded(key))).map(({ key, value }) => [key, value]));
}

async function groupsOf(server) {
  const Accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
  const listed = await server.request('GET', '/apis');
  const aggregated = await server.request('GET', '/apis', undefined, { headers: { Accept } });
  return String(
    [...listed.body.groups, ...aggregated.body.items.map(({ metadata }) => metadata)].map(({ name }) => name),
  );
}

/** Puts etcd back as it was. The server sees that as so many writes, which no finalizer holds up. */
async function restore({ server, stored, groups }) {
  const now = await storedIn(server);
  if ([...now.keys()].some((key) => LINGERING.test(decoded(key)))) return false;
  const writes = [
    ...[...now.keys()].filter((key) => !stored.has(key)).map((key) => ({ request_delete_range: { key } })),
    ...[...stored]
      .filter(([key, value]) => now.get(key) !== value)
      .map(([key, value]) => ({ request_put: { key, value } })),
  ];
  while (writes.length) await askEtcd(server, 'txn', { success: writes.splice(0, 100) });
  await until(async () => (await groupsOf(server)) === groups, 'the custom kinds to go');
  return true;
}

const idle = [];

async function started() {
  const server = await startApiServer();
  const isThere = async (path) => (await server.request('GET', `/api/v1/namespaces/${path}`)).status === 200;
  for (const path of ['kube-node-lease', 'kube-public', 'kube-system', 'default/services/kubernetes'])
    await until(() => isThere(path), path);
  return { server, stored: await storedIn(server), groups: await groupsOf(server) };
}

/**
 * As good as `startApiServer()` without options, but its `stop` empties it for the next file that this worker runs.
 * A start takes seconds of processor time.
 */
export async function borrowApiServer() {
  const lent = idle.pop() ?? (await started());
  const { server } = lent;
  async function stop() {
    if (server.isUp() && (await restore(lent))) idle.push(lent);
    else await server.stop();
  }
  return { ...server, stop };
}
