import { pathToFileURL } from 'node:url';
import { SCREENS } from '../../src/model/screens';
import { grant, list, namespace, rule } from '../../src/testing/objects.js';
import { lacksFirefox, lacksKubernetes } from '../support/available.js';
import { settled } from '../support/chromium.js';
import { grantmap, scratchFile } from '../support/processes.js';
import { borrowApiServer } from '../support/usedServers.js';
import { cardsOf, drop, expect, headline, row, test } from './fixtures.js';

test.skip(lacksFirefox());

test('every screen of the rail has its answer', async ({ page, open }) => {
  const visit = await open(['--demo']);
  expect(await page.evaluate(() => navigator.userAgent)).toContain('Firefox');
  const seen = new Set();
  for (const [view, { menu }] of Object.entries(SCREENS)) {
    if (!menu) continue;
    await visit(view);
    await expect(page.getByRole('alert'), view).toHaveCount(0);
    const title = await headline(page).textContent();
    expect(
      [seen.has(title), await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)],
      view,
    ).toEqual([false, true]);
    seen.add(title);
  }
  expect([...seen]).toContain('5 of 16 namespaces need a Pod Security label change');
  await visit('/sccs?focus=Namespace//payments');
  expect((await cardsOf(page)).find(({ name }) => name === 'ledger').place.width).toBeGreaterThan(50);
});

test('a dropped file is read, and survives a reload', async ({ page, open }) => {
  const visit = await open(['--demo']);
  await drop(page, { 'mine.json': list([namespace('shop'), ...grant('keys', [rule('get', 'secrets')], 'ann')]) });
  await expect(page.locator('a.cluster')).toContainText('mine.json');
  await visit('/access?verb=get&resource=secrets&form=table');
  await page.reload();
  await expect(row(page, 'ann').first()).toBeVisible();
});

test('a report opens from disk', async ({ page }) => {
  const report = scratchFile('report.html', grantmap(['report', '--demo', '--view', '/namespaces']).stdout);
  await page.goto(pathToFileURL(report).href);
  await settled(page);
  await expect(row(page, 'payments')).toBeVisible();
});

test('a live cluster is read and kept up to date', async ({ page, open }) => {
  test.skip(lacksKubernetes());
  const server = await borrowApiServer();
  await open(['--kubeconfig', server.kubeconfig()], '/namespaces');
  await expect(page.locator('.badge.live')).toHaveText('live');
  await server.apply(namespace('later'));
  await expect(row(page, 'later')).toBeVisible();
  await server.stop();
});
