import AxeBuilder from '@axe-core/playwright';
import { SCREENS } from '../support/chromium.js';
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
  '/review?selector=env%3Dprod&cell=payments/User//shop-developer@example.com',
  '/namespaces/payments?tab=access',
  '/seeds?cell=azure-old/User//gardener.cloud:system:seed:soil-eu',
  '/seed?name=soil-eu',
  '/seed?name=aws-eu1&tab=compromised',
  '/seed?name=aws-eu1&tab=retire',
  '/shoot?ref=Shoot/garden-shop/staging',
  '/usage?tab=refused',
  '/usage?ref=ServiceAccount/gitops/applier',
  '/usage?ref=ServiceAccount/gitops/applier&tab=role',
  '/access?verb=get&resource=pods&as=someone',
  '/changes?without=ClusterRoleBinding//gitops-applier',
  '/namespaces/gone',
];

const violations = async (page) =>
  (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`);

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing on any screen, in the ${colorScheme} theme`, async ({ page, open }) => {
    await page.emulateMedia({ colorScheme });
    const visit = await open(['--demo']);
    for (const view of [...SCREENS, ...NAMED]) {
      await visit(view);
      expect.soft(await violations(page), view).toEqual([]);
    }
    await visit('/');
    for (const name of ['Search', 'Settings', 'Share']) {
      await page.getByRole('button', { name }).click();
      await expect(page.locator('dialog [role=option], .popup').first()).toBeVisible();
      expect.soft(await violations(page), name).toEqual([]);
      await page.keyboard.press('Escape');
    }
  });
}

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
