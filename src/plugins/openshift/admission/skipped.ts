import type { Cluster } from '../../../apiserver/cluster';
import type { Labels } from '../../../model/pod';
import { RUN_LEVEL_LABEL } from '../../../model/wellKnown';

const SKIPPED_BY_NAME = ['default', 'kube-system', 'kube-public', 'openshift', 'openshift-infra', 'openshift-node'];

/** Only the two lowest run levels turn admission off. */
export function runLevelOf(labels?: Labels): string | undefined {
  const level = labels?.[RUN_LEVEL_LABEL];
  return level === '0' || level === '1' ? level : undefined;
}

/** Why SCC admission lets every pod of a namespace through unchanged. */
export function whySccAdmissionSkips(cluster: Cluster, namespace: string): string | undefined {
  if (SKIPPED_BY_NAME.includes(namespace)) return `OpenShift exempts ${namespace} by name`;
  const runLevel = runLevelOf(cluster.get('Namespace', namespace)?.metadata.labels);
  return runLevel && `it is labelled ${RUN_LEVEL_LABEL}=${runLevel}`;
}
