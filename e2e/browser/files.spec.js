import { once } from 'node:events';
import { createServer } from 'node:http';
import { dump } from 'js-yaml';
import sirv from 'sirv';
import { longList } from '../../src/testing/longList.js';
import { grant, list, namespace, podSpec, rule, workload } from '../../src/testing/objects.js';
import { inRepository } from '../support/available.js';
import { settled } from '../support/chromium.js';
import { scratchFile } from '../support/processes.js';
import { copied, downloaded, drop, expect, heading, headline, pick, row, stored, test } from './fixtures.js';

const workloads = list([namespace('shop'), workload('DaemonSet', 'shop/agent', podSpec({ hostPID: true }))]);
const rbac = grant('reader', [rule('get', 'secrets')], 'auditor');

test('on a static host: open files, survive bad ones and a reload, and save a snapshot', async ({ page, context }) => {
  const files = sirv(inRepository('dist'));
  const host = createServer((request, response) =>
    files(Object.assign(request, { url: request.url.replace('/tools/grantmap', '') }), response),
  ).listen(0, '127.0.0.1');
  await once(host, 'listening');
  await page.goto(`http://127.0.0.1:${host.address().port}/tools/grantmap/#/namespaces`);
  await expect(page.getByText('No cluster is connected to this page.')).toBeVisible();
  await drop(page, { 'workloads.json': workloads, 'rbac.yaml': rbac.map((each) => dump(each)).join('---\n') });
  await expect(row(page, 'shop')).toContainText('Only DaemonSet agent blocks baseline');

  for (const [name, content, cause] of [
    ['cut.json', JSON.stringify(workloads).slice(0, 90), 'cut off'],
    ['empty.yaml', '', 'empty'],
    ['notes.txt', 'hello', 'no Kubernetes objects'],
  ]) {
    await drop(page, { [name]: content });
    await expect(page.getByRole('alert')).toContainText(new RegExp(`${name}: .*${cause}`));
    await expect(row(page, 'shop')).toBeVisible();
  }
  await page.reload();
  await expect(row(page, 'shop')).toBeVisible();
  await context.setOffline(true);
  await page.evaluate(() => location.assign('#/sccs'));
  await expect(page.getByText('These files show no SCCs')).toBeVisible();
  await page.evaluate(() => location.assign('#/seeds'));
  await expect(page.getByText('These files show no Gardener')).toBeVisible();
  const saved = JSON.parse(await downloaded(page, 'Share', 'Save snapshot'));
  expect([saved.kind, saved.items.length, saved.grantmap.coverage.Pod.state]).toEqual(['List', 4, 'missing']);
  host.close();
});

test('pasted text, an added file, and the command for a kind that is lacking', async ({ page, open }) => {
  const visit = await open(['-f', scratchFile('export.json', stored(namespace('shop')))], '/sources');
  await expect(row(page, /^ClusterRoleBinding/)).toContainText(
    'kubectl get --raw /apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
  );
  await page.getByLabel('Default namespace').fill('mine');
  await page.getByLabel('Paste JSON or YAML').fill('kind: ServiceAccount\nmetadata: {name: web}');
  await page.getByRole('button', { name: 'Open pasted text' }).click();
  await expect(heading(page, 'Do these first')).toBeVisible();
  await visit('/sources');
  await expect(row(page, 'went into "mine"')).toBeVisible();
  await expect(row(page, 'ClusterRoleBinding')).toContainText('none declared');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Add to what is open' }).click(),
  ]);
  await chooser.setFiles(scratchFile('rbac.json', list(rbac)));
  await expect(row(page, 'ClusterRoleBinding')).toHaveText('ClusterRoleBindingread1');
  await expect(row(page, /^ServiceAccount/)).toHaveText('ServiceAccountread1');
});

test('a baseline and dropped manifests show their effects', async ({ page, open }) => {
  await open(['-f', scratchFile('now.json', list(rbac))], '/changes');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open an earlier snapshot' }).click(),
  ]);
  await chooser.setFiles(scratchFile('then.json', list(grant('reader', [rule('get', 'pods')], 'auditor'))));
  await expect(row(page, 'auditor').last()).toContainText(/get on secrets cluster-wide.*get on pods cluster-wide/);
  await drop(page, { 'more.json': list(grant('more', [rule('delete', 'nodes')], 'intern')) });
  await expect(page.getByText('every screen shows the cluster with more.json applied')).toBeVisible();
  await settled(page);
  expect(await copied(page, () => page.getByRole('button', { name: 'Copy for a pull request' }).click())).toMatch(
    /ClusterRole more \(added\) gains delete on nodes.*User intern: gains delete on nodes/s,
  );
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(row(page, 'auditor').last()).toBeVisible();
});

test('a link to what this snapshot lacks says so, and an address in a link is never fetched', async ({
  page,
  open,
}) => {
  const visit = await open(['--demo']);
  for (const view of [
    '/namespaces/gone',
    '/object?ref=User//gone',
    '/sccs?focus=Namespace//gone',
    '/seeds?seed=gone',
    '/plan?names=gone',
  ]) {
    await visit(`${view}${view.includes('?') ? '&' : '?'}url=http://127.0.0.1:1/x.json&base=http://127.0.0.1:1`);
    await expect(page.getByRole('alert')).toContainText('gone is not in this snapshot');
  }
  await visit('/?without=ClusterRole//gone');
  await expect(page.getByText('Not in this snapshot: ClusterRole gone')).toBeVisible();
});

test('a dropped policy and members file are recognised, and outlast a newer export', async ({ page, open }) => {
  await open(['--demo'], '/findings');
  const cluster = (name) => stored(...grant(name, [rule('get', 'secrets')], '@team'));
  await drop(page, {
    'cluster.json': cluster('earlier'),
    'policy.yaml': 'version: 1\nrules: [{name: keys, verbs: [get], resources: [secrets], allowed: []}]\n',
    'members.csv': 'user,group\nann,team\n',
  });
  await expect(page.getByRole('button', { name: 'Policy: policy.yaml' })).toBeVisible();
  await drop(page, { 'newer.json': cluster('later') });
  await expect(row(page, 'ClusterRoleBinding later').first()).toBeVisible();
  await expect(page.getByRole('button', { name: 'Policy: policy.yaml' })).toBeVisible();
  await page.evaluate(() => (location.hash = '/review'));
  await expect(page.getByRole('button', { name: 'Remove the members file' })).toBeVisible();
});

test('whoever moves on while a dropped file is read stays on that screen', async ({ page, open }) => {
  await open(['--demo'], '/sources');
  await page.evaluate(() => addEventListener('drop', () => location.assign('#/namespaces')));
  await drop(page, { 'prod.json': stored(namespace('only-here')) });
  await expect(row(page, 'only-here')).toBeVisible();
  await settled(page);
  expect(page.url()).toMatch(/#\/namespaces$/);
});

test('a second worker helps with a long list, and ends with it', async ({ page, open }) => {
  await open(['--demo'], '/sources');
  const helped = page.waitForEvent('worker', (each) => each.url().includes('runWorker'));
  await pick(page, 'Choose files', scratchFile('long.json', longList()));
  const helper = await helped;
  await expect(headline(page)).toContainText('3,000 namespaces');
  await expect.poll(() => page.workers().includes(helper)).toBe(false);
});
