import { readFileSync } from 'node:fs';
import { binding, list, role, rule } from '../../src/testing/objects.js';
import { lacksShared, shared } from '../support/available.js';
import { scratchFile } from '../support/processes.js';
import { card, cards, cardsOf, clickCard, expect, test } from './fixtures.js';

const side = (page) => page.getByRole('region', { name: 'Selection' });

/** What keeps a picture from being whole and legible in the window. */
const faultsOf = (page) =>
  page.getByRole('group', { name: /^Cards/ }).evaluate((picture) => {
    const frame = picture.getBoundingClientRect();
    const texts = [...picture.querySelectorAll('text')].flatMap((text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const own = text.closest('.card')?.querySelector('.frame').getBoundingClientRect() ?? frame;
      const size = Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      const isInside = left >= own.left && right <= own.right && top >= frame.top && bottom <= frame.bottom;
      return size >= 12 && isInside ? [] : [text.textContent];
    });
    return frame.bottom > innerHeight ? ['the frame', ...texts] : texts;
  });

for (const [name, source, routes] of [
  ['the demo', () => ['--demo'], ['/sccs', '/access', '/paths']],
  [
    'ADDONS',
    () => ['-f', shared('cases/addons/addons-cluster.json')],
    ['/access', '/access?preset=pods', '/paths', '/paths?goal=node'],
  ],
  ['STOCK', () => ['-f', shared('conformance/openshift/stock/snapshot.json')], ['/sccs', '/access', '/paths']],
]) {
  test(`the graphs of ${name} open whole, at 12 px or more`, async ({ page, open }) => {
    test.skip(name !== 'the demo' && lacksShared());
    await open(source(), '/');
    for (const route of routes) {
      await page.goto(page.url().replace(/#.*|$/, `#${route}`));
      await expect(page.locator('main')).toHaveAttribute('aria-busy', 'false');
      for (const [width, height] of [
        [1280, 720],
        [1440, 900],
      ]) {
        await page.setViewportSize({ width, height });
        await expect.poll(() => faultsOf(page), { message: `${route} at ${width}` }).toEqual([]);
      }
    }
  });
}

test('the wheel zooms, dragging pans, and Fit brings the whole back', async ({ page, open }) => {
  await open(['--demo'], '/sccs');
  const place = () => card(page, 'runner').boundingBox();
  const home = await place();
  await card(page, 'runner').hover();
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await place()).width).toBeGreaterThan(home.width + 5);
  const zoomed = await place();
  await page.mouse.down();
  await page.mouse.move(zoomed.x + zoomed.width / 2 + 90, zoomed.y + 70, { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => (await place()).x).toBeGreaterThan(zoomed.x + 40);
  await page.getByRole('button', { name: 'Fit' }).click();
  await expect.poll(place).toEqual(home);
});

test('a card is opened by keyboard, and an edge by a click', async ({ page, open }) => {
  await open(['--demo'], '/sccs');
  await cards(page).first().focus();
  for (
    let step = 0;
    step < 12 && !(await card(page, 'runner').evaluate((each) => each === document.activeElement));
    step++
  )
    await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(side(page).getByRole('listitem')).toContainText([
    'RoleBinding ci/runner-privileged',
    'ClusterRole',
    'SCC privileged',
  ]);
  await page.keyboard.press('Escape');
  await expect.poll(async () => (await cardsOf(page)).some(({ isFaded }) => isFaded)).toBe(false);

  await expect.poll(() => faultsOf(page)).toEqual([]);
  const { right, top, height } = (await cardsOf(page)).find(({ name }) => name === 'notebooks').place;
  await page.mouse.click(right + 16, top + height / 2);
  await expect(side(page)).toContainText('The label syncer does not see this grant');
});

test('one path exports by itself, with its bindings and rules and the app’s font', async ({ page, open }) => {
  await open(['--demo'], '/sccs');
  await clickCard(page, 'runner');
  await page.getByRole('button', { name: 'Export this path' }).click();
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Export SVG' }).click(),
  ]);
  const svg = readFileSync(await saved.path(), 'utf8');
  expect(svg).toMatch(
    /font-family:Inter.*data:font.*RoleBinding ci\/runner-privileged.*use on securitycontextconstraints/s,
  );
  expect(svg).not.toContain('notebooks');
  expect(svg, 'a label that is wrapped letter by letter').not.toMatch(/>[a-z]<\/tspan>/);
});

const CROWD = Array.from({ length: 400 }, (_, index) =>
  binding(`grant-${index}`, 'anyuid-user', [`team-${index % 40}/worker-${index}`]),
);

test('a namespace opens on a click, and a subject that is only counted still shows its steps', async ({
  page,
  open,
}) => {
  const file = scratchFile('crowd.json', list([role('anyuid-user', [rule('get', 'secrets')]), ...CROWD]));
  await open(['-f', file], '/access');
  await expect(page.getByRole('button', { name: /^\d+ more subjects, in the table/ })).toHaveCount(1);
  const shut = cards(page).filter({ hasText: '10 accounts' }).first();
  const name = await shut.locator('text').first().textContent();
  await shut.click();
  await expect(card(page, `worker-${Number(name.slice(5)) + 360}`)).toBeVisible();
  await page.getByRole('button', { name: 'Collapse again' }).click();
  await page.goto(page.url().replace(/#.*/, '#/access?selected=0:ServiceAccount/team-9/worker-9'));
  await expect(side(page)).toContainText('ClusterRoleBinding grant-9');
  await expect(card(page, 'worker-9')).toBeInViewport();
});

test('an export is of the form on screen: a graph’s has every row, a table’s its filter', async ({ page, open }) => {
  await open(['--demo'], '/sccs?rows.filter=runner');
  const exported = async (name) => {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const [saved] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name }).click()]);
    return readFileSync(await saved.path(), 'utf8');
  };
  expect(await exported('Download CSV')).toContain('notebooks');
  await page.getByRole('button', { name: 'Table', exact: true }).click();
  const picture = await exported('Export SVG');
  expect([picture.includes('notebooks'), picture.includes('Filtered by')]).toEqual([false, true]);
});

test('the SCC picture names its bindings without a selection, in a small window too', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(['--demo'], '/sccs');
  await expect(card(page, 'runner-privileged')).toBeVisible();
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Export SVG' }).click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toContain('runner-privileged');
});
