import type { Cluster } from '../../../apiserver/cluster';
import { grantsAnywhere, grantsNaming } from '../../../apiserver/grantLookups';
import { identityOf } from '../../../apiserver/identity';
import { firstOf } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Pod, Rule } from '../../../model/objects';
import { type Ref, ref } from '../../../model/ref';
import { holdsFields } from '../../../model/snapshot';
import { userNameOf } from '../../../model/subjects';
import { MASTERS, NODES } from '../../../model/wellKnown';
import { nodeOfSubject } from '../../../plugins/node/nodes';
import { isImpossible } from '../../../plugins/rbac/impossibleSubjects';
import type { RiskId } from '../../../sensitive/direct';
import { SENSITIVE, type SensitivePermission, sensitiveIn } from '../../../sensitive/direct';
import type { GrantSet, PermissionGrant } from './grantSet';
import { createsByName } from './grantSet';
import { pastSccAdmission } from './podEntry';
import { podsOf, runPods, takesInput } from './pods';
import { asAccount, intoPod, type Passage } from './policies';
import { ifAll, type Step } from './step';

/** Tries one way to act as `target`, with what the principal may do in the target's namespace. */
type Takeover = (cluster: Cluster, grants: GrantSet, target: Ref) => Step | undefined;

type Words = Pick<Step, 'technique' | 'label' | 'how'>;

const said = (technique: string, label: string, ending = ''): Words => ({ technique, label, how: label + ending });

const step = (wording: Words, target: Ref, needs: PermissionGrant[] | undefined, via?: Ref): Step | undefined =>
  needs && { ...wording, target, needs, via };

/** For ways that need the account to exist: it does, may do for all that was read, or the principal can create it. */
const onAccount =
  (takeover: Takeover): Takeover =>
  (cluster, grants, target) => {
    const found = target.kind === 'ServiceAccount' ? takeover(cluster, grants, target) : undefined;
    if (!found || isImpossible(cluster, target)) return undefined;
    if (target.name === 'default' || !cluster.lacks(target)) return found;
    const create = grants.creates(SENSITIVE.createAccounts, { fits: (name) => name === target.name });
    const [label, how] = [found.label, found.how].map((text) => `create the account, then ${text}`) as [string, string];
    return create && { ...found, label, how, needs: [...create.needs, ...found.needs] };
  };

function admitted(cluster: Cluster, grants: GrantSet, found: Step | undefined, pod?: Pod): Step | undefined {
  const passage = found && pastSccAdmission(cluster, grants, found.target.namespace ?? '', pod);
  return passage && { ...found, how: found.how + passage.condition, needs: [...found.needs, ...passage.needs] };
}

/** For a way that admission policies are asked about. */
const past =
  (passageOf: (cluster: Cluster, grants: GrantSet, target: Ref) => Passage | undefined, takeover: Takeover): Takeover =>
  (cluster, grants, target) => {
    const found = takeover(cluster, grants, target);
    const passage = found && passageOf(cluster, grants, target);
    if (!passage?.condition) return passage && found;
    return found && { ...found, how: found.how + passage.condition, needs: [...found.needs, ...passage.needs] };
  };

const connecting = (how: 'exec' | 'attach', takeover: Takeover) =>
  past((cluster, grants, { namespace }) => intoPod(cluster, grants, how, namespace), takeover);

const inPod =
  (technique: string, how: string, permission: SensitivePermission, scope: 'pod' | 'node' = 'pod'): Takeover =>
  (cluster, grants, target) => {
    if (!grants.has(permission, undefined, scope === 'node')) return undefined;
    return firstOf(podsOf(cluster, target), ({ pod, via }) => {
      const held =
        scope === 'node'
          ? grants.has(permission, pod?.spec?.nodeName ?? '', true)
          : grants.has(permission, pod?.metadata.name ?? '');
      const found = step(said(technique, how), target, ifAll(held), via);
      // The kubelet asks no admission plugin.
      return scope === 'node' ? found : admitted(cluster, grants, found, pod);
    });
  };

const attach: Takeover = (cluster, grants, target) =>
  firstOf(grants.has(SENSITIVE.attach) ? podsOf(cluster, target) : [], (holder) => {
    const isSure = takesInput(holder);
    if (!isSure && holdsFields(cluster.snapshot, 'stdin')) return undefined;
    const words = said('exec', 'attach to its pod');
    const how = isSure ? words.how : `if it takes input, which this snapshot did not keep, ${words.how}`;
    const needs = ifAll(grants.has(SENSITIVE.attach, holder.pod?.metadata.name ?? ''));
    return admitted(cluster, grants, step({ ...words, how }, target, needs, holder.via), holder.pod);
  });

export const JOIN_GROUP = 'join-group';

/** OpenShift gives a login the groups whose objects list it. No such object can have a colon in its name. */
const joinGroup: Takeover = (cluster, grants, target) => {
  if (target.kind !== 'Group' || !cluster.isOpenShift || target.name.includes(':')) return undefined;
  const change = grants.has(SENSITIVE.changeGroups, target.name, true);
  const create = grants.creates(SENSITIVE.createGroups, { clusterWide: true, fits: (name) => name === target.name });
  if (!change && !create) return undefined;
  if (change && !cluster.lacks(ref('Group', target.name)))
    return step(said(JOIN_GROUP, 'edit the Group', ' to add any user that can log in'), target, [change]);
  return cluster.get('Group', target.name)
    ? undefined
    : step(said(JOIN_GROUP, 'create the Group', ' with any user that can log in'), target, create?.needs);
};

/** For a way that gives only the name. What a cloud's IAM gives the real login does not come with it. */
const byNameAlone =
  (takeover: Takeover): Takeover =>
  (cluster, grants, target) => {
    const found = takeover(cluster, grants, target);
    if (!found || !cluster.snapshot.iam || target.kind === 'ServiceAccount') return found;
    if (!grantsAnywhere(cluster, identityOf(cluster, target)).some(({ needsLogin }) => needsLogin)) return found;
    if (grantsNaming(cluster, target).every(({ needsLogin }) => needsLogin)) return undefined;
    return { ...found, isLikely: true, how: `${found.how}, if its bindings suffice without its rights from IAM` };
  };

const impersonate: Takeover = (_, grants, target) => {
  const as = (needs: PermissionGrant[] | undefined) => step(said('impersonate', 'impersonate', ' it'), target, needs);
  if (target.kind === 'ServiceAccount') return as(ifAll(grants.has(SENSITIVE.impersonateAccounts, target.name)));
  // The Node authorizer also asks for the group.
  const asNode = nodeOfSubject(target) ? [grants.has(SENSITIVE.impersonateGroups, NODES, true)] : [];
  if (target.kind === 'User') return as(ifAll(grants.has(SENSITIVE.impersonateUsers, target.name, true), ...asNode));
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
  const create = signer && grants.creates(SENSITIVE.createCsr, { clusterWide: true });
  const needs = create && ifAll(...create.needs, clusterWide(SENSITIVE.approveCsr, create.name), signer);
  return step(
    said('certificate', 'request and approve a client certificate', ` for ${userNameOf(target)}`),
    target,
    needs,
  );
};

const runAs: Takeover = (cluster, grants, target) => {
  const way = runPods(cluster, grants, target.namespace);
  return way && step(said(way.technique, way.how, ' to run as it'), target, way.needs, way.via);
};

/** The ways that put an account's token into one's hands. */
const TOKEN_WAYS: Takeover[] = [
  onAccount((_, grants, target) =>
    step(
      said('token-request', 'request a token', ' for it'),
      target,
      ifAll(grants.has(SENSITIVE.requestToken, target.name)),
    ),
  ),
  onAccount(past(asAccount, runAs)),
  connecting('exec', inPod('exec', 'exec into its pod', SENSITIVE.exec)),
  connecting('attach', attach),
  inPod('ephemeral-container', 'add an ephemeral container to its pod', SENSITIVE.debugPods),
  inPod('change-pod', 'replace an image in its pod', SENSITIVE.changePods),
  inPod('node-proxy', 'use the kubelet to run a command in its pod', SENSITIVE.proxyNodes, 'node'),
  // Ways that depend on which Secrets exist are in secretWays.ts.
  onAccount((_, grants, target) =>
    step(
      said('token-secret', 'create and read a token Secret', ' for it'),
      target,
      ifAll(grants.has(SENSITIVE.createSecrets), grants.has(SENSITIVE.readSecrets, '')),
    ),
  ),
];

/** The most direct first. docs/paths.md lists them. */
const TAKEOVERS: Takeover[] = [byNameAlone(impersonate), ...TOKEN_WAYS, joinGroup, byNameAlone(certificate)];

export const takeToken: Takeover = (cluster, grants, target) =>
  firstOf(TOKEN_WAYS, (takeover) => takeover(cluster, grants, target));

export const takeOver: Takeover = (cluster, grants, target) =>
  target.kind === 'ServiceAccount' || reachesLogins(grants)
    ? firstOf(TAKEOVERS, (takeover) => takeover(cluster, grants, target))
    : undefined;

const TO_LOGINS = [
  SENSITIVE.impersonateUsers,
  SENSITIVE.impersonateGroups,
  SENSITIVE.changeGroups,
  SENSITIVE.approveSigner,
];

/** Few may take over any user or group, and a search asks each of the others about thousands. */
function reachesLogins(grants: GrantSet): boolean {
  grants.reachesLogins ??= Boolean(
    TO_LOGINS.some((each) => grants.has(each, undefined, true)) ||
      grants.creates(SENSITIVE.createGroups, { clusterWide: true }),
  );
  return grants.reachesLogins;
}

const NO_TAKEOVER: RiskId[] = ['rbac', 'escalate', 'labels', 'volumes', 'identities', 'sccs', 'change-sccs', 'seeds'];
const BY_TARGET_NAME = [
  SENSITIVE.impersonateAccounts,
  SENSITIVE.impersonateUsers,
  SENSITIVE.impersonateGroups,
  SENSITIVE.requestToken,
];

/** The names of all whom some rules can help to take over. None where that could be anyone. */
export const targetNamesOf = memoize((rules: Rule[]): string[] | undefined => {
  if (createsByName(rules).length) return undefined;
  const names = [...(sensitiveIn(rules) ?? [])].flatMap(([permission, matches]) => {
    if (NO_TAKEOVER.includes(permission.risk)) return [];
    return matches.flatMap((match) => (BY_TARGET_NAME.includes(permission) && match.names) || [undefined]);
  });
  return names.includes(undefined) ? undefined : (names as string[]);
});
