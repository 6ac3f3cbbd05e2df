import { event, linesOf } from '../../src/testing/auditEvents.js';
import { drop, expect, heading, row, test } from './fixtures.js';

test('from an idle admin to a smaller role, replayed against the log', async ({ page, open }) => {
  await open(['--demo'], '/access');
  await page.getByRole('link', { name: 'Audit log' }).click();
  await expect(row(page, 'platform-admins').first()).toContainText(/unused.*critical/);
  await page.getByRole('link', { name: 'gitops/applier' }).click();
  await page.getByText('A smaller role').click();
  await expect(page.getByText(/Every request that was allowed .* would still be allowed/)).toBeVisible();
  await expect(page.getByText('An informer lists before it watches')).toBeVisible();
  await page.getByRole('button', { name: 'Try as a what-if' }).click();
  await expect(page.getByText('none would be refused').first()).toBeVisible();
  await expect(row(page, 'gitops/applier').first()).toContainText(/loses.*Everything/);
});

test('a dropped log takes the demo’s place, names its bad line, and outlasts a reload', async ({ page, open }) => {
  await open(['--demo'], '/');
  const events = [event('ci/runner', 'get pods ci one'), event('ci/runner', 'list secrets ci', 403)];
  await drop(page, { 'audit.log': `${linesOf(events)}oops\n` });
  await expect(heading(page, /unused/)).toBeVisible();
  await expect(page.getByText('audit.log, with requests on 2026-01-01')).toBeVisible();
  await expect(page.getByText('audit.log: 1 line is not understood (line 3)').first()).toBeVisible();
  await page.reload();
  await page.getByText('Refused requests (1)').click();
  await expect(heading(page, '1 request was refused, and 1 still would be')).toBeVisible();
  await page.getByRole('button', { name: 'list on secrets' }).click();
  await expect(page.getByText('kind: RoleBinding')).toBeVisible();
  await page.getByRole('button', { name: 'Close the audit log' }).click();
  await expect(page.getByText('No audit log is open')).toBeVisible();
});

test('reading a long log shows progress and can be cancelled, which keeps the earlier one', async ({ page, open }) => {
  await open(['--demo'], '/usage');
  await expect(row(page, 'platform-admins').first()).toBeVisible();
  const dataTransfer = await page.evaluateHandle(
    (line) => {
      const [transfer, piece] = [new DataTransfer(), new Blob([line.repeat(10_000)])];
      transfer.items.add(new File(Array(2000).fill(piece), 'long.log'));
      return transfer;
    },
    linesOf([event('ann', 'get pods')]),
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await expect(page.getByRole('list', { name: 'Progress' })).toContainText(/long\.log\d+%/);
  const title = page.getByText('Reading the audit log…');
  await expect(title).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(title).toBeHidden();
  await expect(page.getByText('Audit log: the demo’s own')).toBeVisible();
});
