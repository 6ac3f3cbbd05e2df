import { dump, loadAll } from 'js-yaml';
import { account, grant, list, namespace, object, RBAC, role, rule } from '../../src/testing/objects.js';
import { scratchFile } from '../support/processes.js';
import { copied, downloaded, expect, headline, test } from './fixtures.js';

const stored = (each) => ({ ...each, metadata: { ...each.metadata, uid: each.metadata.name } });
const CLUSTER = [
  namespace('shop'),
  account('shop/releaser'),
  ...grant('cluster-admin', [rule('*', '*', '*')], '@system:masters'),
  ...grant('shop/deploys', [rule('get create patch', 'roles', RBAC), rule('*', 'services')], 'shop/releaser'),
];
const MANIFESTS = [object('v1', 'Service', 'shop/web'), role('shop/keys', [rule('get', 'secrets')])];

test('from manifests to what is refused, and on to the role', async ({ page, open }) => {
  const visit = await open(['-f', scratchFile('cluster.json', list(CLUSTER.map(stored))), '--scope=cluster']);
  await page.getByRole('link', { name: 'Deployer role' }).click();
  await expect(page.getByRole('button', { name: 'Open manifests' })).toBeVisible();
  await page
    .locator('main input[type=file]')
    .setInputFiles(scratchFile('app.yaml', MANIFESTS.map((each) => dump(each, { skipInvalid: true })).join('---\n')));
  await expect(page.getByLabel('Who applies the manifests')).toBeVisible();

  await visit('/changes');
  await page.getByLabel('Who applies the manifests').fill('shop/releaser');
  await page.keyboard.press('Enter');
  await expect(headline(page)).toHaveText('ServiceAccount shop/releaser cannot apply 1 of 2 objects');
  await expect(page.getByRole('row', { name: /shop\/keys/ })).toContainText('get on secrets');

  await page.getByRole('button', { name: 'Get the role' }).click();
  await page.getByLabel('Only what it lacks today').click();
  await page.reload();
  await expect(page.getByText('With it, ServiceAccount shop/releaser can apply both objects.')).toBeVisible();
  await expect(headline(page)).toContainText('needs to apply app.yaml');
  const [given] = loadAll(String(await downloaded(page, 'Export', 'Download YAML')));
  expect(given.rules).toEqual([rule('get', 'secrets')]);
  const commands = await copied(page, () => page.getByRole('button', { name: 'Copy commands' }).click());
  expect(commands).toContain(given.metadata.name);

  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByLabel('Hide names').click();
  await expect(headline(page)).toContainText('anon-');
  await expect(page.getByText(/^With it, ServiceAccount anon-.* can apply both objects/)).toBeVisible();
  await expect(page.getByLabel('Who applies the manifests')).toHaveValue(/^anon-/);
  expect(page.url() + (await page.locator('main').innerText())).not.toMatch(/shop|releaser|app\.yaml/);
});
