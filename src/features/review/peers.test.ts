import { expect, test } from 'vitest';
import { contextOf, readWhole } from '../../testing/contexts';
import { binding, EVERYTHING, grant, namespace, role, rule } from '../../testing/objects';
import { reviewGrants } from './grants';
import { review } from './review';

const READ = [rule('get', 'secrets')];
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

async function contextFor(objects, groups = {}) {
  const users = Object.entries(groups).map(([user, own]) => ({ user, groups: own }));
  return contextOf(await readWhole(objects), {}, { members: { name: 'people.csv', format: 'csv', users } });
}

test('people with the same access share one row, however they got it, and the riskiest come first', async () => {
  const context = await contextFor(
    [
      ['shop', 'pay'].map((name) => namespace(name)),
      grant('shop/r', READ, '@devs', 'cy', 'di'),
      grant('pay/r', [rule('create', 'pods/exec')], 'di'),
      grant('pay/one', [rule('get', 'secrets', '', ['db'])], 'abe'),
      grant('all', [EVERYTHING], 'zoe'),
    ],
    { ann: ['devs'], bob: ['devs'] },
  );
  const { table, caption, summary } = review(context, {});
  expect(
    table.page().rows.map(({ cells: [who, reach] }) => [who.items?.map(({ text }) => text) ?? who.text, reach.text]),
  ).toEqual([
    ['zoe', 'cluster-admin'],
    ['system:masters', 'cluster-admin'],
    ['di', 'in 2 namespaces'],
    [['ann', 'bob', 'cy'], 'in 1 namespace'],
    ['abe', 'named objects only'],
  ]);
  expect(caption.title).toBe('5 people and 1 group have sensitive access');
  expect(summary).toContain('1 person has access only to named objects.');
  const { peers, sections } = reviewGrants(context, { cell: 'shop/User//cy' });
  expect(peers.map(({ name }) => name)).toEqual(['ann', 'bob', 'cy']);
  expect(sections[0].items[0].sub).toContain('User cy');
});

test('the document lists every binding, and a person’s own before those of their groups', async () => {
  const context = await contextFor(
    [
      namespace('shop'),
      role('reader', READ),
      range(30, (index) => binding(`shop/team-${index}`, 'reader', ['@devs'])),
      binding('shop/zz-own', 'reader', ['ann']),
    ],
    { ann: ['devs'] },
  );
  const answer = review(context, {});
  const html = answer.html();
  for (const name of range(30, (index) => `RoleBinding shop/team-${index}<`)) expect(html).toContain(name);
  expect(html).toMatch(/User ann<small>RoleBinding shop\/zz-own<.*Group devs<small>30 bindings/);
  expect(answer.csv()).toContain('"RoleBinding shop/zz-own, ');
});

test('with one large group in every second namespace, the review grows as the cluster does', async () => {
  async function sizesAt(amount) {
    const objects = range(amount, (index) => [
      namespace(`n${index}`),
      binding(`n${index}/team`, 'owner', [`@team-${index}`]),
      index % 2 ? [] : binding(`n${index}/staff`, 'reader', ['@staff']),
    ]);
    const groups = range(amount * 2, (index) => [`user-${index}`, [`team-${index >> 1}`, 'staff']]);
    const roles = [role('reader', READ), role('owner', [rule('create', 'pods/exec')])];
    const answer = review(await contextFor([roles, objects], Object.fromEntries(groups)), {});
    const [whole, firstPage] = [{ all: true }, {}].map((view) => JSON.stringify(answer.table.page(view)).length);
    return { document: answer.html().length, whole, firstPage };
  }
  const [small, large] = [await sizesAt(100), await sizesAt(400)];
  expect(large.document / small.document).toBeLessThan(4.4);
  expect(large.whole / small.whole).toBeLessThan(4.4);
  expect(large.firstPage / small.firstPage).toBeLessThan(1.1);
});

test('the control plane is listed, but not counted as a person', async () => {
  const context = await contextFor([grant('r', READ, 'system:kube-controller-manager', 'ann')]);
  const { table, caption, summary } = review(context, {});
  expect(caption.title).toBe('1 person and 1 group have sensitive access');
  expect(summary).toContain('1 control plane component is listed');
  expect(table.page().rows.at(-1).cells[0].text).toBe('system:kube-controller-manager');
});
