import { list, namespace } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { scratchFile } from '../support/processes.js';
import { caveats, expect, heading, test } from './fixtures.js';

const scrolled = (page) => page.evaluate(() => Math.round(scrollY));
const plain = () => ['-f', scratchFile('plain.json', list([namespace('shop')]))];

test('SCCs and Seeds leave the top bar where there are none, and their routes still answer', async ({ page, open }) => {
  const visit = await open(plain());
  const tabs = page.getByRole('navigation', { name: 'Screens' });
  await expect(tabs).toContainText('Findings');
  await expect(tabs).not.toContainText(/SCCs|Seeds/);
  await visit('/seeds');
  await expect(page.getByText('These files show no Gardener')).toBeVisible();
});

test('a gap stands beside the answer in short, and whole behind the control', async ({ page, open }) => {
  await open(plain(), '/namespaces');
  await expect(page.getByRole('link', { name: /^Not read.*there may be more: [^(]+$/ })).toBeVisible();
  await expect(await caveats(page)).toContainText(/plain\.json \(.*Not read.*Pod.*\(.*Pod Security Standards/);
});

test('a link starts at the top of its page; sorting and Back keep the position', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 300 });
  await open(['--demo'], '/namespaces');
  const sorter = page.getByRole('button', { name: 'Should get', exact: true });
  await page.evaluate(() => scrollTo(0, 90));
  await sorter.click();
  await settled(page);
  expect(await scrolled(page)).toBe(90);

  await page.evaluate(() => location.assign('#/object?ref=ServiceAccount/ci/runner'));
  await settled(page);
  const link = page.locator('main a[href^="#/object"]').last();
  await link.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await settled(page);
  const before = await scrolled(page);
  expect(before).toBeGreaterThan(50);
  await link.click();
  await settled(page);
  expect(await scrolled(page)).toBe(0);
  await page.goBack();
  await expect.poll(() => scrolled(page)).toBe(before);
});

for (const width of [1280, 390])
  test(`at ${width} px the top bar is whole, and no screen scrolls sideways`, async ({ page, open }) => {
    await page.setViewportSize({ width, height: 720 });
    const visit = await open(['--demo']);
    for (const control of await page.locator('header a, header button:not(.skip)').all())
      await expect(control).toBeInViewport({ ratio: 1 });
    for (const [view, headline] of [
      ['/', '5 of 16 namespaces need'],
      ['/namespaces?status=change', '2 of 16 namespaces are ready to relabel'],
      ['/plan', 'Label plan for 5 namespaces: 1 to run, 4 to decide'],
      ['/workload?workload=Deployment/storefront/cache', 'No usable SCC admits Deployment storefront/cache'],
      ['/restrict?name=legacy-erp', /legacy-erp reaches restricted in \d steps/],
      ['/holders?of=seeds', /\d+ subjects may delete at least one Seed/],
      ['/sources', 'Everything was read'],
    ]) {
      await visit(view);
      await expect(heading(page, headline)).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(width);
    }
  });
