import { expect, test } from 'vitest';
import { dueAt, updateOf } from './shownAnswers';

const changes = { ofRights: 0 };
const waitAfter = (costs, now) => dueAt({ answeredAt: 0, costs, changes }, now);

test('a dear answer waits longer than a cheap one, and less for a change of rights than of pods', () => {
  const [ofPods, ofRights] = [{ ofRights: 0 }, { ofRights: 1 }];
  expect(waitAfter([10, 10], ofPods)).toBe(250);
  expect(waitAfter([1000, 1000], ofPods)).toBe(60_000);
  expect(waitAfter([60_000, 60_000], ofPods)).toBe(120_000);
  expect(waitAfter([2000, 2000], ofRights)).toBe(2000);
});

test('a slow update, a first answer and one that is current cause no wait', () => {
  expect(waitAfter([2000, 10], { ofRights: 0 })).toBe(250);
  expect(waitAfter([], { ofRights: 0 })).toBe(0);
  expect(waitAfter([2000, 2000], changes)).toBe(0);
});

test('an update holds the fields that differ, and names only those that stay', () => {
  const update = updateOf({ map: [1], title: 'b', added: undefined }, { map: [1], title: 'a', gone: 1 });
  expect(update).toStrictEqual({ same: ['map'], fields: { title: 'b', added: undefined } });
});
