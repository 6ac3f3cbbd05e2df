import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextOf, contextWith, readObjects, rowsOf } from '../../testing/contexts';
import {
  account,
  binding,
  EVERYTHING,
  grant,
  object,
  RBAC,
  role,
  rule,
  scc,
  seed,
  spell,
  useScc,
} from '../../testing/objects';
import { randomAttributes, randomRbac, USERS } from '../../testing/randomRbac';
import { objectProfile as objectPage } from '../subjects/object';
import { canI } from './canI';
import { whoCan } from './whoCan';

test('who-can and can-i agree on random RBAC', async () => {
  let allowed = 0;
  const property = fc.asyncProperty(
    randomRbac,
    fc.array(randomAttributes, { minLength: 10 }),
    async (objects, requests) => {
      const context = await contextWith(objects);
      for (const { group, resource, ...rest } of requests) {
        const question = { ...rest, resource: `${resource}.${group}` };
        const holders = whoCan(context, question)
          .json()
          .subjects.map(({ subject }) =>
            subject.namespace ? `system:serviceaccount:${subject.namespace}:${subject.name}` : spell(subject),
          );
        for (const as of USERS) {
          const { identity, outcome } = canI(context, { ...question, as }).json();
          expect(outcome).toBe(
            [as, ...identity.groups.map((name) => `@${name}`)].some((name) => holders.includes(name)) ? 'yes' : 'no',
          );
          if (outcome === 'yes') allowed++;
        }
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(allowed).toBeGreaterThan(300);
});

const ask = async (objects, question) => {
  const { subjects, limited } = whoCan(await contextWith(objects), question).json();
  return [
    ...subjects.map(({ subject }) => spell(subject)).filter((name) => name !== '@system:masters'),
    ...limited.map(({ subject, grants }) => `${spell(subject)} ${grants[0].limit}`),
  ];
};
const GET_PODS = { verb: 'get', resource: 'pods', namespace: 'a' };
const reader = rule('get', 'pods');

test.each([
  [
    'null rules and subjects are valid and grant nothing',
    [
      role('a/r', null),
      binding('a/r', 'a/r', ['x']),
      role('a/s', [reader]),
      { ...binding('a/s', 'a/s', []), subjects: null },
    ],
    GET_PODS,
    [],
  ],
  [
    'an account without a namespace is the binding’s',
    [role('a/r', [reader]), { ...binding('a/r', 'a/r', []), subjects: [{ kind: 'ServiceAccount', name: 'web' }] }],
    GET_PODS,
    ['a/web'],
  ],
  [
    'a ClusterRole is not the Role of the same name',
    [role('a/r', [reader]), role('r', []), binding('a/b', 'r', ['x'])],
    GET_PODS,
    [],
  ],
  [
    'a RoleBinding gives no cluster-scoped resource',
    grant('a/r', [EVERYTHING], 'x'),
    { verb: 'list', resource: 'no', namespace: 'a' },
    [],
  ],
  [
    'a RoleBinding gives its own Namespace',
    grant('a/r', [EVERYTHING], 'x'),
    { verb: 'patch', resource: 'Namespace/a' },
    ['x'],
  ],
  [
    'a RoleBinding gives the use of SCCs',
    [scc('s'), grant('a/r', [useScc('s')], 'x')],
    { verb: 'use', resource: 'scc/s', namespace: 'a' },
    ['x'],
  ],
  [
    'an SCC’s own list is shown apart',
    [scc('s', { users: ['x'] })],
    { verb: 'use', resource: 'scc/s' },
    ['x at admission only'],
  ],
  ['names limit a grant', grant('r', [rule('get', 'pods', '', ['one'])], 'x'), GET_PODS, ['x only one']],
  ['a namespace limits a grant', grant('a/r', [reader], 'x'), { verb: 'get', resource: 'po' }, ['x only in a']],
  [
    'a named create never allows a POST',
    grant('r', [rule('create', 'pods', '', ['one'])], 'x'),
    { verb: 'create', resource: 'pods' },
    [],
  ],
  ['a resource is not its subresource', grant('r', [reader], 'x'), { ...GET_PODS, subresource: 'log' }, []],
  ['a wildcard stays in its API group', grant('r', [rule('*', '*', 'toys.example')], 'x'), GET_PODS, []],
  [
    'a custom resource is found by the rules that name it',
    grant('r', [rule('spin', 'tops', 'toys.example')], 'x'),
    { verb: 'spin', resource: 'tops' },
    ['x'],
  ],
  [
    'groups are impersonated in the core group',
    grant('r', [rule('impersonate', 'groups', 'user.openshift.io')], 'x'),
    { verb: 'impersonate', resource: 'groups' },
    [],
  ],
  [
    'a URL matches by prefix',
    grant('r', [{ verbs: ['get'], nonResourceURLs: ['/logs/*'] }], 'x'),
    { verb: 'get', resource: '/logs/a' },
    ['x'],
  ],
  ['get on exec counts as exec', grant('r', [rule('get', '*')], 'x'), { preset: 'exec' }, ['x']],
  [
    'gardenlets may delete their own Seed',
    [seed('one'), seed('two')],
    { verb: 'delete', resource: 'seeds/one' },
    ['gardener.cloud:system:seed:one'],
  ],
])('%s', async (_, objects, question, expected) => {
  expect(await ask(objects, question)).toEqual(expected);
});

test('aggregation is computed for manifests: it chains, and overwrites written rules', async () => {
  const selecting = (tier) => ({ aggregationRule: { clusterRoleSelectors: [{ matchLabels: { tier } }] } });
  const objects = [
    role('top', [reader], {}, selecting('mid')),
    role('mid', [], { labels: { tier: 'mid' } }, selecting('leaf')),
    role('leaf', [rule('get', 'secrets')], { labels: { tier: 'leaf' } }),
    binding('b', 'top', ['x']),
  ];
  expect([await ask(objects, GET_PODS), await ask(objects, { verb: 'get', resource: 'secrets' })]).toEqual([[], ['x']]);
});

test('an unread kind gives unknown, never no', async () => {
  const objects = [grant('a/r', [reader], 'x'), grant('r', [], 'y')];
  const outcome = async (as, unread) => canI(await contextWith(objects, {}, unread), { ...GET_PODS, as }).outcome;
  expect([
    await outcome('y', []),
    await outcome('y', ['RoleBinding']),
    await outcome('x', ['ClusterRoleBinding']),
    await outcome('x', ['Role']),
  ]).toEqual(['no', 'unknown', 'yes', 'unknown']);
  expect(whoCan(contextOf(await readObjects(objects[0])), GET_PODS).caption.gaps).toMatchObject([
    { kind: 'ClusterRoleBinding' },
  ]);
});

test('collapsing hides built-in subjects, never someone added to a built-in binding', async () => {
  const stock = { labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults' } };
  const context = await contextWith([
    role('cluster-admin', [EVERYTHING], stock),
    binding(
      'cluster-admin',
      'cluster-admin',
      ['@system:masters', 'eve', 'kube-system/added', '@system:authenticated'],
      stock,
    ),
  ]);
  const names = whoCan(context, GET_PODS)
    .graph.cards.filter(({ column }) => column === 0)
    .map(({ name, group }) => group ?? name);
  expect(names.sort()).toEqual(['added', 'built-in', 'eve', 'system:authenticated']);
});

test('a crowd is counted rather than drawn, and the table keeps all of it', async () => {
  const { graph, table } = whoCan(
    await contextWith(grant('r', [reader], ...Array.from({ length: 500 }, (_, index) => `user-${index}`))),
    GET_PODS,
  );
  expect([graph.cards.length < 220, graph.cards.find(({ rest }) => rest).rest, table.size]).toEqual([true, 300, 501]);
});

test('a user’s page has the rights of its OpenShift groups, and a cell opens its grants', async () => {
  const context = await contextWith([
    object('user.openshift.io/v1', 'Group', 'team', { users: ['x'] }),
    grant('a/r', [rule('get bind', 'roles', RBAC)], '@team'),
  ]);
  const { table } = objectPage(context, { ref: 'User//x' });
  expect(rowsOf(table)).toEqual([['in a', 'roles', '✓', '', '', '', '', '', '', '', 'bind', 'high']]);
  const cell = table.page().rows[0].cells[2].select;
  expect(objectPage(context, { ref: 'User//x', cell }).sections[0].items).toMatchObject([{ text: 'RoleBinding a/r' }]);
  expect(() => objectPage(context, { ref: 'User//y' })).toThrow('User y is not in this snapshot');
});

test('manifests may bind default roles without holding them; any other such role makes the answer unknown', async () => {
  const context = contextOf(
    await readObjects([role('r', []), binding('a', 'cluster-admin', ['x']), binding('b', 'theirs', ['y'])]),
  );
  expect(['x', 'y', 'z'].map((as) => canI(context, { as, verb: 'get', resource: 'pods' }).outcome)).toEqual([
    'yes',
    'unknown',
    'no',
  ]);
});

test('one user is checked against a ready-made question, and told how an account is written', async () => {
  const context = await contextWith([account('shop/web'), grant('shop/lister', [rule('list', 'secrets')], 'shop/web')]);
  const ask = (as, namespace) => canI(context, { preset: 'secrets', as, namespace });
  const web = 'system:serviceaccount:shop:web';
  expect([ask(web, 'shop').outcome, ask(web).outcome]).toEqual(['yes', 'no']);
  expect(ask('shop/web', 'shop')).toMatchObject({
    outcome: 'no',
    caption: { warnings: [{ text: expect.stringContaining(web) }] },
  });
});

test('the matrix shows what a wildcard implies, and no filter hides the wildcard', async () => {
  const context = await contextWith([
    grant('all', [rule('delete', '*')], 'x'),
    grant('shop/pods', [rule('get', 'pods events')], 'x'),
  ]);
  const page = (cell) => objectPage(context, { ref: 'User//x', cell });
  const { columns, rows } = page().table.page({ filter: 'pods' });
  const indexOf = (title) => columns.findIndex((column) => column.title === title);
  const cellsOf = (...titles) => rows.map(({ cells }) => titles.map((title) => cells[indexOf(title)].text));
  expect(cellsOf('Resource', 'get', 'list', 'delete')).toEqual([
    ['every resource (*)', '', '', '✓'],
    ['pods', '✓', '', '(✓)'],
  ]);
  expect(page(rows[1].cells[indexOf('delete')].select).sections[0].items).toMatchObject([
    { text: 'ClusterRoleBinding all' },
  ]);
});

test('a limit belongs to its verb, and every matching rule is kept', async () => {
  const rules = [rule('list watch', 'secrets'), rule('get', 'secrets', '', ['one']), rule('list', '*')];
  const context = await contextWith(grant('a/r', rules, 'x'));
  expect(
    rowsOf(whoCan(context).table)
      .slice(1)
      .map((row) => row.slice(1, 3)),
  ).toEqual([
    ['get secrets', 'only in a, only one'],
    ['list, watch secrets', 'only in a'],
  ]);
  const [{ rules: matching }] = canI(context, { as: 'x', verb: 'list', resource: 'secrets', namespace: 'a' }).json()
    .grants;
  expect(matching).toEqual([rules[0], rules[2]]);
});

test('the matrix tells URLs from resources, and does not allow a create that is limited by name', async () => {
  const context = await contextWith(
    grant('r', [rule('get create', 'pods', '', ['one']), { verbs: ['get'], nonResourceURLs: ['*'] }], 'x'),
  );
  expect(rowsOf(objectPage(context, { ref: 'ClusterRole//r' }).table).map((row) => row.slice(0, 5))).toEqual([
    ['pods', '✓', '', '', 'only by apply'],
    ['every URL (*)', '✓', '', '', ''],
  ]);
});
