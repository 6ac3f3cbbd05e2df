import { permissionsOf } from '../../../apiserver/permissions';
import { surely } from '../../../model/gaps';
import { refOf } from '../../../model/ref';
import { count } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { aggregatorsOf, rulesOf } from '../../../plugins/rbac/aggregation';
import { allRoles, bindingsOfRole } from '../../../plugins/rbac/bindings';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, FindingRule } from '../check';

const RULE: FindingRule = {
  id: 'unused-role',
  title: 'Role that nothing uses',
  consequence: 'It makes reviews harder, and is often left over from a rename.',
  fix: 'Delete it, unless it is offered for people to bind later.',
};

export const unusedRole: Check = {
  id: 'unused-role',
  worst: 'info',
  *find(cluster) {
    for (const role of allRoles(cluster)) {
      const { namespace, labels = {}, annotations } = role.metadata;
      if (!surely(() => !bindingsOfRole(cluster, role).length)) continue;
      const isPart =
        !namespace &&
        (!surely(() => !aggregatorsOf(cluster, role).length) ||
          Object.keys(labels).some((key) => key.includes('aggregate-to-')));
      if (isPart) continue;
      const isDeprecated = annotations?.[DEPRECATION_ANNOTATION] !== undefined;
      yield {
        rule: RULE,
        severity: 'info',
        objects: [refOf(role)],
        extent: permissionsOf(rulesOf(cluster, role)),
        evidence: `No binding names it and no role aggregates it. It has ${count(permissionsOf(rulesOf(cluster, role)).length, 'permission')}.`,
        suppressed: isBuiltIn(role) ? 'built-in' : isDeprecated ? 'deprecated' : undefined,
      };
    }
  },
};
