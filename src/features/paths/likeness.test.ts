import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextOf, readWhole } from '../../testing/contexts';
import { account, ENFORCE, grant, namespace, rule } from '../../testing/objects';
import { NAMESPACES, randomRbac } from '../../testing/randomRbac';
import { paths } from './paths';
import { searchSpaceOf } from './search/searchSpace';

const GROUPS = { ann: ['team'], cy: ['team'], di: ['team'], ed: ['ann', 'team'], flo: ['ann', 'team'] };
const members = {
  name: 'people.csv',
  format: 'csv',
  users: Object.entries(GROUPS).map(([user, groups]) => ({ user, groups })),
};
const sharing = ({ cluster }) => [...searchSpaceOf(cluster).states.values()].filter(([{ like }]) => like);
const pathsOf = (context, goal) => paths(context, { goal }).json().subjects;

test('people with the same groups get the paths that each would get alone', async () => {
  let shared = 0;
  const property = fc.asyncProperty(randomRbac, async (objects) => {
    const places = NAMESPACES.map((name) => [namespace(name), account(`${name}/web`)]);
    const open = async (...more) => contextOf(await readWhole([places, objects, more]), {}, { members });
    const [together, apart] = [await open(), await open(grant('zz', [rule('get', 'events')], ...Object.keys(GROUPS)))];
    expect(sharing(apart)).toEqual([]);
    shared += sharing(together).filter(([{ scopes }]) => scopes.length).length;
    for (const goal of ['admin', 'node']) {
      const [some, others] = [together, apart].map((context) =>
        pathsOf(context, goal).map(({ subject, steps, arrival }) => [subject, steps.length, arrival.how]),
      );
      expect(some).toEqual(others);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(shared).toBeGreaterThan(10);
});

test('someone whom the server exempts by name does not pass for the rest of the group', async () => {
  const snapshot = await readWhole([
    namespace('shop', { [ENFORCE]: 'restricted' }),
    grant('shop/run', [rule('create', 'pods')], '@team'),
  ]);
  const exemptions = { usernames: ['di'], namespaces: [], runtimeClasses: [] };
  const admissionConfig = { name: 'admission.yaml', defaults: {}, exemptions };
  const found = pathsOf(contextOf(snapshot, {}, { members, admissionConfig }), 'node');
  expect(found.map(({ subject }) => subject.name).filter((name) => name in GROUPS)).toEqual(['di']);
});
