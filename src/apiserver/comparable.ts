import type { Gap } from '../model/gaps';
import { isIamKind } from '../model/iam';
import type { Kind } from '../model/objects';
import type { Cluster } from './cluster';

/** Whether what a side lacks is really absent there. Manifests are whole, and a what-if shares its original's blind spots. */
export const shows = (side: Cluster, other: Cluster, kind: Kind, namespace: string | undefined): boolean =>
  isIamKind(kind) || side.coverage.lists(kind, namespace) || side.snapshot.coverage === other.snapshot.coverage;

/** What only one side's files hold cannot be compared, though a new grant or a loosened label could be among it. */
export const oneSidedGaps = (before: Cluster, after: Cluster): Gap[] =>
  (['ClusterRoleBinding', 'RoleBinding', 'Namespace'] as const).flatMap((kind) => {
    const lacks = (side: Cluster, other: Cluster) =>
      side.snapshot.coverage[kind].state === 'missing' &&
      !shows(side, other, kind, undefined) &&
      other.all(kind).length > 0;
    const gap: Gap = { kind, state: 'missing', reason: 'only one of the two snapshots has any', cause: 'lost' };
    return lacks(before, after) ? [{ ...gap, isOfBaseline: true }] : lacks(after, before) ? [gap] : [];
  });
