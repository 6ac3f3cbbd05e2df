import { expect, test } from 'vitest';
import { cellText } from '../../model/view';
import { contextOf, contextWith, readWhole } from '../../testing/contexts';
import { gkePolicy, iamOf } from '../../testing/iam';
import { binding, grant, namespace, rule } from '../../testing/objects';
import { objectProfile } from '../subjects/object';
import { canIList } from './canIList';

const CLUSTER = [
  namespace('shop'),
  grant('readers', [rule('get list', 'deployments/scale', 'apps')], '@team'),
  grant(
    'shop/own',
    [rule('get', 'deployments/scale', 'apps'), rule('get', 'nodes'), rule('get', 'secrets', '', ['key'])],
    'kim',
  ),
];
const linesOf = (table) => table.page({ all: true }).rows.map(({ cells }) => cells.map(cellText).join(' | '));

test('each right has its sources, and one that a RoleBinding cannot give says so', async () => {
  const { table } = canIList(await contextWith(CLUSTER), { as: 'kim', groups: 'team', namespace: 'shop' });
  expect(linesOf(table)).toEqual([
    'deployments.apps/scale | [] | [] | [get list] | RoleBinding shop/own (Role shop/own, only get), ClusterRoleBinding readers (ClusterRole readers, through Group team)',
    'nodes | [] | [] | [get] | RoleBinding shop/own (Role shop/own, no effect in a RoleBinding)',
    'secrets | [] | [key] | [get] | RoleBinding shop/own (Role shop/own)',
  ]);
});

test('a subject’s page has the same lines', async () => {
  const context = await contextWith(CLUSTER);
  const tables = [
    canIList(context, { as: 'kim', everywhere: '1' }).table,
    objectProfile(context, { ref: 'User//kim', tab: 'rules' }).list,
  ];
  const [printed, shown] = tables.map((table) => linesOf(table).map((line) => line.replace(/ [|(].* \| /, ' ')));
  expect([shown, shown.length]).toEqual([printed, 3]);
});

test('a misspelt name or namespace, and a role that was not read, are pointed out', async () => {
  const warningsOf = (context, params) => canIList(context, params).json().warnings.join(' ');
  expect(warningsOf(await contextWith(CLUSTER), { as: 'kin', namespace: 'shpo' })).toMatch(
    /Did you mean kim\?.*Did you mean shop\?/,
  );
  const unread = await contextWith([CLUSTER, binding('more', 'more', ['kim'])], {}, ['ClusterRole']);
  expect(warningsOf(unread, { as: 'kim' })).toContain('The list may be incomplete. ClusterRoleBinding more');
});

test('what a cloud’s IAM gives is listed once, in any letter case', async () => {
  const iam = await iamOf([gkePolicy(['roles/container.viewer', 'user:Kim'])]);
  const context = contextOf(await readWhole(CLUSTER), {}, { iam });
  for (const as of ['Kim', 'kim', 'KIM']) {
    const pods = canIList(context, { as })
      .json()
      .rules.find(({ resource, apiGroup }) => resource === 'pods' && !apiGroup);
    expect(
      pods.sources.map(({ binding }) => binding.kind),
      as,
    ).toEqual(['IAMBinding']);
  }
});
