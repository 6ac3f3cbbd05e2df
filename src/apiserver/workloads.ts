import { append, cached, sortBy, uniqueBy } from '../model/collections';
import { deriveEach } from '../model/derive';
import { memoize } from '../model/memoize';
import type { Owner } from '../model/objects';
import { CONTROLLER_KINDS, type Controller, type ControllerKind, type Pod, templateOf } from '../model/objects';
import type { Container } from '../model/pod';
import { accountNameOf, isMirrorPod, type PodTemplate } from '../model/pod';
import { isSameRef, type Ref, ref } from '../model/ref';
import { holdsFields } from '../model/snapshot';
import { account } from '../model/subjects';
import { TEMPLATE_HASH_LABEL } from '../model/wellKnown';
import type { Cluster } from './cluster';

/** A top owner with its pods. A pod without an owner is a workload of its own. */
export interface Workload {
  ref: Ref;
  object?: Controller | Pod;
  template?: PodTemplate;
  /** Where the owner was not read: the object that `template` is of. */
  revision?: Controller;
  /** Those that have not finished. */
  pods: Pod[];
  /** A finished pod or Job, which will never start a pod again. */
  finished: boolean;
  /** A kubelet runs it from a file, with no account and no token. The server holds only its mirror. */
  isStatic?: boolean;
}

const isControllerKind = (kind: string): kind is ControllerKind => CONTROLLER_KINDS.includes(kind as ControllerKind);
const hasEnded = ({ status }: Pod) => status?.phase === 'Succeeded' || status?.phase === 'Failed';
const isFinishedJob = ({ kind, status }: Controller) =>
  kind === 'Job' && Boolean(status?.conditions?.some((each) => each.status === 'True'));

/** Pods and revisions belong to whatever made them, such as a Rollout. A Deployment that an operator made stands for itself. */
const PARTS = ['Pod', 'ReplicaSet', 'ReplicationController'];

function topOwner(cluster: Cluster, object: Controller | Pod, depth = 0): { kind: string; name: string } {
  const { name, namespace, ownerReferences, labels } = object.metadata;
  const owner = ownerReferences?.find(({ controller }) => controller) ?? ownerReferences?.[0];
  if (!owner || depth > CONTROLLER_KINDS.length) return { kind: object.kind, name };
  if (!isControllerKind(owner.kind))
    return PARTS.includes(object.kind) && owner.controller && owner.kind !== 'Node'
      ? owner
      : { kind: object.kind, name };
  const stored = cluster.get(owner.kind, owner.name, namespace);
  if (stored) return topOwner(cluster, stored, depth + 1);
  // Where ReplicaSets were not exported, their name still leads to the Deployment.
  const hash = labels?.[TEMPLATE_HASH_LABEL];
  if (owner.kind !== 'ReplicaSet' || !hash || !owner.name.endsWith(`-${hash}`)) return owner;
  return { kind: 'Deployment', name: owner.name.slice(0, -hash.length - 1) };
}

/** Older snapshots dropped a mirror's annotation. There it is told by its owner, and by having been given no account. */
const isStaticPod = (cluster: Cluster, pod: Pod): boolean =>
  isMirrorPod(pod) ||
  (pod.metadata.ownerReferences?.[0]?.kind === 'Node' &&
    !pod.spec?.serviceAccountName &&
    !holdsFields(cluster.snapshot, 'podReferences'));

function collect(cluster: Cluster, namespace: string): Workload[] {
  const workloads = new Map<string, Workload>();
  const workloadFor = (kind: string, name: string) =>
    cached(workloads, `${name}/${kind}`, () => ({
      ref: ref(kind, name, namespace),
      object: undefined,
      template: undefined,
      pods: [],
      finished: false,
    }));
  const workloadOf = (object: Controller | Pod) => {
    const { kind, name } = topOwner(cluster, object);
    return workloadFor(kind, name);
  };
  const isTop = (workload: Workload, object: Controller | Pod) =>
    workload.ref.kind === object.kind && workload.ref.name === object.metadata.name;
  for (const kind of CONTROLLER_KINDS) {
    for (const controller of cluster.inNamespace(kind, namespace)) {
      const workload = workloadOf(controller);
      if (isTop(workload, controller)) {
        Object.assign(workload, {
          object: controller,
          template: templateOf(controller),
          finished: isFinishedJob(controller),
        });
      } else if (!workload.object && controller.spec?.replicas !== 0 && !isFinishedJob(controller)) {
        // The owner was not read, so its current revision stands in.
        Object.assign(workload, { template: templateOf(controller), revision: controller });
      }
    }
  }
  for (const custom of cluster.customWorkloadsIn(namespace)) {
    Object.assign(workloadFor(custom.kind, custom.metadata.name), { template: custom.spec.template });
  }
  let previous: { owner: unknown; workload: Workload } | undefined;
  for (const pod of cluster.inNamespace('Pod', namespace)) {
    // Replicas follow each other and, once read, share one list of owners.
    const owner = pod.metadata.ownerReferences;
    const isSibling = owner && previous?.owner === owner && previous.workload.ref.kind !== 'Pod';
    const workload = isSibling && previous ? previous.workload : workloadOf(pod);
    previous = { owner, workload };
    if (!hasEnded(pod)) workload.pods.push(pod);
    if (isTop(workload, pod))
      Object.assign(workload, {
        object: pod,
        template: pod,
        finished: hasEnded(pod),
        isStatic: isStaticPod(cluster, pod),
      });
  }
  const found = [...workloads.values()].filter(({ template, pods }) => template || pods.length);
  // The copy has no room to spare.
  for (const workload of found) workload.pods = workload.pods.slice();
  return sortBy(found, (each) => `${each.ref.name}\0${each.ref.kind}`);
}

export const workloadsIn = deriveEach(collect);

/** Its template and its pods may name different accounts. */
const accountsOf = ({ template, pods, finished, isStatic }: Workload): string[] =>
  finished || isStatic ? [] : (template ? [template, ...pods] : pods).map(accountNameOf);

const byAccount = memoize((workloads: Workload[]) => {
  const index = new Map<string, Workload[]>();
  for (const workload of workloads) for (const name of new Set(accountsOf(workload))) append(index, name, workload);
  return index;
});

export function workloadsRunningAs(cluster: Cluster, { kind, name, namespace }: Ref): Workload[] {
  const all = kind === 'ServiceAccount' && namespace ? workloadsIn(cluster, namespace) : [];
  // Most namespaces have a handful, where an index would cost more than it saves.
  return all.length < 8 ? all.filter((each) => accountsOf(each).includes(name)) : (byAccount(all).get(name) ?? []);
}

export const describeWorkload = ({ ref: { kind, name } }: Workload): string => `${kind} ${name}`;

/** Containers that running pods have and their template lacks, as a webhook's sidecars. */
export function injectedContainers({ template, pods }: Workload): Container[] {
  const containersOf = ({ spec }: PodTemplate) => [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  const own = containersOf(template ?? {}).map(({ name }) => name);
  return uniqueBy(pods.flatMap(containersOf), ({ name }) => name).filter(({ name }) => !own.includes(name));
}

/** The operator's object that owns a workload, and puts back what others change. */
export function managerOf({ object }: Workload): Owner | undefined {
  if (!object || object.kind === 'Pod') return undefined;
  const owners = [...(object.metadata.ownerReferences ?? []), ...(object.origin ? [object.origin] : [])];
  // OLM does not call itself the controller of an operator's Deployment.
  return owners.find((owner: Owner) => owner.controller || owner.kind === 'ClusterServiceVersion');
}

/** Whether its account is known not to exist, so that no pod of it can be created. */
export function lacksAccount(cluster: Cluster, { template, isStatic, ref: { namespace } }: Workload): boolean {
  if (isStatic) return false;
  const name = accountNameOf(template ?? {});
  return cluster.coverage.showsStored('ServiceAccount', namespace) && cluster.lacks(account(namespace, name));
}

export const workloadAt = (cluster: Cluster, target: Ref): Workload | undefined =>
  workloadsIn(cluster, target.namespace ?? '').find((each) => isSameRef(each.ref, target));
