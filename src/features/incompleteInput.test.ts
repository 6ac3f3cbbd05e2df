import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { consultApart, mayHoldMore } from '../model/gaps';
import { ALL_KINDS, KINDS } from '../model/kinds';
import { demo } from '../sources/demo/demo';
import { readFiles, textInput } from '../sources/files/readFiles';
import { contextOf, NOW } from '../testing/contexts';
import { account, grant, list, project, rule } from '../testing/objects';
import { DEMO_THINGS, waysToAsk, wholeAnswer, writtenOut } from '../testing/questions';
import { QUESTIONS } from './questions';

const { current, baseline, audit } = demo(NOW);
const filler = [
  project('kube-public'),
  account('kube-public/default'),
  ...['kube-system', 'kube-public'].flatMap((name) =>
    grant(`${name}/signer`, [rule('get', 'configmaps')], 'kube-system/default'),
  ),
];
const OBJECTS = [...current.objects, ...filler].map((each) => ({
  ...each,
  metadata: { ...each.metadata, resourceVersion: '1' },
}));
const NAMESPACES = OBJECTS.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
const HELD_KINDS = ALL_KINDS.filter((kind) => OBJECTS.some((each) => each.kind === kind));

const WAYS = waysToAsk(DEMO_THINGS);

/** A folder with a file for each kind. Typed lists show which kinds have no objects. */
function filesOf(objects, without) {
  return ALL_KINDS.filter((kind) => kind !== without).map((kind) => {
    const items = objects.filter((each) => each.kind === kind);
    const text = JSON.stringify({ ...list(items), kind: `${kind}List`, apiVersion: KINDS[kind].apiVersion });
    return { kind, text };
  });
}

const read = (files) =>
  readFiles(
    files.map(({ kind, text }) => ({ ...textInput(`export/${kind}.json`, text), found: true })),
    { now: NOW },
  );

const kindsOf = (all) => all.map(({ kind }) => kind);
const isIn = (name) => (each) => each.metadata.namespace === name;
const isNamespaced = (each) => KINDS[each.kind].namespaced && !KINDS[each.kind].only;

const TAKING_AWAY = {
  'a file': HELD_KINDS.map((kind) => [kind, [kind], () => read(filesOf(OBJECTS, kind))]),
  'the end of a file': HELD_KINDS.map((kind) => [
    kind,
    [kind],
    () => read(filesOf(OBJECTS).map((file) => (file.kind === kind ? { kind, text: file.text.slice(0, -9) } : file))),
  ]),
  'a kind that the server refuses': HELD_KINDS.map((kind) => [
    kind,
    [kind],
    async () => {
      const snapshot = await read(filesOf(OBJECTS, kind));
      return { ...snapshot, coverage: { ...snapshot.coverage, [kind]: { state: 'failed', reason: 'forbidden' } } };
    },
  ]),
  'one namespace': NAMESPACES.map((name) => [
    name,
    kindsOf(OBJECTS.filter(isIn(name))),
    () => read(filesOf(OBJECTS.filter((each) => !isIn(name)(each)))),
  ]),
  'all namespaces but one': NAMESPACES.map((name) => [
    name,
    kindsOf(OBJECTS.filter((each) => isNamespaced(each) && !isIn(name)(each))),
    () => read(filesOf(OBJECTS.filter((each) => !isNamespaced(each) || isIn(name)(each)))),
  ]),
  'an object, by a typo in it': OBJECTS.filter(({ kind }) => kind !== 'ConfigMap').map((object) => [
    `${object.kind} ${object.metadata.name}`,
    [object.kind],
    () =>
      read(
        filesOf(
          OBJECTS.map((each) => (each === object ? { ...each, metadata: { ...each.metadata, name: [] } } : each)),
        ),
      ),
  ]),
};

/** These words beside an account or a group say only what is known of it, and bear on no answer. */
const ACCOUNT_STATE =
  /(State: )?(a pod runs as it|used by [^")]+|account does not exist|pods not read|no pod runs as it)| \(not found\)|,"note":"not found"/g;
const textOf = (written) =>
  JSON.stringify(written, (key, value) => (['gaps', 'notices', 'source', 'mentions'].includes(key) ? undefined : value))
    .replace(ACCOUNT_STATE, '')
    .replace(/ · includes [^"]+|"facts":\["Includes [^\]]+\],|,"members":\[[^\]]+\]/g, '');

let complete;
const completeTexts = [];
const completeText = (index) => (completeTexts[index] ??= textOf(writtenOut(complete[index])));
beforeAll(async () => {
  const context = contextOf(await read(filesOf(OBJECTS)), {}, { baseline, audit });
  complete = WAYS.map((way) => wholeAnswer(context, way));
});

test('the complete cluster answers every question, by every parameter, without a gap', () => {
  expect(complete.filter(({ refusal, gaps }) => refusal || gaps.length)).toEqual([]);
  for (const [name, { params }] of Object.entries(QUESTIONS)) {
    const used = WAYS.filter((way) => way.name === name).flatMap((way) => Object.keys(way.params));
    expect(used, name).toEqual(expect.arrayContaining(Object.keys(params)));
  }
});

test.each(Object.keys(TAKING_AWAY))(
  'without %s, every question gives the same answer or says what it lacks',
  async (sort) => {
    const seen = { same: 0, lacking: 0 };
    const tried = new Set();
    const property = fc.asyncProperty(fc.constantFrom(...TAKING_AWAY[sort]), async ([what, removed, snapshot]) => {
      // Most sorts have fewer cases than there are runs.
      if (tried.has(snapshot)) return;
      tried.add(snapshot);
      const context = contextOf(await snapshot(), {}, { baseline, audit });
      const namesRemoved = ({ kind, state, reason }) =>
        removed.includes(kind) || reason.includes(what) || (state === 'partial' && NAMESPACES.includes(what));
      for (const [index, way] of WAYS.entries()) {
        const label = `without ${what}: ${way.name} ${JSON.stringify(way.params)}`;
        const answer = wholeAnswer(context, way);
        const { value: written, gaps: late } = consultApart(() => writtenOut(answer));
        expect(kindsOf(answer.gaps), `${label} consults more while it is shown`).toEqual(
          expect.arrayContaining(kindsOf(late)),
        );
        if (answer.refusal) expect(answer.refusal, label).toMatch(/not in this snapshot/);
        // A gap about something else would be no warning of this.
        else if (answer.gaps.some(namesRemoved))
          expect(answer.caption?.gaps ?? answer.gaps, label).toEqual(answer.gaps);
        // What stands beside its outcome is advice on the question, taken from whatever was read.
        else if (way.name === 'canI')
          expect([answer.outcome, written.json.grants], label).toEqual([
            complete[index].outcome,
            complete[index].json().grants,
          ]);
        else if (way.name === 'why')
          expect([answer.outcome, written.json.cause], label).toEqual([
            complete[index].outcome,
            complete[index].json().cause,
          ]);
        // These two describe the input itself.
        else if (!['sources', 'clusterInfo'].includes(way.name))
          expect(textOf(written), label).toBe(completeText(index));
        if (answer.outcome === 'no') expect(complete[index].outcome, label).toBe('no');
        seen[mayHoldMore(answer.gaps) ? 'lacking' : 'same']++;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
    expect(Math.min(seen.same, seen.lacking)).toBeGreaterThan(20);
  },
);
