import { dequal } from 'dequal/lite';
import { unique } from '../../../model/collections';
import type { Role } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import { allRoles } from '../../rbac/assignments';
import { describeTarget } from '../../rbac/match';
import { covers, permissionsOf } from '../../rbac/permissions';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'list-without-watch',
  title: 'list without watch',
  consequence:
    'A controller’s informer lists once and then watches. Without watch it logs errors and works from stale data.',
  fix: 'Add watch if a controller holds this role; a one-off reader does not need it.',
};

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
        yield {
          rule: RULE,
          severity: 'medium',
          objects: [refOf(role)],
          key: target,
          evidence: `It may list ${target} but not watch them.`,
          suppressed: hasChanged ? undefined : 'unchanged-role',
        };
      }
    }
  },
};
