import { once } from 'node:events';
import { createServer } from 'node:http';
import { scratchFile } from '../support/processes.js';

const PAGE_SIZE = 500;

const pluralOf = (kind) => kind.toLowerCase().replace(/(?<!s)$/, 's');

/** Lists some objects and sends watch events, as an API server does. Filling a real one this large takes an hour. */
export async function startMockServer(objects) {
  const [lists, watches] = [new Map(), new Map()];
  for (const each of objects) {
    const plural = pluralOf(each.kind);
    if (!lists.has(plural)) lists.set(plural, []);
    lists.get(plural).push(each);
  }
  const groups = new Set(objects.map(({ apiVersion }) => apiVersion.split('/').at(-2)));
  const events = [];
  let version = objects.length;

  function replyTo({ pathname, searchParams }) {
    if (pathname === '/version') return { gitVersion: 'v1.33.0' };
    if (pathname === '/api') return { versions: ['v1'] };
    if (pathname === '/apis')
      return { groups: [...groups, 'batch', 'admissionregistration.k8s.io'].filter(Boolean).map((name) => ({ name })) };
    const all = lists.get(pathname.split('/').at(-1)) ?? [];
    const name = searchParams.get('fieldSelector')?.replace('metadata.name=', '');
    if (name) return { items: all.filter(({ metadata }) => metadata.name === name) };
    const end = Number(searchParams.get('continue')) + PAGE_SIZE;
    const metadata = { resourceVersion: String(version), continue: end < all.length ? String(end) : undefined };
    return { metadata, items: all.slice(end - PAGE_SIZE, end) };
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    response.writeHead(200, { 'Content-Type': 'application/json' });
    if (!url.searchParams.has('watch')) return response.end(JSON.stringify(replyTo(url)));
    response.flushHeaders();
    const [plural, since] = [url.pathname.split('/').at(-1), Number(url.searchParams.get('resourceVersion'))];
    for (const each of events) if (each.plural === plural && each.version > since) response.write(each.line);
    watches.set(plural, response);
    // The page takes a watch that outlives its time for a broken one, and lists everything again.
    setTimeout(() => response.end(), 1000 * url.searchParams.get('timeoutSeconds')).unref();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    kubeconfig: scratchFile('kubeconfig', {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'mock',
      contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock' } }],
      clusters: [{ name: 'mock', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
      users: [{ name: 'mock', user: {} }],
    }),
    isWatched: (kind) => watches.has(pluralOf(kind)),
    /** Only the watch gets the event. The lists stay as they were. */
    send(type, { metadata, ...each }) {
      const object = { ...each, metadata: { ...metadata, resourceVersion: String(++version) } };
      const event = { plural: pluralOf(each.kind), version, line: `${JSON.stringify({ type, object })}\n` };
      events.push(event);
      const watch = watches.get(event.plural);
      if (!watch.writableEnded) watch.write(event.line);
    },
    stop: () => server.close().closeAllConnections(),
  };
}
