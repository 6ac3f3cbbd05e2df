import { dequal } from 'dequal/lite';
import { decide } from '../../../apiserver/chain';
import type { Cluster } from '../../../apiserver/cluster';
import { describeTarget } from '../../../apiserver/match';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import type { AuditSummary } from '../../../model/audit';
import { groupBy, unique } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Role } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import { count, listed } from '../../../model/text';
import { partsOf } from '../../../plugins/rbac/aggregation';
import { isBindingGrant } from '../../../plugins/rbac/authorizer';
import { allRoles } from '../../../plugins/rbac/bindings';
import { identityOfCaller, requestOf } from '../../usage/needs/callers';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'list-without-watch',
  title: 'Role that allows list but not watch',
  consequence:
    'A controller’s informer lists once and then watches. Without watch it logs errors and works from stale data.',
  fix: 'Add watch if a controller holds this role; a one-off reader does not need it.',
};

const watchRefusals = memoize(({ callers }: AuditSummary) =>
  groupBy(
    callers.flatMap((caller) =>
      caller.requests
        .filter(({ verb, isRefused }) => isRefused && verb === 'watch')
        .map((logged) => ({ caller, logged })),
    ),
    ({ logged }) => describeTarget(logged),
  ),
);

/** Of those who list through this role, and who still may not watch. */
function refusedWatches(cluster: Cluster, role: Role, target: string): { user: string; count: number }[] {
  const { audit } = cluster.assumptions;
  return ((audit && watchRefusals(audit).get(target)) ?? []).flatMap(({ caller, logged }) => {
    const ask = (verb: string) => decide(cluster, identityOfCaller(cluster, caller), { ...requestOf(logged), verb });
    const isOwn = ask('list').grants.some(
      (grant) => isBindingGrant(grant) && grant.role && [grant.role, ...partsOf(cluster, grant.role)].includes(role),
    );
    return isOwn && ask('watch').authorized !== 'yes' ? { user: caller.user, count: logged.count } : [];
  });
}

export const listWithoutWatch: Check = {
  id: 'list-without-watch',
  worst: 'medium',
  *find(cluster, baseline) {
    for (const role of allRoles(cluster)) {
      const { rules = [], aggregationRule } = role;
      const unwatched = aggregationRule
        ? []
        : rules.filter(({ verbs = [] }) => verbs.includes('list') && !verbs.includes('watch'));
      const missing = permissionsOf(unwatched).filter(
        (each) => each.verb === 'list' && !each.path && !covers(rules, { ...each, verb: 'watch' }),
      );
      if (!missing.length) continue;
      const hasChanged = baseline && !dequal((baseline.find(refOf(role)) as Role | undefined)?.rules, role.rules);
      for (const target of unique(missing.map(describeTarget))) {
        const refused = refusedWatches(cluster, role, target);
        const shown = `The audit log shows that watch was refused ${count(
          refused.reduce((sum, each) => sum + each.count, 0),
          'time',
        )}, for ${listed(unique(refused.map(({ user }) => user)))}.`;
        yield {
          rule: RULE,
          severity: 'medium',
          objects: [refOf(role)],
          key: target,
          evidence: `It allows list on ${target}, but not watch.${refused.length ? ` ${shown}` : ''}`,
          suppressed: hasChanged || refused.length ? undefined : 'unchanged-role',
        };
      }
    }
  },
};
