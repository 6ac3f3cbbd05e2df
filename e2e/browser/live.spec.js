import {
  account,
  grant,
  namespace,
  object,
  podSpec,
  project,
  RBAC,
  rule,
  scc,
  seed,
  shoot,
  useScc,
} from '../../src/testing/objects.js';
import { pathOf } from '../support/apiServer.js';
import { inRepository, lacksKubernetes } from '../support/available.js';
import { freePort, serving } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { card, cardsOf, clickCard, copied, expect, heading, hurry, row, test } from './fixtures.js';

test.describe('through a real kubectl proxy', () => {
  test.skip(lacksKubernetes());
  let server;
  test.beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(
      project('shop'),
      namespace('garden'),
      account('shop/web'),
      scc('restricted', { groups: ['system:authenticated'] }),
      scc('host', { allowHostPID: true }),
      seed('soil'),
      shoot('garden/first', 'soil'),
      grant('shop/partial', [rule('list watch', 'roles rolebindings', RBAC), rule('get', 'secrets')], 'partial'),
      Array.from({ length: 20 }, (_, index) => grant(`reader-${index}`, [rule('get', 'secrets')], `reader-${index}`)),
    );
  });
  test.afterAll(() => server.stop());
  const status = (page) => page.locator('.badge.live');

  test('the main job, kept up to date, with nothing but GETs and no Secret', async ({ page, context, open }) => {
    const requests = [];
    context.on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
    const visit = await open(['--kubeconfig', server.kubeconfig()], '/seeds?tab=summary');
    await expect(row(page, 'soil')).toContainText(/gardenlet of soil.*blocked by 1 Shoot/);
    await visit('/namespaces');
    await expect(status(page)).toHaveText('live');
    await expect(row(page, 'shop')).toContainText('Its accounts may use only restricted SCCs');
    await server.apply(grant('shop/host', [useScc('host')], 'shop/web'));
    await expect(row(page, 'shop')).toContainText('SCC host through RoleBinding shop/host');
    await visit('/sccs?focus=ServiceAccount/shop/web');
    expect((await cardsOf(page)).map(({ name }) => name)).toEqual(
      expect.arrayContaining(['web', 'host', 'privileged']),
    );
    expect(requests.filter((each) => each.includes('/k8s/')).length).toBeGreaterThan(15);
    expect(requests.filter((each) => !each.startsWith('GET') || each.includes('/secrets'))).toEqual([]);
  });

  test('a plan shows its progress and keeps its undo through a reload; a filter narrows it', async ({ page, open }) => {
    const [warn, enforce] = ['warn', 'enforce'].map((mode) => `pod-security.kubernetes.io/${mode}`);
    await server.apply(namespace('lock-me'), namespace('strict', { [enforce]: 'restricted' }));
    const words = ['--kubeconfig', server.kubeconfig()];
    const visit = await open(words, '/plan?names=lock-me/strict&level=baseline&podSecurityDefault=privileged');
    const copy = () => copied(page, () => page.getByRole('button', { name: 'Copy plan' }).click());
    await expect(page).toHaveURL(/from=/);
    expect(await copy()).not.toMatch(/namespace\/strict .*enforce=baseline/);
    await page.getByLabel('Allow loosening').click();
    await page.getByLabel('Choose lock-me').click();
    await expect(row(page, 'lock-me').last()).toContainText('released');
    expect(await copy()).toMatch(/namespace\/strict .*enforce=baseline/);

    const pasted = (await copy()).split('\n').filter((line) => line.startsWith('kubectl'));
    for (const line of pasted) expect(server.kubectl(line.split(' ').slice(1)).status, line).toBe(0);
    await page.reload();
    await expect(row(page, 'lock-me').first()).toContainText('Stage 1 done');
    expect(await copy()).toContain(`# kubectl label --overwrite namespace/lock-me ${warn}- `);

    await visit(`${page.url().split('#')[1]}&filter=lock-me`);
    await expect(heading(page, 'Loosening in 1 namespace')).toBeVisible();
    expect((await copy()).match(/(?<=namespace\/)\S+/g)).toEqual(Array(4).fill('lock-me'));
  });

  test('an update keeps zoom and selection; a pause holds updates back', async ({ page, open }) => {
    await open(['--kubeconfig', server.kubeconfig()], '/access');
    await clickCard(page, 'reader-1');
    await page.getByRole('button', { name: 'Zoom in' }).click();
    const state = async () => [
      await card(page, 'reader-1').evaluate((each) => each.getScreenCTM().a),
      (await cardsOf(page)).filter(({ isFaded }) => !isFaded).length,
    ];
    await expect.poll(state).toEqual([1.25, 2]);
    const names = async () => (await cardsOf(page)).map(({ name }) => name);
    const added = grant('newcomer', [rule('get', 'secrets')], 'newcomer');
    await server.apply(added);
    await expect.poll(names).toContain('newcomer');
    expect(await state()).toEqual([1.25, 2]);

    await page.getByRole('button', { name: 'Pause updates' }).click();
    await expect(status(page)).toHaveText('paused');
    await server.request('DELETE', pathOf(added[1]));
    await server.settle();
    expect(await names()).toContain('newcomer');
    await page.getByRole('button', { name: 'Resume updates' }).click();
    await expect.poll(names).not.toContain('newcomer');
  });

  test('plain kubectl proxy serves the built folder; restarts of it and of the server are survived', async ({
    page,
  }) => {
    const words = [
      'proxy',
      `--kubeconfig=${server.kubeconfig()}`,
      `--www=${inRepository('dist')}`,
      `--port=${await freePort()}`,
    ];
    let proxy = await serving('kubectl', words);
    await page.goto(`${proxy.url}static/#/namespaces`);
    await expect(status(page)).toHaveText('live');
    // The proxy also serves the screen's code, which must have come before it goes down.
    await expect(row(page, 'shop')).toBeVisible();
    const outages = [
      ['after-proxy', () => proxy.stop(), async () => (proxy = await serving('kubectl', words))],
      ['after-server', server.down, server.up],
    ];
    for (const [name, down, up] of outages) {
      await down();
      await expect(page.getByText(/Stale since 20/)).toBeVisible();
      await expect(row(page, 'shop')).toBeVisible();
      await up();
      await server.apply(namespace(name));
      await expect(row(page, name)).toBeVisible();
      await expect(status(page)).toHaveText('live');
    }
    await proxy.stop();
  });

  test('npm run dev reaches a proxy through Vite', async ({ page }) => {
    const proxy = await serving('kubectl', ['proxy', `--kubeconfig=${server.kubeconfig()}`, '--port=0']);
    const words = [inRepository('node_modules/vite/bin/vite.js'), '--host=127.0.0.1', `--port=${await freePort()}`];
    const vite = await serving(process.execPath, words, {
      cwd: inRepository(''),
      env: { GRANTMAP_PROXY: proxy.url, NO_COLOR: '1' },
    });
    await page.goto(`${vite.url}#/namespaces`);
    // Vite compiles the whole app meanwhile.
    await expect(row(page, 'shop')).toBeVisible({ timeout: 200_000 });
    await server.apply(namespace('through-vite'));
    await expect(row(page, 'through-vite')).toBeVisible();
    await page.goto('about:blank');
    await vite.stop();
    await proxy.stop();
  });

  test('a restricted user names a namespace and gets it, with the scope stated', async ({ page, open }) => {
    const visit = await open(['--kubeconfig', server.kubeconfig('partial')], '/sources');
    await expect(row(page, /^RoleBinding/)).toContainText('refused');
    await page.getByLabel('Namespaces to try').fill('shop');
    await page.getByRole('button', { name: 'Read the cluster' }).click();
    await expect(page.getByText(/^Not read in full/)).toBeVisible();
    await visit('/access?verb=get&resource=secrets&namespace=shop');
    await expect(heading(page, '1 user and 1 group can get secrets in shop')).toBeVisible();
    await expect(page.getByText(/^Not read.*: .*ClusterRoleBinding.*may be incomplete/)).toBeVisible();
  });

  test('a custom kind that is installed meanwhile shows its workloads', async ({ page, context, open }) => {
    hurry(page);
    const replies = [];
    context.on('response', (reply) => reply.url().includes('/apis?') && replies.push(reply.status()));
    await open(['--kubeconfig', server.kubeconfig()], '/namespaces?filter=canary');
    await expect.poll(() => replies.slice(0, 2)).toEqual([200, 304]);
    const template = { spec: podSpec({ hostPID: true }) };
    await server.apply(namespace('canary'));
    await expect(row(page, 'canary')).not.toContainText('Rollout');
    await server.apply(object('argoproj.io/v1alpha1', 'Rollout', 'canary/web', { spec: { template } }));
    await expect(row(page, 'canary')).toContainText('Rollout');
    await expect(status(page)).toHaveText('live');
  });

  test('an expired token gives the demo, and says what to do', async ({ page, open }) => {
    await open(['--kubeconfig', server.kubeconfig('expired')]);
    await expect(page.getByText(/This is the demo.*token has probably expired. Log in again/)).toBeVisible();
  });
});
