import { describeRules } from '../../../apiserver/match';
import { permissionKey, permissionsOf } from '../../../apiserver/permissions';
import { groupBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Rule } from '../../../model/objects';
import { refOf } from '../../../model/ref';
import { isAtLeast } from '../../../model/severity';
import { aggregatorsOf, unreadAggregators } from '../../../plugins/rbac/aggregation';
import { bindingGrants, grantsOfRole } from '../../../plugins/rbac/authorizer';
import { allRoles } from '../../../plugins/rbac/bindings';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import { GARDENER_ADMIN_ROLE } from '../../../plugins/rbac/defaultPolicy';
import { exposuresOf } from '../../../sensitive/exposures';
import type { Check, FindingRule } from '../check';
import { broadGrantSeverity, holderFacts, isAdminAccount, isPlatformsGrant } from '../dangerous';
import { reachOf } from '../reach';

const RULE: FindingRule = {
  id: 'wildcard-rule',
  title: 'Wildcard that covers sensitive permissions',
  consequence: 'A wildcard usually allows more than is needed, including whatever is added to that API later.',
  fix: 'List the verbs and resources that are really used. An audit log or the program’s documentation shows which.',
};

const wildcardsIn = memoize((rules: Rule[]) =>
  rules.filter(
    ({ verbs = [], apiGroups = [], resources = [] }) =>
      resources.length && [...verbs, ...apiGroups, ...resources].includes('*'),
  ),
);

export const wildcardRule: Check = {
  id: 'wildcard-rule',
  worst: 'medium',
  *find(cluster) {
    const byRole = groupBy(
      bindingGrants.all(cluster).filter(({ rules }) => wildcardsIn(rules).length),
      ({ role }) => role,
    );
    for (const role of allRoles(cluster)) {
      const rules = role.rules && !role.aggregationRule ? wildcardsIn(role.rules) : [];
      if (!rules.length || isBuiltIn(role)) continue;
      const held = byRole.get(role) ?? [];
      const isAggregated =
        role.kind === 'ClusterRole' &&
        aggregatorsOf(cluster, role).length + unreadAggregators(cluster, role).length > 0;
      const isWide = isAggregated || held.some(({ namespace }) => !namespace);
      const [worst] = exposuresOf(cluster, { rules, namespace: role.metadata.namespace });
      const isShown =
        held.length > 0 && held.every((each) => isAdminAccount(cluster, each) || broadGrantSeverity(cluster, each));
      const isPlatforms =
        role.metadata.name === GARDENER_ADMIN_ROLE ||
        (held.length > 0 && held.every((each) => isPlatformsGrant(cluster, each)));
      const isGrave =
        worst && isAtLeast(worst.severity, 'high') && (isWide || (held.length > 0 && worst.risk === 'everything'));
      yield {
        rule: RULE,
        severity: isGrave ? 'medium' : worst ? 'low' : 'info',
        objects: [refOf(role)],
        facts: permissionsOf(rules).map(permissionKey),
        extent: [...permissionsOf(rules), ...holderFacts(grantsOfRole(cluster, role))],
        evidence: `It allows ${describeRules(rules)}: ${reachOf(cluster, [{ rules, namespace: role.metadata.namespace }]).text}.`,
        suppressed: isPlatforms
          ? 'built-in'
          : !worst || worst.severity === 'low'
            ? 'own-api'
            : isShown
              ? 'shown-as-grant'
              : undefined,
      };
    }
  },
};
