import { expect, test } from 'vitest';
import { namespaceNames } from '../apiserver/namespaces';
import { syncerOutcome } from '../plugins/openshift/syncer';
import { contextWith } from '../testing/contexts';
import { account } from '../testing/objects';
import { allocated, sccBinding, stockSccs } from '../testing/randomOpenShift';
import { applyChanges, resyncedBy } from './applyChanges';

const PLACES = ['one', 'two', 'three'];

test.each([
  ['one/app', ['one']],
  ['@system:serviceaccounts:two', ['two']],
  ['@system:serviceaccounts', PLACES],
  ['@system:authenticated', PLACES],
  ['@team', []],
  ['system:serviceaccount:one:app', []],
])('when %s joins or leaves a ClusterRoleBinding, the label syncer follows in %j', async (subject, expected) => {
  const [without, including] = [[], [subject]].map((more) => sccBinding('wide', 'privileged', 'kim', ...more));
  const open = async (wide) =>
    (await contextWith([stockSccs(), PLACES.map((name) => [allocated(name), account(`${name}/app`)]), wide])).cluster;
  const [narrow, wide] = [await open(without), await open(including)];
  const [one, other] = [narrow, wide].map((each) => each.get('ClusterRoleBinding', 'wide'));
  const differing = namespaceNames(wide).filter(
    (name) => syncerOutcome(narrow, name).level !== syncerOutcome(wide, name).level,
  );
  expect(differing).toEqual(expected.toSorted());
  for (const [start, edit] of [
    [narrow, { before: one, after: other }],
    [wide, { before: other, after: one }],
    [wide, { before: other }],
  ])
    expect(resyncedBy(start, applyChanges(start, { title: '', edits: [edit] }).cluster, [edit])).toEqual(differing);
});
