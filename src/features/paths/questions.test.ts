import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextWith, rowsOf } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  namespace,
  RBAC,
  role,
  rule,
  spell,
} from '../../testing/objects';
import { cuts } from './cuts';
import { paths } from './paths';
import { pathsFrom } from './pathsFrom';

const mint = rule('create', 'serviceaccounts/token');
const cluster = [
  ['prod', 'staging'].map((name) => namespace(name, { [ENFORCE]: 'restricted' })),
  account('staging/sync'),
  grant('prod/read', [rule('get', 'secrets')], 'staging/sync'),
  grant('staging/mint', [mint], 'sam'),
];
const TO_SECRETS = { verb: 'get', resource: 'secrets', namespace: 'prod' };
const distances = ({ subjects }) =>
  Object.fromEntries(subjects.map(({ subject, steps }) => [spell(subject), steps.length]));

test('a permission has its holders, and those who get there', async () => {
  const answer = paths(await contextWith(cluster), TO_SECRETS);
  expect([answer.caption.title, distances(answer.json())]).toEqual([
    '2 subjects can get secrets in prod directly, and 1 more indirectly',
    { '@system:masters': 0, 'staging/sync': 0, sam: 1 },
  ]);
});

test('a role without sensitive permissions can be bound on the way', async () => {
  const context = await contextWith([
    role('viewer', [rule('get', 'configmaps')]),
    grant('prod/r', [rule('bind', 'clusterroles', RBAC, ['viewer']), rule('create', 'rolebindings', RBAC)], 'x'),
  ]);
  expect(distances(paths(context, { ...TO_SECRETS, resource: 'configmaps' }).json()).x).toBe(1);
});

test.each([
  [{ ...TO_SECRETS, namespace: 'prdo' }, { namespace: 'prod' }],
  [{ ...TO_SECRETS, resource: 'secrest' }, { resource: 'secrets' }],
  [{ ...TO_SECRETS, verb: 'list' }, { verb: 'read' }],
  [{ ...TO_SECRETS, namespace: undefined }, { namespace: 'prod' }],
])('a question that narrowly misses, %o, offers %o', async (params, meant) => {
  const { warnings } = paths(await contextWith(cluster), params).caption;
  expect(warnings.flatMap(({ instead = [] }) => instead.map((each) => each.params))).toContainEqual(meant);
});

test('a cut leads to its effect on the same goal', async () => {
  const { rows } = cuts(await contextWith(cluster), TO_SECRETS).table.page();
  const {
    path,
    params: { without, ...asked },
  } = rows[1].cells.at(-1).link;
  const answer = paths(await contextWith(cluster, { without: [without] }), asked);
  expect([path, answer.caption.title, rowsOf(answer.moved)]).toEqual([
    '/paths',
    '2 subjects can get secrets in prod, and no indirect path was found; the what-if cuts off 1 subject',
    [['sam', '1 step', 'no path']],
  ]);
});

test.each([
  [{ verb: 'get', resource: 'nodes', namespace: 'prod' }, 'prod'],
  [{ verb: 'get', resource: '/metrics', name: 'web' }, 'web'],
])('a field of %o that no request carries is pointed out', async (params, typed) => {
  expect(paths(await contextWith(cluster), params).json().warnings).toContainEqual(expect.stringContaining(typed));
});

const fallen = ({ permissions }) =>
  permissions.map(({ namespace: place, risks, heldBy }) => [place, risks.map(({ risk }) => risk), spell(heldBy)]);

test('from one subject: the identities, and each permission with its place and holder', async () => {
  const context = await contextWith([
    cluster,
    grant('shared/exec', [rule('create', 'pods/exec')], '@system:serviceaccounts:staging'),
  ]);
  const json = pathsFrom(context, { from: 'User/sam' }).json();
  expect([distances(json), fallen(json)]).toEqual([
    { 'staging/sync': 1 },
    [
      ['staging', ['tokens'], 'sam'],
      ['prod', ['secrets'], 'staging/sync'],
      ['shared', ['exec'], '@system:serviceaccounts:staging'],
    ],
  ]);
});

test('it says when an attacker becomes cluster-admin', async () => {
  const context = await contextWith([cluster, grant('all', [EVERYTHING], 'staging/sync')]);
  expect(['User/sam', 'sa/staging/sync'].map((from) => pathsFrom(context, { from }).caption.title)).toEqual([
    'If sam is compromised, an attacker becomes cluster-admin in 1 step',
    'If staging/sync is compromised, an attacker is cluster-admin',
  ]);
});

test('a role that was not read makes it unknown', async () => {
  const answer = pathsFrom(await contextWith([binding('b', 'unread', ['x'])], {}, ['ClusterRole']), { from: 'User/x' });
  expect([answer.caption.title, answer.unknown.size]).toEqual(['x has a role that could not be checked', 1]);
});

test.each(['ServiceAccount/staging/sync', 'sa/staging/sync', 'staging/sync', 'system:serviceaccount:staging:sync'])(
  '%s names the account',
  async (from) => expect(spell(pathsFrom(await contextWith(cluster), { from }).json().from)).toBe('staging/sync'),
);

test.each([
  ['User/samm', 'User/sam'],
  ['Group/sam', 'User/sam'],
  ['ServiceAccount/prod/sync', 'ServiceAccount/staging/sync'],
])('%s gets a warning that offers %s', async (from, meant) => {
  expect(pathsFrom(await contextWith(cluster), { from }).caption.warnings[0].instead).toMatchObject([
    { params: { from: meant } },
  ]);
});

test('an account without its namespace is refused, with the likely one', async () => {
  const context = await contextWith(cluster);
  expect(() => pathsFrom(context, { from: 'ServiceAccount/sync' })).toThrow(
    'Did you mean ServiceAccount/staging/sync?',
  );
});

const SUBJECTS = ['x', 'y', 'a/one', 'a/two', 'b/one', '@team', '@system:serviceaccounts:a'];
const randomGrants = fc.array(
  fc.tuple(
    fc.constantFrom('', 'a/', 'a/', 'b/', 'b/'),
    fc.constantFrom(
      mint,
      rule('create', 'pods'),
      rule('get', 'secrets'),
      rule('impersonate', 'groups', '', ['team']),
      rule('impersonate', 'serviceaccounts', '', ['one']),
      rule('bind', 'clusterroles', RBAC),
      rule('create', 'rolebindings', RBAC),
    ),
    fc.constantFrom(...SUBJECTS),
  ),
  { minLength: 4, maxLength: 12 },
);

test('the search forwards and the one backwards agree on every distance', () =>
  fc.assert(
    fc.asyncProperty(randomGrants, async (grants) => {
      const context = await contextWith([
        ['a', 'b'].map((name) => namespace(name)),
        ['a/one', 'a/two', 'b/one'].map((path) => account(path)),
        grants.map(([scope, one, subject], index) => grant(`${scope}r${index}`, [one], subject)),
      ]);
      const backwards = distances(paths(context, { preset: 'secrets', namespace: 'b' }).json());
      for (const [, , from] of grants) {
        const lengths = pathsFrom(context, { from: from.replace('@', 'Group/') })
          .json()
          .permissions.filter(
            ({ namespace: place, risks }) =>
              (place ?? 'b') === 'b' && risks.some(({ risk }) => risk === 'secrets' || risk === 'everything'),
          )
          .map(({ steps }) => steps.length);
        expect(Math.min(...lengths), from).toBe(backwards[from] ?? Infinity);
      }
    }),
    { seed: 14, numRuns: 120 },
  ));
