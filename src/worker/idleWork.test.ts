import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IdleWork } from './idleWork';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('work waits for quiet, gives way to a question, and is taken up again after it', async () => {
  let isBusy = false;
  const [idle, log] = [new IdleWork(() => isBusy), []];
  const job = (name) => async (signal) => {
    await new Promise((wake) => setTimeout(wake, 100));
    log.push(signal.aborted ? `${name} stopped` : name);
  };
  idle.add('answers', job('outdated'));
  idle.add('answers', job('answers'));
  await vi.advanceTimersByTimeAsync(1050);
  idle.pause();
  isBusy = true;
  idle.add('filter', job('filter'));
  await vi.advanceTimersByTimeAsync(5000);
  expect(log).toEqual(['answers stopped']);

  isBusy = false;
  idle.add('filter', job('filter'));
  await vi.advanceTimersByTimeAsync(5000);
  expect(log).toEqual(['answers stopped', 'answers', 'filter']);
});
