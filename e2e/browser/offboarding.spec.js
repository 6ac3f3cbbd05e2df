import { settled } from '../support/chromium.js';
import { expect, heading, row, screen, test } from './fixtures.js';

test('a person is offboarded from the People screen, and what is left is confirmed', async ({ page, open }) => {
  await open(['--demo']);
  await screen(page, 'People');
  await page.getByRole('link', { name: 'Offboard a person' }).click();
  await page.getByRole('combobox', { name: 'Who leaves' }).fill('break-glas');
  await page.keyboard.press('Enter');
  await expect(heading(page, 'No user named “break-glas” was found')).toBeVisible();
  await page.getByRole('link', { name: 'Offboard break-glass' }).click();
  await expect(row(page, 'Group platform-admins')).toContainText('the commands');
  await expect(page.getByText('Nobody else loses any rights.')).toBeVisible();

  await page.getByRole('button', { name: 'Try as a what-if' }).click();
  await expect(page.getByText(/^What if: every screen/)).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(heading(page, /^No access was found for break-glass/)).toBeVisible();
  await expect(row(page, 'gitops/applier')).toContainText('as cluster-admin');

  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByLabel('Hide names').click();
  await page.keyboard.press('Escape');
  await settled(page);
  await expect(heading(page, /^No access was found for anon-/)).toBeVisible();
  expect(
    page.url() + (await page.content()) + (await page.getByRole('combobox', { name: 'Who leaves' }).inputValue()),
  ).not.toContain('break-glass');
});
