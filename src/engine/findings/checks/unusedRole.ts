import { refOf } from '../../../model/ref';
import { count } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { aggregatorsOf, rulesOf } from '../../rbac/aggregation';
import { allRoles, bindingsByRole } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { permissionsOf } from '../../rbac/permissions';
import { BUILT_IN, type Check } from '../check';

const concern = {
  title: 'Role that nothing uses',
  consequence: 'It is clutter for reviewers, and often what a rename left behind.',
  fix: 'Delete it, unless it is offered for people to bind later.',
};

export const unusedRole: Check = {
  id: 'unused-role',
  needs: ['RoleBinding', 'ClusterRoleBinding'],
  *find(cluster) {
    for (const role of allRoles(cluster)) {
      const { namespace, labels = {}, annotations } = role.metadata;
      if (bindingsByRole(cluster).has(role) || !(cluster.isManifests || cluster.isRead('RoleBinding', namespace)))
        continue;
      const isPart =
        !namespace &&
        (aggregatorsOf(cluster, role).length || Object.keys(labels).some((key) => key.includes('aggregate-to-')));
      if (isPart) continue;
      const isDeprecated = annotations?.[DEPRECATION_ANNOTATION] !== undefined;
      yield {
        concern,
        severity: 'info',
        objects: [refOf(role)],
        evidence: `No binding names it and no role aggregates it. It holds ${count(permissionsOf(rulesOf(cluster, role)).length, 'permission')}.`,
        folded: isBuiltIn(role) ? BUILT_IN : isDeprecated ? 'already shown as deprecated' : undefined,
      };
    }
  },
};
