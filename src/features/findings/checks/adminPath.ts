import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import type { Permission } from '../../../apiserver/permissions';
import { permissionsOf, ruleOf } from '../../../apiserver/permissions';
import { sensitivePartOf } from '../../../comparison/granted';
import { groupBy, unique, uniqueBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Base } from '../../../model/objects';
import type { Ref } from '../../../model/ref';
import { describeRef, refKey, refOf } from '../../../model/ref';
import { listed } from '../../../model/text';
import type { FirstStep } from '../../paths/search/firstSteps';
import { firstStepsToAdmin } from '../../paths/search/firstSteps';
import { adminPathsBySubject } from '../../paths/search/search';
import { describeSteps, pathCause } from '../changeChecks/newAdmin';
import type { Check, Finding, FindingRule } from '../check';
import { heldBefore, holderFacts, isPlatformsOwn } from '../dangerous';
import { isDangerous } from './dangerousGrant';

const RULE: FindingRule = {
  id: 'admin-path',
  title: 'Escalation path to cluster-admin',
  consequence: 'Anyone with these rights can take over the cluster, without being bound to cluster-admin.',
  fix: 'Remove the right from the role, or the subject from the binding. Or reduce the rights of the account that it leads to.',
};

function findingOn(cluster: Cluster, source: Base, firsts: FirstStep[], baseline: Cluster | undefined): Finding {
  const subjects = uniqueBy(
    firsts.map(({ path }) => path.subject),
    refKey,
  );
  const [{ path }] = firsts as [FirstStep];
  const grants = firsts.map(({ grant }) => grant);
  const hadPath = (subject: Ref) => baseline && adminPathsBySubject(baseline).has(refKey(subject));
  const isStock = ({ grant }: FirstStep) => isPlatformsOwn(cluster, grant);
  return {
    rule: RULE,
    severity: 'high',
    objects: [refOf(source), ...subjects],
    evidence: `${describeRef(refOf(source))} lets ${listed(subjects.map(describeRef))} ${describeSteps(path.steps)}, and so become cluster-admin.`,
    extent: holderFacts(grants).concat(...unique(grants.map((each) => sensitivePermissionsOf(cluster, each)))),
    causes: subjects.map(pathCause),
    // A path that only comes to light, as when a shorter one is removed, is no news.
    isMoved:
      baseline &&
      subjects.every(hadPath) &&
      grants.every((each) => heldBefore(baseline, { ...each, rules: rulesFor(sensitivePermissionsOf(cluster, each)) })),
    suppressed: firsts.every(isStock)
      ? 'built-in'
      : grants.every((each) => isDangerous(cluster, each, 'high'))
        ? 'shown-as-grant'
        : undefined,
  };
}

const sensitivePermissionsOf = (cluster: Cluster, { namespace, rules }: Grant): Permission[] =>
  sensitivePartOf(cluster, { namespace, permissions: permissionsOf(rules) }).permissions;

const rulesFor = memoize((permissions: Permission[]) => permissions.map(ruleOf));

export const adminPath: Check = {
  id: 'admin-path',
  worst: 'high',
  find: (cluster, baseline) =>
    Array.from(
      groupBy(firstStepsToAdmin(cluster), ({ source }) => source),
      ([source, firsts]) => findingOn(cluster, source, firsts, baseline),
    ),
};
