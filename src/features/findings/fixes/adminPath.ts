import { rulesWithout } from '../../../advice/narrowRules';
import type { Cluster } from '../../../apiserver/cluster';
import { grantsAnywhere } from '../../../apiserver/grantLookups';
import { identityOf } from '../../../apiserver/identity';
import type { Request } from '../../../apiserver/match';
import type { Fix } from '../../../model/changeSet';
import { sortBy } from '../../../model/collections';
import type { Base, Rule } from '../../../model/objects';
import { sensitiveMatches } from '../../../sensitive/exposures';
import { firstStepsToAdmin, pathWith } from '../../paths/search/firstSteps';
import type { Path } from '../../paths/search/search';
import type { Finding } from '../check';
import { holderAt, removal, takingOut, usedOnly } from './grants';

/** Far more than any role has ways. */
const MOST_ROUNDS = 80;

const READS = ['get', 'list', 'watch'];

/** One right without which the path's first step fails. Of a read and a write, a program more likely needs the read. */
export function rightToTake(cluster: Cluster, { steps: [first] }: Path, source: Base): Request[] {
  const needs = first?.needs.filter((need) => need.source === source) ?? [];
  const [need] = sortBy(needs, ({ request }) => (READS.includes(request?.verb ?? '') ? 1 : 0));
  if (!need) return [];
  return need.request
    ? [need.request]
    : sensitiveMatches(cluster, need.rules, need.namespace).map(({ request }) => request);
}

/** Takes one right after another, until the grant starts no path. */
function rightsThatLeadOn(cluster: Cluster, source: Base, rules: Rule[]): Request[] {
  const firsts = firstStepsToAdmin(cluster).filter((each) => each.source === source);
  const taken = firsts.flatMap(({ path }) => rightToTake(cluster, path, source));
  for (const { grant } of firsts) {
    // A step can need two bindings, such as one to run a pod and one to loosen the namespace's label.
    const others = grantsAnywhere(cluster, identityOf(cluster, grant.subject)).filter((each) => each.source !== source);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const left = { ...grant, rules: rulesWithout(cluster, rules, taken, Boolean(grant.namespace)) };
      const path = pathWith(cluster, left) ?? pathWith(cluster, left, others);
      const more = path ? rightToTake(cluster, path, source) : [];
      if (!more.length) break;
      taken.push(...more);
    }
  }
  return taken;
}

export function adminPathFixes(cluster: Cluster, { objects: [source, ...subjects] }: Finding): Fix[] {
  const holder = holderAt(cluster, source);
  if (!holder) return [];
  return [
    ...takingOut(cluster, holder, subjects, 'the rights that lead to cluster-admin', (rules) =>
      rightsThatLeadOn(cluster, holder, rules),
    ),
    ...usedOnly(cluster, subjects),
    ...removal([holder], subjects),
  ];
}
