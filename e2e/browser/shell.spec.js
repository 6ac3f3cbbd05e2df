import { list, namespace } from '../../src/testing/objects.js';
import { SCREENS, settled } from '../support/chromium.js';
import { scratchFile } from '../support/processes.js';
import { caveats, expect, heading, screen, stored, test } from './fixtures.js';

const scrolled = (page) => page.evaluate(() => Math.round(scrollY));
const rail = (page) => page.getByRole('navigation', { name: 'Screens' });
const plain = () => ['-f', scratchFile('plain.json', list([namespace('shop')]))];

test('SCCs and Seeds leave the rail where there are none, and their routes still answer', async ({ page, open }) => {
  const visit = await open(plain());
  const tabs = page.getByRole('navigation', { name: 'Screens' });
  await expect(tabs).toContainText('Findings');
  await expect(tabs).not.toContainText(/SCCs|Seeds/);
  await visit('/seeds');
  await expect(page.getByText('These files show no Gardener')).toBeVisible();
});

test('a gap stands beside the answer in short, and whole behind the control', async ({ page, open }) => {
  await open(['-f', scratchFile('plain.json', stored(namespace('shop')))], '/namespaces');
  await expect(page.getByRole('link', { name: /^Not read[^(]+This answer may be incomplete.$/ })).toBeVisible();
  await expect(await caveats(page)).toContainText(/plain\.json \(.*Not read.*workloads \(.*Pod Security Standards/);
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
  test(`at ${width} px the rail and the top bar are whole, and no screen scrolls sideways`, async ({ page, open }) => {
    await page.setViewportSize({ width, height: 720 });
    const visit = await open(['--demo']);
    if (width < 760) await page.getByRole('button', { name: 'Screens' }).click();
    for (const control of await page.locator('.top button:visible, .rail a:visible, .rail button:visible').all())
      await expect(control).toBeInViewport({ ratio: 1 });
    await screen(page, 'People');
    await expect(rail(page)).toBeVisible({ visible: width > 760 });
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

test('the rail folds to icons while a graph needs the room, unless the user opens it', async ({ page, open }) => {
  await page.setViewportSize({ width: 1200, height: 800 });
  await open(['--demo']);
  const width = async () => (await rail(page).boundingBox()).width;
  expect(await width()).toBeGreaterThan(200);
  await screen(page, 'SCCs');
  expect(await width()).toBeLessThan(60);
  await screen(page, 'Audit log');
  expect(await width()).toBeGreaterThan(200);
  await screen(page, 'SCCs');
  await page.getByRole('button', { name: 'Show the screens’ names' }).click();
  expect(await width()).toBeGreaterThan(200);
});

test('every screen is in the rail, has at most one Export and one primary action, and names no flag', async ({
  page,
  open,
}) => {
  const visit = await open(['--demo']);
  for (const view of [...SCREENS, '/review', '/namespaces/payments', '/object?ref=ServiceAccount/ci/runner']) {
    await visit(view);
    await expect(rail(page).locator('[aria-current]'), view).toHaveCount(1);
    expect.soft(await page.getByRole('button', { name: /^Export/ }).count(), view).toBeLessThanOrEqual(1);
    expect.soft(await page.locator('.primary:visible').count(), view).toBeLessThanOrEqual(1);
    // Commands for kubectl have flags of their own.
    const prose = await page.locator('main').evaluate((main) => {
      const copy = main.cloneNode(true);
      for (const code of copy.querySelectorAll('pre, .mono')) code.remove();
      return copy.textContent;
    });
    expect.soft(prose.match(/.{0,30}(\s--[a-z]|\b1 (are|have|people)\b).{0,30}/g), view).toBeNull();
  }
});

test('Enter in the search opens what was typed, even before its results are there', async ({ page, open }) => {
  await open(['--demo']);
  await page.keyboard.press('/');
  await expect(page.getByRole('option').first()).toBeVisible();
  await page.getByRole('combobox').evaluate((input) => {
    document.execCommand('insertText', false, 'ServiceAccount/ci/runner');
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
  });
  await expect(page).toHaveURL(/ref=ServiceAccount.{1,3}ci.{1,3}runner/);
});

test('no real name is on screen once the page says that names are hidden', async ({ page, open }) => {
  await open(['--demo'], '/namespaces');
  await page.evaluate(() => {
    window.leaks = 0;
    new MutationObserver(() => {
      const text = document.body.textContent;
      if (document.querySelector('.toggle input:checked') && /legacy-erp|Demo shop/.test(text)) window.leaks++;
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
  });
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(page.getByRole('button', { name: 'Show names' })).toBeVisible();
  await settled(page);
  expect(await page.evaluate(() => window.leaks)).toBe(0);
});
