import { expect, test } from 'vitest';
import { hasFirstResult, WITH_FIRST_RESULT } from '../model/firstResults';
import { mayHoldMore } from '../model/gaps';
import { refKey } from '../model/ref';
import { demo } from '../sources/demo/demo';
import { contextOf, contextWith, NOW } from '../testing/contexts';
import { account, namespace } from '../testing/objects';
import { DEMO_THINGS, waysToAsk, wholeAnswer } from '../testing/questions';
import { excerptOf } from '../workspace/excerpt';
import { fingerprint } from './findings/acceptance';
import { judged } from './findings/judged';
import { QUESTIONS } from './questions';

const { current, baseline } = demo(NOW);
const whole = contextOf(current);
const sizes = (namespaces) => ({ namespaces, objects: 100, leastSaving: 1 });
const excerpts = [1, 2, 3, 5, 8].map((namespaces) => excerptOf(whole, sizes(namespaces)));

const LISTS = {
  findings: (context) => judged(context).findings.map(fingerprint),
  'subjects with a path': (context) =>
    QUESTIONS.paths(context)
      .json()
      .subjects.map(({ subject }) => refKey(subject)),
  'readers of Secrets': (context) =>
    QUESTIONS.whoCan(context, { verb: 'get', resource: 'secrets' })
      .json()
      .subjects.map(({ subject }) => refKey(subject)),
};

test.each(Object.entries(LISTS))('the %s of a first result are some of those of the whole answer', (_, listOf) => {
  const all = listOf(whole);
  for (const excerpt of excerpts) expect(listOf(excerpt).filter((each) => !all.includes(each))).toEqual([]);
  expect(listOf(excerpts[0]).length).toBeGreaterThan(0);
});

test('a first result is marked as one, and knows that there may be more', () => {
  for (const way of waysToAsk(DEMO_THINGS).filter(({ name }) => hasFirstResult(name))) {
    const { caption, graph, refusal } = wholeAnswer(excerpts[1], way);
    if (!refusal) expect((caption ?? graph.caption).isFirst, way.name).toBe(true);
  }
  expect(QUESTIONS.risks(excerpts[1]).figures.filter(({ isFloor }) => !isFloor)).toEqual([]);
  expect(LISTS.findings(excerpts[1]).length).toBeLessThan(LISTS.findings(whole).length);
  expect(mayHoldMore(QUESTIONS.review(excerpts[1]).gaps)).toBe(true);
});

test('a first result calls no identity on a path needed, since another namespace may offer a way round it', () => {
  const neededIn = (context) =>
    QUESTIONS.paths(context)
      .json()
      .subjects.flatMap(({ steps }) => steps.filter(({ isTargetNeeded }) => isTargetNeeded));
  expect(neededIn(whole).length).toBeGreaterThan(0);
  expect(excerpts.flatMap(neededIn)).toEqual([]);
});

test('a small cluster, a comparison and a what-if have no first result', () => {
  expect(excerptOf(whole)).toBeUndefined();
  expect(excerptOf(contextOf(current, {}, { baseline }), sizes(2))).toBeUndefined();
  const without = [
    `ClusterRoleBinding//${current.objects.find(({ kind }) => kind === 'ClusterRoleBinding').metadata.name}`,
  ];
  expect(excerptOf(contextOf(current, { without }), sizes(2))).toBeUndefined();
});

test('every first result can be prepared, without parameters and on any platform', async () => {
  const plain = await contextWith([namespace('shop'), account('shop/web')]);
  for (const name of WITH_FIRST_RESULT)
    expect(() => QUESTIONS[name](excerptOf(plain, { ...sizes(1), leastSaving: 0 })), name).not.toThrow();
});
