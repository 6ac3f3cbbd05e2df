import { groupBy, unique } from '../../model/collections';
import { digestOf } from '../../model/digest';
import type { AcceptedRisk, Policy } from '../../model/policy';
import { refKey } from '../../model/ref';
import { SEVERITIES } from '../../model/severity';
import type { Finding, ReportedFinding } from './check';
import type { Extent } from './extent';
import { encodeExtent, fact, isWithinEncoded } from './extent';

/** The ids of findings about a change start so. They match only in the comparison that they were accepted for. */
export const CHANGE_PREFIX = 'change ';

/** Names the problem, whatever its extent. */
export function fingerprint({ check, objects, key = '', isOfChange }: ReportedFinding): string {
  const words = [check, objects[0] && refKey(objects[0]), key].join(' ');
  return isOfChange ? CHANGE_PREFIX + words.trim() : words;
}

export const extentOf = ({ extent, facts, objects }: Finding): Extent =>
  extent ?? (facts ?? objects.slice(1).map(refKey)).map((each) => fact(each));

/** The problem, and where it can widen, its severity and extent. */
export function findingId(finding: ReportedFinding): string {
  const extent = extentOf(finding);
  if (!extent.length && !finding.facts) return fingerprint(finding);
  return `${fingerprint(finding)}@~${SEVERITIES.indexOf(finding.severity)}${encodeExtent(extent)}`;
}

const ENDING = /@(?:(?<digest>[0-9a-f]{10})|~(?<severity>\d)(?<extent>\w*))$/;

/** YAML drops the space that ends some ids. */
export const problemOf = (id: string): string => id.replace(ENDING, '').trim();

/** Whether an id that was accepted for this problem covers the finding as it is now. */
export function isCovered(finding: ReportedFinding, id: string): boolean {
  const { digest, severity, extent } = id.match(ENDING)?.groups ?? {};
  if (extent !== undefined)
    return SEVERITIES.indexOf(finding.severity) <= Number(severity) && isWithinEncoded(extentOf(finding), extent);
  // The ids in older policy files say less, so only a comparison can show that such a finding has widened.
  const { facts, hasWidened } = finding;
  return !hasWidened && digest === (facts && digestOf(unique(facts).sort().join('\n')));
}

export interface Acceptance {
  entry: AcceptedRisk;
  state: 'accepted' | 'expired' | 'changed';
}

/** Anonymous access once had an id of its own in a comparison. */
const asToday = (id: string) => id.replace(/^change (?=anonymous-access )/, '');

export function acceptances(policy: Policy, today: string): (finding: ReportedFinding) => Acceptance | undefined {
  const byProblem = groupBy(policy.accepted, ({ id }) => problemOf(asToday(id)));
  return (finding) => {
    const entries = byProblem.get(fingerprint(finding).trim()) ?? [];
    const covering = entries.filter(({ id }) => isCovered(finding, id));
    const valid = covering.find(({ expires }) => expires >= today);
    if (valid) return { entry: valid, state: 'accepted' };
    const entry = covering[0] ?? entries[0];
    return entry && { entry, state: covering.length ? 'expired' : 'changed' };
  };
}

export function describeAcceptance({ entry: { owner, expires, reason }, state }: Acceptance): string {
  if (state === 'accepted') return `Accepted by ${owner} until ${expires}: ${reason}`;
  return state === 'expired'
    ? `Its acceptance by ${owner} ended on ${expires}.`
    : `${owner} accepted it, but the access has changed since.`;
}
