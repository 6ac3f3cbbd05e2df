import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../src/sources/live/liveCluster';
import { NOW } from '../../src/testing/contexts';
import { account, grant, namespace, RBAC, rule } from '../../src/testing/objects';
import { openLive } from '../../src/worker/liveSession';
import { lacksKubernetes } from '../support/available';
import { actAsBrowser } from '../support/browserGlobals';
import { DEADLINES, RESTS, shortenTimers } from '../support/clock';
import { FAULTS, startGateway } from '../support/gateway';
import { launch, runningGrantmap, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

describe.skipIf(lacksKubernetes())('requests that fail', () => {
  let server;
  let gateway;
  let app;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(
      ['shop', 'bank'].map((name) => namespace(name)),
      ['shop', 'bank'].map((name) => grant(`${name}/partial`, [rule('list', 'roles', RBAC)], 'partial')),
      Array.from({ length: 520 }, (_, index) => account(`bank/a${index}`)),
    );
    gateway = await startGateway(server);
    app = await launch(['--kubeconfig', gateway.kubeconfig()]);
  });
  afterAll(async () => {
    await app.stop();
    gateway.stop();
    await server.stop();
  });

  afterEach(() => vi.unstubAllGlobals());

  const read = ({ url, fetch } = app, namespaces = []) =>
    connect({ base: `${url}k8s`, fetch, sleep: () => sleep(1), silences: [1000, 3000] }, { name: 'test', namespaces });
  const unread = (cluster) =>
    Object.fromEntries(
      Object.entries(cluster.snapshot(NOW).coverage).filter(([, { state }]) => !['read', 'absent'].includes(state)),
    );
  const accounts = (cluster) => cluster.snapshot(NOW).objects.filter(({ kind }) => kind === 'ServiceAccount').length;
  const fail = (pattern, fault) => {
    gateway.faultFor = (url) => pattern.test(url) && fault;
  };
  async function recover(cluster) {
    gateway.faultFor = () => undefined;
    expect(cluster.hasOutages()).toBe(true);
    await cluster.retryOutages(() => {});
    expect(cluster.hasOutages()).toBe(false);
  }

  describe.each(Object.entries(FAULTS))('%s', (_, fault) => {
    test('once, on a later page, loses nothing', async () => {
      let faults = 0;
      gateway.faultFor = (url) => url.includes('continue=') && !faults++ && fault;
      const cluster = await read();
      expect([unread(cluster), accounts(cluster), faults > 1]).toEqual([{}, 520, true]);
    });

    test('each time leaves those kinds unknown, with none of their pages, until the server recovers', async () => {
      fail(/continue=|\/namespaces\?/, fault);
      const cluster = await read();
      const unknown = { state: 'failed', isOutage: true, reason: expect.not.stringMatching(/VPN|again/) };
      expect([unread(cluster), accounts(cluster)]).toEqual([{ Namespace: unknown, ServiceAccount: unknown }, 0]);
      await recover(cluster);
      expect([unread(cluster), accounts(cluster)]).toEqual([{}, 520]);
    });

    test('in discovery changes no coverage', async () => {
      fail(/^\/apis\?/, fault);
      const cluster = await read();
      const before = cluster.snapshot(NOW);
      expect([unread(cluster), accounts(cluster)]).toEqual([{}, 520]);
      expect(before.notices).toMatchObject([
        { message: expect.stringContaining('Discovery failed') },
        { type: 'unlisted' },
      ]);
      await recover(cluster);
      expect(cluster.snapshot(NOW)).toMatchObject({ coverage: before.coverage, notices: [] });
    });
  });

  test('a namespace that fails for a restricted user is left out of the scope, and joins it later', async () => {
    const restricted = await launch(['--kubeconfig', gateway.kubeconfig('partial')]);
    fail(/bank\/roles/, FAULTS[504]);
    const cluster = await read(restricted, ['shop', 'bank']);
    expect(unread(cluster).Role).toMatchObject({ state: 'partial', namespaces: ['shop'], isOutage: true });
    const [watched] = cluster.feeds();
    await recover(cluster);
    expect(unread(cluster).Role).toMatchObject({ state: 'partial', namespaces: ['shop', 'bank'] });
    expect(cluster.feeds()).toContain(watched);
    await restricted.stop();
  });

  test('a server that goes away in the middle ends the load', async () => {
    let isGone = false;
    gateway.faultFor = (url) => {
      isGone ||= url.includes('/pods');
      return isGone && FAULTS.reset;
    };
    await expect(read()).rejects.toThrow(/cannot be reached.*VPN/);
  });

  test('the command line answers from the rest, and says what is unknown', async () => {
    fail(/\/clusterrolebindings/, FAULTS[504]);
    const words = ['can-i', 'get', 'secrets', '--as', 'x', '-o', 'json', '--kubeconfig', gateway.kubeconfig()];
    expect(JSON.parse((await runningGrantmap(words).ended).stdout)).toMatchObject({
      outcome: 'unknown',
      gaps: [{ kind: 'ClusterRoleBinding', reason: expect.stringContaining('504') }],
    });
  });

  test('a snapshot that lacks a kind says so', async () => {
    fail(/\/pods/, FAULTS[500]);
    expect(await runningGrantmap(['snapshot', '--kubeconfig', gateway.kubeconfig()]).ended).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Pod.*leader changed/),
    });
  });

  test.each(['cut', 'half a document', 500])('a watch that meets %s misses no change', async (name) => {
    actAsBrowser(app);
    const held = [];
    gateway.faultFor = (url) => /\/namespaces\?.*watch=/.test(url) && ((response) => held.push(response));
    const listener = { onProgress() {}, onChange() {}, onStatus() {} };
    const session = await openLive({ base: `${app.url}k8s`, name: 'test' }, listener);
    await until(() => held.length, 'the watch');
    const missed = `missed-${String(name).slice(0, 3)}`;
    await server.apply(namespace(missed));
    FAULTS[name](held[0]);
    await until(() => session.snapshot().objects.some(({ metadata }) => metadata.name === missed), 'the change');
    session.setPaused(true);
  });

  test('a hung server is stale since its last sign of life, through a pause too', async () => {
    onTestFinished(shortenTimers({ ...RESTS, ...DEADLINES }));
    gateway.faultFor = () => undefined;
    actAsBrowser(app);
    const statuses = [];
    const listener = { onProgress() {}, onChange() {}, onStatus: (status) => statuses.push(status) };
    const session = await openLive({ base: `${app.url}k8s`, name: 'test' }, listener);
    const changedAt = new Date().toISOString();
    await server.apply(namespace('last'));
    await until(() => session.snapshot().objects.some(({ metadata }) => metadata.name === 'last'), 'the event');
    server.signal('server', 'SIGSTOP');
    // What was already on its way still arrives.
    await sleep(1000);
    const hungAt = new Date().toISOString();
    // A watch that was still opening may give up first, with a reason of its own.
    await until(() => /not answer/.test(statuses.at(-1).reason), 'the warning').finally(() =>
      server.signal('server', 'SIGCONT'),
    );
    const { since, state } = statuses.at(-1);
    expect([changedAt <= since, since <= hungAt, state]).toEqual([true, true, 'stale']);
    session.setPaused(true);
    session.setPaused(false);
    expect(statuses.at(-1)).toMatchObject({ state: 'stale', since });
    await until(() => statuses.at(-1).state === 'live', 'the recovery');
    session.setPaused(true);
  });
});
