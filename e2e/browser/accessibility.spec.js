import { SCREENS as ROUTES, routeOf } from '../../src/model/screens';
import { SCREENS } from '../support/chromium.js';
import { violations } from './axe.js';
import { expect, heading, test } from './fixtures.js';

const NAMED = [
  '/namespaces/payments',
  '/workload?workload=Deployment/storefront/cache',
  '/restrict?name=legacy-erp',
  '/object?ref=ServiceAccount/ci/runner',
  '/object?ref=ClusterRole//edit',
  '/object?ref=ClusterRole//admin&tab=holders',
  '/subjects',
  '/roles',
  '/review',
  '/offboard?user=break-glass',
  '/review?selector=env%3Dprod&cell=payments/User//shop-developer@example.com',
  '/namespaces/payments?tab=access',
  '/seeds?cell=azure-old/User//gardener.cloud:system:seed:soil-eu',
  '/seed?name=soil-eu',
  '/seed?name=aws-eu1&tab=compromised',
  '/seed?name=aws-eu1&tab=retire',
  '/shoot?ref=Shoot/garden-shop/staging',
  '/usage?tab=refused',
  '/why',
  '/deployer',
  '/offboard',
  '/clusters',
  '/usage?ref=ServiceAccount/gitops/applier',
  '/usage?ref=ServiceAccount/gitops/applier&tab=role',
  '/access?verb=get&resource=pods&as=someone',
  '/changes?without=ClusterRoleBinding//gitops-applier',
  '/namespaces/gone',
];

const ACROSS = [
  '/findings?cluster=all',
  '/access?cluster=all',
  '/review?cluster=all',
  '/offboard?cluster=all&user=break-glass',
  '/sources?cluster=all',
];

test('no screen is left out of the scans', () => {
  const routesOf = (views) => new Set(views.map((view) => routeOf(view.split('?')[0])));
  const routes = Object.keys(ROUTES);
  expect(routesOf([...SCREENS, ...NAMED])).toEqual(new Set(routes));
  expect(routesOf(['/clusters', ...ACROSS])).toEqual(new Set(routes.filter((route) => ROUTES[route].across)));
});

for (const [name, views] of Object.entries({
  'main screens': SCREENS,
  'other screens': NAMED,
  'screens of all clusters': ACROSS,
}))
  test(`axe finds nothing on the ${name}, in either theme`, async ({ page, open }) => {
    const visit = await open(['--demo']);
    for (const view of views) {
      await visit(view);
      expect.soft(await violations(page), view).toEqual([]);
    }
  });

test('axe finds nothing in the menus, and does find text that only the dark theme hides', async ({ page, open }) => {
  await open(['--demo']);
  for (const name of ['Search', 'Settings', 'Share', 'Switch cluster']) {
    await page.getByRole('button', { name }).or(page.getByTitle(name)).first().click();
    await expect(page.locator('dialog [role=option], .popup').first()).toBeVisible();
    expect.soft(await violations(page), name).toEqual([]);
    await page.keyboard.press('Escape');
  }
  await page.locator('h1').evaluate(({ style }) => style.setProperty('color', 'black'));
  expect(await violations(page)).toEqual([expect.stringMatching(/^in the dark theme, color-contrast: <h1/)]);
});

test('a graph’s table selects by keyboard, and terms explain themselves', async ({ page, open }) => {
  await open(['--demo'], '/sccs');
  await page.getByRole('button', { name: 'Table' }).press('Enter');
  await page.getByRole('button', { name: 'notebooks', exact: true }).press('Enter');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText(
    'The label syncer does not see this grant',
  );
  await page.locator('.term').first().press('Enter');
  await expect(page.getByRole('dialog')).toContainText('what a pod may ask for');
});

test('one failing screen leaves the others working', async ({ page, open }) => {
  await open(['--demo']);
  await page.evaluate(() => {
    window.ResizeObserver = undefined;
  });
  await page.getByRole('link', { name: 'SCCs', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('This screen failed');
  await page.getByRole('link', { name: 'Findings' }).click();
  await expect(heading(page, /\d+ findings, \d+ of them high/)).toBeVisible();
});
