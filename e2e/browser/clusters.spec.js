import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { account, EVERYTHING, grant, list, namespace, rule } from '../../src/testing/objects.js';
import { startApiServer } from '../support/apiServer.js';
import { lacksKubernetes } from '../support/available.js';
import { settled } from '../support/chromium.js';
import { runningGrantmap, scratchFile } from '../support/processes.js';
import { downloaded, drop, expect, headline, hurry, pick, row, screen, stored, test } from './fixtures.js';

const base = [namespace('shop'), account('shop/web'), ...grant('shop/read', [rule('get', 'pods')], 'ann')];
const withAdmin = (name) => list([...base, ...grant(`${name}-admin`, [EVERYTHING], name)]);
const picker = (page) => page.getByTitle(/^Switch cluster/);
const table = (page, name) => page.getByRole('region', { name: `Table: ${name}` });
const clusterRow = (page, name) => row(table(page, 'Clusters'), name);

async function switchTo(page, name) {
  await picker(page).click();
  await page.getByRole('menuitem', { name }).click();
  await settled(page);
}

test('the picker keeps the screen, and each cluster keeps its own assumptions', async ({ page, context, open }) => {
  await open(['--demo'], '/access?verb=delete&resource=nodes&form=table&syncMode=advising');
  await expect(row(page, 'migration-consultant')).toHaveCount(0);
  await switchTo(page, 'Demo shop US');
  await expect(row(page, 'migration-consultant')).toBeVisible();
  await expect(page).toHaveURL(/#\/access\?cluster=shop-us&verb=delete/);
  const other = await context.newPage();
  await other.goto(page.url().replace('shop-us', 'staging'));
  await expect(row(other, 'shop-developers')).toContainText('developers');
  await other.close();
  await switchTo(page, 'All clusters');
  await expect(row(page, 'migration-consultant').getByRole('cell')).toHaveText([/^migration/, 'no', /^yes/, 'no']);
  await page.reload();
  await screen(page, 'Namespaces');
  await page.getByRole('link', { name: 'Demo shop', exact: true }).click();
  await expect(page).toHaveURL(/#\/namespaces\?cluster=first&syncMode=advising$/);
  await page.goto(page.url().replace('first', 'gone'));
  await expect(headline(page)).toHaveText('This link is for a cluster that is not open');
});

test('dropped overlays open side by side, and can be named, added to, closed and reloaded', async ({ page, open }) => {
  await open(['--demo']);
  await drop(page, { 'eu.json': withAdmin('elke'), 'us.json': withAdmin('uma') });
  await expect(page.getByText('These files are of 2 different clusters')).toBeVisible();
  await expect(row(table(page, 'Users and groups'), 'elke')).toContainText('Only in eu');
  await page.getByRole('link', { name: 'Add or rename' }).click();
  await page.getByLabel('Name of cluster 1').fill('Europe');
  await pick(page, 'Add a cluster from files', scratchFile('notes.json', '{'));
  await expect(page.getByRole('alert')).toContainText('notes.json');
  await pick(page, 'Add a cluster from files', scratchFile('asia.json', withAdmin('aya')));
  await expect(table(page, 'Clusters').getByRole('row')).toHaveText([/^Cluster/, /^Europe/, /^us/, /^asia/]);
  await page.reload();
  await expect(row(table(page, 'Users and groups'), 'elke')).toContainText('Only in Europe');
  await screen(page, 'Data sources');
  for (const name of ['Europe', 'asia']) await page.getByRole('button', { name: `Close ${name}` }).click();
  await screen(page, 'People');
  await expect(row(page, 'uma')).toBeVisible();
  await expect(page).toHaveURL(/#\/review$/);
  await expect(picker(page)).toHaveCount(0);
});

const filesOf = (...names) =>
  names.flatMap((name) => ['--cluster', scratchFile(`${name}.json`, withAdmin(`of-${name}`))]);

test('two of many can be compared, and a typed name keeps its assumptions through a rename and a close', async ({
  page,
  open,
}) => {
  const app = await open([...filesOf('eu', 'us', 'asia'), '--pss-version', 'us=v1.30'], '/clusters');
  await page.getByLabel('Compare').selectOption({ label: 'us' });
  await page.getByLabel('with', { exact: true }).selectOption({ label: 'asia' });
  await expect(table(page, 'Clusters').getByRole('row')).toHaveText([/^Cluster/, /^us/, /^asia/]);
  await expect(headline(page)).toHaveText('2 subjects differ between 2 clusters');
  await page.goto(`${app.url}#/sources?cluster=us`);
  await expect(page).toHaveURL(/cluster=(?!us&)\w+&pssVersion=v1.30$/);
  const name = page.getByLabel('Name of cluster 2');
  await name.fill('eu');
  await name.press('Enter');
  await expect(name).toHaveValue('us');
  await name.fill('America');
  await name.press('Enter');
  await expect(page.locator('.subject')).toHaveText('America');
  for (const each of ['eu', 'asia']) await page.getByRole('button', { name: `Close ${each}` }).click();
  await expect(page).toHaveURL(/#\/sources\?pssVersion=v1.30$/);
});

test('dropped files never stay under another cluster’s name, and close no other cluster', async ({ page, open }) => {
  const app = await open(filesOf('eu', 'us'), '/clusters');
  await drop(page, { 'policy.yaml': 'version: 1\nrules: []\n' });
  await expect(page.getByRole('alert')).toContainText('Choose the cluster first');
  await page.goto(`${app.url}#/sources?cluster=all`);
  await page.getByRole('button', { name: 'Close us' }).click();
  await drop(page, { 'asia.json': withAdmin('aya') });
  await expect(page.locator('.subject')).toHaveText('asia.json');
  await screen(page, 'Data sources');
  await expect(page.getByText('A reload keeps what is open.')).toBeVisible();
  await page.reload();
  await pick(
    page,
    'Add a cluster from files',
    ['elke', 'uma'].map((name) => scratchFile(`${name}.json`, withAdmin(name))),
  );
  await page.getByRole('button', { name: 'Open them as one instead' }).click();
  await expect(table(page, 'Clusters').getByRole('row')).toHaveText([/^Cluster/, /^asia/, /^elke/]);
});

test('files that were taken for part of a cluster leave it when they are opened alone', async ({ page, open }) => {
  const eu = scratchFile('eu.json', stored(namespace('shop'), ...grant('r', [rule('get', 'pods')], 'ann')));
  await open(['--cluster', eu, ...filesOf('us')], '/sources?cluster=eu');
  const before = await headline(page).textContent();
  await drop(page, { 'other.json': stored(account('shop/web')) });
  await page.getByRole('button', { name: 'Open alone instead' }).click();
  await expect(page.locator('.subject')).toHaveText('other');
  await switchTo(page, /^eu/);
  await screen(page, 'Data sources');
  await expect(headline(page)).toHaveText(before);
});

test('one picture and one offline report hold all clusters, with names hidden alike', async ({ page, open }) => {
  const files = ['elke', 'uma'].map((name) =>
    scratchFile('c.json', list([...withAdmin(name).items, ...grant('ops', [EVERYTHING], 'olga')])),
  );
  await open(
    [
      '--cluster',
      `paris=${files[0]}`,
      '--cluster',
      `tokyo=${files[1]}`,
      '--cluster',
      'oslo=oslo.json',
      '--scope',
      'tokyo=shop,kyoto',
    ],
    '/clusters',
  );
  await expect(clusterRow(page, 'oslo')).toContainText(/unknown.*no such file/);
  expect(String(await downloaded(page, 'Export', 'Export SVG'))).toMatch(/paris.*tokyo.*oslo.*Found only in paris/s);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await page.keyboard.press('Escape');
  await expect(clusterRow(page, 'Cluster 3')).toContainText('The reason is hidden');
  await settled(page);
  expect(await page.content()).not.toMatch(/paris|tokyo|kyoto/);
  await clusterRow(page, 'Cluster 2').getByRole('link', { name: 'Cluster 2' }).click();
  await expect(page).toHaveURL(/cluster=\w+&scope=anon-/);
  await screen(page, 'Clusters');
  const report = scratchFile('report.html', await downloaded(page, 'Share', 'Save report of all 3 clusters'));
  expect(readFileSync(report, 'utf8').match(/\b(paris|tokyo|oslo|olga|uma)\b/g)).toBeNull();
  await page.goto(pathToFileURL(report).href);
  await expect(headline(page)).toHaveText('2 subjects differ between the 2 clusters that were read');
  await expect(row(table(page, 'People'), /anon-.*cluster-admin.*cluster-admin.*unknown/)).toHaveCount(1);
  await switchTo(page, 'Cluster 2');
  await expect(page.locator('.subject')).toHaveText('Cluster 2');
});

test.describe('with two real API servers', () => {
  test.skip(lacksKubernetes());
  let [servers, kubeconfig, silent] = [];
  /** The paths that a server which never answers was asked for, each under its context's name. */
  const asked = [];
  const SLOW = [1, 2, 3, 4, 5, 6, 7].map((number) => `slow-${number}`);

  test.beforeAll(async () => {
    servers = await Promise.all([startApiServer(), startApiServer()]);
    await Promise.all(servers.map((server, index) => server.apply(withAdmin(['elke', 'uma'][index]).items)));
    silent = createServer(({ url }) => asked.push(url)).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    const addresses = Object.entries({
      eu: `https://127.0.0.1:${servers[0].port}`,
      'gke_shop_us-east1_us': `https://127.0.0.1:${servers[1].port}`,
      ...Object.fromEntries(
        [...SLOW, 'unchosen'].map((name) => [name, `http://127.0.0.1:${silent.address().port}/${name}`]),
      ),
    });
    kubeconfig = scratchFile('kubeconfig', {
      'current-context': 'eu',
      clusters: addresses.map(([name, server]) => ({ name, cluster: { server, 'insecure-skip-tls-verify': true } })),
      users: [{ name: 'admin', user: { token: 'admin' } }],
      contexts: addresses.map(([name]) => ({ name, context: { cluster: name, user: 'admin' } })),
    });
  });
  test.afterEach(() => expect(asked.filter((path) => path.includes('unchosen'))).toEqual([]));
  test.afterAll(() =>
    Promise.all([...servers.map((server) => server.stop()), silent.closeAllConnections(), silent.close()]),
  );
  const contexts = (...names) => ['--kubeconfig', kubeconfig, ...names.flatMap((name) => ['--context', name])];

  test('a context is added in the page only where none was named', async ({ page, open }) => {
    const named = await open(contexts('eu'), '/sources');
    expect((await named.fetch(`${named.url}reach.json?name=unchosen`)).ok).toBe(false);
    await open(contexts(), '/sources');
    await page.getByLabel('Context in your kubeconfig').selectOption('gke_shop_us-east1_us');
    await page.getByRole('button', { name: 'Read this context' }).click();
    await expect(row(table(page, 'Users and groups'), 'uma')).toContainText('Only in us');
    await page.reload();
    await expect(row(table(page, 'Users and groups'), 'elke')).toContainText('Only in eu');
  });

  test('one that stops is unknown until it is back, and those that hang hold up no other', async ({
    page,
    context,
    open,
  }) => {
    const both = contexts('eu', 'gke_shop_us-east1_us');
    hurry(page);
    const app = await open([...both, ...SLOW.flatMap((name) => ['--context', name])], '/sources?cluster=all');
    const people = table(page, 'People');
    await page.goto(`${app.url}#/clusters`);
    await expect(row(people, 'uma').getByRole('cell')).toHaveText([
      /^uma/,
      'no',
      'cluster-admin',
      ...SLOW.map(() => 'unknown'),
    ]);
    await expect(clusterRow(page, 'slow-7')).toContainText('Reading');
    await servers[1].down();
    await expect(clusterRow(page, /^us/)).toContainText(/unknown.*Retry.*cannot be reached/);
    await servers[0].apply(grant('late', [EVERYTHING], 'lena'));
    await expect(row(people, 'lena')).toContainText(/cluster-adminunknown/);
    const gate = await runningGrantmap(['findings', ...both, '--fail-on', 'critical']).ended;
    expect([gate.status, gate.stderr]).toEqual([2, expect.stringContaining('cannot be decided without us')]);

    const late = await context.newPage();
    await late.goto(`${app.url}#/review?cluster=us`);
    await expect(headline(late)).toHaveText('us could not be read');
    await servers[1].up();
    await late.getByRole('button', { name: 'Retry' }).click();
    await expect(row(late, 'uma')).toBeVisible();
    await expect(row(late, /elke|lena/)).toHaveCount(0);
    await late.close();
    await expect(row(people, 'uma')).toContainText(/nocluster-admin/);
  });
});
