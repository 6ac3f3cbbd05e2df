import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { EVERYTHING } from '../../../apiserver/match';
import { covers, type Permission, permissionsOf, splitBy } from '../../../apiserver/permissions';
import { groupBy, sortBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Binding, Rule } from '../../../model/objects';
import { describeRef, refOf } from '../../../model/ref';
import { isAtLeast } from '../../../model/severity';
import { count, listed } from '../../../model/text';
import { DEPRECATION_ANNOTATION } from '../../../model/wellKnown';
import { type BindingGrant, bindingGrants } from '../../../plugins/rbac/authorizer';
import { isBuiltIn } from '../../../plugins/rbac/builtIn';
import type { Check, FindingRule } from '../check';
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
      .filter((each) => each.source !== binding && !gone.has(each.source))
      .filter((each) => !(isStrict && shouldGoFirst(cluster, each, rules)));
    // `splitBy` works each pair of roles out once, however many namespaces bind them.
    let rest = namespace ? withoutUrls(permissionsOf(rules)) : permissionsOf(rules);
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

export const redundantBinding: Check = {
  id: 'redundant-binding',
  worst: 'low',
  *find(cluster) {
    const gone = new Set<Binding>();
    for (const [binding, grants] of groupBy(sortBy(bindingGrants.all(cluster), expendability), (each) => each.source)) {
      const anyCover = coverOf(cluster, grants, gone, false);
      if (!anyCover) continue;
      const soundCover = coverOf(cluster, grants, gone, true);
      const cover = soundCover ?? anyCover;
      if (soundCover) gone.add(binding);
      const amount = count(permissionsOf(grants[0]?.rules ?? []).length, 'permission');
      yield {
        rule: RULE,
        severity: 'low',
        objects: [refOf(binding)],
        extent: [...holderFacts(grants), ...permissionsOf(grants[0]?.rules ?? [])],
        evidence: `Its subjects also get its ${amount} from ${listed([...cover].map((other) => describeRef(refOf(other))))}.`,
        suppressed: isBuiltIn(binding) ? 'built-in' : soundCover ? undefined : 'beside-dangerous',
      };
    }
  },
};
