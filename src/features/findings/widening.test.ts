import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, permissionsOf } from '../../apiserver/permissions';
import { contextOf, contextWith, readWhole } from '../../testing/contexts';
import { account, binding, grant, namespace, podSpec, RBAC, role, rule, workload } from '../../testing/objects';
import { review } from '../review/review';
import { objectProfile as objectPage } from '../subjects/object';
import { encodeExtent, isWiderThan, isWithinEncoded } from './extent';
import { findings } from './findings';

const [READ, SECRETS, ALL_SECRETS] = [rule('get list', 'pods'), rule('get list', 'secrets'), rule('*', 'secrets')];
const sharing = (...names) =>
  names.map((name) => workload('Deployment', `shop/${name}`, podSpec({ serviceAccountName: 'web' })));
const BASE = [namespace('shop'), namespace('ops'), account('shop/web')];
const wild = (...bindings) => [role('r', [ALL_SECRETS]), ...bindings];
const minting = (...subjects) => [
  account('ops/root'),
  binding('root', 'cluster-admin', ['ops/root']),
  role('cluster-admin', [rule('*', '*', '*')]),
  grant('ops/r', [rule('create', 'serviceaccounts/token')], ...subjects),
];

/** For each check: narrower, as accepted, and wider. */
const CASES = [
  [
    'dangerous-grant',
    ...[[rule('get', 'secrets')], [SECRETS], [SECRETS, READ]].map((rules) =>
      grant('r', rules, '@system:authenticated'),
    ),
  ],
  [
    'dangerous-grant',
    ...[[SECRETS], [ALL_SECRETS], [rule('*', '*')]].map((rules) => grant('r', rules, 'shop/default')),
  ],
  [
    'anonymous-access',
    ...[[rule('get', 'pods', '', ['one'])], [rule('get', 'pods')], [READ]].map((rules) =>
      grant('r', rules, 'system:anonymous'),
    ),
  ],
  [
    'wildcard-rule',
    wild(binding('shop/b', 'r', ['ann'])),
    wild(binding('b', 'r', ['ann'])),
    wild(binding('b', 'r', ['ann', 'bob'])),
  ],
  [
    'wildcard-rule',
    wild(),
    wild(binding('shop/b', 'r', ['ann'])),
    wild(binding('shop/b', 'r', ['ann']), binding('ops/b', 'r', ['ann'])),
  ],
  [
    'shared-controller-account',
    ...[[rule('get', 'pods')], [READ], [READ, SECRETS]].map((rules) => [
      sharing('a', 'b'),
      grant('shop/r', rules, 'shop/web'),
    ]),
  ],
  [
    'shared-controller-account',
    ...['ab', 'abc', 'abcd'].map((names) => [sharing(...names), grant('shop/r', [READ], 'shop/web')]),
  ],
  ['missing-account', ...[[READ], [READ, SECRETS], [READ, ALL_SECRETS]].map((rules) => grant('r', rules, 'shop/gone'))],
  ['missing-role', ...['a', 'ab', 'abc'].map((names) => binding('b', 'gone', [...names]))],
  [
    'subject-matches-nobody',
    ...[[READ], [READ, SECRETS], [READ, ALL_SECRETS]].map((rules) => grant('r', rules, 'system:authenticated')),
  ],
  ['admin-path', minting('ann'), minting('ann', 'bob'), minting('ann', 'bob', 'cy')],
];

test.each(CASES)('an accepted %s comes back when it widens, and only then (%#)', async (check, ...versions) => {
  const snapshots = await Promise.all(versions.map((objects) => readWhole([BASE, objects])));
  const isIt = (each) => each.check === check && each.objects[0].name !== 'root';
  const { id } = findings(contextOf(snapshots[1]), { all: '1' }).json().findings.find(isIt);
  const policy = { name: 'p', rules: [], accepted: [{ id, reason: 'r', owner: 'o', expires: '2099-01-01' }] };
  const contexts = snapshots.map((each) => contextOf(each, {}, { policy }));
  const isAccepted = (context) => findings(context, { all: '1' }).json().accepted.length === 1;
  expect(contexts.map(isAccepted)).toEqual([true, true, false]);
  expect(snapshots.map((each) => isAccepted(contextOf(each, { hideNames: true }, { policy })))).toEqual([
    true,
    true,
    false,
  ]);
  expect(contexts.map((context) => /VOID/.test(review(context, {}).html()))).toEqual([false, false, true]);
  const isNew = (snapshot) =>
    findings(contextOf(snapshot, {}, { baseline: snapshots[1] }), { all: '1' })
      .json()
      .findings.find(isIt).new;
  expect(snapshots.map(isNew)).toEqual([false, false, true]);
});

test('an id without an extent, as older policy files hold, ends when a comparison shows a widening', async () => {
  const [before, after] = await Promise.all(
    [[READ], [READ, SECRETS]].map((rules) => readWhole([BASE, sharing('a', 'b'), grant('shop/r', rules, 'shop/web')])),
  );
  const policy = {
    name: 'p',
    rules: [],
    accepted: [
      { id: 'shared-controller-account ServiceAccount/shop/web', reason: 'r', owner: 'o', expires: '2099-01-01' },
    ],
  };
  const accepted = (current) =>
    findings(contextOf(current, {}, { policy, baseline: before }), {}).json().accepted.length;
  expect([accepted(before), accepted(after)]).toEqual([1, 0]);
});

const some = (...words) => fc.uniqueArray(fc.constantFrom(...words), { minLength: 1, maxLength: 2 });
const rules = fc.array(
  fc.record({
    verbs: some('get', 'delete', 'bind', '*'),
    apiGroups: some('', 'apps', '*'),
    resources: some('pods', 'pods/exec', '*/exec', '*'),
    resourceNames: fc.option(some('a', 'b'), { nil: undefined }),
  }),
  { minLength: 1, maxLength: 3 },
);

test('an extent is within another just where RBAC’s own matching says so', () =>
  fc.assert(
    fc.property(rules, rules, (now, earlier) => {
      const isWithin = permissionsOf(now).every((each) => covers(earlier, each));
      expect(isWiderThan(permissionsOf(now), permissionsOf(earlier))).toBe(!isWithin);
      expect(isWithinEncoded(permissionsOf(now), encodeExtent(permissionsOf(earlier)))).toBe(isWithin);
    }),
    { seed: 2, numRuns: 1500 },
  ));

const rulesFound = async (objects) =>
  findings(await contextWith([BASE, objects]), {})
    .json()
    .findings.map((each) => each.rule);

test.each(['serving.knative.dev/v1', 'apps/v1beta2', 'v1'])('the API group %s matches nothing', async (group) =>
  expect(await rulesFound(grant('r', [rule('get', 'services', group)], 'ann'))).toContain('version-in-api-group'),
);

test('one agent’s DaemonSets for two architectures may share an account', async () => {
  const agents = (...archs) => [
    grant('r', [READ], 'shop/web'),
    archs.map((arch, index) =>
      workload(
        'DaemonSet',
        `shop/a${index}`,
        podSpec({ serviceAccountName: 'web', nodeSelector: { 'kubernetes.io/arch': arch } }),
      ),
    ),
  ];
  expect(await rulesFound(agents('amd64', 'arm64'))).not.toContain('shared-controller-account');
  expect(await rulesFound(agents('amd64', 'amd64'))).toContain('shared-controller-account');
});

test('a role is held by whoever holds a role that it is aggregated into', async () => {
  const into = (name) => ({ labels: { [`${RBAC}/aggregate-to-${name}`]: 'true' } });
  const whole = (name, metadata) =>
    role(name, [], metadata, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: into(name).labels }] } });
  const context = await contextWith([
    role('part', [READ], into('view')),
    whole('view', into('edit')),
    whole('edit'),
    binding('shop/b', 'edit', ['ann']),
  ]);
  const { items } = objectPage(context, { ref: 'ClusterRole//part' }).sections.find(({ title }) =>
    title.startsWith('Holders'),
  );
  expect(items).toMatchObject([{ text: 'ann', sub: expect.stringContaining('in shop, through ClusterRole edit') }]);
});
