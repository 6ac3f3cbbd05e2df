import { describe, expect, test } from 'vitest';
import { claimsOf, excerptWith } from '../../src/testing/claims.js';
import { lacksShared } from '../support/available.js';
import { sharedContext } from '../support/shared.js';

describe.skipIf(lacksShared())('all that a first result claims is true of the whole cluster', () => {
  test.each([
    'cases/addons/addons-cluster.json',
    'conformance/scc-admission/random/snapshot.json',
    'conformance/gardener/random-1/garden.json',
  ])('%s', async (path) => {
    const whole = await sharedContext(path);
    const [all, first] = [new Set(claimsOf(whole)), [1, 20].flatMap((size) => claimsOf(excerptWith(whole, size)))];
    expect(first.length).toBeGreaterThan(0);
    expect(first.filter((each) => !all.has(each))).toEqual([]);
  });
});
