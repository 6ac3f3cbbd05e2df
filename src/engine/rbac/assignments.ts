import { append, groupBy, memoize, sortBy } from '../../model/collections';
import type { Binding, Role, Rule } from '../../model/objects';
import { type Ref, ref } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { RBAC_GROUP } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { rulesOf } from './aggregation';

/** One subject of one binding. */
export interface Assignment {
  subject: Ref;
  binding: Binding;
  /** Where it applies; none is cluster-wide. */
  namespace: string | undefined;
  /** None where the role is not in the snapshot. */
  role: Role | undefined;
  rules: Rule[];
}

/** An assignment and the rule of it that allows something. */
export interface Grant {
  assignment: Assignment;
  rule: Rule;
}

/** What the API server knows of a caller. */
export interface Identity {
  user?: string;
  groups: string[];
}

export const roleRefOf = ({ roleRef, metadata }: Binding): Ref =>
  ref(roleRef.kind, roleRef.name, roleRef.kind === 'Role' ? metadata.namespace : undefined);

export const CLUSTER_ADMIN: Role = {
  apiVersion: `${RBAC_GROUP}/v1`,
  kind: 'ClusterRole',
  metadata: { name: 'cluster-admin' },
  rules: [
    { verbs: ['*'], apiGroups: ['*'], resources: ['*'] },
    { verbs: ['*'], nonResourceURLs: ['*'] },
  ],
};

export function roleOf(cluster: Cluster, { roleRef: { kind, name }, metadata }: Binding): Role | undefined {
  if (kind === 'Role') return cluster.get('Role', name, metadata.namespace);
  // Manifests bind cluster-admin without holding it, and every server has it.
  return (
    cluster.get('ClusterRole', name) ?? (name === 'cluster-admin' && cluster.isManifests ? CLUSTER_ADMIN : undefined)
  );
}

/** In an order that does not depend on the order of the files, so that neither does any explanation. */
export const allBindings = memoize((cluster: Cluster): Binding[] => {
  const byName = (bindings: Binding[]) => sortBy(bindings, ({ metadata }) => metadata.name);
  const namespaced = cluster
    .namespacesWith('RoleBinding')
    .sort()
    .flatMap((name) => byName(cluster.inNamespace('RoleBinding', name)));
  return [...byName(cluster.all('ClusterRoleBinding')), ...namespaced];
});

export const allRoles = memoize((cluster: Cluster): Role[] => [...cluster.all('ClusterRole'), ...cluster.all('Role')]);

const NONE: never[] = [];

export const allAssignments = memoize((cluster: Cluster): Assignment[] => {
  const assignments: Assignment[] = [];
  for (const binding of allBindings(cluster)) {
    const role = roleOf(cluster, binding);
    const rules = role ? rulesOf(cluster, role) : NONE;
    const { namespace } = binding.metadata;
    for (const subject of binding.subjects ?? NONE) assignments.push({ subject, binding, namespace, role, rules });
  }
  return assignments;
});

export const bindingsByRole = memoize((cluster: Cluster) =>
  groupBy(allBindings(cluster), (binding) => roleOf(cluster, binding)),
);

const byScope = memoize((assignments: Assignment[]) => groupBy(assignments, ({ namespace }) => namespace));

/** Those of a list that apply in a namespace: the cluster-wide ones and its own. */
export function applyingIn(assignments: Assignment[], namespace: string | undefined): Assignment[] {
  if (assignments.length < 32) return assignments.filter((each) => !each.namespace || each.namespace === namespace);
  const scopes = byScope(assignments);
  return (scopes.get(undefined) ?? NONE).concat((namespace && scopes.get(namespace)) || NONE);
}

/** Finds assignments by whom they name. An account is filed under its user name, as the authorizer matches it. */
export class SubjectIndex {
  private readonly users = new Map<string, Assignment[]>();
  private readonly groups = new Map<string, Assignment[]>();

  constructor(assignments: Iterable<Assignment>) {
    for (const each of assignments)
      append(each.subject.kind === 'Group' ? this.groups : this.users, userNameOf(each.subject), each);
  }

  naming(subject: Ref): Assignment[] {
    return (subject.kind === 'Group' ? this.groups : this.users).get(userNameOf(subject)) ?? NONE;
  }

  /** Everything that the identity holds, in any scope. */
  held(identity: Identity): Assignment[] {
    return (NONE as Assignment[]).concat(...this.lists(identity));
  }

  heldIn(identity: Identity, namespace: string | undefined): Assignment[] {
    return (NONE as Assignment[]).concat(...this.lists(identity).map((list) => applyingIn(list, namespace)));
  }

  private lists({ user, groups }: Identity): Assignment[][] {
    const lists = [
      user === undefined ? undefined : this.users.get(user),
      ...groups.map((name) => this.groups.get(name)),
    ];
    return lists.filter((list) => list !== undefined);
  }
}

export const subjectIndex = memoize((cluster: Cluster) => new SubjectIndex(allAssignments(cluster)));
