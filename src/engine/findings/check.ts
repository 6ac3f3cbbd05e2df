import type { Kind } from '../../model/objects';
import type { Ref } from '../../model/ref';
import type { Severity } from '../../model/severity';
import type { Gap } from '../../model/snapshot';
import type { Cluster } from '../cluster';

/** What the findings of one group have in common. */
export interface Concern {
  title: string;
  consequence: string;
  fix: string;
}

export interface Hit {
  concern: Concern;
  severity: Severity;
  /** The object at fault comes first. */
  objects: Ref[];
  evidence: string;
  /** Tells two findings on the same objects apart, and stays the same from one snapshot to the next. */
  key?: string;
  /** Why it is not shown by default. */
  folded?: string;
}

export interface Check {
  id: string;
  /** The check does not run unless these were read. */
  needs: Kind[];
  /** Where it ran, the unread kinds that made it leave some objects out. */
  skipped?(cluster: Cluster): Gap[];
  find(cluster: Cluster, baseline?: Cluster): Iterable<Hit>;
}

export const BUILT_IN = 'shipped with the platform';
