import { permissionsOf } from '../../../apiserver/permissions';
import { consult, consultApart } from '../../../model/gaps';
import { describeRef, refOf } from '../../../model/ref';
import { listed } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { rulesOf } from '../../../plugins/rbac/aggregation';
import { grantsOfRole } from '../../../plugins/rbac/authorizer';
import { allRoles, bindingsOfRole } from '../../../plugins/rbac/bindings';
import type { Check, FindingRule } from '../check';
import { holderFacts } from '../dangerous';

const RULE: FindingRule = {
  id: 'deprecated-role',
  title: 'Deprecated role',
  consequence: 'A later release removes it, and whoever is still bound to it then loses its rights.',
  fix: 'Bind its subjects to the role that replaces it, then delete it.',
};

export const deprecatedRole: Check = {
  id: 'deprecated-role',
  worst: 'medium',
  *find(cluster) {
    for (const role of allRoles(cluster)) {
      const notice = role.metadata.annotations?.[DEPRECATION_ANNOTATION];
      if (notice === undefined) continue;
      const { value: bindings, gaps } = consult(() => bindingsOfRole(cluster, role));
      const subjects = bindings.flatMap((binding) => binding.subjects ?? []);
      const bound = subjects.length
        ? `It is still bound to ${listed(subjects.map(describeRef))}.`
        : gaps.length
          ? 'No binding to it was found.'
          : 'Nobody is bound to it.';
      yield {
        rule: RULE,
        severity: subjects.length ? 'medium' : 'low',
        objects: [refOf(role), ...bindings.map(refOf), ...subjects],
        extent: [
          ...holderFacts(consultApart(() => grantsOfRole(cluster, role)).value),
          ...permissionsOf(rulesOf(cluster, role)),
        ],
        evidence: `${bound} Its deprecation notice says: “${notice}”`,
      };
    }
  },
};
