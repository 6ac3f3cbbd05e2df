import AxeBuilder from '@axe-core/playwright';
import { list, namespace } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { scratchFile } from '../support/processes.js';
import { downloaded, expect, heading, test } from './fixtures.js';

const map = (page) => page.getByRole('group', { name: /^Every namespace/ });
const cursor = (page) => page.getByRole('link', { name: /^On the map/ });
const clusterOf = (names) => ['-f', scratchFile('cluster.json', list(names.map((name) => namespace(name))))];
const numbered = (amount) => Array.from({ length: amount }, (_, index) => `team-${String(index).padStart(5, '0')}`);

test('every figure on the Overview opens as many rows as it says', async ({ page, open }) => {
  const visit = await open(['--demo']);
  const figures = await page
    .locator('.key-figures a, .first-steps a, .tallies a, .map svg a:not(.tile), a:text("label changes")')
    .evaluateAll((links) =>
      links.map((link) => ({
        href: link.getAttribute('href'),
        text: (link.querySelector('strong') ?? link).textContent,
      })),
    );
  expect(figures.length).toBeGreaterThan(20);
  for (const { href, text } of figures) {
    await visit(href.slice(1));
    const table = page.getByRole('table');
    await expect(table.first().locator('tbody tr'), `${text} at ${href}`).toHaveCount(Number(text.match(/\d+/)[0]));
  }
});

test('the map opens a namespace by pointer and by keyboard, and shows what is enforced', async ({ page, open }) => {
  await open(['--demo'], '/?by=suggested');
  await expect(heading(page, '5 of 16 namespaces need a Pod Security label change')).toBeVisible();
  const tile = map(page).getByRole('link', { name: /^legacy-erp/ });
  await expect(tile).toContainText(/enforces restricted.*should get baseline.*erp.*reports/);
  await tile.click();
  await expect(page).toHaveURL(/namespaces\/legacy-erp/);
  await page.goBack();
  await settled(page);
  await cursor(page).press('Home');
  await expect(cursor(page)).toContainText('gitops:');
  await page.keyboard.press('ArrowRight');
  await expect(page.locator('.map-tip')).toContainText(/^monitoring.*should get privileged/);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/namespaces\/monitoring/);
});

test('a map of thousands fits the window, and each square opens its namespace', async ({ page, open }) => {
  await open(clusterOf(numbered(3000)));
  await expect(map(page)).toContainText('no label · 3,000 namespaces');
  await expect(map(page)).toBeInViewport({ ratio: 1 });
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await cursor(page).press('End');
  await expect(cursor(page)).toContainText('team-02999');
  const { x, y, width, height } = await cursor(page).boundingBox();
  await page.keyboard.press('ArrowUp');
  expect(await cursor(page).boundingBox()).toMatchObject({ x, y: expect.closeTo(y - height - 2, -1) });
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(page).toHaveURL(/namespaces\/team-02999/);
});

test('the exported map has its caption, its gaps and every name, as text', async ({ page, context, open }) => {
  const names = ['<script>alert(1)<b>&amp;', ...numbered(40)];
  await open(clusterOf(names));
  const svg = String(await downloaded(page, 'Export', 'Export SVG'));
  // The app's content policy would refuse the picture's font.
  const viewer = await context.newPage();
  const { text, foreign } = await viewer.evaluate((source) => {
    const picture = new DOMParser().parseFromString(source, 'image/svg+xml');
    return {
      text: picture.documentElement.textContent,
      foreign: picture.querySelectorAll('script, a, parsererror').length,
    };
  }, svg);
  await viewer.close();
  expect(foreign).toBe(0);
  for (const part of [...names, 'cluster.json', 'Only what these manifests declare', 'uncertain'])
    expect(text).toContain(part);
  expect((await downloaded(page, 'Export', 'Export PNG')).subarray(1, 4).toString()).toBe('PNG');
});

test('hidden names are hidden on the map and in its picture', async ({ page, open }) => {
  await open(['--demo'], '/?hideNames=1&by=enforced');
  await expect(map(page)).toContainText('kube-system');
  const real = /payments|ledger|storefront|Demo shop/;
  expect(await page.locator('main').innerHTML()).not.toMatch(real);
  expect(String(await downloaded(page, 'Export', 'Export SVG'))).not.toMatch(real);
});
