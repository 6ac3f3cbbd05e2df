import type { Cluster } from '../../apiserver/cluster';
import { ALL_RULES } from '../../apiserver/match';
import { groupBy, sortBy } from '../../model/collections';
import { derive, deriveIndex } from '../../model/derive';
import type { Binding, Role } from '../../model/objects';
import { type Ref, ref } from '../../model/ref';
import { isAnonymous } from '../../model/subjects';
import { RBAC_GROUP } from '../../model/wellKnown';

export const roleRefOf = ({ roleRef, metadata }: Binding): Ref =>
  roleRef.kind === 'Role' ? ref(roleRef.kind, roleRef.name, metadata.namespace) : roleRef;

export const CLUSTER_ADMIN: Role = {
  apiVersion: `${RBAC_GROUP}/v1`,
  kind: 'ClusterRole',
  metadata: { name: 'cluster-admin' },
  rules: ALL_RULES,
};

export const roleOf = (cluster: Cluster, binding: Binding): Role | undefined => findRole(cluster, roleRefOf(binding));

export function findRole(cluster: Cluster, { kind, name, namespace }: Ref): Role | undefined {
  if (kind === 'Role') return cluster.get('Role', name, namespace);
  // Every server has cluster-admin, read or not.
  const isImplied = () => name === 'cluster-admin' && !cluster.coverage.showsStored('ClusterRole');
  return cluster.get('ClusterRole', name) ?? (isImplied() ? CLUSTER_ADMIN : undefined);
}

/** In an order that does not depend on the order of the files, so that neither does any explanation. */
export const bindingsIn = (cluster: Cluster, namespace: string | undefined): Binding[] =>
  sortBy(
    cluster.inNamespace(namespace ? 'RoleBinding' : 'ClusterRoleBinding', namespace),
    ({ metadata }) => metadata.name,
  );

export const allBindings = derive((cluster: Cluster): Binding[] =>
  [undefined, ...cluster.namespacesWith('RoleBinding')].flatMap((namespace) => bindingsIn(cluster, namespace)),
);

export const allRoles = derive((cluster: Cluster): Role[] => [...cluster.all('ClusterRole'), ...cluster.all('Role')]);

const bindingsByRole = deriveIndex((cluster: Cluster) =>
  groupBy(allBindings(cluster), (binding) => roleOf(cluster, binding)),
);

export function bindingsOfRole(cluster: Cluster, role: Role): Binding[] {
  if (role.kind === 'ClusterRole') cluster.coverage.check('ClusterRoleBinding');
  cluster.coverage.check('RoleBinding', role.metadata.namespace);
  return bindingsByRole(cluster).get(role) ?? [];
}

/** For what a platform shows of itself by a binding's name. */
export const clusterBinding = (cluster: Cluster, name: string): Binding | undefined =>
  cluster.get('ClusterRoleBinding', name);

/** Once for each such RoleBinding. */
export const namespacesBindingAnonymous = (cluster: Cluster): string[] =>
  cluster
    .all('RoleBinding')
    .filter(({ subjects }) => subjects?.some(isAnonymous))
    .map(({ metadata }) => metadata.namespace ?? '');

/** Once for each account that a ClusterRoleBinding names, those of cluster-admins first. */
export const namespacesOfClusterWideAccounts = (cluster: Cluster): string[] =>
  sortBy(cluster.all('ClusterRoleBinding'), ({ roleRef }) => Number(roleRef.name !== 'cluster-admin')).flatMap(
    ({ subjects = [] }) => subjects.flatMap(({ namespace }) => namespace ?? []),
  );
