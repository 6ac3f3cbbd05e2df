import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { CUSTOM_KINDS } from '../../src/model/customKinds';
import { KINDS } from '../../src/model/kinds';
import { writeSnapshot } from '../../src/sources/snapshotFormat';
import { account, binding, grant, namespace, object, podSpec, RBAC, rule } from '../../src/testing/objects';
import { openLive } from '../../src/worker/liveSession';
import { definitionOf, pathOf } from '../support/apiServer';
import { lacksKubernetes } from '../support/available';
import { actAsBrowser } from '../support/browserGlobals';
import { RESTS, shortenTimers } from '../support/clock';
import { FAULTS, startGateway } from '../support/gateway';
import { launch, runningGrantmap, scratchFile, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const READER = load(readFileSync('docs/reader-role.yaml', 'utf8'));
const template = (fields) => ({ spec: podSpec(fields) });
const rollout = (path, fields) =>
  object('argoproj.io/v1alpha1', 'Rollout', path, { spec: { replicas: 0, template: template(fields) } });

test('the documented ClusterRole holds every custom kind that is listed', () => {
  const granted = READER.rules.flatMap(({ apiGroups, resources }) => resources.map((each) => `${each}.${apiGroups}`));
  expect(granted).toEqual(expect.arrayContaining(CUSTOM_KINDS.map(({ plural, group }) => `${plural}.${group}`)));
});

describe.skipIf(lacksKubernetes())('a cluster that changes while it is open', () => {
  let server;
  let gateway;
  let close;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(namespace('shop'), namespace('bank'), account('shop/web'), account('bank/vault'));
    gateway = await startGateway(server);
  });
  beforeAll(() => shortenTimers(RESTS));
  afterEach(async () => {
    await close?.();
    close = undefined;
    gateway.faultFor = () => undefined;
    vi.unstubAllGlobals();
  });
  afterAll(async () => {
    gateway.stop();
    await server.stop();
  });

  async function open(user, namespaces) {
    const app = await launch(['--kubeconfig', gateway.kubeconfig(user)]);
    actAsBrowser(app);
    const states = [];
    const listener = { onProgress() {}, onChange() {}, onStatus: ({ state }) => states.push(state) };
    const session = await openLive({ base: `${app.url}k8s`, name: 'test', namespaces }, listener);
    close = () => {
      session.setPaused(true);
      return app.stop();
    };
    const names = (kind) =>
      [...session.snapshot().objects, ...(session.snapshot().customWorkloads ?? [])]
        .filter((each) => each.kind === kind)
        .map(({ metadata }) => metadata.name)
        .sort();
    const sees = (kind, ...expected) => until(() => `${names(kind)}` === `${expected}`, `${kind} ${expected}`);
    const covers = (kind, state) => until(() => session.snapshot().coverage[kind].state === state, `${kind} ${state}`);
    return { ...session, app, states, names, sees, covers };
  }

  const ask = async (words) => JSON.parse((await runningGrantmap([...words, '-o', 'json']).ended).stdout);
  const saved = (tab) => ['-f', scratchFile('saved.json', writeSnapshot(tab.snapshot()))];

  /** The server checks rights only when a watch starts, and ends each after two minutes. This ends them sooner. */
  function holdWatches(pattern) {
    const held = [];
    gateway.faultFor = (url) =>
      pattern.test(url) &&
      url.includes('watch=') &&
      ((response) => {
        response.writeHead(200).flushHeaders();
        held.push(response);
      });
    return async () => {
      await until(() => held.length, 'the watch');
      gateway.faultFor = () => undefined;
      for (const response of held) response.end();
    };
  }

  test('an API that is installed is unknown until it is read, is watched, and is absent once removed', async () => {
    const tab = await open();
    const group = (name) => object(KINDS.Group.apiVersion, 'Group', name, { users: ['carol'] });
    const outcome = async () => (await ask(['can-i', 'get', 'secrets', '--as', 'carol', ...saved(tab)])).outcome;
    await server.apply(grant('ops', [rule('get', 'secrets')]));
    await server.apply({ ...binding('ops', 'ops', []), subjects: [{ kind: 'Group', name: 'ops' }] });
    expect(await outcome()).toBe('no');
    gateway.faultFor = (url) => url.includes('/groups?') && FAULTS[504];
    await server.apply(group('ops'));
    await tab.covers('Group', 'failed');
    expect(await outcome()).toBe('unknown');
    gateway.faultFor = () => undefined;
    await tab.sees('Group', 'ops');
    expect(await outcome()).toBe('yes');
    await server.apply(group('zoo'));
    await tab.sees('Group', 'ops', 'zoo');
    await server.request('DELETE', pathOf(definitionOf(group('ops'))));
    await tab.covers('Group', 'absent');
    await server.apply(group('again'));
    await tab.sees('Group', 'again');
    await until(() => tab.states.at(-1) === 'live', 'the badge');
  });

  test('discovery is asked again without its body, and the tab is stale while it fails', async () => {
    const tab = await open();
    const tags = [];
    gateway.faultFor = (url, { headers }) =>
      url.startsWith('/apis?') && tags.push(headers['if-none-match']) && FAULTS[500];
    await until(() => tab.states.at(-1) === 'stale', 'the warning');
    gateway.faultFor = () => undefined;
    await until(() => tab.states.at(-1) === 'live', 'the recovery');
    expect([tags[0], tab.snapshot().coverage.Seed]).toEqual([expect.stringMatching(/^".+"$/), { state: 'absent' }]);
  });

  test('workloads of custom kinds are listed and watched, and are those that files give', async () => {
    const tab = await open();
    const ray = (...groups) =>
      object('ray.io/v1', 'RayCluster', 'shop/ray', {
        spec: {
          headGroupSpec: { template: template() },
          workerGroupSpecs: groups.map((groupName) => ({ groupName, template: template({ hostPID: true }) })),
        },
      });
    await server.apply(rollout('shop/web', { hostNetwork: true }), rollout('bank/gone'), ray('gpu'));
    await tab.sees('Rollout', 'gone', 'web');
    await tab.sees('RayCluster', 'ray', 'ray/workerGroupSpecs.gpu');
    const exported = server.kubectl(['get', 'rayclusters,rollouts', '-A', '-o', 'json']).stdout;
    const custom = async (...source) =>
      (await ask(['snapshot', ...source])).items.filter(({ kind }) => /^(Rollout|RayCluster)$/.test(kind));
    const live = await custom('--kubeconfig', server.kubeconfig());
    expect(live).toHaveLength(4);
    expect(await custom('-f', scratchFile('export.json', exported))).toEqual(expect.arrayContaining(live));
    await server.apply(ray());
    await server.request('DELETE', pathOf(rollout('bank/gone')));
    await tab.sees('RayCluster', 'ray');
    await tab.sees('Rollout', 'web');
  });

  test('no other custom kind is fetched or let through', async () => {
    await server.apply(
      object('vault.example/v1', 'Password', 'shop/root'),
      object('argoproj.io/v1alpha1', 'Application', 'shop/app'),
    );
    const asked = [];
    gateway.faultFor = (url) => void asked.push(url);
    const { app } = await open();
    for (const path of ['vault.example/v1/passwords', 'argoproj.io/v1alpha1/applications'])
      expect((await app.fetch(`${app.url}k8s/apis/${path}`)).status).toBe(403);
    expect(asked.filter((url) => /passwords|applications/.test(url))).toEqual([]);
  });

  test('a forbidden custom kind is a stated gap, which is saved, and leaves levels and gates decided', async () => {
    const rules = READER.rules.filter(({ apiGroups }) => apiGroups[0] !== 'argoproj.io');
    await server.apply(rollout('shop/web', { hostNetwork: true }), grant('viewer', rules, 'viewer'));
    const source = ['--kubeconfig', server.kubeconfig('viewer')];
    const gap = { kind: 'Workload', cause: 'unlisted', reason: 'rollouts.argoproj.io may not be listed' };
    const tab = await open('viewer');
    for (const from of [source, saved(tab)]) expect((await ask(['workloads', ...from])).gaps).toMatchObject([gap]);
    expect((await ask(['workloads', '--hide-names', ...source])).gaps).toMatchObject([{ cause: 'unlisted' }]);
    const levels = async (from) => (await ask(['namespaces', ...from])).namespaces.find(({ name }) => name === 'bank');
    expect(await levels(source)).toEqual(await levels(['--kubeconfig', server.kubeconfig()]));
    expect((await runningGrantmap(['findings', '--fail-on', 'critical', ...source]).ended).status).not.toBe(2);
    expect(tab.states).toEqual(['live']);
  });

  test('rights that are lost in one namespace make only that unknown, until they are back', async () => {
    const rights = (place) => grant(`${place}/partial`, [rule('list watch', 'serviceaccounts')], 'partial');
    await server.apply(rights('shop'), rights('bank'));
    const endWatches = holdWatches(/bank\/serviceaccounts/);
    const tab = await open('partial', ['shop', 'bank']);
    expect(tab.names('ServiceAccount')).toEqual(['vault', 'web']);
    await server.request('DELETE', pathOf(rights('bank')[1]));
    await server.settle();
    await endWatches();
    await tab.sees('ServiceAccount', 'web');
    expect(tab.snapshot().coverage.ServiceAccount).toMatchObject({ state: 'partial', namespaces: ['shop'] });
    await server.apply(account('shop/worker'));
    await tab.sees('ServiceAccount', 'web', 'worker');
    expect(tab.states).toEqual(['live']);
    tab.setPaused(true);
    tab.setPaused(false);
    await server.apply(rights('bank'));
    await tab.sees('ServiceAccount', 'vault', 'web', 'worker');
    expect(tab.snapshot().coverage.ServiceAccount.namespaces).toEqual(['shop', 'bank']);
    expect(tab.states).not.toContain('stale');
  });

  test('a cluster-wide right that is lost leaves the namespaces that may still be read', async () => {
    const rights = (path) => grant(path, [rule('list watch', 'roles', RBAC)], 'partial');
    await server.apply(rights('everywhere'), rights('bank/here'));
    const endWatches = holdWatches(/v1\/roles/);
    const tab = await open('partial', ['shop', 'bank']);
    await server.request('DELETE', pathOf(rights('everywhere')[1]));
    await server.settle();
    await endWatches();
    await tab.covers('Role', 'partial');
    expect(tab.snapshot().coverage.Role.namespaces).toEqual(['bank']);
    await server.apply(grant('bank/later', []));
    await until(() => tab.names('Role').includes('later'), 'the event');
    await server.apply(rights('everywhere'));
    await tab.covers('Role', 'read');
    expect([tab.names('Role').filter((name) => name === 'here'), tab.states]).toEqual([['here'], ['live']]);
  });
});
