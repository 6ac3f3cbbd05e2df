import { violations } from './axe.js';
import { copied, expect, heading, headline, row, test } from './fixtures.js';

const refused = (name, verb, resource) =>
  `${resource} is forbidden: User "system:serviceaccount:logging:${name}" cannot ${verb} resource "${resource}" in API group "" at the cluster scope`;
const LOG = [
  'starting <img src=x onerror=alert(1)> with password hunter2',
  JSON.stringify({ msg: 'Failed to watch', err: refused('collector', 'watch', 'pods') }),
  refused('collector', 'watch', 'pods'),
  'admission webhook "check.example.com" denied the request: <b>ask ann</b>',
].join('\n');

async function paste(page, text) {
  await page.evaluate((value) => navigator.clipboard.writeText(value), text);
  await page.getByRole('button', { name: 'Search, or paste an error message' }).click();
  await expect(page.getByPlaceholder('Search, or paste an error message')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+V');
  await expect(page.getByRole('option', { name: 'Explain this error' })).toBeVisible();
  await page.keyboard.press('Enter');
}

test('a pasted log is explained and fixed, stays out of the address, and survives a reload, Back and hidden names', async ({
  page,
  open,
}) => {
  await open(['--demo']);
  await paste(page, LOG);
  const title = '1 of 2 refusals would happen again, and 1 more may';
  await expect(headline(page)).toHaveText(title);
  expect(new URL(page.url()).hash).toMatch(/^#\/why\?paste=\d+$/);

  await row(page, 'check.example.com').getByRole('button').click();
  await expect(page.getByText('<b>ask ann</b>')).toBeVisible();
  await row(page, 'cannot watch pods').getByRole('button').click();
  await expect(page.getByText('ClusterRole log-metadata has get and list, but not watch, on pods.')).toBeVisible();
  await expect(page.getByText('The request would be allowed.')).toBeVisible();
  const commands = await copied(page, () => page.getByRole('button', { name: 'Copy commands' }).click());
  expect([commands.includes('collector-access-'), commands.includes('hunter2')]).toEqual([true, false]);
  expect(await violations(page)).toEqual([]);

  await paste(page, 'this is not an error that anyone knows');
  await expect(headline(page)).toHaveText('No refusal was recognised in this text');
  await expect(heading(page, 'Messages that Grantmap understands')).toBeVisible();
  await page.reload();
  await page.goBack();
  await expect(headline(page)).toHaveText(title);

  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Hide names').click();
  await expect(page.getByText(/ClusterRole anon-\w+ has get and list, but not watch/)).toBeVisible();
  await expect(page.getByText('The request would be allowed.')).toBeVisible();
  expect(await page.locator('main').innerText()).not.toMatch(/collector|logging|example|log-metadata/);
});
