import { expect, test } from 'vitest';
import { contextOf, contextWith, readObjects, readWhole, rowsOf } from '../testing/contexts';
import {
  account,
  binding,
  grant,
  managedSeed,
  namespace,
  object,
  pod,
  role,
  rule,
  scc,
  seed,
  shoot,
  spell,
} from '../testing/objects';
import { canI } from './access/canI';
import { whoCan } from './access/whoCan';
import { changes } from './changes/changes';
import { seedMatrix } from './gardener/seedMatrix';
import { seeds } from './gardener/seeds';
import { paths } from './paths/paths';
import { relabellers } from './podSecurity/relabellers';
import { objectProfile as objectPage } from './subjects/object';

const admin = role('admin', [rule('*', '*')]);
const subjectsOf = (all) => all.map(({ subject }) => spell(subject));

test('with ClusterRoles unread, a what-if that binds one names the subject and says unknown', async () => {
  const current = await readWhole([namespace('shop'), admin], ['ClusterRole']);
  const manifests = await readObjects([binding('open', 'admin', ['@system:authenticated'])]);
  const answer = changes(contextOf(current, {}, { manifests }));
  expect(answer.caption.title).toBe('Permissions may change for Group system:authenticated');
  expect(answer.json().unknown).toMatchObject([
    { subject: { name: 'system:authenticated' }, role: { name: 'admin' }, way: 'gained' },
  ]);
  expect(answer.markdown()).toMatch(/Not read.*ClusterRole \(forbidden\).*system:authenticated \(Group\) \| unknown/s);
});

test('a comparison that could not see everything is not headed “No permission changes”', async () => {
  const objects = [account('a/web'), grant('a/r', [rule('get', 'pods')], 'x')];
  const title = async (unread) =>
    changes(contextOf(await readWhole(objects), {}, { baseline: await readWhole(objects, unread) })).caption.title;
  expect([await title([]), await title(['RoleBinding'])]).toEqual([
    'No permission changes',
    expect.stringMatching(/^Some input could not be checked/),
  ]);
});

test('whoever loses a permission may keep it through a role that was not read', async () => {
  const current = await readWhole(
    [grant('a/r', [rule('get', 'pods')], 'x'), admin, binding('b', 'admin', ['x'])],
    ['ClusterRole'],
  );
  expect(changes(contextOf(current, { without: ['RoleBinding/a/r'] })).json().unknown).toMatchObject([
    { subject: { name: 'x' }, way: 'kept' },
  ]);
});

test('the holders of an unread role are named on every screen that lists holders', async () => {
  const context = await contextWith([namespace('shop'), admin, binding('shop/owners', 'admin', ['@team'])], {}, [
    'ClusterRole',
  ]);
  expect(rowsOf(relabellers(context, { name: 'shop' }).table)).toContainEqual(['team', 'shop/owners', 'unknown']);
  const readers = whoCan(context, { namespace: 'shop' });
  expect([readers.caption.title, subjectsOf(readers.json().unknown)]).toEqual([
    '1 group can read Secrets in shop; 1 more might',
    ['@team'],
  ]);
  expect(subjectsOf(paths(context).json().unknown)).toEqual(['@team']);
  expect(objectPage(context, { ref: 'Group//team' }).sections.map(({ title }) => title)).toContain(
    'Roles that were not read',
  );
});

test('Seeds names the holders of a role that is not in the files', async () => {
  const context = contextOf(
    await readObjects([
      seed('one'),
      managedSeed('one'),
      shoot('garden/one', 'soil'),
      role('other', []),
      binding('a', 'operators', ['ann']),
      binding('garden/b', 'keepers', ['bob']),
    ]),
  );
  const [{ unknown, mayDelete }] = seeds(context).json().seeds;
  expect([...new Set(subjectsOf(unknown))]).toEqual(['ann', 'bob']);
  expect(subjectsOf(mayDelete)).not.toContain('ann');
  expect(rowsOf(seedMatrix(context).table)).toEqual(
    expect.arrayContaining([
      ['ann', 'unknown'],
      ['bob', 'unknown'],
    ]),
  );
});

test('an unread Group object makes a person’s no unknown, and not an account’s', async () => {
  const objects = [
    scc('s'),
    object('user.openshift.io/v1', 'Group', 'team', { users: ['ann'] }),
    grant('r', [rule('get', 'pods')], '@team'),
  ];
  const context = await contextWith(objects, {}, ['Group']);
  expect(
    ['ann', 'system:serviceaccount:a:web'].map((as) => canI(context, { as, verb: 'get', resource: 'pods' }).outcome),
  ).toEqual(['unknown', 'no']);
});

test('system:masters holds everything without a binding, and loses nothing with one', async () => {
  const context = await contextWith([namespace('a'), seed('one'), pod('a/web')]);
  for (const subjects of [
    whoCan(context, { verb: 'delete', resource: 'nodes' }).json().subjects,
    ...['admin', 'node', 'seed'].map((goal) => paths(context, { goal }).json().subjects),
    seeds(context).json().seeds[0].mayDelete,
  ])
    expect(subjectsOf(subjects)).toContain('@system:masters');
  expect(rowsOf(objectPage(context, { ref: 'Group//system:masters' }).table).map((row) => row[1])).toEqual([
    'every resource (*)',
    'every URL (*)',
  ]);
  const bound = await readWhole(grant('cluster-admin', [rule('*', '*', '*')], '@system:masters'));
  expect(changes(contextOf(bound, { without: ['ClusterRoleBinding//cluster-admin'] })).json().subjects).toEqual([]);
});
