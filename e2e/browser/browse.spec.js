import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binding, grant, namespace, role, rule, seed } from '../../src/testing/objects.js';
import { expect, headline, row, stored, test } from './fixtures.js';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

let folder;
let file;
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'grantmap-browse-'));
  file = join(folder, 'cluster.json');
  const onSeeds = (names) => [rule('delete', 'seeds', 'core.gardener.cloud', names)];
  const objects = [
    role('admin', [rule('get', 'configmaps secrets')]),
    range(40, (index) => [namespace(`team${index}`), binding(`team${index}/owners`, 'admin', [`owner${index}`])]),
    range(70, (index) => [seed(`seed${index}`), grant(`keeper${index}`, onSeeds([`seed${index}`]), `keeper${index}`)]),
    grant('operators', onSeeds(), ...range(15, (index) => `operator${index}`)),
  ];
  writeFileSync(file, JSON.stringify(stored(...objects.flat(3))));
});
test.afterAll(() => rmSync(folder, { recursive: true }));

test('from Access to a role, each of its 40 holders, and a namespace’s access', async ({ page, open }) => {
  await open(['-f', file], '/access');
  await page.getByRole('link', { name: 'Roles', exact: true }).click();
  await page.getByRole('link', { name: 'admin', exact: true }).click();
  await expect(headline(page)).toHaveText('ClusterRole admin lets its holders read Secrets');
  await page.getByRole('link', { name: 'Show all 40' }).first().click();
  await expect(page.getByRole('link', { name: /^owner\d+$/ })).toHaveCount(40);
  await page.getByRole('link', { name: 'owner9', exact: true }).click();
  await expect(headline(page)).toHaveText('User owner9 can read Secrets in team9');
  await expect(headline(page)).toBeInViewport();
  await expect(page.getByRole('row').nth(1)).toContainText('secrets');
  await page.getByRole('link', { name: 'in team9' }).first().click();
  await page.getByRole('button', { name: 'Who has access' }).click();
  await expect(row(page, 'owner9')).toContainText('Read Secrets');
  await expect(row(page, 'owner8')).toHaveCount(0);
});

test('with 70 Seeds the headers and the legend stay in sight', async ({ page, open }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await open(['-f', file], '/seeds');
  const matrix = page.getByRole('region', { name: 'Table: Identities against Seeds' });
  const first = matrix.getByRole('row').nth(1);
  await first.getByRole('button', { name: /Show \d+ more/ }).click();
  await expect(first.getByRole('link', { name: /^operator/ })).toHaveCount(15);
  await expect(row(page, 'operator7')).toHaveCount(1);
  await matrix.evaluate((scroller) => scroller.scrollTo(scroller.scrollWidth, scroller.scrollHeight));
  await expect(matrix.getByRole('columnheader').last()).toBeInViewport();
  await expect(matrix.getByRole('row').last().getByRole('link')).toBeInViewport();
  await expect(page.getByRole('list', { name: 'Meaning of the cells' })).toBeInViewport();
});

test('Changes opens on what is sensitive', async ({ page, open }) => {
  await open(['--demo'], '/changes');
  await expect(headline(page)).toContainText('gains the right to');
  await expect(page.getByRole('row').nth(1)).toContainText(/high.*sensitive permission/);
  await expect(row(page, /high.*sensitive permission.*ci\/runner.*run pods/).first()).toBeVisible();
  await expect(page.getByRole('row').nth(1)).toBeInViewport();
  await expect(row(page, 'Read Secrets').first()).toBeVisible();
});
