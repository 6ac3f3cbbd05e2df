import { describeRef, refOf } from '../../../model/ref';
import { listed } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { allRoles, bindingsByRole } from '../../rbac/assignments';
import type { Check } from '../check';

const concern = {
  title: 'Deprecated role',
  consequence: 'A later release removes it, and whoever is still bound to it then loses its rights.',
  fix: 'Bind its subjects to the replacement, then delete it.',
};

export const deprecatedRole: Check = {
  id: 'deprecated-role',
  needs: [],
  *find(cluster) {
    for (const role of allRoles(cluster)) {
      const notice = role.metadata.annotations?.[DEPRECATION_ANNOTATION];
      if (notice === undefined) continue;
      const bindings = bindingsByRole(cluster).get(role) ?? [];
      const subjects = bindings.flatMap((binding) => binding.subjects ?? []);
      const areAllRead = cluster.isRead('RoleBinding', role.metadata.namespace) && cluster.isRead('ClusterRoleBinding');
      const bound = subjects.length
        ? `Still bound: ${listed(subjects.map(describeRef))}.`
        : `Nobody is bound to it${areAllRead ? '' : ' in what was read'}.`;
      yield {
        concern,
        severity: subjects.length ? 'medium' : 'low',
        objects: [refOf(role), ...bindings.map(refOf), ...subjects],
        evidence: `${bound} Its notice: “${notice}”`,
      };
    }
  },
};
