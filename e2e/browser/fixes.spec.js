import { readFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  list,
  namespace,
  role,
  rule,
  workload,
} from '../../src/testing/objects.js';
import { pathOf } from '../support/apiServer.js';
import { lacksKubernetes } from '../support/available.js';
import { settled } from '../support/chromium.js';
import { run, scratchFile } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { copied, downloaded, drop, expect, heading, row, screen, test } from './fixtures.js';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const banner = (page) => page.getByText(/^What if: every screen/);
async function toggleNames(page) {
  await button(page, 'Settings').click();
  await page.getByLabel('Hide names').click();
  await page.keyboard.press('Escape');
  await settled(page);
}
const bestFix = (page) => page.locator('.best').getByRole('button').first();
const KEYS = grant('keys', [rule('get list watch', 'secrets configmaps')], 'shop/default');
const CLUSTER = [namespace('shop'), account('shop/default'), role('cluster-admin', [EVERYTHING]), ...KEYS];

test('fixes stack as a what-if, once each, and are undone one at a time', async ({ page, open }) => {
  await open(['--demo'], '/findings');
  await bestFix(page).click();
  await expect(page.getByText('The finding goes away.')).toBeVisible();
  await button(page, 'Try as a what-if').dblclick();
  await expect(banner(page)).toBeVisible();
  await expect(button(page, 'End the what-if')).toBeHidden();
  const first = await banner(page).textContent();

  await page.goBack();
  // The fix that was tried is still shown as it applies to the real cluster.
  await expect(page.getByText('The finding goes away.')).toBeVisible();
  await expect(button(page, 'Copy commands')).toBeVisible();
  await settled(page);
  await bestFix(page).click();
  await button(page, 'Add to the what-if').click();
  await expect(button(page, 'End the what-if')).toBeVisible();
  await drop(page, { 'more.json': list(grant('more', [rule('delete', 'nodes')], 'intern')) });
  await expect(banner(page)).toContainText('more.json');
  await page.reload();
  await button(page, 'Undo').click();
  await expect(banner(page)).not.toContainText('more.json');
  await settled(page);
  await button(page, 'Undo').click();
  await expect(banner(page)).toHaveText(first);
});

test('a fix tried under hidden names is one of the real objects, and exports say that it is a what-if', async ({
  page,
  open,
}) => {
  await open(['-f', scratchFile('cluster.json', list([...CLUSTER, role('idle', [rule('get', 'pods')])]))], '/findings');

  await toggleNames(page);
  await expect(bestFix(page)).not.toContainText('keys');
  await bestFix(page).click();
  await button(page, 'Try as a what-if').click();
  await expect(banner(page)).not.toContainText('keys');
  await toggleNames(page);
  await expect(heading(page, 'Change ClusterRole keys')).toBeVisible();
  await expect(row(page, 'shop/default').first()).toContainText('Read Secrets');
  await screen(page, 'Findings');
  expect(String(await downloaded(page, 'Export', 'Download CSV'))).toContain('What if');
});

for (const [width, height] of [
  [1280, 800],
  [390, 700],
])
  test(`a fix and its buttons are in view at ${width} by ${height}`, async ({ page, open }) => {
    await page.setViewportSize({ width, height });
    await open(['--demo'], '/findings');
    await bestFix(page).click();
    for (const name of ['Close the fix', 'Copy commands', 'Accept risk…'])
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    await button(page, 'Close the fix').click();
    await expect(button(page, 'Review the first fix')).toBeVisible();
  });

test('dropped manifests give a Git patch', async ({ page, open }) => {
  await open(['--demo'], '/');
  await drop(page, { 'rbac.yaml': CLUSTER.map((each) => dump(each, { skipInvalid: true })).join('---\n') });
  await expect(page.getByText('rbac.yaml').first()).toBeVisible();
  await screen(page, 'Findings');
  await bestFix(page).click();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Git patch').click()]);
  const patch = readFileSync(await download.path(), 'utf8');
  expect(patch.match(/^[-+] .*/gm)).toEqual([expect.stringMatching(/^- +- secrets$/)]);
});

test.describe('on a live cluster', () => {
  test.skip(lacksKubernetes());
  let server;
  let env;
  test.beforeAll(async () => {
    server = await borrowApiServer();
    env = { KUBECONFIG: server.kubeconfig() };
    await server.apply(
      namespace('shop'),
      account('shop/default'),
      binding('shop-admin', 'cluster-admin', ['shop/default']),
    );
  });
  test.afterAll(() => server.stop());

  function paste(text) {
    const { status, stderr } = run('sh', ['-ec', text], { env });
    expect(status, stderr).toBe(0);
  }

  test('the undo of a copied fix outlasts its finding and a reload', async ({ page, open }) => {
    const subjects = async () => (await server.request('GET', pathOf(binding('shop-admin', '', [])))).body.subjects;
    const before = await subjects();
    await open([], '/findings', { env });
    await bestFix(page).click();
    paste(await copied(page, () => button(page, 'Copy commands').click()));
    await expect(page.getByText('This finding is not there any more.')).toBeVisible();
    expect(await subjects()).not.toEqual(before);
    await page.reload();
    paste(await copied(page, () => button(page, 'Copy undo').click()));
    expect(await subjects()).toEqual(before);
  });

  test('a plan’s undo outlasts its filter, another level and hidden names', async ({ page, open }) => {
    const spaces = ['one', 'two'].map((name) => namespace(name));
    await server.apply(spaces, workload('Deployment', 'one/app'));
    const labels = () =>
      Promise.all(spaces.map(async (each) => (await server.request('GET', pathOf(each))).body.metadata.labels));
    const before = await labels();
    await open([], '/plan?names=one/two&filter=none&format=script', { env });
    const script = scratchFile('plan.sh', await copied(page, () => button(page, 'Copy plan').click()));
    for (const stage of ['warn', 'enforce']) expect(run('sh', [script, stage], { env }).status).toBe(0);
    await expect(row(page, /^one/).first()).toContainText(/done/i);
    await page.getByLabel('Level').selectOption('baseline');
    for (const _ of ['on', 'off']) await toggleNames(page);
    const later = scratchFile('plan.sh', await copied(page, () => button(page, 'Copy plan').click()));
    expect(run('sh', [later, 'undo'], { env }).status).toBe(0);
    expect(await labels()).toEqual(before);
  });
});
