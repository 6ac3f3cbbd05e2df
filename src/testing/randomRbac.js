import fc from 'fast-check';
import { binding, RBAC, role } from './objects';

// Few names, so that rules and requests often meet, and the near misses that trip matchers.
export const NAMESPACES = ['red', 'blue'];
const VERBS = ['get', 'list', 'create', 'delete', 'bind'];
const GROUPS = ['', 'apps', RBAC];
const TARGETS = ['pods', 'pods/log', 'secrets', 'deployments', 'deployments/scale', 'nodes', 'namespaces'];
const SUBJECTS = [
  'ann',
  'bob',
  '@ann',
  '@team',
  'red/web',
  'blue/web',
  'system:serviceaccount:red:job',
  '@system:serviceaccounts:red',
  '@system:serviceaccounts',
  '@system:authenticated',
];
export const USERS = [
  'ann',
  'bob',
  'system:serviceaccount:red:web',
  'system:serviceaccount:blue:web',
  'system:serviceaccount:red:job',
];

const one = (values) => fc.constantFrom(...values);
const some = (values, minLength = 1) => fc.uniqueArray(one(values), { minLength, maxLength: 2 });
const maybe = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);

const resourceRule = fc.record({
  verbs: some([...VERBS, '*']),
  apiGroups: some([...GROUPS, '', '*']),
  resources: some([...TARGETS, '*', '*/scale', 'pods/*', 'Pods']),
  resourceNames: fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, some(['one', 'red', '*'], 0)),
});
const urlRule = fc.record({ verbs: some(['get', '*']), nonResourceURLs: some(['/a', '/a/*', '/a*', '/b']) });
const rules = (...sorts) => fc.array(fc.oneof(...sorts), { maxLength: 3 });

/** Roles and bindings under fixed names, so that applying one set replaces the one before. */
export const randomRbac = fc
  .record({
    cluster: fc.tuple(...[0, 1, 2].map(() => rules(resourceRule, resourceRule, urlRule))),
    tiers: fc.tuple(...[0, 1, 2].map(() => one(['a', 'b', 'c']))),
    local: fc.tuple(...NAMESPACES.map(() => rules(resourceRule))),
    subjects: fc.array(some(SUBJECTS, 0), { minLength: 11, maxLength: 11 }),
  })
  .map(({ cluster, tiers, local, subjects }) => [
    ...cluster.map((each, index) => role(`r${index}`, each, { labels: { tier: tiers[index] } })),
    role(
      'inner',
      [],
      { labels: { tier: 'c' } },
      { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { tier: 'a' } }] } },
    ),
    role(
      'outer',
      [],
      {},
      {
        aggregationRule: {
          clusterRoleSelectors: [{ matchExpressions: [{ key: 'tier', operator: 'In', values: ['c'] }] }],
        },
      },
    ),
    ...NAMESPACES.map((name, index) => role(`${name}/r0`, local[index])),
    ...[
      ['r0', 'r0'],
      ['r1', 'r1'],
      ['outer', 'outer'],
      ['lost', 'lost'],
      ['red/a', 'red/r0'],
      ['red/b', 'r0'],
      ['red/c', 'r2'],
      ['red/d', 'inner'],
      ['blue/a', 'blue/r0'],
      ['blue/b', 'r1'],
      ['blue/c', 'blue/r2'],
    ].map(([path, to], index) => binding(path, to, subjects[index])),
  ]);

export const randomAttributes = fc
  .record({
    verb: one(VERBS),
    group: one([...GROUPS, '']),
    target: one(TARGETS),
    name: maybe(one(['one', 'two', 'red', '*'])),
    namespace: maybe(one(NAMESPACES)),
  })
  .map(({ target, ...rest }) => ({ ...rest, resource: target.split('/')[0], subresource: target.split('/')[1] }));

export const randomReview = fc
  .tuple(
    fc.record({
      user: one(USERS),
      groups: some(['team', 'ann', 'system:serviceaccounts:red', 'system:serviceaccounts', 'system:authenticated'], 0),
    }),
    fc.oneof(
      { weight: 6, arbitrary: fc.record({ resourceAttributes: randomAttributes }) },
      fc.record({
        nonResourceAttributes: fc.record({ verb: one(['get', 'post']), path: one(['/a', '/ab', '/a/b', '/b/c']) }),
      }),
    ),
  )
  .map(([who, what]) => ({ ...who, ...what }));
