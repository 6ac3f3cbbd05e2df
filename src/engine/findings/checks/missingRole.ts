import { describeRef, refOf } from '../../../model/ref';
import { allBindings, roleOf, roleRefOf } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { BUILT_IN, type Check } from '../check';

const concern = {
  title: 'Binding to a role that does not exist',
  consequence: 'Its subjects get nothing now, and get whatever a later role of that name holds.',
  fix: 'Correct the name (a roleRef cannot be edited, so recreate the binding), create the role, or delete the binding.',
};

const DEFAULT_ROLE = /^(cluster-admin|admin|edit|view|extension-apiserver-authentication-reader|system:.*)$/;

export const missingRole: Check = {
  id: 'missing-role',
  needs: ['ClusterRole'],
  *find(cluster) {
    const lacksDefaults = cluster.isManifests && !cluster.get('ClusterRole', 'cluster-admin');
    for (const binding of allBindings(cluster)) {
      if (roleOf(cluster, binding)) continue;
      const role = roleRefOf(binding);
      if (!cluster.isRead(role.kind as 'Role', role.namespace)) continue;
      const isDefault = lacksDefaults && DEFAULT_ROLE.test(role.name);
      yield {
        concern,
        severity: 'medium',
        objects: [refOf(binding), role],
        key: role.name,
        evidence: `It names ${describeRef(role)}.`,
        folded: isBuiltIn(binding) ? BUILT_IN : isDefault ? 'a default role, which manifests do not hold' : undefined,
      };
    }
  },
};
