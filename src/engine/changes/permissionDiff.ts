import { dequal } from 'dequal/lite';
import { sortBy, unique, uniqueBy } from '../../model/collections';
import type { Binding, Kind, Role } from '../../model/objects';
import { type Ref, refKey, refOf } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import type { Cluster } from '../cluster';
import { rulesOf } from '../rbac/aggregation';
import { type Assignment, allAssignments, allRoles, subjectIndex } from '../rbac/assignments';
import { identityOf, listedGroups } from '../rbac/identity';
import { covers, type Permission, permissionKey, permissionsGiven, permissionsOf } from '../rbac/permissions';
import { canBeNamespaced } from '../rbac/resources';

export interface RoleChange {
  role: Ref;
  state: 'added' | 'removed' | 'changed';
  gained: Permission[];
  lost: Permission[];
}

export interface Sourced {
  permission: Permission;
  /** The assignment that gives it, or gave it. */
  assignment: Assignment;
}

export interface SubjectChange {
  subject: Ref;
  gained: Sourced[];
  lost: Sourced[];
  /** What a removed grant gave and another still gives, in the same scope or in part of it. */
  kept: Sourced[];
}

/** Whether what a side lacks is really absent there. Manifests are whole, and a what-if shares its original's blind spots. */
const shows = (side: Cluster, other: Cluster, kind: Kind, namespace: string | undefined): boolean =>
  side.isRead(kind, namespace) || side.isManifests || side.snapshot.coverage === other.snapshot.coverage;

export function roleChanges(before: Cluster, after: Cluster): { roles: RoleChange[]; renamed: [Ref, Ref][] } {
  const changes: RoleChange[] = [];
  const rules = (cluster: Cluster, role: Ref) => {
    const stored = cluster.find(role) as Role | undefined;
    return stored && rulesOf(cluster, stored);
  };
  for (const role of sortBy(uniqueBy([...allRoles(before), ...allRoles(after)].map(refOf), refKey), refKey)) {
    const kind = role.kind as Role['kind'];
    if (!shows(before, after, kind, role.namespace) || !shows(after, before, kind, role.namespace)) continue;
    const [old, now] = [rules(before, role), rules(after, role)];
    if (dequal(old, now)) continue;
    const gained = permissionsOf(now ?? []).filter((each) => !covers(old ?? [], each));
    const lost = permissionsOf(old ?? []).filter((each) => !covers(now ?? [], each));
    if (gained.length || lost.length)
      changes.push({ role, state: !old ? 'added' : !now ? 'removed' : 'changed', gained, lost });
  }
  const content = ({ role }: RoleChange, permissions: Permission[]) =>
    `${role.namespace}\n${permissions.map(permissionKey).sort().join('\n')}`;
  const removed = new Map(
    changes.filter(({ state }) => state === 'removed').map((each) => [content(each, each.lost), each]),
  );
  const pairs = changes.flatMap((change) => {
    const key = change.state === 'added' ? content(change, change.gained) : '';
    const former = removed.get(key);
    return former && removed.delete(key) ? [[former, change] as const] : [];
  });
  const paired = new Set(pairs.flat());
  return {
    roles: changes.filter((change) => !paired.has(change)),
    renamed: pairs.map(([from, to]) => [from.role, to.role]),
  };
}

/** The assignments of one cluster that the other does not have with the same rules. */
function onlyIn(cluster: Cluster, other: Cluster): Set<Assignment> {
  const hasTwin = ({ subject, binding, namespace, rules }: Assignment) =>
    subjectIndex(other)
      .heldIn(
        subject.kind === 'Group' ? { groups: [subject.name] } : { user: identityOf(other, subject).user, groups: [] },
        namespace,
      )
      .some(
        (twin) =>
          twin.namespace === namespace &&
          twin.binding.metadata.name === binding.metadata.name &&
          (twin.rules === rules || dequal(twin.rules, rules)),
      );
  const isComparable = ({ binding, role, namespace }: Assignment) =>
    shows(other, cluster, binding.kind, namespace) && (!role || shows(other, cluster, role.kind, namespace));
  return new Set(allAssignments(cluster).filter((each) => each.rules.length && isComparable(each) && !hasTwin(each)));
}

const isWildcard = ({ verb, group, resource }: Permission) => [verb, group, resource].includes('*');

export function subjectChanges(before: Cluster, after: Cluster): SubjectChange[] {
  const [gone, come] = [onlyIn(before, after), onlyIn(after, before)];
  const members = [...before.all('Group'), ...after.all('Group')].flatMap(({ users = [] }) => users.map(user));
  const regrouped = members.filter((member) => !dequal(listedGroups(before, member), listedGroups(after, member)));
  const subjects = uniqueBy([...[...gone, ...come].map(({ subject }) => canonical(subject)), ...regrouped], refKey);

  function compare(subject: Ref, from: Cluster, to: Cluster, differing: Set<Assignment>) {
    const identity = identityOf(to, subject);
    const isLeft = ({ subject: { kind, name } }: Assignment) => kind === 'Group' && !identity.groups.includes(name);
    const [missing, kept]: [Sourced[], Sourced[]] = [[], []];
    const held = subjectIndex(from).held(identityOf(from, subject));
    const namespaced = subjectIndex(to)
      .held(identity)
      .filter(({ namespace }) => namespace);
    for (const assignment of held.filter((each) => differing.has(each) || isLeft(each))) {
      const others = subjectIndex(to).heldIn(identity, assignment.namespace);
      // Of a lost wildcard, what the subject's own other bindings spell out is kept.
      const own = permissionsOf(assignment.rules).some(isWildcard) ? subjectIndex(to).naming(subject) : [];
      for (const other of own.filter(({ namespace }) => !assignment.namespace || namespace === assignment.namespace)) {
        for (const permission of permissionsGiven(to, other))
          if (covers(assignment.rules, permission)) kept.push({ permission, assignment: other });
      }
      for (const permission of permissionsGiven(from, assignment)) {
        const covering = others.find(({ rules }) => covers(rules, permission));
        if (covering) kept.push({ permission, assignment: covering });
        else missing.push({ permission, assignment });
        if (covering || assignment.namespace || !canBeNamespaced(to, permission)) continue;
        for (const each of namespaced.filter(({ rules }) => covers(rules, permission))) {
          kept.push({ permission: { ...permission, namespace: each.namespace }, assignment: each });
        }
      }
    }
    const distinct = (all: Sourced[]) => uniqueBy(all, ({ permission }) => permissionKey(permission));
    return { missing: distinct(missing), kept: distinct(kept) };
  }

  return sortBy(subjects, refKey).map((subject) => {
    const { missing: lost, kept } = compare(subject, before, after, gone);
    return { subject, lost, kept, gained: compare(subject, after, before, come).missing };
  });
}

export const bindingsOf = (sourced: Sourced[]): Binding[] =>
  unique(sourced.map(({ assignment }) => assignment.binding));
