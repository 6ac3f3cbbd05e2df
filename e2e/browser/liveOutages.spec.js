import { grant, namespace, rule } from '../../src/testing/objects.js';
import { inRepository, lacksKubernetes } from '../support/available.js';
import { DEADLINES } from '../support/clock.js';
import { FAULTS, startGateway, startTunnel, status } from '../support/gateway.js';
import { DEVICE_CODE, loginPlugin, SESSION_OVER } from '../support/loginPlugin.js';
import { freePort, launch, letIn, serving } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { expect, hurry, row, test } from './fixtures.js';

test.describe('when the way to the cluster is rough', () => {
  test.skip(lacksKubernetes());
  let server;
  test.beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(namespace('shop'));
  });
  test.afterAll(() => server.stop());
  test.beforeEach(({ page }) => hurry(page));
  const badge = (page) => page.locator('.badge.live');
  const plainProxy = (kubeconfig, port = 0) =>
    serving('kubectl', ['proxy', `--kubeconfig=${kubeconfig}`, `--www=${inRepository('dist')}`, `--port=${port}`]);

  async function expectCurrent(page, name) {
    await server.apply(namespace(name));
    await expect(row(page, name)).toBeVisible();
    await expect(badge(page)).toHaveText('live');
  }

  test('a kind that fails is unknown, then comes back and is watched', async ({ page, open }) => {
    const gateway = await startGateway(server);
    gateway.faultFor = (url) => url.includes('/namespaces?') && FAULTS[504];
    const visit = await open(['--kubeconfig', gateway.kubeconfig()], '/sources');
    await expect(row(page, /^Namespace/)).toContainText(/unknown.*more rights would not help.*504/);
    await expect(row(page, /^ClusterRoleBinding/)).toContainText('read');
    gateway.faultFor = () => undefined;
    await expect(row(page, /^Namespace/)).not.toContainText('unknown');
    await visit('/namespaces');
    await expectCurrent(page, 'after-504');
    gateway.stop();
  });

  test('behind a proxy-url the launcher watches, and a plain kubectl proxy polls', async ({ page, context, open }) => {
    const tunnel = await startTunnel(server);
    const lists = [];
    context.on('request', (request) => /\/namespaces\?.*limit=/.test(request.url()) && lists.push(request.url()));
    await open(['--kubeconfig', tunnel.kubeconfig], '/namespaces');
    await expectCurrent(page, 'watched');
    expect(lists).toHaveLength(1);
    const proxy = await plainProxy(tunnel.kubeconfig);
    await page.goto(`${proxy.url}static/#/namespaces`);
    await expect(row(page, 'shop')).toBeVisible();
    await expectCurrent(page, 'polled');
    await proxy.stop();
    tunnel.stop();
  });

  for (const part of ['server', 'etcd'])
    test(`a hung ${part} is stale until it answers again`, async ({ page, open }) => {
      hurry(page, DEADLINES);
      await open(['--kubeconfig', server.kubeconfig()], '/namespaces');
      await expectCurrent(page, `before-${part}`);
      server.signal(part, 'SIGSTOP');
      try {
        await expect(badge(page)).toHaveText('stale');
        await expect(page.getByText(/Stale since.*does not answer/)).toBeVisible();
      } finally {
        server.signal(part, 'SIGCONT');
      }
      await expectCurrent(page, `after-${part}`);
    });

  test('another cluster on the same port never shows under the old name', async ({ page }) => {
    const other = await borrowApiServer();
    await other.apply(namespace('foreign'), grant('foreign', [rule('*', '*')], 'foreign'));
    const port = await freePort();
    const ways = [
      [(config) => launch(['--port', String(port), '--kubeconfig', config]), '', /started again for another cluster/],
      [(config) => plainProxy(config, port), 'static/', /Another cluster now answers/],
    ];
    for (const [index, [serve, folder, message]] of ways.entries()) {
      let app = await serve(server.kubeconfig());
      const restart = async (config) => {
        await app.stop();
        app = await serve(config);
        if (app.address) await letIn(page, app);
      };
      await page.goto(`${app.address ?? app.url}${folder}#/namespaces`);
      await expect(row(page, 'shop')).toBeVisible();
      const otherConfig = other.kubeconfig('admin', undefined, { context: 'other-cluster' });
      await restart(otherConfig);
      await expect(page.getByText(message)).toBeVisible();
      await page.getByRole('button', { name: 'Pause updates' }).click();
      await page.getByRole('button', { name: 'Resume updates' }).click();
      await expect(page.getByText(message)).toBeVisible();
      await expect(row(page, 'shop')).toBeVisible();
      await expect(row(page, 'foreign')).toBeHidden();
      await restart(server.kubeconfig());
      await expectCurrent(page, `back-${index}`);
      await restart(otherConfig);
      await page.reload();
      await expect(row(page, 'foreign')).toBeVisible();
      await expect(page.locator('a.cluster')).not.toContainText('test-cluster');
      await page.goto('about:blank');
      await app.stop();
    }
    await other.stop();
  });

  test('a login is awaited, and one that expires says so and recovers', async ({ page }) => {
    const plugin = loginPlugin(`if [ -e over ]; then ${SESSION_OVER}; fi; [ -e approved ] || { ${DEVICE_CODE}; }`);
    const gateway = await startGateway(server);
    const config = gateway.kubeconfig(undefined, undefined, { user: plugin.user });
    const app = await launch(['--kubeconfig', config], { stdio: 'pipe' });
    await page.goto(`${app.address}#/namespaces`);
    await expect(page.getByText('Your login, in the terminal')).toBeVisible();
    plugin.set('approved');
    await expectCurrent(page, 'logged-in');

    const revoke = () => {
      // From the start of a heartbeat, so that the same request meets it each time.
      let isRevoked = false;
      gateway.faultFor = (url) => {
        isRevoked ||= url.startsWith('/version');
        return isRevoked && status(401, 'Unauthorized');
      };
    };
    plugin.unset('approved');
    revoke();
    await expect(page.getByText(/Stale since.*new login is needed/)).toBeVisible();
    expect(app.errors().match(/WXYZ-1234/g)).toHaveLength(2);
    gateway.faultFor = () => undefined;
    plugin.set('approved');
    await expectCurrent(page, 'logged-in-again');
    expect(plugin.runs()).toHaveLength(2);

    plugin.set('over');
    revoke();
    await expect(page.getByText(/Stale since.*probably expired/)).toBeVisible();
    expect(app.errors()).toContain('The SSO session has expired');
    plugin.unset('over');
    gateway.faultFor = () => undefined;
    await expectCurrent(page, 'renewed');
    await app.stop();
    gateway.stop();
  });
});
