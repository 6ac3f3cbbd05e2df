import { settled } from '../support/chromium.js';
import { choose, downloaded, expect, row, test } from './fixtures.js';

const filter = (page) => page.getByRole('searchbox', { name: 'Filter rows' }).first();
const rows = (page) => page.locator('tbody').first().getByRole('row');

for (const view of ['/sccs?tab=accounts', '/access?form=table', '/namespaces', '/subjects']) {
  test(`on ${view}, each word of a row finds it`, async ({ page, open }) => {
    await open(['--demo'], view);
    const [all, shown] = [await rows(page).count(), await rows(page).first().innerText()];
    let fewest = all;
    // The button that unfolds a list is no word of the row.
    for (const word of new Set(shown.replace(/Show \d+ more/g, '').match(/\S+/g))) {
      await filter(page).fill(word);
      await settled(page);
      const found = await rows(page).allInnerTexts();
      expect(found, word).toContain(shown);
      fewest = Math.min(fewest, found.length);
    }
    expect(fewest).toBeLessThan(all);
  });
}

test('Back restores the filter’s text, also while it has the focus', async ({ page, open }) => {
  await open(['--demo'], '/subjects');
  await filter(page).fill('backup');
  await expect(rows(page).first()).toContainText('backup');
  await page.getByRole('button', { name: 'Risk', exact: true }).click();
  await filter(page).fill('gitops');
  await expect(row(page, 'backup-operator')).toHaveCount(0);
  await page.goBack();
  await expect(filter(page)).toHaveValue('backup');
  await expect(rows(page).first()).toContainText('backup');
});

test('Enter keeps the focus in a filter, the Access form, a matrix and a pager', async ({ page, open }) => {
  const visit = await open(['--demo'], '/subjects');
  const keepsFocus = async (control) => {
    await control.press('Enter');
    await settled(page);
    await expect(control).toBeFocused();
  };
  await keepsFocus(page.getByRole('button', { name: 'Next page' }));
  await filter(page).fill('ci');
  await keepsFocus(filter(page));
  await visit('/seeds');
  await keepsFocus(page.getByRole('button', { name: 'refused' }).first());
  await visit('/access');
  const line = page.getByRole('combobox', { name: 'Question' });
  await line.fill('delete pods');
  await keepsFocus(line);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('delete pods');
  await page.goBack();
  await expect(line).toHaveValue('');
});

test('a CSV has the filtered rows under its header, and the filter in its name', async ({ page, open }) => {
  await open(['--demo'], '/subjects?filter=critical&sort=-subject');
  const names = await rows(page).locator('td:first-child > a').allInnerTexts();
  const [file] = await Promise.all([page.waitForEvent('download'), choose(page, 'Export', 'Download CSV')]);
  expect(file.suggestedFilename()).toMatch(/\.filtered-critical\.csv$/);
  const [header, ...lines] = String(await downloaded(page, 'Export', 'Download CSV'))
    .trim()
    .split('\r\n');
  expect(header).toMatch(/^"Subject","Risk"/);
  expect(lines.map((line) => line.match(/^"(\S+)/)[1])).toEqual(names);
  expect(String(await downloaded(page, 'Export', 'Export SVG'))).toContain('Filtered by “critical”');
});

test('the findings export has titles and fixes', async ({ page, open }) => {
  await open(['--demo'], '/findings?group=upper-case');
  const [title, fix] = ['Rule with upper-case names', 'Write it in lower case.'];
  await expect(page.getByText(fix)).toBeVisible();
  const [, first] = String(await downloaded(page, 'Export', 'Download CSV')).split('\r\n');
  expect(first).toContain(`"${title}","${fix}"`);
});
