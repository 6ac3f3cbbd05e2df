import { expect, test } from 'vitest';
import { demo } from '../../sources/demo/demo';
import { contextOf, contextWith, NOW, readWhole, rowsOf } from '../../testing/contexts';
import { miscounts } from '../../testing/counts';
import { binding, ENFORCE, EVERYTHING, namespace, pod, podSpec, role } from '../../testing/objects';
import { QUESTIONS } from '../questions';
import { keyFigures } from './keyFigures';
import { overview } from './overview';
import { risks } from './risks';

const { current, baseline } = demo(NOW);

/** The table that each screen shows for a figure's link. */
const TABLES = {
  '/namespaces': (context, params) => QUESTIONS.namespaces(context, params).table,
  '/holders': (context, params) => QUESTIONS.holders(context, params).table,
  '/plan': (context, params) => QUESTIONS.plan(context, params).table,
  '/findings': (context, params) => QUESTIONS.findingGroup(context, params).table,
  '/seeds': (context, params) => QUESTIONS.seeds(context, params).table,
};

const without = (kind) => ({
  ...current,
  objects: current.objects.filter((each) => each.kind !== kind),
  coverage: { ...current.coverage, [kind]: { state: 'failed', reason: 'forbidden' } },
});

const CONTEXTS = {
  'the demo': () => contextOf(current, {}, { baseline }),
  'hidden names': () => contextOf(current, { hideNames: true }, { baseline }),
  'a what-if': () => contextOf(current, { without: ['ClusterRoleBinding//gitops-applier'] }),
  ...Object.fromEntries(
    ['Namespace', 'Pod', 'ClusterRole', 'Shoot'].map((kind) => [`no ${kind} read`, () => contextOf(without(kind))]),
  ),
};

test.each(Object.keys(CONTEXTS))('with %s, every figure opens exactly its rows', (name) => {
  const context = CONTEXTS[name]();
  const { steps, holders, groups, seeds } = risks(context);
  const figures = [overview(context).lacking, ...steps, ...holders, ...groups, ...seeds];
  expect(figures.length).toBeGreaterThan(12);
  for (const { label, amount, link } of figures)
    expect(TABLES[link.path](context, link.params).size, label).toBe(amount);
});

test.each(Object.keys(CONTEXTS))('with %s, the map has every namespace once, and each level lists its own', (name) => {
  const context = CONTEXTS[name]();
  const listedBy = (params) => rowsOf(QUESTIONS.namespaces(context, params).table).map(([first]) => first);
  const namesIn = (regions) => regions.flatMap(({ tiles }) => tiles.map((tile) => tile.name)).sort();
  const { regions } = overview(context);
  expect(namesIn(regions)).toEqual(listedBy({}).sort());
  for (const region of regions) expect(listedBy(region.link.params).sort(), region.id).toEqual(namesIn([region]));
});

test.each(Object.keys(CONTEXTS))('with %s, each count equals what it opens', (name) => {
  expect(miscounts(CONTEXTS[name]())).toEqual([]);
});

test('the headline counts what is known, and does not reassure about the rest', async () => {
  expect(overview(contextOf(current)).caption.title).toBe('5 of 16 namespaces need a Pod Security label change');
  const { caption, regions } = overview(contextOf(without('Namespace')), { by: 'enforced' });
  expect(caption.title).toMatch(/may need|Too little was read/);
  expect(regions.map(({ tone }) => tone)).not.toContain('good');
  expect(regions.flatMap(({ tiles }) => tiles.map(({ mark }) => mark))).not.toContain('settled');
  const settled = [namespace('a', { [ENFORCE]: 'privileged' }), pod('a/p', podSpec({ hostNetwork: true }))];
  expect(overview(await contextWith([settled, namespace('b')], {}, ['DaemonSet'])).caption.title).toBe(
    'No label change is due in 1 of 2 namespaces; 1 could not be checked',
  );
});

test('a namespace without a label is not green, whatever it should get', async () => {
  const context = await contextWith([namespace('shop'), pod('shop/web')]);
  expect(overview(context, { by: 'suggested' }).regions).toMatchObject([
    { tone: 'bad', tiles: [{ enforced: 'no label', shouldGet: 'restricted', differs: true }] },
  ]);
});

const ALL = role('all', [EVERYTHING]);
const adminGroup = { ...binding('ops', 'all', []), subjects: [{ kind: 'Group', name: 'ops' }] };

test('a group whose members are not known never reads as no people', async () => {
  const admins = async (...objects) => keyFigures(await contextWith([ALL, ...objects]))[0];
  expect(await admins(adminGroup)).toMatchObject({
    amount: 0,
    isFloor: true,
    value: expect.stringMatching(/^\d groups?$/),
  });
  expect(await admins(adminGroup, binding('ann', 'all', ['ann']))).toMatchObject({
    isAtLeast: true,
    value: '1',
    label: 'person is cluster-admin',
    note: expect.stringMatching(/with unknown members/),
  });
});

test('one admin in place of another is a change, and without an earlier snapshot there is none', async () => {
  const [now, earlier] = await Promise.all(['ann', 'bob'].map((who) => readWhole([ALL, binding(who, 'all', [who])])));
  expect(keyFigures(contextOf(now, {}, { baseline: earlier }))[0].change).toMatchObject({ added: 1, removed: 1 });
  const changesOf = (others) => keyFigures(contextOf(now, {}, others)).map(({ change }) => change?.tone);
  expect(changesOf({ baseline: now })).toEqual(Array(4).fill('muted'));
  expect(changesOf({})).toEqual(Array(4).fill(undefined));
});

test('no figure that rests on unread input is a plain number', () => {
  for (const { id, isAtLeast, value } of keyFigures(contextOf(without('ClusterRoleBinding'))))
    expect(isAtLeast || value === 'None found', id).toBe(true);
});

test('a new way to cluster-admin since the earlier snapshot comes first; a harmless change does not', async () => {
  const before = [namespace('shop'), role('all', [EVERYTHING]), binding('open', 'all', ['system:anonymous'])];
  const topicsWith = async (...added) => {
    const context = contextOf(await readWhole([...before, ...added]), {}, { baseline: await readWhole(before) });
    return risks(context).steps.map(({ topic }) => topic);
  };
  expect((await topicsWith(binding('new', 'all', ['ann']))).slice(0, 2)).toEqual(['new-admins', 'critical']);
  expect((await topicsWith(role('idle', [EVERYTHING])))[0]).toBe('critical');
  expect(await topicsWith()).not.toContain('new-admins');
});

test('the gravest findings lead, though milder ones are new', () => {
  const { groups } = risks(contextOf(current, {}, { baseline }));
  expect(groups.map(({ severity }) => severity)).toEqual(Array(5).fill('high'));
});

test('where bindings were not read, a count of holders is a floor', async () => {
  const floors = async (unread) =>
    risks(await contextWith([namespace('shop')], {}, unread)).holders.map(({ isFloor }) => isFloor);
  expect(await floors([])).not.toContain(true);
  expect(await floors(['ClusterRoleBinding'])).not.toContain(false);
});
