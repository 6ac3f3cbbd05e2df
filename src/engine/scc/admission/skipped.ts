import { RUN_LEVEL_LABEL } from '../../../model/wellKnown';
import type { Cluster } from '../../cluster';

const SKIPPED_BY_NAME = ['default', 'kube-system', 'kube-public', 'openshift', 'openshift-infra', 'openshift-node'];

/** Why SCC admission lets every pod of a namespace through unchanged. */
export function whySccAdmissionSkips(cluster: Cluster, namespace: string): string | undefined {
  if (SKIPPED_BY_NAME.includes(namespace)) return `OpenShift exempts ${namespace} by name`;
  const runLevel = cluster.get('Namespace', namespace)?.metadata.labels?.[RUN_LEVEL_LABEL];
  return runLevel === '0' || runLevel === '1' ? `it is labelled ${RUN_LEVEL_LABEL}=${runLevel}` : undefined;
}
