import { settled } from '../support/chromium.js';
import { downloaded, expect, heading, pick, row, screen, test } from './fixtures.js';

test('an auditor finds who can read Secrets in production, by name, and files the answer', async ({ page, open }) => {
  await open(['--demo']);
  await screen(page, 'People');
  await page.getByLabel('Namespace labels').fill('env=production');
  await page.getByLabel('Permission').selectOption('Read Secrets');
  await page.getByRole('link', { name: 'env=prod' }).click();
  await expect(heading(page, /^4 people .* can read Secrets in payments and storefront/)).toBeVisible();
  const developer = row(page, 'shop-developer@example.com');
  await expect(developer.getByRole('button')).toHaveText(['by escalation', 'direct']);
  await expect(row(page, 'external-auditor@example.com')).toContainText('lost');

  const details = page.getByRole('region', { name: /^Details/ });
  await developer.getByRole('button', { name: 'direct' }).click();
  await expect(details).toContainText('RoleBinding storefront/developers');
  await developer.getByRole('button', { name: 'by escalation' }).click();
  await expect(details).toContainText('Take over ServiceAccount ci/runner');

  const document = String(await downloaded(page, 'Export', 'Document'));
  expect(document).toMatch(/Selected by env=prod.*payments-lead@example.com.*Accepted risks/s);
  expect(String(await downloaded(page, 'Export', 'Spreadsheet'))).toMatch(
    /"payments-lead@example.com",.*"payments","direct"/,
  );
});

test('a members file names a group’s people, outlasts a reload, and hides with the other names', async ({
  page,
  open,
}) => {
  const visit = await open(['--demo'], '/review?namespaces=analytics');
  await expect(row(page, 'data-science')).toContainText('members unknown');
  const file = (text) => ({ name: 'people.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  await pick(page, 'Open members file', file('name;team\na;b\n'));
  await expect(page.getByRole('alert')).toContainText('columns user and group');
  await pick(page, 'Open members file', file('Group;User\ndata-science;analyst@example.com\n'));
  await expect(row(page, 'analyst@example.com')).toContainText('Read Secrets');
  await page.reload();
  await settled(page);
  await expect(row(page, 'analyst@example.com')).toBeVisible();

  await visit('/review?hideNames=1');
  const report = String(await downloaded(page, 'Share', 'Save report'));
  expect(report).toMatch(/"members":\{"name":"name hidden".*"user":"anon-/);
  expect(report + (await downloaded(page, 'Export', 'Document'))).not.toMatch(/analyst@|people\.csv/);
});
