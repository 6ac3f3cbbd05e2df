import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shortNames } from '../../model/clusters';
import { demo } from '../../sources/demo/demo';
import { readFiles, textInput } from '../../sources/files/readFiles';
import { contextOf, contextWith, KEY, NOW, readObjects, rowsOf } from '../../testing/contexts';
import {
  account,
  binding,
  ENFORCE,
  EVERYTHING,
  grant,
  list,
  namespace,
  object,
  role,
  rule,
  spell,
} from '../../testing/objects';
import { randomRbac, randomReview } from '../../testing/randomRbac';
import { createContext } from '../../workspace/createContext';
import { reviewStatus } from '../access/reviews';
import { findingsAcross, findingsPart } from './findings';
import { clustersAcross, fleetPart } from './fleet';
import { fleetOf } from './join';
import { offboardAcross, offboardPart } from './offboarding';
import { whoCanAcross, whoCanPart } from './whoCan';

/** Each cluster is its objects, a context, or as a text the reason why it was not read. */
async function asked(clusters, part, params) {
  const members = Object.entries(clusters).map(async ([name, given]) => {
    if (typeof given === 'string') return { id: name, name, problem: given };
    const context = Array.isArray(given) ? await contextWith([namespace('shop'), given]) : await given;
    // As it crosses between workers.
    return { id: name, name, part: structuredClone(part(context, params)) };
  });
  return fleetOf(await Promise.all(members));
}

const compared = async (clusters) => clustersAcross(await asked(clusters, fleetPart));
const drifting = async (clusters) => (await compared(clusters)).json().drift.map(({ subject }) => spell(subject));
const members = (name, ...users) => object('user.openshift.io/v1', 'Group', name, { users });
const SECRETS = [rule('get list', 'secrets')];
const admin = (...subjects) => grant('admin', [EVERYTHING], ...subjects);

describe('rights are compared by what they allow', () => {
  test('other names and another split of the rules are no difference', async () => {
    const answer = await compared({
      prod: grant('shop/read', SECRETS, 'ann'),
      test: [grant('shop/a', [rule('get', 'secrets')], 'ann'), role('b', SECRETS), binding('shop/b', 'b', ['ann'])],
    });
    expect([answer.json().drift, answer.drift.size]).toEqual([[], 0]);
  });

  test('a right that everyone has elsewhere is reported for everyone, and not for the user', async () =>
    expect(
      await drifting({ prod: grant('r', SECRETS, 'ann'), test: grant('r', SECRETS, '@system:authenticated') }),
    ).toEqual(['@system:authenticated']));

  test('a wider scope is a difference, worded by place, with only what the other lacks', async () => {
    const answer = await compared({
      prod: grant('r', [...SECRETS, rule('get', 'pods')], 'ann'),
      test: [grant('shop/r', SECRETS, 'ann'), grant('pods', [rule('get', 'pods')], 'ann')],
    });
    expect(rowsOf(answer.drift)).toEqual([['ann', 'Only in prod', 'Read Secrets', 'no']]);
    expect(answer.drift.page({}).rows[0].cells[3].sub).toBe('but other rights');
    const [{ clusters }] = answer.json().drift;
    expect(clusters.prod[0].permissions.map(({ verb, resource }) => `${verb} ${resource}`)).toEqual([
      'get secrets',
      'list secrets',
    ]);
  });

  test('a member is listed where the membership differs, and a group where its bindings do', async () => {
    const prod = [admin('@ops'), members('ops', 'ann', 'bob')];
    expect(await drifting({ prod, test: [admin('@ops'), members('ops', 'bob')] })).toEqual(['ann']);
    expect(await drifting({ prod, test: [members('ops', 'ann', 'bob')] })).toEqual(['@ops']);
  });

  test('a third cluster that gives the right to a group is not said to lack it', async () => {
    const ops = members('ops', 'ann');
    const clusters = { prod: [ops, admin('ann')], test: [ops, admin('@ops')], edge: [ops] };
    expect(rowsOf((await compared(clusters)).drift)).toContainEqual([
      'ann',
      'Not in edge',
      'Everything',
      'Everything',
      'no',
    ]);
    const perhaps = { prod: [ops, admin('ann')], test: admin('@ops'), edge: [ops] };
    expect(rowsOf((await compared(perhaps)).drift)).toContainEqual([
      'ann',
      'Found only in prod',
      'Everything',
      'unknown',
      'no',
    ]);
  });

  test('whenever the authorizers of two clusters disagree, the user or one of its groups is reported', () =>
    fc.assert(
      fc.asyncProperty(
        randomRbac,
        randomRbac,
        fc.array(randomReview, { minLength: 150, maxLength: 150 }),
        async (one, other, reviews) => {
          const half = one.map((each, index) => (index % 7 ? each : other[index]));
          const [a, b] = await Promise.all([one, half].map((objects) => contextWith(objects)));
          const reported = (await compared({ a, b })).json().drift.map(({ subject }) => spell(subject));
          for (const { groups, ...review } of reviews) {
            const [, , space, name] = review.user.split(':');
            // No request for a node carries a namespace.
            if (review.resourceAttributes?.resource === 'nodes') continue;
            const own = [
              'system:authenticated',
              ...(name ? ['system:serviceaccounts', `system:serviceaccounts:${space}`] : []),
            ];
            const [here, there] = [a, b].map((context) => reviewStatus(context, { ...review, groups: own }).allowed);
            const causes = [name ? `${space}/${name}` : review.user, ...own.map((each) => `@${each}`)];
            if (here !== there)
              expect(
                causes.filter((each) => reported.includes(each)),
                JSON.stringify(review),
              ).not.toEqual([]);
          }
          expect(await drifting({ a, again: contextWith(one.toReversed()) })).toEqual([]);
        },
      ),
      { seed: 27, numRuns: 40 },
    ));
});

describe('what was not read is unknown', () => {
  test('a cluster that could not be read keeps its row and column, and no total is exact', async () => {
    const answer = await compared({ prod: admin('ann'), test: admin('ann'), edge: 'The login has expired.' });
    expect(answer.caption.title).toBe('No differences found in the 2 clusters that were read');
    expect(rowsOf(answer.table)[2]).toEqual(['edge', ...Array(5).fill('unknown')]);
    expect(rowsOf(answer.people)).toContainEqual(['ann', 'cluster-admin', 'cluster-admin', 'unknown']);
    expect(answer.totals.map(({ isFloor }) => isFloor)).toEqual([true, true, true, true]);
    expect(answer.json().clusters[2]).toEqual({ name: 'edge', error: 'The login has expired.' });
  });

  test('bindings that were refused are no difference, and no sameness either', async () => {
    const answer = await compared({ prod: admin('ann'), test: contextWith(admin('ann'), {}, ['ClusterRoleBinding']) });
    expect([answer.json().drift, answer.json().mayDiffer.length]).toEqual([[], 1]);
    expect(rowsOf(answer.drift)).toEqual([['ann', 'Found only in prod', 'Everything', 'unknown']]);
    expect(answer.caption.gaps[0].reason).toBe('in test, forbidden');
    expect(answer.caption.title).toBe('1 subject may differ between 2 clusters');
  });

  test('where bindings were refused, no one is said to be absent', async () => {
    const clusters = { prod: admin('ann'), test: contextWith(admin('ann'), {}, ['ClusterRoleBinding']) };
    expect(rowsOf((await compared(clusters)).people)).toContainEqual(['ann', 'cluster-admin', 'unknown']);
    const { warnings } = offboardAcross(await asked(clusters, offboardPart, { user: 'ann' })).json();
    expect(warnings).toContainEqual(expect.stringMatching(/^test: Not all bindings were read/));
    expect(warnings.join()).not.toMatch(/names them/);
  });

  test('a right is not "only" in one cluster while another is unknown', async () => {
    const { drift } = await compared({ prod: admin('ann'), test: [], edge: 'The login has expired.' });
    expect(rowsOf(drift)).toEqual([['ann', 'Found only in prod', 'Everything', 'no', 'unknown']]);
  });

  test('namespaces without a label are not said to enforce the same', async () =>
    expect((await compared({ prod: [], test: [] })).caption.title).toBe('No differences found in 2 clusters'));

  test('manifests are not said to lack what the platform ships', async () => {
    const shipped = grant('system:kube-scheduler', SECRETS, 'system:kube-scheduler');
    const git = contextOf(await readObjects([namespace('shop'), ...grant('r', SECRETS, 'bob')]));
    expect(await drifting({ live: [shipped, admin('ann')], git })).toEqual(['ann', 'bob']);
  });

  test('a name that was given is kept, whatever another cluster is called', () =>
    expect(shortNames([{ context: 'prod' }, { name: 'prod' }])).toEqual(['prod 2', 'prod']));

  test('roles that were not read are compared by name', async () => {
    const manifests = async (...objects) => contextOf(await readObjects(objects));
    const prod = manifests(binding('b', 'vendor', ['ann']), binding('c', 'other', ['bob']));
    expect(await drifting({ prod, test: manifests(binding('renamed', 'vendor', ['ann'])) })).toEqual(['bob']);
  });

  test('someone may be in a group whose members this cluster does not list', async () => {
    const clusters = { prod: [admin('@ops'), members('ops', 'ann')], test: admin('@ops') };
    const answer = await compared(clusters);
    expect(rowsOf(answer.people)).toEqual(
      expect.arrayContaining([
        ['ann', 'cluster-admin', 'unknown'],
        ['2 groups', 'cluster-admin', 'cluster-admin'],
      ]),
    );
    expect(answer.json().drift).toEqual([]);
    const who = whoCanAcross(await asked(clusters, whoCanPart, { verb: 'get', resource: 'secrets' }));
    expect(rowsOf(who.table)).toContainEqual(['ann', 'yes', 'unknown']);
  });
});

test('users are joined by name, and service accounts never are', async () => {
  const both = [account('shop/ci'), admin('ann', 'shop/ci')];
  const clusters = { prod: both, test: both };
  const { subjects } = whoCanAcross(await asked(clusters, whoCanPart, { verb: 'get', resource: 'secrets' })).json();
  expect(subjects.map(({ subject, clusters: names }) => `${spell(subject)} ${names}`)).toEqual([
    'ann prod,test',
    'shop/ci prod',
    'shop/ci test',
    '@system:masters prod,test',
  ]);
  const { people, totals } = (await compared(clusters)).json();
  expect(people.map(({ name }) => name)).toEqual(['ann', 'system:masters']);
  expect(people[0].clusters.test).toEqual(expect.arrayContaining(['cluster-admin', 'admin', 'secrets']));
  expect(totals.admins.amount).toBe(1);
});

test('namespaces of one name are compared by the level that they enforce', async () => {
  const labelled = (levels) =>
    Object.entries(levels).map(([name, level]) => namespace(name, level && { [ENFORCE]: level }));
  const answer = await compared({
    prod: labelled({ pay: 'restricted', web: 'baseline', ci: 'baseline', own: 'privileged' }),
    test: labelled({ pay: 'privileged', web: 'baseline', ci: undefined }),
  });
  expect(rowsOf(answer.levels)).toEqual([
    ['ci', 'baseline', 'no label'],
    ['pay', 'restricted', 'privileged'],
  ]);
  expect(answer.otherLevels).toBe(
    '1 namespace enforces the same wherever it exists. 1 namespace has no label anywhere, and the servers’ defaults are not known. 1 namespace was found in only one cluster.',
  );
});

describe('the demo', () => {
  const demos = (options = {}) =>
    Object.fromEntries(['shop', 'shop-us', 'staging'].map((id) => [id, createContext(demo(NOW, id), options, KEY)]));

  test('differs alike with its names hidden, and hidden names do not mix with real ones', async () => {
    const [real, hidden] = [await compared(demos()), await compared(demos({ hideNames: true }))];
    expect(hidden.caption.title).toBe(real.caption.title);
    expect(JSON.stringify(real.json())).toMatch(/contractors.*payments/);
    expect(JSON.stringify(hidden.json())).not.toMatch(/contractors|payments|example\.com|Demo/);
    const mixed = await compared({ ...demos(), staging: demos({ hideNames: true }).staging });
    expect(mixed.json().clusters[2].error).toMatch(/same key/);
  });

  test('lists a finding once for the clusters that share it, and accepts it only where the policy does', async () => {
    const rows = rowsOf(findingsAcross(await asked(demos(), findingsPart)).table);
    const clustersOf = (words) => rows.filter(([, text]) => words.test(text)).map(([, , names]) => names);
    expect(clustersOf(/backup-operator.* can become cluster-admin/)).toEqual(['shop, shop-us, staging']);
    expect(clustersOf(/gitops\/applier has admin rights/)).toEqual(['shop-us, staging']);
  });
});

test('finding nothing reassures only where every cluster was read in full', async () => {
  const titleOf = async (clusters) => findingsAcross(await asked(clusters, findingsPart)).caption.title;
  expect(await titleOf({ a: [], b: [] })).toBe('No problems found in 2 clusters');
  expect(await titleOf({ a: [], b: 'The server did not answer.' })).toMatch(/^Not everything could be checked/);
});

describe('files of different clusters', () => {
  const base = [namespace('shop'), ...grant('a', SECRETS, 'ann'), ...grant('b', SECRETS, 'bob')];
  const conflictOf = async (...files) => {
    const inputs = files.map((objects, index) => textInput(`${index}.json`, JSON.stringify(list(objects.flat()))));
    return (await readFiles(inputs, { now: NOW })).notices.find(({ type }) => type === 'conflict');
  };

  test('overlays of one base are told apart', async () =>
    expect(
      await conflictOf([base, admin('ann')], [base, admin('bob')], [base, grant('c', SECRETS, 'cy')]),
    ).toMatchObject({
      clusters: [0, 1, 2],
    }));

  test('a copy, a few replaced objects and charts that share a namespace are one cluster', async () => {
    const many = Array.from({ length: 8 }, (_, index) => role(`r${index}`, SECRETS));
    expect(await conflictOf([base], [base])).toBeUndefined();
    expect(
      await conflictOf(
        [many],
        [0, 1, 2].map((index) => role(`r${index}`, [EVERYTHING])),
      ),
    ).toBeUndefined();
    expect(await conflictOf([base], [namespace('shop'), admin('ann')])).toBeUndefined();
  });
});
