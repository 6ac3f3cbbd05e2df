import { consultApart } from '../../../model/gaps';
import { describeRef, fullName, refKey, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { allBindings, roleOf, roleRefOf } from '../../../plugins/rbac/bindings';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import { DEFAULT_ROLES } from '../../../plugins/rbac/defaultPolicy';
import type { Check, FindingRule } from '../check';
import { fact } from '../extent';

const RULE: FindingRule = {
  id: 'missing-role',
  title: 'Binding to a role that was not found',
  consequence: 'Its subjects get nothing now. If someone creates a role of that name, they get all its rights.',
  fix: 'Correct the name (a roleRef cannot be edited, so recreate the binding), create the role, or delete the binding.',
};

export const missingRole: Check = {
  id: 'missing-role',
  worst: 'medium',
  *find(cluster) {
    for (const binding of allBindings(cluster)) {
      const role = roleRefOf(binding);
      // Manifests that hold some roles of the kind are taken to hold all of their own.
      if (consultApart(() => roleOf(cluster, binding)).value || !cluster.lacks(role)) continue;
      const isDefault = DEFAULT_ROLES.has(fullName(role)) && cluster.coverage.gapsOfRole('ClusterRole').length > 0;
      yield {
        rule: RULE,
        severity: 'medium',
        objects: [refOf(binding), role],
        key: role.name,
        extent: (binding.subjects ?? []).map((subject) => fact(refKey(canonical(subject)))),
        evidence: `Its roleRef is ${describeRef(role)}.`,
        suppressed: isBuiltIn(binding) ? 'built-in' : isDefault ? 'default-role' : undefined,
      };
    }
  },
};
