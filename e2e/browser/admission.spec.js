import { copied, expect, heading, row, test } from './fixtures.js';

test('from a refused workload to a copied fix', async ({ page, open }) => {
  await open(['--demo'], '/');
  await page.getByRole('link', { name: /has workloads that no SCC admits/ }).click();
  await page.getByRole('link', { name: 'storefront' }).click();
  await page.getByRole('link', { name: 'Deployment/cache' }).click();
  await page.getByRole('link', { name: 'See what each SCC says' }).click();
  await expect(page.getByText(/SCC restricted-v2 does not allow runAsUser 1001 and fsGroup 1001/)).toBeVisible();
  await expect(row(page, 'nonroot-v2')).toContainText('only the grant is missing');
  const commands = await copied(page, () => page.getByRole('button', { name: 'Copy commands' }).click());
  expect(commands).toMatch(/kubectl patch deployment\/cache --namespace=storefront.*"runAsUser":null,"fsGroup":null/s);
  await page.getByRole('button', { name: 'Grant SCC nonroot-v2' }).click();
  await expect(page.getByText('is admitted, under SCC nonroot-v2')).toBeVisible();
  await page.getByRole('button', { name: 'Try as a what-if' }).last().click();
  await expect(row(page, 'SCC of its next pod')).toContainText(/storefront\/cache.*refused.*nonroot-v2/);
});

test('a what-if leads with the workloads that it would stop', async ({ page, open }) => {
  await open(['--demo'], '/changes?without=RoleBinding/payments/ledger-anyuid');
  await expect(page.getByText('No usable SCC would admit StatefulSet payments/ledger-db.')).toBeVisible();
});

test('a namespace is taken to restricted step by step', async ({ page, open }) => {
  await open(['--demo'], '/namespaces/legacy-erp');
  await page.getByRole('link', { name: 'Take this namespace to restricted' }).click();
  await expect(heading(page, '2. Remove grants')).toBeVisible();
  await expect(page.getByText('No workload is stopped from creating pods.')).toBeVisible();
  await page.getByRole('button', { name: 'Try as a what-if' }).last().click();
  await expect(row(page, 'Level that its SCCs allow')).toContainText(/legacy-erp.*baseline.*restricted/);
  await expect(row(page, 'SCC of its next pod')).toContainText(/erp.*anyuid.*restricted-v2/);
  await expect(page.getByText(/Newly refused workload|would get no more pods/)).toHaveCount(0);
});
