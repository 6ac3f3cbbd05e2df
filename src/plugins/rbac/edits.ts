import type { Cluster } from '../../apiserver/cluster';
import type { Edit } from '../../model/changeSet';
import { deriveIndex } from '../../model/derive';
import { digestOf } from '../../model/digest';
import { KINDS, RBAC_KINDS } from '../../model/kinds';
import { type Binding, type Group, isBinding, type Role, type Rule, type Scc } from '../../model/objects';
import { isSameRef, type Ref, refOf } from '../../model/ref';
import { canonical, group, user } from '../../model/subjects';

const { apiVersion } = KINDS.Role;

/** A binding that loses its last subject stays, so that an undo is exact and an apply needs no pruning. */
export function withoutSubjects(holder: Binding | Scc | Group, subjects: Ref[]): Edit {
  const stays = (member: Ref) => !subjects.some((each) => isSameRef(canonical(each), canonical(member)));
  if (isBinding(holder)) {
    const { subjects: named = [] } = holder;
    return { before: holder, after: named.every(stays) ? holder : { ...holder, subjects: named.filter(stays) } };
  }
  const { users, groups } = holder as Scc;
  const left = {
    ...(users && { users: users.filter((name) => stays(user(name))) }),
    ...(groups && { groups: groups.filter((name) => stays(group(name))) }),
  };
  return { before: holder, after: { ...holder, ...left } };
}

export const withRules = (role: Role, rules: Rule[]): Edit => ({ before: role, after: { ...role, rules } });

const namesInUse = deriveIndex(
  (cluster: Cluster) => new Set(RBAC_KINDS.flatMap((kind) => cluster.all(kind).map(({ metadata }) => metadata.name))),
);

/** A name that no role or binding has. Its digest covers the content, so that new rules never rewrite a role that is in use. */
export function freshName(cluster: Cluster, about: string, purpose: string, content: unknown): string {
  const stem =
    about
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(-40)
      .replace(/^-|-$/g, '') || 'subject';
  for (let attempt = 0; ; attempt++) {
    const name = `${stem}-${purpose}-${digestOf(JSON.stringify([content, attempt])).slice(0, 6)}`;
    if (!namesInUse(cluster).has(name)) return name;
  }
}

export const roleNamed = (name: string, namespace: string | undefined, rules: Rule[]): Role => ({
  apiVersion,
  kind: namespace ? 'Role' : 'ClusterRole',
  metadata: { name, ...(namespace && { namespace }) },
  rules,
});

export const bindingTo = (role: Ref, namespace: string | undefined, subjects: Ref[], name = role.name): Binding => ({
  apiVersion,
  kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
  metadata: { name, ...(namespace && { namespace }) },
  roleRef: { kind: role.kind, name: role.name },
  subjects,
});

/** A role and a binding of their own, so that nobody else gains anything. */
export const newGrant = (name: string, namespace: string | undefined, rules: Rule[], subjects: Ref[]): Edit[] => {
  const role = roleNamed(name, namespace, rules);
  return [{ after: role }, { after: bindingTo(refOf(role), namespace, subjects) }];
};
