import type { QueryContext } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { type Permission, permissionKey, ruleOf } from '../../apiserver/permissions';
import { cached, groupBy, present, sortBy, unique, uniqueBy } from '../../model/collections';
import { isBinding, type Role, type Rule } from '../../model/objects';
import { type Ref, refKey } from '../../model/ref';
import { isEveryone } from '../../model/subjects';
import { RBAC_GROUP } from '../../model/wellKnown';
import { bindingGrants } from '../../plugins/rbac/authorizer';
import { roleRefOf } from '../../plugins/rbac/bindings';
import { isBuiltIn } from '../../plugins/rbac/builtIn';
import { demanded, ruleCovers } from '../../plugins/rbac/escalation';
import type { Deployment, RoleOptions } from './params';
import {
  carriesName,
  contentRequests,
  helmRequests,
  releaseRequests,
  requestFor,
  requestsOf,
  validationRequests,
  waitRequests,
} from './requests';
import { Rollout } from './rollout';
import { isNamespace, isValid, type Write } from './writes';

/** Why a role has a rule, in the order in which it lists them. */
export const GROUNDS = {
  apply: 'To create and update the objects.',
  content: 'The server asks for these because of what the objects hold.',
  validation: 'kubectl lists these to validate a typed list, such as a RoleList.',
  helm: 'For Helm: the records of the release, hooks, rollbacks and uninstalling.',
  prune: 'To find and delete objects that have left the manifests.',
  wait: 'To watch the objects until they are ready.',
  excuse: 'To write roles and bindings without holding what they grant.',
  granted: 'The manifests grant these, and nobody may grant what they do not hold.',
};

export interface Need {
  permission: Permission;
  ground: keyof typeof GROUNDS;
}

/** A binding whose role is missing or was not read, so that no rule but `bind` is known to allow it. */
export interface Unbindable {
  binding: Ref;
  role: Ref;
  isUnread: boolean;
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

/** One role or binding of the manifests, as escalation prevention sees it. */
interface Granting {
  granted: Permission[];
  excuse: Permission;
  isExcusedByChoice: boolean;
  unbindable?: Unbindable;
}

const gives = (held: Permission, wanted: Permission) =>
  (!held.namespace || held.namespace === wanted.namespace) && ruleCovers(ruleOf(held), wanted);

/** Where the manifests grant escalate or bind, the deployer must hold that too, and then needs none of the rest. */
function needsToGrant(grantings: Granting[], heldIn: (namespace: string | undefined) => Rule[]) {
  const narrowness = ({ namespace, name, verb, group, resource }: Permission) =>
    [namespace, name, resource !== '*', group !== '*', verb !== '*'].map((each) => Number(Boolean(each))).join('');
  const excusing = sortBy(
    grantings
      .flatMap(({ granted, isExcusedByChoice }) => (isExcusedByChoice ? [] : granted))
      .filter(({ verb, group }) => ['*', 'bind', 'escalate'].includes(verb) && ['*', RBAC_GROUP].includes(group ?? '')),
    narrowness,
  );
  const unbindable: Unbindable[] = [];
  const needs = grantings.flatMap((granting) => {
    const { granted, excuse, isExcusedByChoice } = granting;
    if (heldIn(excuse.namespace).some((rule) => ruleCovers(rule, excuse))) return [];
    if (isExcusedByChoice) return needing('excuse', [excuse]);
    const instead = excusing.find((each) => gives(each, excuse));
    if (!instead && granting.unbindable) unbindable.push(granting.unbindable);
    return needing('granted', instead ? [instead] : granted);
  });
  return { needs, unbindable };
}

/** All that a deployer must hold for a first install and for updates, by namespace. */
export function needsOf({ cluster, whatIf }: QueryContext, deployment: Deployment, options: RoleOptions) {
  const { tool, release } = deployment;
  const [start, writes] = [whatIf?.original ?? cluster, deployment.writes.filter(isValid)];
  const rollout = new Rollout(start, cluster);
  const byTarget = new Map(writes.map((write) => [refKey(write.target), write]));
  /** The server refuses a binding that comes before its role, so such a role is made beforehand. */
  const early = new Set<Write>();

  function grantingOf(write: Write): Granting[] {
    const role = write.manifest && isBinding(write.manifest) ? roleRefOf(write.manifest) : undefined;
    const own = role && byTarget.get(refKey(role));
    if (role && own?.manifest && !options.bind && rollout.has(role) !== 'yes') {
      early.add(own);
      rollout.store(own);
    }
    const demand = rollout.demandOf(write, carriesName(tool, early.has(write)));
    if (!demand) return [];
    // This apply may find an older role, and the next finds the manifests' own.
    const rules = [...(demand.rules ?? []), ...((own?.manifest as Role | undefined)?.rules ?? [])];
    const isUnread = role && rollout.has(role) !== 'no';
    return [
      {
        granted: demanded({ ...demand, rules }),
        excuse: demand.excuse,
        isExcusedByChoice: role ? options.bind : options.escalate,
        unbindable: role && !demand.rules ? { binding: write.target, role, isUnread: Boolean(isUnread) } : undefined,
      },
    ];
  }

  const [grantings, ofContent]: [Granting[], Need[]] = [[], []];
  for (const write of writes) {
    grantings.push(...grantingOf(write));
    ofContent.push(
      ...needing('content', [...contentRequests(write), ...rollout.parameterReads(write)]),
      ...needing('validation', validationRequests(write, tool)),
    );
    rollout.store(write);
  }
  const heldIn = heldRules(start, deployment, options.missing);
  const { needs: ofGrants, unbindable } = needsToGrant(grantings, heldIn);
  const needsGiven = (isThere: (write: Write) => boolean) => {
    const sent = writes.flatMap((write) => [
      ...(isThere(write) ? [] : requestsOf(write, tool, false)),
      ...requestsOf(write, tool, true),
    ]);
    const all = [
      ...needing('apply', sent),
      ...needing('helm', release ? [...writes.flatMap(helmRequests), ...releaseRequests(release)] : []),
      ...needing('prune', options.prune ? pruneRequests(writes, tool === 'helm') : []),
      ...needing('wait', options.wait ? writes.flatMap((write) => waitRequests(write, tool)) : []),
      ...ofContent,
      ...ofGrants,
    ];
    return groupBy(least(all, heldIn), ({ permission }) => permission.namespace);
  };
  // A namespace that holds one of the deployer's roles is there before the deployer starts.
  const places = new Set([
    ...needsGiven((write) => early.has(write)).keys(),
    ...Array.from(early, ({ target }) => target.namespace),
  ]);
  const byNamespace = needsGiven((write) => early.has(write) || (isNamespace(write) && places.has(write.target.name)));
  return { byNamespace, places: [...places].filter(present).sort(), early: [...early], unbindable };
}
