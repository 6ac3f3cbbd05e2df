import { sortBy } from '../../model/collections';
import { refKey } from '../../model/ref';
import { SEVERITIES } from '../../model/severity';
import type { Gap } from '../../model/snapshot';
import type { Cluster } from '../cluster';
import { BUILT_IN, type Check, type Hit } from './check';
import { accountWithoutRole } from './checks/accountWithoutRole';
import { anonymousAccess } from './checks/anonymousAccess';
import { clobberableName } from './checks/clobberableName';
import { deprecatedRole } from './checks/deprecatedRole';
import { listWithoutWatch } from './checks/listWithoutWatch';
import { missingAccount } from './checks/missingAccount';
import { missingRole } from './checks/missingRole';
import { redundantBinding } from './checks/redundantBinding';
import { ruleNeverMatches } from './checks/ruleNeverMatches';
import { seedAuthorizerOff } from './checks/seedAuthorizerOff';
import { seedLabelDrift } from './checks/seedLabelDrift';
import { sharedControllerAccount } from './checks/sharedControllerAccount';
import { syncerBlindSpot } from './checks/syncerBlindSpot';
import { unusedRole } from './checks/unusedRole';

/** Within one severity, findings come in this order. */
const CHECKS: Check[] = [
  anonymousAccess,
  seedAuthorizerOff,
  syncerBlindSpot,
  missingAccount,
  accountWithoutRole,
  missingRole,
  clobberableName,
  seedLabelDrift,
  sharedControllerAccount,
  ruleNeverMatches,
  listWithoutWatch,
  deprecatedRole,
  redundantBinding,
  unusedRole,
];

export interface Finding extends Hit {
  check: string;
  /** With a baseline: whether that lacks it. */
  isNew?: boolean;
}

export const fingerprint = ({ check, objects, key = '' }: Finding): string =>
  [check, objects[0] && refKey(objects[0]), key].join(' ');

/** Manifests are all that was meant to be checked. A check itself asks about each namespace of a partly read kind. */
const unreadFor = (cluster: Cluster, { needs }: Check): Gap[] =>
  cluster
    .gaps(needs)
    .filter(({ kind, state }) => state !== 'partial' && !(cluster.isManifests && kind !== 'ServiceAccount'));

function run(cluster: Cluster, baseline?: Cluster): Finding[] {
  const runnable = CHECKS.filter((check) => !unreadFor(cluster, check).length);
  return runnable.flatMap((check) => Array.from(check.find(cluster, baseline), (hit) => ({ ...hit, check: check.id })));
}

/** A finding that the baseline has still counts as new once it is graver, or takes in more objects. */
const isWorse = (now: Finding, before: Finding | undefined): boolean =>
  !before ||
  SEVERITIES.indexOf(now.severity) > SEVERITIES.indexOf(before.severity) ||
  (before.folded === BUILT_IN && !now.folded) ||
  now.objects.some((object) => !before.objects.map(refKey).includes(refKey(object)));

export function findingsOf(
  cluster: Cluster,
  baseline?: Cluster,
): { findings: Finding[]; notRun: { check: string; gaps: Gap[] }[] } {
  const findings = run(cluster, baseline);
  if (baseline) {
    const known = new Map(run(baseline).map((finding) => [fingerprint(finding), finding]));
    for (const finding of findings) finding.isNew = isWorse(finding, known.get(fingerprint(finding)));
  }
  return {
    findings: sortBy(findings, ({ severity }) => -SEVERITIES.indexOf(severity)),
    notRun: CHECKS.map((check) => ({
      check: check.id,
      gaps: [...unreadFor(cluster, check), ...(check.skipped?.(cluster) ?? [])],
    })).filter(({ gaps }) => gaps.length),
  };
}
