import { list, seed, shoot } from '../../src/testing/objects.js';
import { scratchFile } from '../support/processes.js';
import { cardsOf, clickCard, expect, headline, row, test } from './fixtures.js';

test('from the Seeds to one Seed, what it exposes, and what blocks its delete', async ({ page, open }) => {
  await open(['--demo'], '/seeds?tab=summary');
  await page.getByRole('link', { name: 'aws-eu1', exact: true }).click();
  await expect(headline(page)).toContainText('Seed aws-eu1 runs on soil-eu and hosts 3 Shoots');
  await expect(row(page, 'garden-shop/staging')).toContainText('leaving for gcp-us1');
  await expect(row(page, 'gardenlet of soil-eu')).toContainText('refused');

  await page.getByText('If it is compromised').click();
  await expect(headline(page)).toContainText('7 credentials (3 shared)');
  await expect.poll(async () => (await cardsOf(page)).map(({ name }) => name)).toContain('garden-shop/aws-production');
  await clickCard(page, 'garden-shop/aws-production');
  await expect(page.getByText('in spec.credentialsBindingName')).toBeVisible();
  await expect(page.getByText('that nothing refers to, in any namespace')).toBeVisible();

  await page.getByText('Take it out of service').click();
  await expect(headline(page)).toContainText('3 Shoots use it');
  await expect(row(page, 'Let migrations')).toContainText(/blocks.*garden-shop\/staging.*status\.seedName=aws-eu1/);

  await page.getByRole('link', { name: 'garden-shop/staging' }).click();
  await expect(headline(page)).toHaveText('Shoot garden-shop/staging is migrating from Seed aws-eu1 to gcp-us1');
  await expect(row(page, 'gardenlet of gcp-us1')).toContainText('spec.seedName');
});

test('ten Seeds fit a 1280 px window, with their blocking Shoots in the headings', async ({ page, open }) => {
  const names = ['root-a', 'root-idle', 'grandchild', 'moving-leaving', 'unscheduled', ...'abcde'];
  const objects = [...names.map((name) => seed(name)), shoot('garden-dev/web', 'root-a')];
  await page.setViewportSize({ width: 1280, height: 800 });
  await open(['-f', scratchFile('garden.json', list(objects))], '/seeds?verb=delete');
  await expect(page.getByRole('columnheader', { name: 'root-a' })).toContainText('blocked by 1 Shoot');
  await expect(page.getByRole('columnheader', { name: 'unscheduled' })).toBeInViewport({ ratio: 0.99 });
});
