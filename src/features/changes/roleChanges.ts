import { dequal } from 'dequal/lite';
import type { Cluster } from '../../apiserver/cluster';
import { shows } from '../../apiserver/comparable';
import { covers, type Permission, permissionKey, permissionsOf } from '../../apiserver/permissions';
import { sortBy, uniqueBy } from '../../model/collections';
import type { Role, Rule } from '../../model/objects';
import { type Ref, refKey, refOf } from '../../model/ref';
import type { Steps } from '../../model/steps';
import { rulesOf } from '../../plugins/rbac/aggregation';
import { allRoles } from '../../plugins/rbac/bindings';

export interface RoleChange {
  role: Ref;
  state: 'added' | 'removed' | 'changed';
  gained: Permission[];
  lost: Permission[];
}

/** An aggregated role has thousands of rules, and only those that the other side lacks need taking apart. */
function beyond(rules: Rule[] = [], others: Rule[] = []): Permission[] {
  const same = new Set(others.map((rule) => JSON.stringify(rule)));
  return permissionsOf(rules.filter((rule) => !same.has(JSON.stringify(rule)))).filter((each) => !covers(others, each));
}

export function roleChanges(
  before: Cluster,
  after: Cluster,
  steps: Steps,
): { roles: RoleChange[]; renamed: [Ref, Ref][] } {
  const rules = (cluster: Cluster, role: Ref) => {
    const stored = cluster.find(role) as Role | undefined;
    return stored && rulesOf(cluster, stored);
  };
  const all = steps.once(() => sortBy(uniqueBy([...allRoles(before), ...allRoles(after)].map(refOf), refKey), refKey));
  const changeOf = (role: Ref): RoleChange[] => {
    const kind = role.kind as Role['kind'];
    if (!shows(before, after, kind, role.namespace) || !shows(after, before, kind, role.namespace)) return [];
    const [old, now] = [rules(before, role), rules(after, role)];
    if (dequal(old, now)) return [];
    const [gained, lost] = [beyond(now, old), beyond(old, now)];
    const state = !old ? 'added' : !now ? 'removed' : 'changed';
    return gained.length || lost.length ? [{ role, state, gained, lost }] : [];
  };
  const changes = steps.map(all, changeOf).flat();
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
