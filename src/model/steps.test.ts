import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { consult, noteGaps } from './gaps';
import { memoize } from './memoize';
import { Task } from './pauses';
import { sortInSteps, stepwise } from './steps';

let time = 0;
beforeEach(() => vi.stubGlobal('performance', { now: () => time }));
afterEach(() => vi.unstubAllGlobals());

/** Runs a task to its end, and tells how long each slice took. */
function inSlices(compute, sliceMs) {
  const [task, slices] = [new Task(compute, sliceMs), []];
  for (;;) {
    const startedAt = time;
    const done = task.run();
    slices.push(time - startedAt);
    if (done) return { ...done, slices };
  }
}

test('each step is done once, however often the work pauses, and its gaps still count', () =>
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(99)), { minLength: 1 }), fc.integer({ min: 1, max: 9 }), (lists, sliceMs) => {
      const [inSteps, gaps] = [stepwise(), lists.map((_, at) => ({ reason: `list ${at}` }))];
      let calls = 0;
      const slowly = (value) => {
        [calls, time] = [calls + 1, time + 1];
        return value;
      };
      const sorted = (steps, list, at) => {
        steps.once(() => noteGaps([slowly(gaps[at])]));
        return sortInSteps(steps, list, slowly);
      };
      const work = (steps) => lists.map((list, at) => steps.once((inner) => sorted(inner, list, at)));
      const { value, slices } = inSlices(() => consult(() => inSteps(lists, undefined, work)), sliceMs);
      expect(value).toEqual({ value: lists.map((list) => list.toSorted((a, b) => a - b)), gaps });
      expect(calls).toBe(lists.length + lists.flat().length);
      expect(Math.max(...slices)).toBeLessThanOrEqual(sliceMs);
    }),
    { seed: 1 },
  ));

test('a loop keeps pausing though its items remember things that nobody asks for again', () => {
  const [inSteps, items] = [stepwise(), Array.from({ length: 100 }, (_, at) => at)];
  const doubled = memoize(({ item }) => {
    time++;
    return item * 2;
  });
  const work = (steps) => steps.map(items, (item) => doubled({ item }));
  const { value, slices } = inSlices(() => inSteps(items, undefined, work), 10);
  expect(value).toEqual(items.map((item) => item * 2));
  expect(Math.max(...slices)).toBe(10);
});

test('steps that are done are not taken again when later work pauses', () => {
  const [inSteps, items] = [stepwise(), Array.from({ length: 50 }, (_, at) => at)];
  const loop = (key) => inSteps(items, key, (steps) => steps.map(items, () => time++));
  const { slices } = inSlices(() => [loop('first'), loop('second')], 10);
  expect(slices.reduce((sum, each) => sum + each)).toBe(100);
});

test('work comes to an end even where no pause finds anything again', () => {
  const [inSteps, items] = [stepwise(), Array.from({ length: 50 }, (_, at) => at)];
  const slowly = memoize(() => time++);
  const work = () =>
    inSteps({}, undefined, (steps) => steps.once((inner) => inner.map(items, () => slowly({})).length));
  expect(inSlices(work, 5).value).toBe(50);
});

test('the steps of work that has ended are not used again', () => {
  const [inSteps, owner] = [stepwise(), {}];
  const run = (value) => inSlices(() => inSteps(owner, 'key', (steps) => steps.once(() => value)), 10).value;
  expect([run('first'), run('second')]).toEqual(['first', 'second']);
});
