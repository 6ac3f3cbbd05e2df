import { scratchFolder } from '../support/processes.js';
import { cardsOf, clickCard, copied, expect, heading, row, test } from './fixtures.js';

test('without kubectl the demo is shown, with the reason and a way to open files', async ({ page, open }) => {
  await open([], '/', { env: { PATH: scratchFolder() } });
  await expect(page.getByText(/This is the demo, not your cluster. Neither kubectl nor oc/)).toBeVisible();
  await page.getByRole('link', { name: 'How to export' }).click();
  await expect(page.getByText('grantmap snapshot > cluster.json')).toBeVisible();
});

test('from the overview through the table to a copied plan; back and reload work', async ({ page, open }) => {
  await open(['--demo']);
  await page.getByRole('link', { name: 'enforce a level that rejects their own pods' }).click();
  await expect(page.getByRole('row')).toHaveCount(4);
  await page.getByRole('button', { name: 'Namespace', exact: true }).click();
  await page.getByRole('button', { name: 'Namespace', exact: true }).click();
  await expect(page.getByRole('row').nth(1)).toContainText('payments');
  for (const name of ['logging', 'legacy-erp']) await page.getByLabel(`Choose ${name}`).click();
  await page.getByRole('link', { name: 'Plan 2 namespaces' }).click();
  await page.getByLabel('Allow loosening').click();
  await expect(page.getByText(/This plan loosens/)).toBeVisible();
  const plan = await copied(page, () => page.getByRole('button', { name: 'Copy plan' }).click());
  const commands = plan.split('\n').filter((line) => line.startsWith('kubectl'));
  expect([commands.length, commands[0]]).toEqual([
    4,
    expect.stringMatching(/--dry-run=server .*namespace\/logging .*enforce=privileged/),
  ]);
  await page.goBack();
  await page.reload();
  await expect(page.getByLabel('Choose logging')).toBeChecked();
  await expect(page.getByRole('row').nth(1)).toContainText('payments');
});

test('a plan from filtered namespaces holds only those', async ({ page, open }) => {
  await open(['--demo'], '/namespaces?status=breaks&filter=logging');
  await page.getByRole('link', { name: 'Plan the changes in this list' }).click();
  await expect(heading(page, 'Label plan for 1 namespace')).toBeVisible();
  await expect(page.getByRole('row').nth(1)).toContainText('logging');
});

test('a namespace’s page tries levels, and offers a patch', async ({ page, open }) => {
  await open(['--demo'], '/namespaces');
  await page.getByLabel('Filter rows').pressSequentially('payments');
  await expect(page.getByRole('row')).toHaveCount(2);
  await page.getByRole('link', { name: 'payments', exact: true }).click();
  await expect(heading(page, 'restricted at v1.34 rejects 1 of 2')).toBeVisible();
  await expect(heading(page, 'Change StatefulSet payments/ledger-db')).toBeVisible();
  await page.getByRole('button', { name: 'baseline', exact: true }).click();
  await expect(heading(page, 'baseline at v1.34 rejects no workload')).toBeVisible();
  await expect(row(page, 'payments-team')).toContainText('RoleBinding');
});

test('the SCC graph lights whole paths, expands groups, focuses, and is the same each time', async ({ page, open }) => {
  await open(['--demo'], '/sccs');
  await expect(page.locator('.cards')).toContainText('ledger');
  const before = await cardsOf(page);
  await clickCard(page, 'ledger');
  await expect(page.locator('.cards')).toContainText('ledger-anyuid');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText(
    'use on securitycontextconstraints named anyuid',
  );
  const lit = async () =>
    (await cardsOf(page))
      .filter(({ isFaded }) => !isFaded)
      .map(({ name }) => name)
      .sort();
  await expect.poll(lit).toEqual(['anyuid', 'baseline', 'ledger', 'ledger-anyuid']);
  await page.getByRole('button', { name: 'Clear the selection' }).click();
  await page.reload();
  await expect.poll(() => cardsOf(page)).toEqual(before);
  await clickCard(page, 'All in legacy-erp');
  await expect.poll(lit).toContain('erp');
  await page.getByRole('button', { name: 'Focus…' }).click();
  await page.keyboard.type('scc log-coll');
  await expect(page.getByRole('option')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect(heading(page, 'Who may use SCC log-collector')).toBeVisible();
  await expect.poll(lit).toEqual(expect.arrayContaining(['collector', 'log-collector', 'privileged']));
  expect(await lit()).not.toContain('anyuid');
});

test('a Seed cell opens its verdict with the path lit, and the assumptions can be switched', async ({ page, open }) => {
  await open(['--demo'], '/seeds');
  const cell = row(page, 'gardenlet of soil-eu').getByRole('button').nth(2);
  await cell.click();
  await expect(page.getByText('ManagedSeed garden/edge-eu1 is not being deleted.')).toBeVisible();
  await expect
    .poll(async () => (await cardsOf(page)).flatMap(({ name, isFaded }) => (isFaded ? [] : name)).sort())
    .toEqual([...Array(4).fill('aws-eu1'), ...Array(3).fill('edge-eu1'), 'soil-eu']);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('combobox', { name: 'SeedRestriction' }).selectOption('off');
  await expect(cell).toHaveText('yes');
  expect(page.url()).toContain('seedRestriction=off');
});

test('by keyboard: search, a subject’s page, a what-if on every screen, and undo', async ({ page, open }) => {
  await open(['--demo'], '/paths');
  await page.keyboard.press('/');
  await page.keyboard.type('clusterrolebinding gitops-app');
  await expect(page.getByRole('option')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'What if it is removed?' }).press('Enter');
  await expect(heading(page, 'Delete ClusterRoleBinding gitops-applier')).toBeVisible();
  await expect(row(page, 'Deployment applier')).toContainText('gitops/applier');
  await page.getByRole('link', { name: 'Escalation paths', exact: true }).press('Enter');
  await expect(heading(page, '3 subjects are cluster-admins')).toBeVisible();
  await page.getByRole('button', { name: 'Undo', exact: true }).press('Enter');
  await expect(heading(page, '4 subjects are cluster-admins')).toBeVisible();
});

test('who can, for a typed question and for one user', async ({ page, open }) => {
  await open(['--demo'], '/access?form=table');
  await page.getByRole('combobox', { name: 'Question' }).fill('can ci/runner patch deploy in gitops');
  await page.keyboard.press('Enter');
  await expect(heading(page, 'can patch deployments.apps in gitops')).toBeVisible();
  await expect(heading(page, 'Can service account ci/runner')).toContainText('yes');
  await row(page, 'gitops/ci-sync').getByRole('link', { name: 'ci/runner' }).click();
  await row(page, 'in gitops').getByRole('button').first().click();
  await expect(heading(page, 'get deployments.apps in gitops')).toBeInViewport();
  await page.getByRole('button', { name: 'Clear the selection' }).click();
  await expect(heading(page, 'Bindings that name it')).toBeVisible();
});

test('findings open by kind, and the suppressed ones on request', async ({ page, open }) => {
  await open(['--demo'], '/findings');
  await page.getByRole('combobox', { name: 'Show' }).selectOption('upper-case');
  await expect(row(page, 'log-metadata')).toContainText('should be “configmaps”');
  await page.getByText(/routine findings suppressed/).click();
  await page.getByLabel('Show suppressed').click();
  await page.getByRole('combobox', { name: 'Show' }).selectOption('anonymous-access');
  await expect(row(page, 'system:public-info-viewer')).toContainText('shipped with the platform');
});
