import type { Kind } from '../../model/objects';
import type { Gap } from '../../model/snapshot';
import type { Cluster } from '../cluster';
import { type Assignment, type Grant, type Identity, subjectIndex } from './assignments';
import { allows, type Request } from './match';

/** The first allowing rule of each assignment. All are kept, since revoking access means removing every one. */
export function grantsAmong(assignments: Assignment[], request: Request): Grant[] {
  const grants: Grant[] = [];
  for (const assignment of assignments) {
    const rule = assignment.rules.find((each) => allows(each, request));
    if (rule) grants.push({ assignment, rule });
  }
  return grants;
}

export const rbacGrants = (cluster: Cluster, identity: Identity, request: Request): Grant[] =>
  grantsAmong(subjectIndex(cluster).heldIn(identity, request.namespace), request);

/** What could hold further grants. Unread roles matter only where one of these assignments lacks its role. */
export function rbacGaps(cluster: Cluster, assignments: Assignment[], namespace: string | undefined): Gap[] {
  const kinds = new Set<Kind>(namespace ? ['ClusterRoleBinding', 'RoleBinding'] : ['ClusterRoleBinding']);
  for (const { role, binding } of assignments) if (!role) kinds.add(binding.roleRef.kind as Kind);
  return cluster.gaps([...kinds], namespace);
}
