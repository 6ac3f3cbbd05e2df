import { expect, test } from 'vitest';
import { demo } from '../../sources/demo/demo';
import { contextOf, NOW, readObjects, readWhole, rowsOf } from '../../testing/contexts';
import { account, binding, EVERYTHING, grant, object, role, rule, spell } from '../../testing/objects';
import { canI } from '../access/canI';
import { changes } from './changes';

const diff = async (before, after, unread) =>
  changes(contextOf(await readWhole(after, unread), {}, { baseline: await readWhole(before) })).json();
const brief = ({ subjects }) =>
  subjects.map(({ subject, gained, lost }) => [
    spell(subject),
    ...[gained, lost].map((all) =>
      all.map(({ verb, resource, namespace }) => [verb, resource, namespace].join(' ').trim()),
    ),
  ]);
const team = (...users) => object('user.openshift.io/v1', 'Group', 'team', { users });

test('a rename, a reordering and a split are no change', async () => {
  const found = await diff(
    grant('old', [rule('get list', 'pods secrets')], 'x'),
    grant('new', [rule('list get', 'secrets'), rule('get list', 'pods')], 'x'),
  );
  expect(found).toMatchObject({ roles: [], subjects: [], renamed: [{ from: { name: 'old' }, to: { name: 'new' } }] });
});

test.each([
  [
    'widening to a wildcard loses nothing',
    grant('r', [rule('get', 'pods')], 'x'),
    grant('r', [rule('*', 'pods')], 'x'),
    [['x', ['* pods'], []]],
  ],
  [
    'narrowing to a namespace gains nothing',
    grant('r', [rule('get', 'pods')], 'x'),
    grant('a/r', [rule('get', 'pods')], 'x'),
    [['x', [], ['get pods']]],
  ],
  [
    'what a group still gives is not lost',
    [grant('r', [rule('get', 'pods')], 'a/web'), grant('s', [EVERYTHING], '@system:serviceaccounts')],
    grant('s', [EVERYTHING], '@system:serviceaccounts'),
    [],
  ],
  [
    'joining a Group is a gain',
    [team(), grant('a/r', [rule('get', 'pods')], '@team')],
    [team('x'), grant('a/r', [rule('get', 'pods')], '@team')],
    [['x', ['get pods a'], []]],
  ],
])('%s', async (_, before, after, expected) => expect(brief(await diff(before, after))).toEqual(expected));

test('a kind that one side could not read is a gap, not a loss', async () => {
  const objects = [account('a/web'), grant('a/r', [rule('get', 'pods')], 'x')];
  expect(await diff(objects, objects, ['RoleBinding', 'Role'])).toMatchObject({
    subjects: [],
    roles: [],
    gaps: [{ kind: 'Role' }, { kind: 'RoleBinding' }],
  });
});

test('manifests on top of a stored cluster are aggregated, and a removed part is taken out', async () => {
  const part = (name, resource, uid) => role(name, [rule('get', resource)], { labels: { part: 'yes' }, uid });
  const stored = await readWhole([
    role(
      'all',
      [rule('get', 'pods')],
      { uid: '1' },
      { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: 'yes' } }] } },
    ),
    part('pods', 'pods', '2'),
    binding('b', 'all', ['x']),
  ]);
  const context = contextOf(
    stored,
    { without: ['ClusterRole//pods'] },
    { manifests: await readObjects([part('nodes', 'nodes')]) },
  );
  expect(brief(changes(context).json())).toEqual([['x', ['get nodes'], ['get pods']]]);
  expect(canI(contextOf(stored), { as: 'x', verb: 'get', resource: 'pods' }).outcome).toBe('yes');
});

test('the demo’s week changes SCCs, levels, paths and Seed deleters', () => {
  const { current, baseline } = demo(NOW);
  const answer = changes(contextOf(current, {}, { baseline }));
  expect(rowsOf(answer.effects)).toEqual(
    expect.arrayContaining([
      ['Path to cluster-admin', 'shop-developers', 'none', '2 steps'],
      ['Level that its SCCs allow', 'ci', 'restricted', 'privileged'],
      ['SCCs', 'ci/runner', 'restricted-v2', 'privileged, restricted-v2'],
      ['Delete Seed azure-old', 'gardener.cloud:system:seed:soil-eu', 'may not', 'may'],
    ]),
  );
  expect(answer.markdown()).toMatch(
    /^## Permissions change.*### Subjects.*\| auditors \(Group\) \| +\| − 3 permissions/s,
  );
});

test('a what-if says that everything is lost, and that a way to admin remains', async () => {
  const objects = [
    account('ops/root'),
    grant('root', [EVERYTHING], 'ops/root'),
    grant('direct', [EVERYTHING], 'x'),
    grant('ops/pods', [rule('create', 'pods')], 'x'),
  ];
  const { subjects } = changes(contextOf(await readWhole(objects), { without: ['ClusterRoleBinding//direct'] }));
  expect(rowsOf(subjects)).toEqual([expect.arrayContaining(['x', '− everything', '1 step'])]);
});
