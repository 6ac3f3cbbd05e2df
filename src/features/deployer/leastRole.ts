import { dequal } from 'dequal';
import type { QueryContext } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { manifestOf, storedRule } from '../../formats/asStored';
import type { Edit } from '../../model/changeSet';
import { sortBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { KINDS } from '../../model/kinds';
import type { Binding, KubeObject, Namespace, Role, Rule } from '../../model/objects';
import { type Ref, ref, refKey, refOf } from '../../model/ref';
import { bindingsIn, roleOf } from '../../plugins/rbac/bindings';
import { bindingTo, freshName, roleNamed } from '../../plugins/rbac/edits';
import { rulesFor } from '../usage/needs/smallerRole';
import { GROUNDS, type Need, needsOf, type Unbindable } from './needs';
import type { Deployment, RoleOptions } from './params';
import { Rollout } from './rollout';
import { isNamespace } from './writes';

/** What a deployer gets in one namespace, or cluster-wide. */
export interface ScopedRole {
  namespace: string | undefined;
  parts: { ground: Need['ground']; rules: Rule[] }[];
  role: Role;
  binding: Binding;
  /** The cluster has both, from an earlier run. */
  isInPlace: boolean;
}

export interface LeastRole {
  /** A Role cannot be made before its namespace, and the only other way is to grant its rules cluster-wide. */
  namespaces: Namespace[];
  /** The manifests' own roles that come only after a binding to them, which the server would refuse. */
  early: Role[];
  scopes: ScopedRole[];
  unbindable: Unbindable[];
}

const PURPOSE = 'apply';

function earlierName(cluster: Cluster, subject: Ref, namespace: string | undefined, rules: Rule[]): string | undefined {
  const isIt = (binding: Binding) =>
    binding.metadata.name === binding.roleRef.name &&
    binding.roleRef.name.split('-').at(-2) === PURPOSE &&
    dequal(binding.subjects, [subject]) &&
    dequal(roleOf(cluster, binding)?.rules?.map(storedRule), rules);
  return bindingsIn(cluster, namespace).find(isIt)?.metadata.name;
}

function scopedRole(cluster: Cluster, subject: Ref, namespace: string | undefined, needs: Need[]): ScopedRole {
  const parts = (Object.keys(GROUNDS) as Need['ground'][]).flatMap((ground) => {
    const rules = rulesFor(needs.flatMap((need) => (need.ground === ground ? need.permission : []))).map(storedRule);
    return rules.length ? { ground, rules } : [];
  });
  const rules = parts.flatMap((part) => part.rules);
  const earlier = earlierName(cluster, subject, namespace, rules);
  const name = earlier ?? freshName(cluster, subject.name, PURPOSE, [refKey(subject), namespace, rules]);
  // Only a ClusterRole can hold URLs. Bound in a namespace, it gives none of them, but they count as held there.
  const role = roleNamed(name, rules.some((rule) => rule.nonResourceURLs) ? undefined : namespace, rules);
  return { namespace, parts, role, binding: bindingTo(refOf(role), namespace, [subject]), isInPlace: Boolean(earlier) };
}

/** As the manifests have it, so that it is never without their labels, and a later apply of it removes none. */
function namespaceToMake({ writes }: Deployment, rollout: Rollout, name: string): Namespace[] {
  const own = writes.findLast((write) => isNamespace(write) && write.target.name === name);
  const exists = rollout.has(ref('Namespace', name));
  if (exists === 'yes' || (exists === 'unknown' && !own)) return [];
  const filled = (map: Record<string, string> = {}) => (Object.keys(map).length ? map : undefined);
  const metadata = {
    name,
    labels: filled(own?.manifest?.metadata.labels),
    annotations: filled(own?.listed.annotations),
  };
  return [{ apiVersion: KINDS.Namespace.apiVersion, kind: 'Namespace', metadata }];
}

/** For the cluster as it really is, since the role must be there before the manifests. */
export function leastRoleOf(context: QueryContext, deployment: Deployment, options: RoleOptions): LeastRole {
  const start = context.whatIf?.original ?? context.cluster;
  const { byNamespace, places, early, unbindable } = needsOf(context, deployment, options);
  const scopes = sortBy(byNamespace, ([namespace]) => namespace ?? '').map(
    ([namespace, needs]) => consultApart(() => scopedRole(start, deployment.subject, namespace, needs)).value,
  );
  const rollout = new Rollout(start, context.cluster);
  const namespaces = places.flatMap((name) => namespaceToMake(deployment, rollout, name));
  return { namespaces, early: early.map(({ manifest }) => manifestOf(manifest as Role) as Role), scopes, unbindable };
}

/** Objects of the manifests that must be there before the deployer starts. */
export const groundworkOf = ({ namespaces, early }: LeastRole): KubeObject[] => [...namespaces, ...early];

const grantsOf = (scopes: ScopedRole[]) => scopes.flatMap(({ role, binding }) => [role, binding]);

export const objectsOf = (least: LeastRole): KubeObject[] => [...groundworkOf(least), ...grantsOf(least.scopes)];

export const editsOf = (least: LeastRole): Edit[] => [
  ...groundworkOf(least).map((after): Edit => ({ after, outlivesUndo: true })),
  ...grantsOf(least.scopes.filter(({ isInPlace }) => !isInPlace)).map((after) => ({ after })),
];
