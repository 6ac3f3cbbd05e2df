import { rmSync } from 'node:fs';
import { HIDING_KEY_PATH } from '../../src/model/launch';
import { longList } from '../../src/testing/longList.js';
import { account, binding, EVERYTHING, list, namespace, role, workload } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { grantmap, scratchFile } from '../support/processes.js';
import { drop, expect, heading, pick, row, screen, stored, test } from './fixtures.js';

const admin = role('all', [EVERYTHING]);
const then = [admin, binding('retired', 'all', ['leaver'])];
const now = [...then, binding('since', 'all', ['system:anonymous'])];
const sources = () => [
  ...['--baseline', scratchFile('then.json', list(then))],
  ...['--apply', scratchFile('try.json', list([binding('tried', 'all', ['intern'])]))],
];

test('with a baseline and a what-if, screens and commands use one pair and say which', async ({ page, open }) => {
  const words = ['-f', scratchFile('now.json', list(now)), ...sources()];
  await open(words, '/changes');
  for (const [against, said, fresh] of [
    [[], /the earlier snapshot then.json .*counting both the what-if and what changed since/, 1],
    [['--against', 'cluster'], /the cluster without the what-if, leaving the earlier snapshot aside/, 0],
  ]) {
    await screen(page, 'Changes');
    await expect(page.getByText(said)).toBeVisible();
    await expect(row(page, /^intern/).first()).toBeVisible();
    await expect(row(page, /^system:anonymous/).first()).toHaveCount(fresh);
    await screen(page, 'Findings');
    await expect(page.getByText(said)).toBeVisible();
    await expect(row(page, 'since gives access without a login').getByText('new', { exact: true })).toHaveCount(fresh);
    await screen(page, 'Overview');
    await expect(page.getByText(said)).toBeVisible();
    await expect(page.getByRole('listitem').filter({ hasText: 'critical' }).first()).toContainText(/\d new/);

    expect(grantmap(['diff', ...words, ...against]).stderr).toMatch(said);
    const gate = grantmap(['findings', '--fail-on', 'critical', ...words, ...against]);
    expect([gate.status, said.test(gate.stderr), gate.stderr.match(/(\d+) new findings? of/)[1]]).toEqual([
      1,
      true,
      String(fresh + 1),
    ]);
    await page.getByRole('button', { name: /^Compare (the what-if alone|with the earlier snapshot)/ }).click();
  }
});

test('adding files, hiding names and a reload keep the baseline and the what-if', async ({ page, open }) => {
  const visit = await open(['-f', scratchFile('now.json', list(now)), ...sources()]);
  await visit('/changes?without=ClusterRoleBinding//retired');
  async function expectAll() {
    await screen(page, 'Changes');
    await expect(page.getByText('cluster with try.json applied, without ClusterRoleBinding retired')).toBeVisible();
    for (const name of ['system:anonymous', 'intern', 'leaver'])
      await expect(row(page, new RegExp(`^${name}`)).first()).toBeVisible();
  }
  await screen(page, /now.json/);
  await pick(page, 'Add to what is open', scratchFile('more.json', stored(account('shop/web'))));
  await expect(row(page, /^ServiceAccount/)).toContainText('read1');
  await expectAll();

  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(heading(page, 'Permissions change for 3 subjects')).toBeVisible();
  await expect(page).toHaveURL(/without=ClusterRoleBinding.*anon-/);
  // Until the cluster is open again, nothing could turn the stand-ins in the address back.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/launch.json', (route) => released.then(() => route.continue()));
  await page.reload();
  await expect(page.getByRole('main')).toBeAttached();
  await expect(page.getByRole('button', { name: 'Show names' })).toHaveCount(0);
  release();
  await page.getByRole('button', { name: 'Show names' }).click();
  await expect(page).toHaveURL(/without=ClusterRoleBinding.*retired/);
  await expectAll();
});

test('dropped files that fill a gap are added, and any others replace what is open', async ({ page, open }) => {
  const shop = stored(namespace('shop'), account('shop/default'), workload('Deployment', 'shop/web'));
  const jobs = { apiVersion: 'batch/v1', kind: 'JobList', items: [] };
  await open(['-f', scratchFile('shop.json', shop), ...sources()], '/sources');
  await expect(row(page, /^Job/)).toContainText('kubectl get --raw /apis/batch/v1/namespaces/shop/jobs');
  await drop(page, { 'jobs.json': jobs });
  await expect(page.getByText('Added jobs.json to what is open')).toBeVisible();
  await expect(row(page, /^Job/)).toContainText('cover only shop');

  await screen(page, 'Namespaces');
  await drop(page, { 'daemonsets.json': stored(workload('DaemonSet', 'shop/agent')) });
  await expect(page.getByText('Added daemonsets.json')).toBeVisible();
  await screen(page, /shop.json/);
  for (const kind of [/^Deployment/, /^DaemonSet/]) await expect(row(page, kind)).toContainText('partly read1');
  await expect(page.getByText('It is compared with the earlier snapshot')).toBeVisible();

  await drop(page, { 'ci.json': stored(namespace('ci'), account('ci/default'), workload('CronJob', 'ci/nightly')) });
  await expect(page.getByRole('main').getByText('ci.json', { exact: true })).toBeVisible();
  await expect(page.getByText('What if')).toBeHidden();
});

test('adding loses nothing to a bad file, a file gone from disk or another default namespace', async ({
  page,
  open,
}) => {
  await open(['--demo'], '/sources');
  const first = scratchFile('first.json', list([account('web')]));
  await pick(page, 'Choose files', first);
  await screen(page, /first.json/);
  await pick(page, 'Add to what is open', scratchFile('jobs.json', ''));
  await expect(page.getByRole('alert')).toContainText(/jobs.json: It is empty.*unchanged/s);

  await page.getByLabel('Default namespace').fill('ci');
  const second = scratchFile('second.json', list([account('web')]));
  await pick(page, 'Add to what is open', second);
  await expect(row(page, /^ServiceAccount/)).toHaveText('ServiceAccountread2');
  rmSync(second);
  await pick(page, 'Add to what is open', scratchFile('third.json', list([account('ops/web')])));
  await expect(row(page, /^ServiceAccount/)).toHaveText('ServiceAccountread3');
  await settled(page);
  await page.reload();
  await expect(page.getByLabel('Default namespace')).toHaveValue('ci');
});

test('names go at once, however long their stand-ins take, and the next click holds', async ({ page, open }) => {
  await open(['--demo'], '/namespaces/storefront');
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(`**${HIDING_KEY_PATH}`, (route) => held.then(() => route.continue()));
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(page.locator('body')).not.toContainText(/storefront|Demo shop/);
  await page.keyboard.press('Escape');
  await page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: 'Findings' }).click();
  release();
  await expect(heading(page, /\d+ findings/)).toBeVisible();
  await expect(page).toHaveURL(/findings\?hideNames=1$/);
});

test('Back never returns from hidden names to real ones', async ({ page, open }) => {
  const visit = await open(['--demo'], '/namespaces?filter=storefront');
  await visit('/namespaces/storefront');
  await visit('/namespaces/payments');
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(heading(page, /^Namespace anon-/)).toBeVisible();
  await page.reload();
  await settled(page);
  await page.evaluate(() =>
    new MutationObserver(() => {
      window.wasBared ||= /storefront|Demo shop/.test(document.body.innerHTML + document.title);
    }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true }),
  );
  for (const address of [/namespaces\/anon-\w+\?hideNames=1$/, /namespaces\?hideNames=1$/]) {
    await page.goBack();
    await expect(page).toHaveURL(address);
    await settled(page);
  }
  expect(await page.evaluate(() => window.wasBared)).toBe(false);
  await page.getByRole('button', { name: 'Show names' }).click();
  await expect(row(page, 'storefront')).toBeVisible();
});

test('Sources gives the export commands for a garden and for one namespace', async ({ page, open }) => {
  await open(['--demo'], '/sources');
  const commands = page.locator('pre').filter({ hasText: 'kubectl' });
  await page.getByRole('button', { name: 'Gardener' }).click();
  await expect(commands).toContainText('for each in seeds shoots');
  await expect(commands).not.toContainText(/\bdeployments/);
  await page.getByLabel('Your namespace').fill('garden-dev');
  await expect(commands).toContainText('/api/v1/namespaces/garden-dev >> garden-dev.json');
  await page.getByLabel('Your namespace').fill('a; id');
  await expect(commands).toBeHidden();
});

test('of two earlier snapshots the last that was chosen counts, though the first takes longer', async ({
  page,
  open,
}) => {
  await open(['-f', scratchFile('now.json', stored(namespace('shop')))], '/changes');
  const button = page.getByRole('button', { name: 'Open an earlier snapshot' });
  for (const file of [scratchFile('long.json', longList()), scratchFile('short.json', stored(namespace('shop')))]) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button.click()]);
    await chooser.setFiles(file);
  }
  await settled(page);
  await expect(page.locator('.byline')).toContainText('short.json');
});
