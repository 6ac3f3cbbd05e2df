import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { account, binding, grant, list, namespace, rule } from '../../src/testing/objects.js';
import { settled } from '../support/chromium.js';
import { scratchFile, scratchFolder } from '../support/processes.js';
import { downloaded, drop, expect, heading, test } from './fixtures.js';

const stored = (each) => ({ ...each, metadata: { ...each.metadata, uid: 'u' } });

const line = (page) => page.getByRole('combobox', { name: 'Question' });

async function ask(page, question) {
  await line(page).fill(question);
  await page.keyboard.press('Enter');
}

test('a near miss says so, and one click asks what was meant', async ({ page, open }) => {
  await open(['--demo'], '/access');
  await ask(page, 'can ann Create pods/exec -n store-front');
  await expect(page.getByText('There is no namespace “store-front”')).toBeVisible();
  await page.getByRole('link', { name: 'Ask about storefront' }).click();
  await expect(heading(page, 'Can ann create pods/exec in storefront?')).toContainText('no');
  await expect(page.getByText(/yes for a member of .*shop-developers/)).toBeVisible();
  await ask(page, `${await line(page).inputValue()} --as-group "Domain Admins" --as-group shop-developers`);
  await expect(heading(page, 'Can ann')).toContainText('yes');
  await expect(page.getByRole('link', { name: 'Group shop-developers', exact: true }).first()).toBeVisible();
  await ask(page, 'read secrets payments');
  await expect(page.getByRole('alert')).toContainText('“payments” was not understood');
  await line(page).fill('read secrets in paym');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(heading(page, /can read Secrets in payments/)).toBeVisible();
});

test('an export of one namespace says so, and can be corrected', async ({ page, open }) => {
  const objects = [
    namespace('shop'),
    account('shop/default'),
    grant('shop/r', [], 'x'),
    grant('cluster-admin', [], '@system:masters'),
  ];
  await open(
    ['-f', scratchFile('shop.json', list(objects.flat().map(stored)))],
    '/access?verb=get&resource=pods&namespace=bank&as=boss',
  );
  await expect(page.getByText('These files seem to cover only 1 namespace: shop.')).toBeVisible();
  await expect(heading(page, 'Can boss')).toContainText('unknown');
  await page.getByRole('button', { name: 'They are the whole cluster' }).click();
  await expect(heading(page, 'Can boss').locator('.badge')).toHaveText('no');
});

test('notices come through the launcher, a reload and a report, and a what-if has its own', async ({ page, open }) => {
  const folder = `${scratchFolder()}/rbac`;
  mkdirSync(folder);
  const whole = JSON.stringify(list(grant('r', [rule('get', 'pods')], 'x')));
  writeFileSync(`${folder}/whole.json`, whole);
  writeFileSync(`${folder}/cut.json`, whole.slice(0, 80));
  await open(['-f', folder], '/changes');
  await drop(page, {
    'more.json': list([account('a/web'), { ...binding('b', 'r', []), subjects: [{ kind: 'Usr', name: 'y' }] }]),
  });
  const expectNotices = () =>
    expect(
      page.getByText(/cut.json: It is cut off.*In the what-if, more.json: ClusterRoleBinding b is left out/s),
    ).toBeVisible();
  await expectNotices();
  await expect(heading(page, 'Some input could not be checked')).toBeVisible();
  await settled(page);
  await page.reload();
  await expectNotices();
  await page.goto(pathToFileURL(scratchFile('report.html', await downloaded(page, 'Share', 'Save report'))).href);
  await expectNotices();
});

test('a name with a slash is a user, unless it is an account’s', async ({ page, open }) => {
  const [keys, bound] = grant('keys', [rule('get', 'secrets')], 'corp/web');
  const subjects = [...bound.subjects, { kind: 'User', name: 'corp/carol' }];
  const objects = [namespace('corp'), account('corp/web'), keys, { ...bound, subjects }];
  await open(['-f', scratchFile('slashes.json', JSON.stringify(list(objects)))], '/access');
  await ask(page, 'can corp/carol read secrets');
  await expect(heading(page, 'Can corp/carol')).toContainText('yes');
  await ask(page, 'corp/web read secrets');
  await expect(heading(page, 'Can service account corp/web')).toContainText('yes');
});

test('with names hidden, a typed name gets its answer and leaves the page, the address and the report', async ({
  page,
  open,
}) => {
  await open(['--demo'], '/access?hideNames=1');
  await ask(page, 'can break-glass read secrets in payments');
  await expect(heading(page, /^Can anon-\w+ read Secrets/)).toContainText('yes');
  await expect(line(page)).toHaveValue(/^can anon-\w+ read secrets in anon-\w+$/);
  const report = String(await downloaded(page, 'Share', 'Save report'));
  expect(page.url() + report.slice(report.lastIndexOf('id="grantmap-view"'))).not.toMatch(/break-glass|payments/);
});
