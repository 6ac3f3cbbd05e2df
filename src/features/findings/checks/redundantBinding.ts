import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { EVERYTHING } from '../../../apiserver/match';
import { covers, type Permission, permissionsOf, splitBy } from '../../../apiserver/permissions';
import { groupBy, present, sortBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Binding, Rule } from '../../../model/objects';
import { describeRef, refOf } from '../../../model/ref';
import { isAtLeast } from '../../../model/severity';
import { sortInSteps } from '../../../model/steps';
import { count, listed } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { type BindingGrant, bindingGrants } from '../../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, Finding, FindingRule } from '../check';
import { broadGrantSeverity, holderFacts, isAdminAccount } from '../dangerous';

const RULE: FindingRule = {
  id: 'redundant-binding',
  title: 'Binding that adds nothing',
  consequence:
    'Another binding grants the same rights. Someone who removes this one to revoke access would revoke nothing.',
  fix: 'Delete it. If the other binding grants more than is needed, narrow that one instead.',
};

/** A grant that is itself the fault must not make a good one look needless. */
const shouldGoFirst = (cluster: Cluster, other: BindingGrant, rules: Rule[]): boolean =>
  (covers(other.rules, EVERYTHING) && !covers(rules, EVERYTHING)) ||
  isAdminAccount(cluster, other) ||
  isAtLeast(broadGrantSeverity(cluster, other) ?? 'info', 'medium');

const withoutUrls = memoize((permissions: Permission[]) => permissions.filter(({ path }) => !path));

/** The other bindings that give every subject all that these grants do. */
function coverOf(
  cluster: Cluster,
  grants: BindingGrant[],
  gone: Set<Binding>,
  isStrict: boolean,
): Set<Binding> | undefined {
  const cover = new Set<Binding>();
  for (const { subject, source: binding, namespace, rules, unread } of grants) {
    if (unread) return undefined;
    const others = bindingGrants
      .heldIn(cluster, identityOf(cluster, subject), namespace)
      .filter(
        (each) =>
          each.source !== binding && !gone.has(each.source) && !(isStrict && shouldGoFirst(cluster, each, rules)),
      );
    // `splitBy` works each pair of roles out once, however many namespaces bind them.
    let rest = namespace ? withoutUrls(permissionsOf(rules)) : permissionsOf(rules);
    // Most bindings are needed, which nearly always shows at their first permission.
    const [probe] = rest;
    if (probe && !others.some((other) => covers(other.rules, probe))) return undefined;
    const first = new Map<Permission, Binding>();
    for (const other of others) {
      if (!rest.length) break;
      const { covered, others: left } = splitBy(rest, other.rules);
      if (covered[0]) first.set(covered[0], other.source);
      rest = left;
    }
    if (rest.length) return undefined;
    for (const [, source] of sortBy(first, ([each]) => permissionsOf(rules).indexOf(each))) cover.add(source);
  }
  return cover.size ? cover : undefined;
}

/** Of two equal bindings only the first in this order is named, so that acting on all findings loses nothing. */
const expendability = ({ source: binding, role }: BindingGrant): number =>
  role?.metadata.annotations?.[DEPRECATION_ANNOTATION] !== undefined
    ? 0
    : isBuiltIn(binding)
      ? 3
      : binding.metadata.name.includes(':')
        ? 2
        : 1;

function findingOn(
  cluster: Cluster,
  binding: Binding,
  grants: BindingGrant[],
  gone: Set<Binding>,
): Finding | undefined {
  const anyCover = coverOf(cluster, grants, gone, false);
  if (!anyCover) return undefined;
  const soundCover = coverOf(cluster, grants, gone, true);
  const cover = soundCover ?? anyCover;
  const permissions = permissionsOf(grants[0]?.rules ?? []);
  if (soundCover) gone.add(binding);
  return {
    rule: RULE,
    severity: 'low',
    objects: [refOf(binding)],
    extent: [...holderFacts(grants), ...permissions],
    evidence: `Its subjects also get its ${count(permissions.length, 'permission')} from ${listed([...cover].map((other) => describeRef(refOf(other))))}.`,
    suppressed: isBuiltIn(binding) ? 'built-in' : soundCover ? undefined : 'beside-dangerous',
  };
}

export const redundantBinding: Check = {
  id: 'redundant-binding',
  worst: 'low',
  find(cluster, _, steps) {
    const byBinding = steps.once(() => [...groupBy(bindingGrants.all(cluster), ({ source }) => source)]);
    const inOrder = sortInSteps(steps, byBinding, ([, [grant]]) => expendability(grant as BindingGrant));
    const gone = steps.once(() => new Set<Binding>());
    return steps.map(inOrder, ([binding, grants]) => findingOn(cluster, binding, grants, gone)).filter(present);
  },
};
