import { expect, test } from 'vitest';
import { LatestRead } from './latestRead';

test('only the last read gives its content or its error, whichever ends first', async () => {
  const [reading, ends] = [new LatestRead(), []];
  const start = () => reading.start(() => new Promise((resolve, reject) => ends.push({ resolve, reject })));
  const all = [start(), start(), start()];
  ends[2].resolve('last');
  ends[1].reject(new Error('of the second'));
  ends[0].resolve('first');
  expect(await Promise.all(all)).toEqual([undefined, undefined, 'last']);
  await expect(reading.start(() => Promise.reject(new Error('cut off')))).rejects.toThrow('cut off');
});
