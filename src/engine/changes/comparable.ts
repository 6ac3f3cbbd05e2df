import type { Kind } from '../../model/objects';
import type { Cluster } from '../cluster';

/** Whether what a side lacks is really absent there. Manifests are whole, and a what-if shares its original's blind spots. */
export const shows = (side: Cluster, other: Cluster, kind: Kind, namespace: string | undefined): boolean =>
  side.coverage.lists(kind, namespace) || side.snapshot.coverage === other.snapshot.coverage;
