import type { Cluster } from '../../apiserver/cluster';
import { sortBy } from '../../model/collections';
import type { Gap } from '../../model/gaps';
import { consult, consultApart, distinctGaps } from '../../model/gaps';
import { memoize, memoizeEach } from '../../model/memoize';
import type { Policy } from '../../model/policy';
import { refKey } from '../../model/ref';
import { isAtLeast, SEVERITIES } from '../../model/severity';
import { type Steps, stepwise } from '../../model/steps';
import { extentOf, fingerprint } from './acceptance';
import { loosenedLabel } from './changeChecks/loosenedLabel';
import { loosenedScc } from './changeChecks/loosenedScc';
import { newAdmin, newAdminPaths, newPath } from './changeChecks/newAdmin';
import { newGroupMember } from './changeChecks/newGroupMember';
import { refusedRequest } from './changeChecks/refusedRequest';
import { newSeedDeletion } from './changeChecks/seedDeletion';
import { sensitivePermission } from './changeChecks/sensitivePermission';
import { weakenedAdmission } from './changeChecks/weakenedAdmission';
import { changedWorkloads } from './changeChecks/workloads';
import type { ChangeCheck, Check, Finding, ReportedFinding } from './check';
import { accountWithoutRole } from './checks/accountWithoutRole';
import { adminPath } from './checks/adminPath';
import { anonymousAccess } from './checks/anonymousAccess';
import { capturingScc } from './checks/capturingScc';
import { clobberableName } from './checks/clobberableName';
import { dangerousGrant } from './checks/dangerousGrant';
import { deprecatedRole } from './checks/deprecatedRole';
import { listWithoutWatch } from './checks/listWithoutWatch';
import { missingAccount } from './checks/missingAccount';
import { missingRole } from './checks/missingRole';
import { policyEscapes, policyRules } from './checks/policyRules';
import { redundantBinding } from './checks/redundantBinding';
import { refusedByPolicy } from './checks/refusedByPolicy';
import { refusedWorkload } from './checks/refusedWorkload';
import { ruleNeverMatches } from './checks/ruleNeverMatches';
import { sccAdmissionOff } from './checks/sccAdmissionOff';
import { seedAuthorizerOff } from './checks/seedAuthorizerOff';
import { seedLabelDrift } from './checks/seedLabelDrift';
import { sharedControllerAccount } from './checks/sharedControllerAccount';
import { subjectMatchesNobody } from './checks/subjectMatchesNobody';
import { syncerBlindSpot } from './checks/syncerBlindSpot';
import { unneededSccGrant } from './checks/unneededSccGrant';
import { unusedRole } from './checks/unusedRole';
import { wildcardRule } from './checks/wildcardRule';
import { isWiderThan } from './extent';

/** Within one severity, findings come in this order. */
export const CHECKS: Check[] = [
  dangerousGrant,
  anonymousAccess,
  adminPath,
  sccAdmissionOff,
  seedAuthorizerOff,
  syncerBlindSpot,
  refusedWorkload,
  refusedByPolicy,
  capturingScc,
  unneededSccGrant,
  missingAccount,
  accountWithoutRole,
  missingRole,
  subjectMatchesNobody,
  wildcardRule,
  clobberableName,
  seedLabelDrift,
  sharedControllerAccount,
  ruleNeverMatches,
  listWithoutWatch,
  deprecatedRole,
  redundantBinding,
  unusedRole,
];

const CHANGE_CHECKS: ChangeCheck[] = [
  newAdmin,
  sensitivePermission,
  loosenedLabel,
  loosenedScc,
  newGroupMember,
  changedWorkloads,
  newSeedDeletion,
  refusedRequest,
  weakenedAdmission,
  newPath,
];

/** A check that could not see all that it looked for. */
export interface IncompleteCheck {
  check: Check | ChangeCheck;
  gaps: Gap[];
}

/** A finding that the baseline has still counts as new once it is graver or reaches further. */
const isWorse = (now: Finding, before: Finding): boolean =>
  !isAtLeast(before.severity, now.severity) ||
  Boolean(before.suppressed && before.suppressed !== 'unchanged-role' && !now.suppressed) ||
  isWiderThan(extentOf(now), extentOf(before));

function runAgainst(check: Check, cluster: Cluster, baseline: Cluster | undefined, steps: Steps): ReportedFinding[] {
  const findings = steps.once((inner) =>
    Array.from(check.find(cluster, baseline, inner), (finding) => ({ ...finding, check: check.id })),
  );
  if (!baseline) return findings;
  const known = new Map(checking(baseline, undefined)(check).map((finding) => [fingerprint(finding), finding]));
  return findings.map((finding) => {
    const earlier = known.get(fingerprint(finding));
    const isNew = !finding.isMoved && (!earlier || isWorse(finding, earlier));
    return { ...finding, isNew, hasWidened: earlier && isNew };
  });
}

function runOnChange(check: ChangeCheck, after: Cluster, before: Cluster, steps: Steps): ReportedFinding[] {
  // Of a new admin, nothing else is said.
  const { value: paths } = consultApart(() => (check === newAdmin ? [] : newAdminPaths(after, before)));
  const admins = new Set(paths.flatMap((path) => (path.steps.length ? [] : refKey(path.subject))));
  return [...check.compare(before, after, steps)]
    .filter(({ objects: [first] }) => !first || !admins.has(refKey(first)))
    .map((finding) => ({ ...finding, check: finding.rule.id.replace('change/', ''), isNew: true, isOfChange: true }));
}

/** Remembered check by check, so that the work can pause between them. */
export const checking = memoizeEach((cluster: Cluster, baseline: Cluster | undefined) => {
  const running = stepwise();
  return memoize((check: Check | ChangeCheck): ReportedFinding[] => {
    if ('find' in check) return running(check, undefined, (steps) => runAgainst(check, cluster, baseline, steps));
    return baseline ? running(check, undefined, (steps) => runOnChange(check, cluster, baseline, steps)) : [];
  });
});

export const ALL_CHECKS = [...CHANGE_CHECKS, ...CHECKS];

/** Gravest first. Both gates, and every screen that shows findings, take them from here. */
export function findingsOf(
  cluster: Cluster,
  baseline?: Cluster,
  policy?: Policy,
): { findings: ReportedFinding[]; incomplete: IncompleteCheck[] } {
  const ofPolicy = policy?.rules.length ? [policyRules(policy, cluster), policyEscapes(policy)] : [];
  const results = [...CHANGE_CHECKS, ...ofPolicy, ...CHECKS].map((check) => ({
    check,
    ...consult(() => checking(cluster, baseline)(check)),
  }));
  return {
    findings: sortBy(
      results.flatMap(({ value }) => value),
      ({ severity }) => -SEVERITIES.indexOf(severity),
    ),
    incomplete: results
      .map(({ check, gaps }) => ({ check, gaps: distinctGaps(gaps) }))
      .filter(({ gaps }) => gaps.length),
  };
}

/** What one check finds in a cluster by itself. */
export function findingsBy(id: string, cluster: Cluster, policy?: Policy): ReportedFinding[] {
  const check = id === 'policy' && policy ? policyRules(policy, cluster) : CHECKS.find((each) => each.id === id);
  return check ? checking(cluster, undefined)(check) : [];
}
