import { memoize, unique } from '../model/collections';
import { WORKLOAD_KINDS } from '../model/kinds';
import type { Cluster } from './cluster';

/** Namespace objects, and the namespaces that only their accounts or workloads show, as in most manifests. */
export const namespaceNames = memoize((cluster: Cluster): string[] =>
  unique([
    ...cluster.all('Namespace').map(({ metadata }) => metadata.name),
    ...['ServiceAccount' as const, ...WORKLOAD_KINDS].flatMap((kind) => cluster.namespacesWith(kind)),
  ]).sort(),
);
