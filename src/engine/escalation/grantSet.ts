import { memoize } from '../../model/memoize';
import type { Rule } from '../../model/objects';
import type { Assignment } from '../rbac/assignments';
import type { Grant } from '../rbac/grants';
import { type RuleMatch, type SensitivePermission, sensitiveIn } from '../rbac/sensitive';

/** A grant of one sensitive permission, with the request by which it is used. */
export interface PermissionGrant extends Grant, Omit<RuleMatch, 'rule'> {}

/** Using an SCC and deleting a Seed are goals, and no step to anything else. Nearly everyone may use some SCC. */
export const givesTechnique = memoize((rules: Rule[]): boolean =>
  [...(sensitiveIn(rules)?.keys() ?? [])].some(({ risk }) => risk !== 'sccs' && risk !== 'seeds'),
);

/** What some assignments allow in one scope. */
export class GrantSet {
  constructor(readonly assignments: Assignment[]) {}

  /** A grant of the permission for this name: '' asks for every name, none for any. Cluster-scoped ones need `clusterWide`. */
  has(wanted: SensitivePermission | undefined, name?: string, clusterWide = false): PermissionGrant | undefined {
    if (!wanted) return undefined;
    const fits = ({ names }: RuleMatch) => name === undefined || !names || names.includes(name);
    for (const assignment of this.assignments) {
      if (clusterWide && assignment.namespace) continue;
      const matches = sensitiveIn(assignment.rules)?.get(wanted);
      const first = matches?.find(fits);
      if (matches && first)
        return {
          assignment,
          rules: matches.filter(fits).map(({ rule }) => rule),
          request: first.request,
          names: first.names,
        };
    }
    return undefined;
  }
}
