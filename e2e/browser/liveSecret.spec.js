import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { lacksKubernetes } from '../support/available.js';
import { admitted, freePort, GRANTMAP, launch, scratchFile, serving, until } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { expect, heading, hurry, row, test } from './fixtures.js';

const LOCKED = 'Open the address that Grantmap printed';
const VIEW = '#/namespaces?filter=shop';

test('the token leaves the address, and links work only in that browser, beside another launch', async ({
  page,
  context,
}) => {
  const apps = [await launch(['--demo']), await launch(['--demo'])];
  for (const app of apps) {
    await page.goto(app.url + VIEW);
    await expect(heading(page, LOCKED)).toBeVisible();
    await page.goto(app.address + VIEW);
    await expect(row(page, 'shop').first()).toBeVisible();
    expect([page.url(), await page.evaluate(() => document.cookie)]).toEqual([app.url + VIEW, '']);
  }
  await page.goto(apps[0].url + VIEW);
  await page.reload();
  await expect(row(page, 'shop').first()).toBeVisible();
  const tab = await context.newPage();
  await tab.goto(apps[0].url + VIEW);
  await expect(row(tab, 'shop').first()).toBeVisible();
  for (const app of apps) await app.stop();
});

test('the browser is opened on a private file, with no token in its command line', async ({ page }) => {
  test.skip(process.platform !== 'linux', 'Only xdg-open takes the browser from the environment.');
  const browser = scratchFile('browser', '#!/bin/sh\nprintf %s "$*" > "$0.part" && mv "$0.part" "$0.words"\n');
  chmodSync(browser, 0o755);
  const env = { BROWSER: browser, XDG_CURRENT_DESKTOP: 'X-Generic', DISPLAY: '', WAYLAND_DISPLAY: '' };
  const app = await admitted(await serving(process.execPath, [GRANTMAP, '--demo', '--hide-names'], { env }));
  await until(() => existsSync(`${browser}.words`), 'the browser');
  const path = readFileSync(`${browser}.words`, 'utf8');
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
  await page.goto(pathToFileURL(path).href, { waitUntil: 'commit' });
  await expect(page.getByRole('banner')).toBeVisible();
  expect(page.url()).toBe(app.url + new URL(app.address).hash);
  await app.stop();
  expect(existsSync(path)).toBe(false);
});

test('a tab of an earlier launch says what it lacks, and goes on once the new address is opened', async ({
  page,
  context,
}) => {
  test.skip(lacksKubernetes());
  const server = await borrowApiServer();
  const words = ['--port', String(await freePort()), '--kubeconfig', server.kubeconfig()];
  let app = await launch(words);
  hurry(page);
  await page.goto(`${app.address}#/namespaces`);
  await expect(row(page, 'default').first()).toBeVisible();
  await app.stop();
  app = await launch(words);
  await expect(page.getByText(/Stale since.*Open the address that it printed/)).toBeVisible();
  await (await context.newPage()).goto(app.address);
  await expect(page.locator('.badge.live')).toHaveText('live');
  await app.stop();
  await server.stop();
});
