import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { EVERYTHING } from '../../../apiserver/match';
import { covers, permissionsOf } from '../../../apiserver/permissions';
import { groupBy, sortBy } from '../../../model/collections';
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
    const held = bindingGrants
      .heldIn(cluster, identityOf(cluster, subject), namespace)
      .filter((each) => !(isStrict && shouldGoFirst(cluster, each, rules)));
    for (const permission of permissionsOf(rules)) {
      if (namespace && permission.path) continue;
      const other = held.find(
        (each) => each.source !== binding && covers(each.rules, permission) && !gone.has(each.source),
      );
      if (!other) return undefined;
      cover.add(other.source);
    }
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
