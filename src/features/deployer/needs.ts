import type { QueryContext } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { type Permission, permissionKey, ruleOf } from '../../apiserver/permissions';
import { cached, groupBy, unique, uniqueBy } from '../../model/collections';
import { isBinding, isRole, type Rule } from '../../model/objects';
import { isSameRef, type Ref } from '../../model/ref';
import { isEveryone } from '../../model/subjects';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { roleRefOf } from '../../plugins/rbac/bindings';
import { isBuiltIn } from '../../plugins/rbac/builtIn';
import { type Demand, demanded, ruleCovers } from '../../plugins/rbac/escalation';
import type { Deployment, RoleOptions } from './params';
import { carriesName, contentRequests, helmRequests, releaseRequests, requestFor, requestsOf } from './requests';
import { Rollout } from './rollout';
import { isNamespace, isValid, type Write } from './writes';

/** Why a role has a rule, in the order in which it lists them. */
export const GROUNDS = {
  apply: 'To create and update the objects.',
  content: 'The server asks for these because of what the objects hold.',
  helm: 'For Helm: the records of the release, hooks, rollbacks and uninstalling.',
  prune: 'To find and delete objects that have left the manifests.',
  excuse: 'To write roles and bindings without holding what they grant.',
  granted: 'The manifests grant these, and nobody may grant what they do not hold.',
};

export interface Need {
  permission: Permission;
  ground: keyof typeof GROUNDS;
}

/** A binding that no held rule lets anyone write. `later`: the manifests bring its role only after it. */
export interface Unbindable {
  binding: Ref;
  role: Ref;
  why: 'later' | 'missing' | 'unread';
}

const needing = (ground: Need['ground'], permissions: Permission[]): Need[] =>
  permissions.map((permission) => ({ permission, ground }));

/** Deleting a namespace or a definition deletes all that it holds. */
export const isPruned = (write: Write): boolean =>
  !isNamespace(write) && write.resource !== 'customresourcedefinitions' && !write.listed.isGenerated;

/** kubectl lists each kind in every namespace that it has written to. Helm knows the names, and gets each object. */
function pruneRequests(writes: Write[], isHelm: boolean): Permission[] {
  const namespaces = unique(writes.flatMap(({ target }) => target.namespace ?? []));
  const kinds = uniqueBy(writes.filter(isPruned), (write) => permissionKey(requestFor(write, '', false)));
  return kinds.flatMap((write) => {
    const finding = requestFor(write, isHelm ? 'get' : 'list', false);
    const places = write.isNamespaced && !isHelm ? namespaces : [finding.namespace];
    return [...places.map((namespace) => ({ ...finding, namespace })), requestFor(write, 'delete', false)];
  });
}

const isWide = ({ verb, group, resource, path }: Permission) => [verb, group, resource, path].join().includes('*');

/** Without those that another includes, or that are held already, so that every rule left is needed. */
function least(needs: Need[], heldIn: (namespace: string | undefined) => Rule[]): Need[] {
  const distinct = new Map(needs.toReversed().map((need) => [permissionKey(need.permission), need]));
  const wide = [...distinct].filter(([, { permission }]) => isWide(permission));
  const wideRules = wide.map(([key, { permission }]) => ({ key, in: permission.namespace, rule: ruleOf(permission) }));
  for (const [key, { permission }] of distinct) {
    const isOther = (other: string) => other !== key && distinct.has(other);
    const isIncluded =
      [{ name: undefined }, { namespace: undefined }, { name: undefined, namespace: undefined }].some((wider) =>
        isOther(permissionKey({ ...permission, ...wider })),
      ) ||
      wideRules.some(
        (each) =>
          (!each.in || each.in === permission.namespace) && isOther(each.key) && ruleCovers(each.rule, permission),
      ) ||
      heldIn(permission.namespace).some((rule) => ruleCovers(rule, permission));
    if (isIncluded) distinct.delete(key);
  }
  return [...distinct.values()];
}

/** By default only what every caller has, so that the role can replace the deployer's other bindings. */
function heldRules(cluster: Cluster, { identity }: Deployment, countsOwn: boolean) {
  const byNamespace = new Map<string | undefined, Rule[]>();
  return (namespace: string | undefined) =>
    cached(byNamespace, namespace, () =>
      bindingGrants
        .heldIn(cluster, identity, namespace)
        .filter(({ subject, source }) => countsOwn || (isEveryone(subject) && isBuiltIn(source)))
        .flatMap(({ rules }) => rules),
    );
}

/** All that a deployer must hold for a first install and for updates, by namespace. */
export function needsOf({ cluster, whatIf }: QueryContext, deployment: Deployment, options: RoleOptions) {
  const { tool, release } = deployment;
  const [start, writes] = [whatIf?.original ?? cluster, deployment.writes.filter(isValid)];
  const rollout = new Rollout(start, cluster);
  const unbindable: Unbindable[] = [];

  function ofDemand({ manifest, target }: Write, demand: Demand): Need[] {
    const role = manifest && isBinding(manifest) ? roleRefOf(manifest) : undefined;
    if (role ? options.bind : options.escalate) return needing('excuse', [demand.excuse]);
    const coming = role && writes.findLast((each) => isSameRef(each.target, role))?.manifest;
    if (role && !demand.rules)
      unbindable.push({
        binding: target,
        role,
        why: rollout.has(role) !== 'no' && !coming ? 'unread' : coming ? 'later' : 'missing',
      });
    // The next apply finds the role as the manifests have it.
    const rules = [...(demand.rules ?? []), ...((coming && isRole(coming) && coming.rules) || [])];
    return needing('granted', demanded({ rules, namespace: demand.namespace }));
  }

  const ofWrites = writes.flatMap((write) => {
    const demand = rollout.demandOf(write, carriesName(tool, false));
    const needs = [
      ...needing('apply', [...requestsOf(write, tool, false), ...requestsOf(write, tool, true)]),
      ...needing('content', [...contentRequests(write), ...rollout.parameterReads(write)]),
      ...needing('helm', release ? helmRequests(write) : []),
      ...(demand ? ofDemand(write, demand) : []),
    ];
    rollout.store(write);
    return needs;
  });
  const all = [
    ...ofWrites,
    ...needing('helm', release ? releaseRequests(release) : []),
    ...needing('prune', options.prune ? pruneRequests(writes, tool === 'helm') : []),
  ];
  const heldIn = heldRules(start, deployment, options.missing);
  const needs = least(all, heldIn);
  // A namespace that holds one of these roles is there before the deployer starts.
  const places = new Set(needs.map(({ permission }) => permission.namespace));
  const createsOnly = writes.filter((write) => isNamespace(write) && !places.has(write.target.name));
  const isIdle = ({ permission: { verb, group, resource, name }, ground }: Need) =>
    ground === 'apply' &&
    verb === 'create' &&
    !group &&
    resource === 'namespaces' &&
    !createsOnly.some(({ target }) => !name || target.name === name);
  const kept = least(
    all.filter((need) => !isIdle(need)),
    heldIn,
  );
  return { byNamespace: groupBy(kept, ({ permission }) => permission.namespace), unbindable };
}
