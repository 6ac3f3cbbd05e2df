import { describe, expect, test } from 'vitest';
import { miscounts, misleadingLinks } from '../../src/testing/counts';
import { lacksShared } from '../support/available';
import { sharedContext } from '../support/shared';

describe.skipIf(lacksShared())('on the recorded clusters', () => {
  test.each([
    'cases/addons/addons-cluster.json',
    'cases/addons/manifests',
    'cases/exports/two-namespaces',
    'conformance/hardened/snapshot.json',
    'conformance/rbac/snapshot.json',
    'conformance/openshift/stock/snapshot.json',
    'conformance/scc-admission/addons/snapshot.json',
  ])('%s: counts equal what they open, and a workload’s link opens its verdict', async (path) => {
    const context = await sharedContext(path);
    expect([miscounts(context), misleadingLinks(context)]).toEqual([[], []]);
  });
});
