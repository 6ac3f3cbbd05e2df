import { firstOf, groupBy, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { listed } from '../../model/text';
import type { Cluster } from '../cluster';
import { SENSITIVE } from '../rbac/sensitive';
import type { GoalId } from './goals';
import type { PermissionGrant } from './grantSet';
import { grantIndexOf, principalsOf } from './principals';
import { pathsTo } from './search';

export interface SecretWay {
  subject: Ref;
  target: Ref;
  condition: string;
  needs: PermissionGrant[];
}

/**
 * Subjects without a sure path who could get the token of one that has a path, depending on which Secrets exist.
 * A Secret's type cannot be changed, so update and patch help only where a token Secret is already there.
 */
export function secretWays(cluster: Cluster, goal: GoalId): SecretWay[] {
  const index = grantIndexOf(cluster);
  const reached = pathsTo(cluster, goal).map(({ subject }) => subject);
  const accounts = reached.filter((subject) => subject.kind === 'ServiceAccount' && !cluster.lacks(subject));
  const [isReached, byNamespace] = [new Set(reached), groupBy(accounts, ({ namespace }) => namespace)];
  return principalsOf(cluster).principals.flatMap((principal) => {
    const scopes = isReached.has(principal.subject)
      ? []
      : unique(index.own(principal).map(({ namespace }) => namespace));
    const way = firstOf(scopes, (scope): SecretWay | undefined => {
      const target = (scope ? byNamespace.get(scope) : accounts)?.[0];
      const grants = target && index.grantSet(principal, scope);
      const read = grants?.has(SENSITIVE.readSecrets);
      if (!target || !grants || !read) return undefined;
      const create = grants.has(SENSITIVE.createSecrets);
      const change = grants.has(SENSITIVE.changeSecrets, '');
      const found = { subject: principal.subject, target };
      if (create && read.names)
        return {
          ...found,
          needs: [create, read],
          condition: `no Secret named ${listed(read.names)} exists yet: it may read only that name`,
        };
      return change && !read.names
        ? {
            ...found,
            needs: [change, read],
            condition: 'a token Secret exists there, which it can point at that account',
          }
        : undefined;
    });
    return way ?? [];
  });
}
