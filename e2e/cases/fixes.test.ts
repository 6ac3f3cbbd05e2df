import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes } from '../../src/features/changes/changes';
import { findings } from '../../src/features/findings/findings';
import { fix } from '../../src/features/fixes/fix';
import { restrict } from '../../src/features/openshift/restrict';
import { workloads } from '../../src/features/podSecurity/workloads';
import { contextOf } from '../../src/testing/contexts';
import { lacksShared, shared } from '../support/available';
import { readShared, sharedContext } from '../support/shared';

const applying = async (cluster, change) =>
  contextOf(await readShared(cluster), {}, { manifests: await readShared(change) });

describe.skipIf(lacksShared())('fixes for recorded clusters', () => {
  test('four in five of the add-ons’ findings of medium and above have a fix, and each first fix works', async () => {
    const context = await sharedContext('cases/addons/addons-cluster.json');
    const grave = findings(context, {})
      .json()
      .findings.filter(({ severity }) => !['low', 'info'].includes(severity));
    const fixable = grave.filter(({ fixes }) => fixes.length);
    expect(fixable.length / grave.length).toBeGreaterThan(0.8);
    const faults = fixable.flatMap(({ id }) =>
      fix(context, { findings: id }).checks.flatMap(({ tone, text, lines }) =>
        tone === 'bad' ? `${id}: ${text} ${lines}` : [],
      ),
    );
    expect(faults).toEqual([]);
  });

  test('a wildcard role in the way to restricted gives way to the same role without SCCs', async () => {
    const context = await sharedContext('conformance/scc-admission/addons/snapshot.json');
    expect(JSON.stringify(restrict(context, { name: 'argocd' }).sections)).toContain('the same role without SCCs');
    expect(fix(context, { restrict: 'argocd' }).checks.filter(({ tone }) => tone === 'bad')).toEqual([]);
  });

  test.each([
    ['25-apply-selector', 'sel'],
    ['26-apply-host-port', 'port2'],
  ])('after the apply of %s the workload is still privileged', async (name, workload) => {
    const context = await applying(`cases/upstream/${name}/cluster.json`, `cases/upstream/${name}/change.yaml`);
    expect(
      workloads(context)
        .json()
        .workloads.find((each) => each.name === workload).level,
    ).toBe('privileged');
  });

  test('the server puts a default binding’s subject back', async () => {
    const [change, cluster] = readdirSync(shared('cases/reports'))
      .filter((name) => name.startsWith('61'))
      .sort();
    const { warnings } = changes(await applying(`cases/reports/${cluster}`, `cases/reports/${change}`)).json();
    expect(warnings).toContainEqual(expect.stringMatching(/next starts.*autoupdate/));
  });
});
