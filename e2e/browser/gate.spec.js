import { binding, list } from '../../src/testing/objects.js';
import { scratchFile } from '../support/processes.js';
import { copied, expect, heading, row, test } from './fixtures.js';

const choose = async (page, button, path) => {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button }).click(),
  ]);
  await chooser.setFiles(path);
};

test('a dangerous change is stopped, its risk accepted, and the policy kept through a reload', async ({
  page,
  open,
}) => {
  await open(['--demo'], '/changes');
  await choose(
    page,
    'Try manifests',
    scratchFile('pr.json', list([binding('quick-fix', 'cluster-admin', ['storefront/web'])])),
  );
  await expect(heading(page, /^Needs review: 1 critical/)).toBeVisible();
  expect(await copied(page, () => page.getByRole('button', { name: 'Copy for a pull request' }).click())).toMatch(
    /^## Needs review: 1 critical/,
  );

  await row(page, 'New cluster-admin').getByRole('button', { name: 'Accept…' }).click();
  await page.getByLabel('Reason').fill('until #12: is done');
  await page.getByLabel('Owner').fill('shop team');
  const entry = await copied(page, () => page.getByRole('button', { name: 'Copy entry' }).click());
  await page.keyboard.press('Escape');
  await choose(page, /^Policy:/, scratchFile('ours.yaml', `version: 1\naccepted:\n${entry}`));
  await expect(row(page, 'New cluster-admin')).toContainText('Accepted by shop team');
  await page.reload();
  await expect(row(page, 'New cluster-admin')).toContainText('until #12: is done');

  await choose(page, /^Policy:/, scratchFile('slip.yaml', 'version: 1\nrule: []'));
  await expect(page.getByRole('alert')).toContainText('Did you mean rules?');
  await expect(page.getByRole('button', { name: 'Policy: ours.yaml' })).toBeVisible();
});

test('the demo has a broken rule and an accepted risk', async ({ page, open }) => {
  await open(['--demo'], '/findings?group=policy/exec-in-production');
  await expect(row(page, 'create pods/exec in storefront').first()).toContainText('shop-developers');
  await page.getByText(/^1 accepted risk/).click();
  await expect(row(page, 'gitops-applier')).toContainText('platform team');
});

test('a risk cannot be accepted until a day that has passed', async ({ page, open }) => {
  await open(['--demo'], '/findings?group=missing-role');
  await page.getByRole('button', { name: 'Fix', exact: true }).click();
  await page.getByRole('button', { name: 'Accept risk…' }).click();
  await page.getByLabel('Reason').fill('the role comes next week');
  await page.getByLabel('Owner').fill('backup team');
  await expect(page.getByRole('button', { name: 'Copy entry' })).toBeVisible();
  await page.getByLabel('Expires').fill('2020-01-01');
  await expect(page.getByRole('alert')).toContainText('That date has passed');
  await expect(page.getByRole('button', { name: 'Copy entry' })).toBeHidden();
});
