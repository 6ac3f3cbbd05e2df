import { expect, test } from 'vitest';
import { hasFirstResult, WITH_FIRST_RESULT } from '../model/firstResults';
import { mayHoldMore } from '../model/gaps';
import { demo } from '../sources/demo/demo';
import { claimsOf, excerptWith } from '../testing/claims';
import { contextOf, contextWith, NOW, rowsOf } from '../testing/contexts';
import { account, namespace } from '../testing/objects';
import { DEMO_THINGS, waysToAsk, wholeAnswer } from '../testing/questions';
import { excerptOf } from '../workspace/excerpt';
import { QUESTIONS } from './questions';

const { current, baseline } = demo(NOW);
const whole = contextOf(current);
const excerpts = [1, 2, 3, 5, 8].map((namespaces) => excerptWith(whole, namespaces));

test('all that a first result claims is true of the whole cluster', () => {
  const all = claimsOf(whole);
  expect(excerpts.flatMap(claimsOf).filter((each) => !all.includes(each))).toEqual([]);
  expect(claimsOf(excerpts[0]).length).toBeGreaterThan(20);
  expect(claimsOf(excerpts[0]).length).toBeLessThan(all.length);
});

test('a first result lists no role as unbound and no subject as harmless', () => {
  const shown = ['roles', 'subjects'].map((name) => JSON.stringify(rowsOf(QUESTIONS[name](excerpts[0]).table)));
  expect(shown.map((rows) => /cluster-admin/.test(rows) && !/no one found|nothing sensitive/.test(rows))).toEqual([
    true,
    true,
  ]);
});

test('a first result is marked as one, and knows that there may be more', () => {
  for (const way of waysToAsk(DEMO_THINGS).filter(({ name, params }) => hasFirstResult(name, params))) {
    const { caption, graph, refusal } = wholeAnswer(excerpts[1], way);
    if (!refusal) expect((caption ?? graph.caption).isFirst, way.name).toBe(true);
  }
  expect(QUESTIONS.risks(excerpts[1]).figures.filter(({ isFloor }) => !isFloor)).toEqual([]);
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

test('a small cluster has no first result', () => {
  expect(excerptOf(whole)).toBeUndefined();
});

test('in a comparison or a what-if, a first result is about the cluster afterwards, and calls nothing new', () => {
  const without = ['ClusterRoleBinding//gitops-applier'];
  for (const context of [contextOf(current, {}, { baseline }), contextOf(current, { without })]) {
    const [all, excerpt] = [claimsOf(context), excerptWith(context, 8)];
    expect(claimsOf(excerpt).filter((each) => !all.includes(each))).toEqual([]);
    expect(QUESTIONS.findings(excerpt).news).toBe(0);
  }
  expect(claimsOf(excerptWith(contextOf(current, { without }), 8))).not.toEqual(claimsOf(excerpts.at(-1)));
  expect([hasFirstResult('findingGroup', { new: '1' }), hasFirstResult('review', { changed: '1' })]).toEqual([
    false,
    false,
  ]);
});

test('every first result can be prepared, without parameters and on any platform', async () => {
  const plain = await contextWith([namespace('shop'), account('shop/web')]);
  for (const name of WITH_FIRST_RESULT) expect(() => QUESTIONS[name](excerptWith(plain, 1)), name).not.toThrow();
});

test('a first result counts the namespace that a what-if edits', () => {
  const namesIn = ({ cluster }) => cluster.all('Namespace').map(({ metadata }) => metadata.name);
  expect(namesIn(excerptWith(whole, 2))).not.toContain('payments');
  expect(namesIn(excerptWith(contextOf(current, { without: ['RoleBinding/payments/owners'] }), 2))).toContain(
    'payments',
  );
});
