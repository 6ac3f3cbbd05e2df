import { firstOf } from '../../model/collections';
import { consult, consultApart } from '../../model/gaps';
import type { Controller, Pod } from '../../model/objects';
import { accountNameOf, type PodSpec } from '../../model/pod';
import { type Ref, refOf } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { MASTERS } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { SensitivePermission } from '../rbac/sensitive';
import { SENSITIVE } from '../rbac/sensitive';
import { workloadsRunningAs } from '../workloads/workloads';
import type { GrantSet, PermissionGrant } from './grantSet';
import { ifAll, type Step } from './step';

/** Tries one way to act as `target`, with what the principal may do in the target's namespace. */
type Takeover = (cluster: Cluster, grants: GrantSet, target: Ref) => Step | undefined;

type Words = Pick<Step, 'technique' | 'label' | 'how'>;

const said = (technique: string, label: string, ending = ''): Words => ({ technique, label, how: label + ending });

const step = (wording: Words, target: Ref, needs: PermissionGrant[] | undefined, via?: Ref): Step | undefined =>
  needs && { ...wording, target, needs, via };

interface WayToRunPods {
  technique: 'create-pod' | 'write-workload';
  how: string;
  grant: PermissionGrant;
  via?: Ref;
}

/** A way to start pods of one's own design in a namespace. */
export function runPods(cluster: Cluster, grants: GrantSet, namespace: string | undefined): WayToRunPods | undefined {
  const pods = grants.has(SENSITIVE.createPods);
  if (pods) return { technique: 'create-pod', how: 'create a pod', grant: pods };
  const served = SENSITIVE.workloads.filter(({ kind }) => cluster.serves(kind));
  const writing = (how: string, grant: PermissionGrant | undefined, via?: Ref): WayToRunPods | undefined =>
    grant && { technique: 'write-workload', how, grant, via };
  return (
    firstOf(served, ({ kind, create }) => writing(`create a ${kind}`, grants.has(create))) ??
    firstOf(served, ({ kind, change }) => {
      const any = grants.has(change);
      if (!any) return undefined;
      const { value: objects, gaps } = consult(() => cluster.inNamespace(kind, namespace));
      return (
        firstOf(objects, (object) =>
          writing(`change ${kind} ${object.metadata.name}`, grants.has(change, object.metadata.name), refOf(object)),
        ) ?? (gaps.length ? writing(`change a ${kind}, if one exists,`, any) : undefined)
      );
    })
  );
}

/** For ways that need the account to exist: it does, may do for all that was read, or the principal can create it. */
const onAccount =
  (takeover: Takeover): Takeover =>
  (cluster, grants, target) => {
    const found = target.kind === 'ServiceAccount' ? takeover(cluster, grants, target) : undefined;
    if (!found || target.name === 'default' || !cluster.lacks(target)) return found;
    const create = grants.has(SENSITIVE.createAccounts);
    const [label, how] = [found.label, found.how].map((text) => `create the account, then ${text}`) as [string, string];
    return create && { ...found, label, how, needs: [create, ...found.needs] };
  };

function mountsToken(cluster: Cluster, spec: PodSpec | undefined, { name, namespace }: Ref): boolean {
  const automount =
    spec?.automountServiceAccountToken ?? cluster.get('ServiceAccount', name, namespace)?.automountServiceAccountToken;
  // A projected volume is how a token is mounted by hand.
  return automount !== false || Boolean(spec?.volumes?.some(({ projected }) => projected?.sources?.length));
}

/** Pods that hold the account's token. Where pods were not read, a workload's template stands in, without a name. */
function podsOf(cluster: Cluster, target: Ref): { pod?: Pod; via: Ref }[] {
  if (target.kind !== 'ServiceAccount') return [];
  const isRead = cluster.coverage.showsStored('Pod', target.namespace);
  const running = () => workloadsRunningAs(cluster, target);
  // Where pods were read, their owners add nothing.
  return (isRead ? consultApart(running).value : running()).flatMap(({ ref, object, template, pods }) => {
    if ((object as Controller | undefined)?.spec?.replicas === 0 && !pods.length) return [];
    if (!isRead && !pods.length) return mountsToken(cluster, template?.spec, target) ? [{ via: ref }] : [];
    return pods
      .filter((pod) => accountNameOf(pod) === target.name && mountsToken(cluster, pod.spec, target))
      .map((pod) => ({ pod, via: refOf(pod) }));
  });
}

const inPod =
  (technique: string, how: string, permission: SensitivePermission, scope: 'pod' | 'node' = 'pod'): Takeover =>
  (cluster, grants, target) => {
    if (!grants.has(permission, undefined, scope === 'node')) return undefined;
    return firstOf(podsOf(cluster, target), ({ pod, via }) => {
      const held =
        scope === 'node'
          ? grants.has(permission, pod?.spec?.nodeName ?? '', true)
          : grants.has(permission, pod?.metadata.name ?? '');
      return step(said(technique, how), target, ifAll(held), via);
    });
  };

const impersonate: Takeover = (_, grants, target) => {
  const as = (needs: PermissionGrant[] | undefined) => step(said('impersonate', 'impersonate', ' it'), target, needs);
  if (target.kind === 'ServiceAccount') return as(ifAll(grants.has(SENSITIVE.impersonateAccounts, target.name)));
  if (target.kind === 'User') return as(ifAll(grants.has(SENSITIVE.impersonateUsers, target.name, true)));
  // A group can be sent only along with a user.
  const anyUser = grants.has(SENSITIVE.impersonateUsers, undefined, true) ?? grants.has(SENSITIVE.impersonateAccounts);
  return as(ifAll(grants.has(SENSITIVE.impersonateGroups, target.name, true), anyUser));
};

const certificate: Takeover = (_, grants, target) => {
  if (target.kind === 'Group' && target.name === MASTERS) return undefined;
  const clusterWide = (permission: SensitivePermission, name?: string) => grants.has(permission, name, true);
  const signer =
    clusterWide(SENSITIVE.approveSigner, 'kubernetes.io/kube-apiserver-client') ??
    clusterWide(SENSITIVE.approveSigner, 'kubernetes.io/*');
  const needs = signer && ifAll(clusterWide(SENSITIVE.createCsr), clusterWide(SENSITIVE.approveCsr), signer);
  return step(
    said('certificate', 'request and approve a client certificate', ` for ${userNameOf(target)}`),
    target,
    needs,
  );
};

const runAs: Takeover = (cluster, grants, target) => {
  const way = runPods(cluster, grants, target.namespace);
  return way && step(said(way.technique, way.how, ' to run as it'), target, [way.grant], way.via);
};

/** The most direct first. docs/answers.md lists them. */
const TAKEOVERS: Takeover[] = [
  impersonate,
  onAccount((_, grants, target) =>
    step(
      said('token-request', 'request a token', ' for it'),
      target,
      ifAll(grants.has(SENSITIVE.requestToken, target.name)),
    ),
  ),
  onAccount(runAs),
  inPod('exec', 'exec into its pod', SENSITIVE.exec),
  inPod('exec', 'attach to its pod', SENSITIVE.attach),
  inPod('ephemeral-container', 'add an ephemeral container to its pod', SENSITIVE.debugPods),
  inPod('change-pod', 'replace an image in its pod', SENSITIVE.changePods),
  inPod('node-proxy', 'run a command in its pod through the kubelet', SENSITIVE.proxyNodes, 'node'),
  // Ways that depend on which Secrets exist are in secretWays.ts.
  onAccount((_, grants, target) =>
    step(
      said('token-secret', 'create and read a token Secret', ' for it'),
      target,
      ifAll(grants.has(SENSITIVE.createSecrets), grants.has(SENSITIVE.readSecrets, '')),
    ),
  ),
  certificate,
];

export const takeOver: Takeover = (cluster, grants, target) =>
  firstOf(TAKEOVERS, (takeover) => takeover(cluster, grants, target));
