import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { account, grant, list, namespace, RBAC, rule } from '../../src/testing/objects.js';
import { inRepository, lacksKubernetes } from '../support/available.js';
import { settled } from '../support/chromium.js';
import { freePort, grantmap, scratchFile } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { drop, expect, heading, pick, row, screen, test } from './fixtures.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { key: 'hunter2' } };
const reader = (name) => list(grant(name, [rule('get', 'pods')], name));
const small = (name) => scratchFile(`${name}.json`, list([namespace(name), SECRET]));
/** More than session storage takes. */
const large = (name) =>
  scratchFile(
    `${name}.json`,
    list([namespace(name), SECRET, ...Array.from({ length: 16_000 }, (_, index) => account(`${name}/a${index}`))]),
  );
const source = (page) => page.locator('.rail .cluster strong').first();
const BEFORE = /before the reload/;

async function reload(page) {
  await settled(page);
  await page.reload();
  await settled(page);
}

async function openFile(page, path) {
  await screen(page, 'Data sources');
  await pick(page, 'Choose files', path);
  await expect(source(page)).toHaveText(path.split('/').at(-1));
  await expect(heading(page, 'Do these first')).toBeVisible();
}

async function kept(page) {
  await screen(page, 'Data sources');
  await expect(page.getByText('A reload keeps what is open.')).toBeVisible();
}

const stashed = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((done) => request.addEventListener('success', () => done(request.result)));
    const database = await result(indexedDB.open('grantmap'));
    const entries = await result(database.transaction('workspaces').objectStore('workspaces').getAll());
    database.close();
    return entries.map((parts) => parts.map((bytes) => [...new Uint8Array(bytes, 0, 3)].join()));
  });

test('the choice of the demo, and of closing its baseline, survives a reload', async ({ page, open }) => {
  await open(['-f', small('mine')], '/sources');
  await page.getByRole('button', { name: 'Open the demo' }).click();
  await expect(source(page)).toHaveText('Demo shop');
  await reload(page);
  await expect(source(page)).toHaveText('Demo shop');
  await screen(page, 'Changes');
  await page.getByRole('button', { name: 'Stop comparing' }).click();
  await reload(page);
  await expect(page.getByText('Nothing to compare yet')).toBeVisible();
  await expect(page.getByText(BEFORE)).toBeHidden();
});

test('large files survive with their baseline and what-if, sealed, and each tab keeps its own', async ({
  page,
  context,
  open,
}) => {
  const { url } = await open(['--demo']);
  await openFile(page, large('first'));
  await screen(page, 'Changes');
  await pick(page, 'Open an earlier snapshot', scratchFile('then.json', reader('leaver')));
  await drop(page, { 'try.json': reader('intern') });
  await expect(page.getByText('compared with the earlier snapshot then.json')).toBeVisible();
  await kept(page);

  // A tab that a page opens starts with a copy of its session storage, as a duplicated one does.
  const [twin] = await Promise.all([context.waitForEvent('page'), page.evaluate((to) => void window.open(to), url)]);
  await expect(source(twin)).toHaveText('first.json');
  await openFile(twin, large('second'));
  await kept(twin);
  for (const each of [page, twin]) {
    await each.bringToFront();
    await reload(each);
  }
  await expect(source(twin)).toHaveText('second.json');
  await expect(source(page)).toHaveText('first.json');
  await expect(row(page, /^ServiceAccount/)).toContainText('16,000');
  await expect(page.getByText('with try.json applied. It is compared with the earlier snapshot')).toBeVisible();
  const GZIP_START = '31,139,8';
  expect((await stashed(page)).map((starts) => starts.includes(GZIP_START))).toEqual([false, false]);

  await openFile(twin, small('third'));
  await kept(twin);
  await expect.poll(() => stashed(twin)).toHaveLength(1);
  const written = await twin.evaluate(() => JSON.stringify({ ...sessionStorage, ...localStorage }));
  expect([written.includes('third'), written.includes('hunter2')]).toEqual([true, false]);
});

test('a reload before a change is stored loses only that change, and says so once', async ({ page, open }) => {
  await open(['--demo']);
  await openFile(page, large('prod'));
  await screen(page, 'Changes');
  await drop(page, { 'first.json': reader('intern') });
  await expect(page.getByText('with first.json applied')).toBeVisible();
  await kept(page);
  await page.evaluate(() => {
    crypto.subtle.encrypt = () => new Promise(() => {});
  });
  await screen(page, 'Changes');
  await drop(page, { 'second.json': reader('guest') });
  await expect(page.getByText('with first.json and second.json applied')).toBeVisible();
  await reload(page);
  const notice = page.getByText('while your last change was still being read or stored');
  await expect(notice).toBeVisible();
  await expect(source(page)).toHaveText('prod.json');
  await expect(page.getByText('with first.json applied')).toBeVisible();
  await reload(page);
  await expect(page.getByText('with first.json applied')).toBeVisible();
  await expect(notice).toBeHidden();
});

test('files that could not be kept are named, and no other cluster takes their place', async ({ page, open }) => {
  await page.addInitScript(() => Object.defineProperty(window, 'indexedDB', { value: undefined }));
  await open(['--demo']);
  await openFile(page, small('earlier'));
  await openFile(page, large('prod'));
  await expect(page.getByText('a reload will not keep what you opened')).toBeVisible();
  await reload(page);
  await expect(page.getByText('before the reload, prod.json, could not be kept')).toBeVisible();
  await expect(heading(page, 'Open files')).toBeVisible();
  await expect(source(page)).toBeHidden();
  await reload(page);
  await expect(
    page.getByText('not the cluster that this tab showed before the reload, which was prod.json'),
  ).toBeVisible();
});

test('another launcher on the same port is announced, without the name where names are hidden', async ({
  page,
  open,
}) => {
  const port = String(await freePort());
  let app = await open(['-f', small('staging'), '--port', port]);
  for (const [name, view, said] of [
    ['prod', '/', /before the reload, which was staging.json.$/],
    ['dev', '/?hideNames=1', /not the cluster that this tab showed before the reload.$/],
  ]) {
    await app(view);
    await app.stop();
    app = await open(['-f', small(name), '--port', port], view);
    await reload(page);
    await expect(page.getByText(said)).toBeVisible();
  }
});

test('files that were opened in a report survive a reload', async ({ page }) => {
  await page.goto(pathToFileURL(scratchFile('report.html', grantmap(['report', '--demo']).stdout)).href);
  await openFile(page, small('mine'));
  await reload(page);
  await expect(source(page)).toHaveText('mine.json');
});

test('what an earlier release left in the tab still opens, small or sealed', async ({ page, open }) => {
  const { url } = await open(['--demo']);
  const { id } = await (await page.request.get(`${url}launch.json`)).json();
  const snapshot = readFileSync(inRepository('e2e/fixtures/snapshot-format-1.json'), 'utf8');
  await page.evaluate(
    ([key, workspace]) => sessionStorage.setItem(key, JSON.stringify({ workspace, isWhole: true })),
    [`grantmap.workspace.${id}`, `{"current":${snapshot}}`],
  );
  await reload(page);
  await expect(source(page)).toHaveText(JSON.parse(snapshot).grantmap.source.name);

  await openFile(page, large('replaced'));
  await kept(page);
  await page.evaluate(
    async ([item, workspace]) => {
      const cipher = { name: 'AES-GCM', length: 256, iv: new Uint8Array(12) };
      const key = await crypto.subtle.generateKey(cipher, true, ['encrypt', 'decrypt']);
      const packed = new Response(new Blob([workspace]).stream().pipeThrough(new CompressionStream('gzip')));
      const sealed = await crypto.subtle.encrypt(cipher, key, await packed.arrayBuffer());
      const result = (request) =>
        new Promise((done) => request.addEventListener('success', () => done(request.result)));
      const database = await result(indexedDB.open('grantmap'));
      await result(database.transaction('workspaces', 'readwrite').objectStore('workspaces').put(sealed, 'earlier'));
      const receipt = { id: 'earlier', key: await crypto.subtle.exportKey('jwk', key) };
      sessionStorage.setItem(item, JSON.stringify({ receipt, isWhole: true }));
    },
    [`grantmap.workspace.${id}`, `{"current":${snapshot}}`],
  );
  await reload(page);
  await expect(source(page)).toHaveText(JSON.parse(snapshot).grantmap.source.name);
});

test.describe('on a live cluster', () => {
  test.skip(lacksKubernetes());
  let server;
  test.beforeAll(async () => {
    server = await borrowApiServer();
    const rights = [rule('list watch', 'roles rolebindings', RBAC)];
    await server.apply(namespace('shop'), namespace('vault'), grant('shop/partial', rights, 'partial'));
  });
  test.afterAll(() => server.stop());
  const comparing = () => [
    ...['--baseline', scratchFile('then.json', reader('leaver'))],
    ...['--apply', scratchFile('try.json', reader('intern'))],
  ];
  const both = (page) => page.getByText('with try.json applied. It is compared with the earlier snapshot');

  test('typed namespaces, the baseline and the what-if survive, and a refused namespace is named', async ({
    page,
    open,
  }) => {
    const words = ['--kubeconfig', server.kubeconfig('partial')];
    const visit = await open([...words, ...comparing()], '/sources?without=RoleBinding/shop/partial');
    await page.getByLabel('Namespaces to try').fill('shop, vault Shop');
    await page.getByRole('button', { name: 'Read the cluster' }).click();
    await expect(page.getByText(/^Not read in full/)).toBeVisible();
    await expect(page.getByRole('main')).toContainText(
      /try.json applied, without RoleBinding shop\/partial.*compared with the earlier snapshot then.json/,
    );
    await visit('/sources');
    await reload(page);
    await expect(row(page, /^RoleBinding/)).toContainText('Read only in shop');
    await expect(page.getByLabel('Namespaces to try')).toHaveValue('shop, vault, Shop');
    await expect(page.getByText('Refused: vault and Shop.')).toBeVisible();
    await expect(both(page)).toBeVisible();
    await visit('/sources?hideNames=1');
    await expect(page.getByText('Refused: 2 named namespaces.')).toBeVisible();
    expect(await page.locator('#root').innerHTML()).not.toContain('vault');
    expect(grantmap(['namespaces', ...words, '--namespaces', 'shop,vault']).stderr).toContain('Refused: vault.');
  });

  test('a comparison outlasts a reload while the server is down, and a closed one stays closed', async ({
    page,
    open,
  }) => {
    await open(['--kubeconfig', server.kubeconfig(), ...comparing()], '/changes');
    await server.down();
    await reload(page);
    await expect(page.getByText('This is the demo, not your cluster')).toBeVisible();
    await server.up();
    await page.getByRole('button', { name: 'Try again' }).click();
    await expect(page.getByRole('main')).toContainText(
      /try.json applied.*compared with the earlier snapshot then.json/,
    );
    await page.getByRole('button', { name: 'Stop comparing' }).click();
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(page.getByText('Nothing to compare yet')).toBeVisible();
    await reload(page);
    await expect(page.getByText('Nothing to compare yet')).toBeVisible();
    await expect(source(page)).toHaveText('test-cluster');
  });
});
