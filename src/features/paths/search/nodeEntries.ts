import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { namespaceNames } from '../../../apiserver/namespaces';
import { workloadsIn } from '../../../apiserver/workloads';
import { firstOf } from '../../../model/collections';
import { derive, deriveEach } from '../../../model/derive';
import { consultApart } from '../../../model/gaps';
import type { Pod } from '../../../model/objects';
import { CONTAINER_LISTS, isMirrorPod, type PodSpec } from '../../../model/pod';
import { type Ref, refOf } from '../../../model/ref';
import { SENSITIVE } from '../../../sensitive/direct';
import type { GrantSet, PermissionGrant } from './grantSet';
import { pastSccAdmission } from './podEntry';
import type { WayToRunPods } from './pods';
import { intoPod } from './policies';

/** A pod or, where pods were not read, a workload's template without a name. */
interface Running {
  name: string;
  pod?: Pod;
  spec?: PodSpec;
  via: Ref;
}

function runningIn(cluster: Cluster, namespace: string): Running[] {
  const isRead = cluster.coverage.showsStored('Pod', namespace);
  const all = () => workloadsIn(cluster, namespace);
  return (isRead ? consultApart(all).value : all()).flatMap(({ ref, template, pods, finished }) =>
    pods.length || isRead || finished
      ? pods.map((pod) => ({ name: pod.metadata.name, pod, spec: pod.spec, via: refOf(pod) }))
      : [{ name: '', spec: template?.spec, via: ref }],
  );
}

const hasHostAccess = ({ spec }: { spec?: PodSpec }): boolean =>
  Boolean(spec?.hostPID || spec?.volumes?.some(({ hostPath }) => hostPath)) ||
  CONTAINER_LISTS.some((list) => spec?.[list]?.some(({ securityContext }) => securityContext?.privileged));

const hostPodsIn = deriveEach((cluster: Cluster, namespace: string) =>
  // Few namespaces have any, and that shows without sorting the pods into workloads.
  cluster.coverage.showsStored('Pod', namespace) && !cluster.inNamespace('Pod', namespace).some(hasHostAccess)
    ? []
    : runningIn(cluster, namespace).filter(hasHostAccess),
);

export const namespacesWithHostPods = derive((cluster: Cluster) =>
  namespaceNames(cluster).filter((name) => hostPodsIn(cluster, name).length),
);

const nameOf = ({ name, via }: Running) => (name ? `pod ${name}` : `a pod of ${via.kind} ${via.name}`);

/** A way to run a command in a pod that has host access already. Pod Security is not asked. */
export function enterHostPod(
  cluster: Cluster,
  grants: GrantSet,
  namespace: string,
): { how: string; grants: Grant[]; at: Ref } | undefined {
  if (!grants.touches('exec')) return undefined;
  const pastPolicies = intoPod(cluster, grants, 'exec', namespace);
  return firstOf(hostPodsIn(cluster, namespace), (pod) => {
    const exec = pastPolicies && grants.has(SENSITIVE.exec, pod.name);
    const pastSccs = exec && pastSccAdmission(cluster, grants, namespace, pod.pod);
    const passages = pastSccs ? [pastSccs, pastPolicies] : [];
    const grant = pastSccs ? exec : grants.has(SENSITIVE.proxyNodes, pod.spec?.nodeName ?? '', true);
    const means = pastSccs ? passages.map(({ condition }) => condition).join('') : ', through the kubelet';
    return (
      grant && {
        how: `can run a command in ${nameOf(pod)} in ${namespace}, which has host access${means}`,
        grants: [grant, ...passages.flatMap(({ needs }) => needs)],
        at: pod.via,
      }
    );
  });
}

/** A way to get one's own code into a pod that is there. Admission judges the pod again. */
export function changePod(cluster: Cluster, grants: GrantSet, namespace: string): WayToRunPods | undefined {
  if (!grants.touches('change-pods')) return undefined;
  const way = (how: string, grant: PermissionGrant | undefined): WayToRunPods | undefined =>
    grant && { technique: 'create-pod', how, needs: [grant], isInPlace: true };
  // A kubelet runs a static pod from its file, whatever is done to the mirror.
  const changeable = (all: Running[]) => all.filter(({ pod }) => !pod || !isMirrorPod(pod));
  const mayDebug = grants.has(SENSITIVE.debugPods);
  return (
    firstOf(mayDebug ? changeable(runningIn(cluster, namespace)) : [], (pod) =>
      way(`give ${nameOf(pod)} an ephemeral container`, grants.has(SENSITIVE.debugPods, pod.name)),
    ) ??
    firstOf(changeable(hostPodsIn(cluster, namespace)), (pod) =>
      way(`replace an image in ${nameOf(pod)}`, grants.has(SENSITIVE.changePods, pod.name)),
    )
  );
}
