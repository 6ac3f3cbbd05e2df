import { expect, test } from 'vitest';
import { changes } from '../features/changes/changes';
import { findings } from '../features/findings/findings';
import { risks } from '../features/overview/risks';
import { clusterInfo } from '../features/sources/clusterInfo';
import { demo } from '../sources/demo/demo';
import { contextOf, NOW, readObjects, readWhole } from '../testing/contexts';
import { binding, EVERYTHING, role } from '../testing/objects';

const admin = role('all', [EVERYTHING]);
const since = binding('since', 'all', ['system:anonymous']);
const tried = {
  ...binding('tried', 'all', []),
  subjects: [{ kind: 'Group', name: 'system:unauthenticated' }],
};

test.each([
  [{}, 'baseline', ['since', 'tried'], /the earlier snapshot objects.json .*counting both the what-if/],
  [{ against: 'cluster' }, 'cluster', ['tried'], /the cluster without the what-if, leaving the earlier snapshot aside/],
])('with a baseline and a what-if, under %j all compare against the %s', async (options, against, added, words) => {
  const others = { baseline: await readWhole([admin]), manifests: await readObjects([tried]) };
  for (const hideNames of [true, false]) {
    const context = contextOf(await readWhole([admin, since]), { ...options, hideNames }, others);
    const [changed, found] = [changes(context).json(), findings(context).json()];
    const bindings = changed.subjects.map(({ gained }) => gained[0].binding.name).sort();
    const fresh = found.findings.filter((each) => each.new && each.check === 'anonymous-access');
    expect(fresh.map(({ objects }) => objects[0].name).sort()).toEqual(bindings);
    expect([changed.against, found.against, clusterInfo(context).choiceOfPair]).toEqual(Array(3).fill(against));
    expect(findings(context).gate('critical').failing).toBe(added.length);
    if (hideNames) continue;
    expect(bindings).toEqual(added);
    for (const { caption } of [changes(context), findings(context)]) expect(caption.notes.join()).toMatch(words);
    expect(risks(context).caption.notes.join()).toMatch(words);
  }
});

test('the demo’s own baseline gives way to a what-if, unless it is asked for', () => {
  const { current, baseline } = demo(NOW);
  const againstOf = (options) => findings(contextOf(current, options, { baseline })).json().against;
  const without = ['ClusterRole//cluster-admin'];
  expect([{}, { without }, { without, against: 'baseline' }].map(againstOf)).toEqual([
    'baseline',
    'cluster',
    'baseline',
  ]);
  expect(() => againstOf({ against: 'both' })).toThrow('Choose from baseline, cluster');
});
