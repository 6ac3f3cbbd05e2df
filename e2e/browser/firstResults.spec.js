import { account, binding, EVERYTHING, grant, namespace, rule } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { scratchFile } from '../support/processes.js';
import { card, expect, headline, row, stored, test } from './fixtures.js';

const team = (name) => [
  namespace(name),
  ...Array.from('abcdefg', (each) => account(`${name}/${each}`)),
  ...grant(`${name}/secrets`, [rule('get', 'secrets')], `owner-of-${name}`),
];

const LARGE = stored(
  ...['default', 'kube-system', 'kube-public', ...Array.from({ length: 697 }, (_, at) => `team-${at}`)].flatMap(team),
  ...grant('cluster-admin', [EVERYTHING], '@system:masters'),
  binding('ci', 'cluster-admin', ['team-600/a']),
  ...grant('team-600/pods', [rule('create', 'pods')], 'intern'),
);

/** Keeps a whole question from the worker, until `answerAll` is called. */
function holdBack(name) {
  const [send, held] = [Worker.prototype.postMessage, []];
  Worker.prototype.postMessage = function (...given) {
    const [{ path, argumentList }] = given;
    const isWhole = String(path) === 'ask' && argumentList[0].value.name === name;
    if (isWhole) held.push(() => send.apply(this, given));
    else send.apply(this, given);
  };
  globalThis.answerAll = () => {
    Worker.prototype.postMessage = send;
    for (const release of held) release();
  };
}

test('a large cluster shows first results, which sum nothing up and cannot be exported', async ({ page, open }) => {
  await open(['-f', scratchFile('large.json', JSON.stringify(LARGE))], '/roles');
  await page.evaluate(holdBack, 'review');
  await page.getByRole('link', { name: 'People', exact: true }).click();
  const status = page.getByRole('status').filter({ hasText: 'only 20 of 700 namespaces' });
  await expect(status).toBeVisible();
  await expect(row(page, 'owner-of-team-600')).toBeVisible();
  await expect(headline(page)).toHaveText('People');
  await expect(page.getByRole('columnheader').last()).toContainText('so far');
  await expect(page.getByRole('button', { name: 'Export' })).toHaveCount(0);
  await expect(page.getByText(/Not read/)).toHaveCount(0);

  await page.getByLabel('Filter rows').fill('team-555');
  await expect(page.getByText('No row matches the filter so far')).toBeVisible();

  await page.evaluate(() => globalThis.answerAll());
  await settled(page);
  await expect(status).toHaveCount(0);
  await expect(row(page, 'owner-of-team-555')).toBeVisible();
  await expect(page.getByLabel('Filter rows')).toBeFocused();
  await expect(headline(page)).toContainText('701 people');
  await expect(page.getByRole('button', { name: 'Export' })).toBeVisible();
  await expect(page.getByText('so far')).toHaveCount(0);

  // The answer to the last question does not stay for long in the place of a slow one.
  await page.evaluate(holdBack, 'review');
  await page.getByLabel('Permission').selectOption({ label: 'Read Secrets' });
  await expect(status).toBeVisible();
  await expect(headline(page)).toHaveText('People');
});

test('advice on a large cluster says what is being tried, and promises nothing until then', async ({ page, open }) => {
  await open(['-f', scratchFile('large.json', JSON.stringify(LARGE))], '/roles');
  for (const [question, link, done, change, promise] of [
    ['bestFixes', 'Findings', 'Fix these first', 'ClusterRoleBinding ci', 'Resolves'],
    ['cuts', 'Escalation paths', 'What to fix first', 'ClusterRoleBinding ci', 'Cuts off'],
  ]) {
    await page.evaluate(holdBack, question);
    await page.getByRole('link', { name: link, exact: true }).click();
    const advice = page.locator('.best, .fix-first');
    await expect(page.getByRole('heading', { name: 'Being tried on a copy' })).toBeVisible();
    await expect(advice).toContainText(change);
    await expect(advice).not.toContainText(promise);
    await page.evaluate(() => globalThis.answerAll());
    await expect(page.getByRole('heading', { name: done })).toBeVisible();
    await expect(advice).toContainText(promise);
  }
});

test('a slow comparison shows its gains and losses first, and not the verdict on the one before', async ({
  page,
  open,
}) => {
  await open(['--demo'], '/changes');
  await expect(page.getByRole('button', { name: 'Copy for a pull request' })).toBeVisible();
  await page.evaluate(holdBack, 'changes');
  await page.evaluate(() => location.assign('#/changes?without=ClusterRoleBinding//gitops-applier'));
  const status = page.getByRole('status').filter({ hasText: 'Checking for new findings' });
  await expect(status).toBeVisible();
  await expect(card(page, 'applier')).toBeVisible();
  await expect(headline(page)).toHaveText('Changes');
  await page.evaluate(() => globalThis.answerAll());
  await expect(headline(page)).toContainText('Permissions change for');
  await expect(status).toHaveCount(0);
});

test('while a fix is checked, the one before it is neither shown nor offered for acceptance', async ({
  page,
  open,
}) => {
  await open(['--demo'], '/findings?fix=missing-account');
  const panel = page.getByRole('region', { name: 'Fix' });
  await expect(panel).toContainText('Checked on a copy');
  await page.evaluate(holdBack, 'fix');
  await page.evaluate(() => location.assign('#/findings?fix=admin-account'));
  await expect(panel.getByRole('status')).toHaveText(/Working it out/);
  await expect(panel.getByRole('button', { name: 'Accept risk' })).toHaveCount(0);
  await expect(panel.getByRole('heading', { level: 2 })).toHaveText('Fix');
});
