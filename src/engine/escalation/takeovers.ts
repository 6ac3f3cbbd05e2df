import { firstOf } from '../../model/collections';
import type { Controller, Pod } from '../../model/objects';
import { accountNameOf, type PodSpec } from '../../model/pod';
import { type Ref, refOf } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import { workloadsRunningAs } from '../workloads/workloads';
import { type Held, type Holder, POWERS, type Power, WORKLOAD_POWERS } from './powers';
import { ifAll, type Step } from './step';

/** Tries one way to act as `target`, with what the holder may do in the target's namespace. */
type Takeover = (cluster: Cluster, holder: Holder, target: Ref) => Step | undefined;

const step = (technique: string, how: string, target: Ref, needs: Held[] | undefined, via?: Ref): Step | undefined =>
  needs && { technique, how, target, needs, via };

/** A way to start pods of one's own design in a namespace. */
export function runPods(
  cluster: Cluster,
  holder: Holder,
  namespace: string | undefined,
): { how: string; held: Held; via?: Ref } | undefined {
  const pods = holder.has(POWERS.createPods);
  if (pods) return { how: 'create a pod', held: pods };
  const served = WORKLOAD_POWERS.filter(({ kind }) => cluster.serves(kind));
  return (
    firstOf(served, ({ kind, create }) => {
      const held = holder.has(create);
      return held && { how: `create a ${kind}`, held };
    }) ??
    firstOf(served, ({ kind, change }) => {
      const any = holder.has(change);
      if (!any) return undefined;
      if (!cluster.isRead(kind, namespace)) return { how: `change a ${kind}, if one exists,`, held: any };
      return firstOf(cluster.inNamespace(kind, namespace), (object) => {
        const held = holder.has(change, object.metadata.name);
        return held && { how: `change ${kind} ${object.metadata.name}`, held, via: refOf(object) };
      });
    })
  );
}

/** For ways that need the account to exist: it does, may do for all that was read, or the holder can create it. */
const onAccount =
  (takeover: Takeover): Takeover =>
  (cluster, holder, target) => {
    const found = target.kind === 'ServiceAccount' ? takeover(cluster, holder, target) : undefined;
    if (
      !found ||
      target.name === 'default' ||
      cluster.find(target) ||
      !cluster.isRead('ServiceAccount', target.namespace)
    )
      return found;
    const create = holder.has(POWERS.createAccounts);
    return create && { ...found, how: `create the account, then ${found.how}`, needs: [create, ...found.needs] };
  };

function mountsToken(cluster: Cluster, spec: PodSpec | undefined, { name, namespace }: Ref): boolean {
  const automount =
    spec?.automountServiceAccountToken ?? cluster.get('ServiceAccount', name, namespace)?.automountServiceAccountToken;
  // A projected volume is how a token is mounted by hand.
  return automount !== false || Boolean(spec?.volumes?.some(({ projected }) => projected?.sources?.length));
}

/** Pods that hold the account's token. Where pods were not read, a workload's template stands in, without a name. */
function podsOf(cluster: Cluster, target: Ref): { pod?: Pod; via: Ref }[] {
  const isRead = cluster.isRead('Pod', target.namespace) && !cluster.isManifests;
  return workloadsRunningAs(cluster, target).flatMap(({ ref, object, template, pods }) => {
    if ((object as Controller | undefined)?.spec?.replicas === 0 && !pods.length) return [];
    if (!isRead && !pods.length) return mountsToken(cluster, template?.spec, target) ? [{ via: ref }] : [];
    return pods
      .filter((pod) => accountNameOf(pod) === target.name && mountsToken(cluster, pod.spec, target))
      .map((pod) => ({ pod, via: refOf(pod) }));
  });
}

const inPod =
  (technique: string, how: string, power: Power, scope: 'pod' | 'node' = 'pod'): Takeover =>
  (cluster, holder, target) => {
    if (!holder.has(power, undefined, scope === 'node')) return undefined;
    return firstOf(podsOf(cluster, target), ({ pod, via }) => {
      const held =
        scope === 'node'
          ? holder.has(power, pod?.spec?.nodeName ?? '', true)
          : holder.has(power, pod?.metadata.name ?? '');
      return step(technique, how, target, ifAll(held), via);
    });
  };

const impersonate: Takeover = (_, holder, target) => {
  const as = (needs: Held[] | undefined) => step('impersonate', 'impersonate it', target, needs);
  if (target.kind === 'ServiceAccount') return as(ifAll(holder.has(POWERS.impersonateAccounts, target.name)));
  if (target.kind === 'User') return as(ifAll(holder.has(POWERS.impersonateUsers, target.name, true)));
  // A group can be sent only along with a user.
  const anyUser = holder.has(POWERS.impersonateUsers, undefined, true) ?? holder.has(POWERS.impersonateAccounts);
  return as(ifAll(holder.has(POWERS.impersonateGroups, target.name, true), anyUser));
};

const certificate: Takeover = (_, holder, target) => {
  if (target.kind === 'Group' && target.name === MASTERS) return undefined;
  const clusterWide = (power: Power, name?: string) => holder.has(power, name, true);
  const signer =
    clusterWide(POWERS.approveSigner, 'kubernetes.io/kube-apiserver-client') ??
    clusterWide(POWERS.approveSigner, 'kubernetes.io/*');
  const needs = signer && ifAll(clusterWide(POWERS.createCsr), clusterWide(POWERS.approveCsr), signer);
  return step('certificate', `request and approve a client certificate for ${userNameOf(target)}`, target, needs);
};

const runAs: Takeover = (cluster, holder, target) => {
  const way = runPods(cluster, holder, target.namespace);
  const technique = way?.held.request.resource === 'pods' ? 'create-pod' : 'write-workload';
  return way && step(technique, `${way.how} to run as it`, target, [way.held], way.via);
};

/** The most direct first. docs/answers.md lists them. */
const TAKEOVERS: Takeover[] = [
  impersonate,
  onAccount((_, holder, target) =>
    step('token-request', 'request a token for it', target, ifAll(holder.has(POWERS.requestToken, target.name))),
  ),
  onAccount(runAs),
  inPod('exec', 'exec into its pod', POWERS.exec),
  inPod('exec', 'attach to its pod', POWERS.attach),
  inPod('ephemeral-container', 'add an ephemeral container to its pod', POWERS.debugPods),
  inPod('change-pod', 'replace an image in its pod', POWERS.changePods),
  inPod('node-proxy', 'run a command in its pod through the kubelet', POWERS.proxyNodes, 'node'),
  // Ways that depend on which Secrets exist are in secretWays.ts.
  onAccount((_, holder, target) =>
    step(
      'token-secret',
      'create and read a token Secret for it',
      target,
      ifAll(holder.has(POWERS.createSecrets), holder.has(POWERS.readSecrets, '')),
    ),
  ),
  certificate,
];

export const takeOver: Takeover = (cluster, holder, target) =>
  firstOf(TAKEOVERS, (takeover) => takeover(cluster, holder, target));
