import { unique } from '../../../model/collections';
import type { Binding, Kind } from '../../../model/objects';
import { describeRef, refOf } from '../../../model/ref';
import { isDefaultRoleName } from '../../../model/wellKnown';
import type { Cluster } from '../../cluster';
import { allBindings, roleOf, roleRefOf } from '../../rbac/assignments';
import { isBuiltIn } from '../../rbac/builtIn';
import { BUILT_IN, type Check } from '../check';

const concern = {
  title: 'Binding to a role that does not exist',
  consequence: 'Its subjects get nothing now, and get whatever a later role of that name holds.',
  fix: 'Correct the name (a roleRef cannot be edited, so recreate the binding), create the role, or delete the binding.',
};

const danglingIn = (cluster: Cluster) => allBindings(cluster).filter((binding) => !roleOf(cluster, binding));

/** Manifests that hold some roles of the kind are taken to hold all of their own. */
const isKnown = (cluster: Cluster, { roleRef, metadata }: Binding): boolean =>
  cluster.isRead(roleRef.kind as Kind, metadata.namespace) ||
  (cluster.isManifests && cluster.all(roleRef.kind as Kind).length > 0);

export const missingRole: Check = {
  id: 'missing-role',
  needs: [],
  skipped: (cluster) =>
    cluster.gaps(
      unique(
        danglingIn(cluster)
          .filter((binding) => !isKnown(cluster, binding))
          .map(({ roleRef }) => roleRef.kind as Kind),
      ),
    ),
  *find(cluster) {
    const lacksDefaults = cluster.isManifests && !cluster.get('ClusterRole', 'cluster-admin');
    for (const binding of danglingIn(cluster).filter((each) => isKnown(cluster, each))) {
      const role = roleRefOf(binding);
      const isDefault = lacksDefaults && isDefaultRoleName(role.name);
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
