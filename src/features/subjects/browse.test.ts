import { expect, test } from 'vitest';
import { cellText } from '../../model/view';
import { contextOf, contextWith, readWhole, rowsOf } from '../../testing/contexts';
import { binding, EVERYTHING, grant, namespace, role, rule, scc, seed, useScc } from '../../testing/objects';
import { QUESTIONS } from '../questions';

const { changes, namespaceAccess, object, roles, seedMatrix, seeds, subjects } = QUESTIONS;
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const firstOf = (table, columns) => rowsOf(table).map((cells) => cells.slice(0, columns).join(' | '));

const SHOP = [
  namespace('shop'),
  namespace('lab'),
  grant('health', [{ verbs: ['get'], nonResourceURLs: ['/healthz'] }], '@system:authenticated'),
  grant('nodes', [rule('get', 'nodes')], 'abe'),
  grant('shop/viewer', [rule('get', 'configmaps')], 'amy', 'zoe'),
  grant('shop/vault', [rule('get', 'secrets')], 'zoe'),
  grant('lab/owner', [EVERYTHING], 'yan'),
  grant('root', [EVERYTHING], 'zed'),
];

test('subjects and roles are listed riskiest first', async () => {
  const context = await contextWith(SHOP);
  const users = subjects(context, { kind: 'User' });
  expect(users.caption.title).toBe('3 of 5 users have sensitive permissions');
  expect(firstOf(users.table, 3)).toEqual([
    'zed | critical | Everything',
    'yan | high | Everything',
    'zoe | high | Read Secrets',
    'abe | none | ',
    'amy | none | ',
  ]);
  expect(firstOf(roles(context).table, 4).slice(0, 3)).toEqual([
    'root | critical | Everything | 1 subject',
    'lab/owner | high | Everything | 1 subject',
    'shop/vault | high | Read Secrets | 1 subject',
  ]);
});

test.each(['Role', 'RoleBinding'])('without %ss, nobody’s risk is none for lack of them', async (kind) => {
  const context = await contextWith(SHOP, {}, [kind]);
  const { table, caption } = subjects(context, { kind: 'User' });
  expect(caption.title).toMatch(/^At least 1 of/);
  expect(firstOf(table, 2)).toContain(kind === 'Role' ? 'zoe | unknown' : 'abe | unknown');
  expect(object(context, { ref: 'User//abe' }).caption.title.startsWith('No sensitive permissions found')).toBe(
    kind === 'RoleBinding',
  );
});

test('an SCC is as risky as it is loose, through RBAC or its own list', async () => {
  const context = await contextWith([
    scc('tight'),
    scc('loose', { allowPrivilegedContainer: true, users: ['listed'] }),
    grant('tight', [useScc('tight')], 'modest'),
    grant('loose', [useScc('loose')], 'bound'),
  ]);
  expect(firstOf(subjects(context, { kind: 'User' }).table, 3)).toEqual([
    'bound | high | Use a privileged SCC',
    'listed | high | Use a privileged SCC',
    'modest | none | ',
  ]);
});

test('a subject’s page opens on its sensitive permissions and ends with URLs', async () => {
  const { caption, table } = object(await contextWith(SHOP), { ref: 'User//zoe' });
  expect(caption.title).toBe('User zoe can read Secrets in shop');
  expect(firstOf(table, 2)).toEqual(['in shop | secrets', 'in shop | configmaps', 'cluster-wide | /healthz']);
});

test('a role’s page leads to all 40 of its holders', async () => {
  const context = await contextWith([
    role('admin', [rule('get', 'secrets')]),
    range(40, (index) => binding(`team${index}/owners`, 'admin', [`user${index}`])),
  ]);
  const { whole } = object(context, { ref: 'ClusterRole//admin' }).sections.find(({ title }) => title === 'Holders');
  expect(whole.text).toBe('Show all 40');
  const { rows } = object(context, whole.link.params).list.page();
  expect(rows.map(({ cells }) => cells[0].link.params.ref).sort()).toEqual(
    range(40, (index) => `User//user${index}`).sort(),
  );
});

test('a namespace lists those bound there first, and nobody whose rights lie elsewhere', async () => {
  const { table } = namespaceAccess(await contextWith(SHOP), { name: 'shop' });
  expect(firstOf(table, 3)).toEqual([
    'zoe | here | high',
    'amy | here | none',
    'zed | cluster-wide | high',
    'system:masters | cluster-wide | high',
  ]);
});

test('changes lead with Secrets, however much else changes', async () => {
  const noise = range(30, (index) => rule(`verb${index}`, `things${index}`));
  const before = [namespace('shop'), grant('shop/base', [rule('get', 'pods')], 'abe')];
  const after = [
    ...before,
    grant('shop/a', noise, 'amy'),
    grant('shop/z', [...noise, rule('get', 'services secrets')], 'zoe'),
  ];
  const answer = changes(contextOf(await readWhole(after), {}, { baseline: await readWhole(before) }));
  expect(answer.caption.title).toMatch(/1 subject gains the right to read Secrets in a namespace$/);
  expect(rowsOf(answer.sensitive)[0]).toEqual(['zoe', 'gains', 'high', 'Read Secrets', 'shop', 'shop/z']);
  expect(answer.subjects.page().rows[0].cells[1].lines[0]).toBe('get on secrets in shop');
  expect(
    answer
      .markdown()
      .match(/^### .*/gm)
      .slice(0, 2),
  ).toEqual(['### New findings', '### Sensitive changes']);
});

test('those who may delete every Seed come first and once, and the legend has every cell’s word', async () => {
  const context = await contextWith([
    range(7, (index) => seed(`seed${index}`)),
    grant('operators', [rule('delete', 'seeds', 'core.gardener.cloud')], ...range(9, (index) => `operator${index}`)),
    grant('one', [rule('delete', 'seeds', 'core.gardener.cloud', ['seed3'])], 'abe'),
  ]);
  const { table, legend } = seedMatrix(context);
  for (const each of [table, seeds(context).table]) {
    const lines = each.page({ all: true }).rows.map(({ cells }) => cells.map(cellText).join(' '));
    expect(lines.filter((line) => line.includes('operator4'))).toEqual([lines[0]]);
    expect(lines.slice(1).filter((line) => line.includes('abe'))).toHaveLength(1);
  }
  const words = new Set(rowsOf(table).flatMap((cells) => cells.slice(1)));
  expect(legend.map(({ text }) => text)).toEqual(expect.arrayContaining([...words]));
  expect(rowsOf(seedMatrix(context, { seed: 'seed3' }).table).map(([name]) => name)).toContain('operator4');
});
