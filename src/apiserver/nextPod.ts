import { deriveEach } from '../model/derive';
import type { PodTemplate } from '../model/pod';
import type { Ref } from '../model/ref';
import { account } from '../model/subjects';
import { type AdmissionVerdicts, admit } from './chain';
import type { Cluster } from './cluster';
import { identityOf } from './identity';
import type { AdmissionAttributes, Caller } from './plugins';
import type { Workload } from './workloads';

/** The account in kube-system that creates the pods of each kind. */
const CREATORS = new Map([
  ['Deployment', 'replicaset-controller'],
  ['ReplicaSet', 'replicaset-controller'],
  ['StatefulSet', 'statefulset-controller'],
  ['DaemonSet', 'daemon-set-controller'],
  ['Job', 'job-controller'],
  ['CronJob', 'job-controller'],
  ['ReplicationController', 'replication-controller'],
  ['DeploymentConfig', 'replication-controller'],
]);

/** None for a bare pod, or one that an operator makes. */
export function creatorOfKind(kind: string): Ref | undefined {
  const name = CREATORS.get(kind);
  return name ? account('kube-system', name) : undefined;
}

export const creatorOf = ({ ref }: Workload): Ref | undefined => creatorOfKind(ref.kind);

/** The request that creates a pod. */
export const creationOf = (namespace: string, pod: PodTemplate | undefined, caller?: Caller): AdmissionAttributes => ({
  caller,
  request: { verb: 'create', group: '', resource: 'pods', namespace },
  pod,
});

const creatorIdentity = deriveEach((cluster: Cluster, kind: string) => {
  const creator = creatorOfKind(kind);
  return creator && identityOf(cluster, creator);
});

export function nextCreationOf(cluster: Cluster, workload: Workload): AdmissionAttributes {
  const { ref, template } = workload;
  const { caller, request, pod } = creationOf(ref.namespace ?? '', template, creatorIdentity(cluster, ref.kind));
  return { caller, request, pod, workload };
}

/** What each admission plugin makes of a workload's next pod. */
export const admitNextPod = (cluster: Cluster, workload: Workload): AdmissionVerdicts =>
  admit(cluster, nextCreationOf(cluster, workload));
