import { describe, expect, test } from 'vitest';
import { changes } from '../../src/features/changes/changes';
import { findings } from '../../src/features/findings/findings';
import { sccLevels } from '../../src/features/openshift/sccs';
import { contextOf, rowsOf } from '../../src/testing/contexts';
import { spell } from '../../src/testing/objects';
import { lacksShared } from '../support/available';
import { readShared, sharedContext } from '../support/shared';

const read = (...paths) => readShared(...paths.map((path) => `cases/history/${path}`));
const compare = async (before, ...after) => contextOf(await read(...after), {}, { baseline: await read(before) });
const found = (context, check) =>
  findings(context, {})
    .json()
    .findings.filter((each) => each.check === check);
const named = (context, check) =>
  found(context, check)
    .map(({ objects }) => `${objects[0].kind} ${spell(objects[0])}`)
    .sort();

describe.skipIf(lacksShared())('upstream changes that went wrong', () => {
  test('kubernetes#67224: a plain add-on name, then deprecated roles and redundant bindings', async () => {
    expect(named(contextOf(await read('k8s-67224/before')), 'clobberable-name')).toHaveLength(4);
    const renamed = await compare('k8s-67224/before', 'k8s-67224/after');
    expect(changes(renamed).json().subjects).toEqual([]);
    const upgraded = contextOf(await read('k8s-67224/before', 'k8s-67224/after'));
    expect(named(upgraded, 'redundant-binding')).toEqual([
      'ClusterRoleBinding cloud-provider',
      'RoleBinding kube-system/cloud-provider',
    ]);
    expect(found(upgraded, 'deprecated-role').map(({ evidence }) => evidence.split('.')[0])).toEqual(
      Array(2).fill('It is still bound to ServiceAccount kube-system/cloud-provider'),
    );
  });

  test('origin#14633: list without watch and upper-case names, until they were fixed', async () => {
    const faults = async (state) => {
      const context = await compare('origin-14633/before', `origin-14633/${state}`);
      const own = ['list-without-watch', 'rule-never-matches']
        .flatMap((check) => found(context, check))
        .filter(({ objects }) => objects[0].name.includes('sdn-controller'));
      return own.map(({ evidence }) => evidence).join(' ');
    };
    for (const fault of [/list on hostsubnets/, /networkPolicies/]) {
      expect(await faults('after')).toMatch(fault);
      expect(await faults('fixed')).not.toMatch(fault);
    }
    const upperCase = async (state) =>
      found(contextOf(await read(`origin-14633/${state}`)), 'rule-never-matches')
        .filter(({ severity }) => severity === 'high')
        .map(({ evidence }) => evidence.match(/“(.+?)”/)[1])
        .sort();
    expect([await upperCase('after'), await upperCase('fixed')]).toEqual([['configMaps', 'networkPolicies'], []]);
  });

  test('a new cluster has no findings; an upgraded one has leftovers, whichever side it is on', async () => {
    const [fresh, upgraded] = ['upgraded-cluster/fresh-1.34.json', 'upgraded-cluster/upgraded-1.17-to-1.34.json'];
    expect(findings(contextOf(await read(fresh)), {}).json().findings).toEqual([]);
    const [forward, backward] = [
      changes(await compare(fresh, upgraded)).json(),
      changes(await compare(upgraded, fresh)).json(),
    ];
    expect(forward.leftovers.length).toBeGreaterThan(0);
    expect(forward.leftovers.map((each) => ({ ...each, side: 'baseline' }))).toEqual(backward.leftovers);
    expect(forward.leftovers.every(({ side }) => side === 'cluster')).toBe(true);
  });

  test('a shipped SCC that strict YAML parsers refuse', async () => {
    expect(
      rowsOf(sccLevels(await sharedContext('cases/files/scc-nested-container.yaml')).table).map(([name]) => name),
    ).toEqual(['nested-container']);
  });
});
