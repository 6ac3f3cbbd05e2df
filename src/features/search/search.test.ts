import { expect, test } from 'vitest';
import { contextWith } from '../../testing/contexts';
import { account, grant, namespace, rule, workload } from '../../testing/objects';
import { search } from './search';

const context = await contextWith([
  namespace('shop'),
  account('shop/deployer-old'),
  account('shop/deployer'),
  account('role/admin'),
  workload('Deployment', 'shop/web'),
  grant('shop/deployer', [rule('get', 'pods')], 'shop/deployer'),
  grant('reader', [rule('get', 'pods')], 'kim'),
]);
const DEPLOYER = { kind: 'ServiceAccount', namespace: 'shop', name: 'deployer' };

test.each([
  ['ServiceAccount/shop/deployer', DEPLOYER],
  ['serviceaccounts/shop/deployer', DEPLOYER],
  ['sa/deployer', DEPLOYER],
  ['"system:serviceaccount:shop:deployer"', DEPLOYER],
  ['RoleBinding/shop/deployer', { kind: 'RoleBinding', namespace: 'shop', name: 'deployer' }],
  ['ClusterRole//reader', { kind: 'ClusterRole', name: 'reader' }],
  ['clusterrolebinding.rbac.authorization.k8s.io/reader', { kind: 'ClusterRoleBinding', name: 'reader' }],
  ['deployment.apps/web', { kind: 'Deployment', namespace: 'shop', name: 'web' }],
  ['User/kim', { kind: 'User', name: 'kim' }],
  ['role/admin', { kind: 'ServiceAccount', namespace: 'role', name: 'admin' }],
])('%s finds its object first', (text, target) => {
  expect(search(context, { text }).hits[0]?.target).toEqual(target);
});

test('a kind before the slash leaves out the other kinds', () => {
  expect(search(context, { text: 'Role/shop/deployer' }).hits.map(({ target }) => target.kind)).toEqual(['Role']);
});
