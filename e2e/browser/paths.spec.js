import { expect, headline, row, test } from './fixtures.js';

test('to a permission: a slip is caught, and a cut shows its effect on that permission', async ({ page, open }) => {
  await open(['--demo'], '/paths?form=table');
  await page.getByRole('button', { name: 'Get a specific permission' }).click();
  await page.getByLabel('Namespace', { exact: true }).fill('analytcs');
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  await page.getByRole('link', { name: 'Ask about analytics' }).click();
  await expect(headline(page)).toContainText('secrets in analytics');
  await expect(row(page, 'shop-developers').first()).toContainText('2 steps');
  await page
    .locator('.fix-first > li')
    .filter({ hasText: 'Cuts off 5 subjects' })
    .getByRole('link', { name: 'Preview it here' })
    .click();
  await expect(headline(page)).toContainText(/secrets in analytics.*the what-if cuts off 5/);
  await expect(row(page, 'shop-developers').first()).toContainText('no path');
});

test('from a subject’s page to what an attacker gets, and on with names hidden', async ({ page, open }) => {
  await open(['--demo'], '/object?ref=ServiceAccount/ci/runner');
  await page.getByRole('link', { name: 'What if it is compromised?' }).click();
  await expect(headline(page)).toContainText('ci/runner is compromised, an attacker becomes cluster-admin in 1 step');
  await page.getByRole('button', { name: 'Table' }).click();
  await expect(row(page, 'Everything').first()).toContainText('gitops/applier');
  await page.goto(`${page.url()}&hideNames=1`);
  await expect(headline(page)).not.toContainText('runner');
  await expect(headline(page)).toContainText('an attacker becomes cluster-admin in 1 step');
  await expect(page.getByLabel('If this subject is compromised')).not.toHaveValue(/runner/);
});

test('what to fix first stands beside the table on a phone too, and leads to its commands', async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(['--demo'], '/paths');
  await expect(page.getByRole('heading', { name: 'What to fix first' })).toBeInViewport();
  await page.getByRole('link', { name: 'Review the fix' }).first().click();
  await expect(page.getByRole('button', { name: 'Copy commands' })).toBeVisible();
});

test('a selection is found again where its card has moved to another column', async ({ page, open }) => {
  await open(['--demo'], '/paths?selected=7:ServiceAccount/gitops/applier');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('ClusterRoleBinding gitops-applier');
});
