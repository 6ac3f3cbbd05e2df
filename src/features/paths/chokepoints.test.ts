import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refKey } from '../../model/ref';
import { contextWith, rowsOf } from '../../testing/contexts';
import { account, ENFORCE, EVERYTHING, grant, namespace, RBAC, rule } from '../../testing/objects';
import { cuts } from './cuts';
import { paths } from './paths';
import { pathsGraph } from './pathsGraph';

const runPods = rule('create', 'pods');
const mint = rule('create', 'serviceaccounts/token');
const admins = ['one/root', 'two/root'].map((name) => [
  account(name),
  grant(name.replace('/', '-'), [EVERYTHING], name),
]);

function routeOf({ graph: { cards, routes } }, start) {
  const named = routes.map((route) =>
    route.cards.map((id) => cards.find((card) => card.id === id)).flatMap(({ asEdge, name }) => (asEdge ? [] : name)),
  );
  return named.find(([first]) => first === start);
}

test('a step that works on any admin leads to one card for all, in the table and the JSON too', async () => {
  const context = await contextWith([
    admins,
    grant('anywhere', [runPods], 'wide'),
    grant('one/r', [runPods], 'narrow'),
  ]);
  const drawn = pathsGraph(context, {});
  expect([routeOf(drawn, 'wide'), routeOf(drawn, 'narrow')]).toEqual([
    ['wide', 'any of 2 cluster-admin accounts', 'cluster-admin'],
    ['narrow', 'root', 'cluster-admin'],
  ]);
  expect(rowsOf(drawn.table).find(([name]) => name === 'wide')[2]).toContain('Take over any of 2 accounts, such as');
  const steps = Object.fromEntries(
    paths(context, {})
      .json()
      .subjects.map(({ subject, steps: [first] }) => [subject.name, first]),
  );
  expect([steps.wide, steps.narrow]).toMatchObject([
    { isTargetNeeded: false, otherTargets: [{ namespace: 'two', name: 'root' }] },
    { isTargetNeeded: true, otherTargets: undefined },
  ]);
});

test('an account that a longer path avoids is no chokepoint', async () => {
  const context = await contextWith([
    admins,
    account('ci/runner'),
    ['one/r', 'ci/r'].map((name) => grant(name, [mint], 'x')),
    grant('two/r', [mint], 'ci/runner'),
  ]);
  const drawn = pathsGraph(context, {});
  expect(routeOf(drawn, 'x')).toEqual(['x', 'via root', 'cluster-admin']);
  expect(rowsOf(drawn.table).find(([name]) => name === 'x')[2]).toContain('is not enough');
});

test('an account whose removal was not tried is unknown, and not called avoidable', async () => {
  const teams = Array.from({ length: 81 }, (_, at) => [
    account(`team-${at}/root`),
    grant(`root-${at}`, [EVERYTHING], `team-${at}/root`),
    grant(`team-${at}/r`, [mint], `owner-${at}`),
  ]);
  const { subjects } = paths(await contextWith(teams), {}).json();
  const verdicts = subjects.flatMap(({ steps }) => steps.map(({ isTargetNeeded }) => isTargetNeeded));
  expect(verdicts.filter((isNeeded) => isNeeded !== true)).toEqual([null]);
  expect(verdicts).toHaveLength(81);
});

test('removing the people who are admin is not offered as a fix', async () => {
  const context = await contextWith([admins[0], grant('people', [EVERYTHING], 'ann', 'bob')]);
  expect(cuts(context, {}).first.map(({ change }) => change.text)).toEqual(['Remove ClusterRoleBinding one-root']);
});

const ACCOUNTS = ['a/one', 'a/two', 'b/one', 'c/one'];
const randomGrants = fc.array(
  fc.tuple(
    fc.constantFrom('', 'a/', 'a/', 'b/', 'b/', 'c/', 'c/'),
    fc.constantFrom(
      mint,
      runPods,
      EVERYTHING,
      rule('get', 'secrets'),
      rule('impersonate', 'groups', '', ['team']),
      rule('impersonate', 'serviceaccounts', '', ['one']),
      rule('bind', 'clusterroles', RBAC),
      rule('create', 'rolebindings', RBAC),
    ),
    fc.constantFrom(...ACCOUNTS, 'x', 'y', '@team', '@system:serviceaccounts:a'),
  ),
  { minLength: 4, maxLength: 12 },
);

test.each([{ goal: 'admin' }, { goal: 'node' }, { preset: 'secrets', namespace: 'b' }])(
  'to %o, whoever is drawn through a subject, or counted for a fix, is cut off by its removal',
  async (aim) => {
    const seen = { dependent: 0, choices: 0, fixes: 0 };
    await fc.assert(
      fc.asyncProperty(randomGrants, async (grants) => {
        const objects = [
          ['a', 'b', 'c'].map((name) => namespace(name, { [ENFORCE]: name === 'c' ? 'privileged' : 'restricted' })),
          ACCOUNTS.map((path) => account(path)),
          grant('root', [EVERYTHING], 'c/one'),
          grants.map(([scope, one, subject], index) => grant(`${scope}r${index}`, [one], subject)),
        ];
        const reaching = async (...without) =>
          paths(await contextWith(objects, { without }), aim)
            .json()
            .subjects.map(({ subject }) => refKey(subject));
        const context = await contextWith(objects);
        const { cards, routes } = pathsGraph(context, aim).graph;
        const cardOf = (id) => cards.find((card) => card.id === id);
        seen.choices += cards.filter(({ isChoice }) => isChoice).length;
        for (const { id, ref } of cards.filter((card) => card.ref)) {
          const behind = routes.filter((route) => route.cards.indexOf(id) > 0);
          const left = behind.length ? await reaching(refKey(ref)) : [];
          for (const route of behind) expect(left).not.toContain(refKey(cardOf(route.cards[0]).ref));
          seen.dependent += behind.length;
        }
        const before = (await reaching()).length;
        for (const { key, amount } of cuts(context, aim).first) {
          expect(before - (await reaching(key)).length).toBe(amount);
          seen.fixes++;
        }
      }),
      { seed: 25, numRuns: 40 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
  },
);
