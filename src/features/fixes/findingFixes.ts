import type { QueryContext } from '../../answers/context';
import type { Cluster } from '../../apiserver/cluster';
import { allEditsOf, type ChangeSet, type Fix, joinEdits, stacked } from '../../model/changeSet';
import { unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consultApart } from '../../model/gaps';
import type { Policy } from '../../model/policy';
import { type Steps, stepwise } from '../../model/steps';
import { count, formatNumber } from '../../model/text';
import { applyChanges } from '../../whatIf/applyChanges';
import { triesWithin } from '../../whatIf/tries';
import { fingerprint, problemOf } from '../findings/acceptance';
import { findingsBy } from '../findings/allChecks';
import type { ReportedFinding } from '../findings/check';
import { fixesFor } from '../findings/fixes/fixes';
import { isAccepted, judged } from '../findings/judged';

/** By an id, with or without its extent; or by the start of one, such as the name of a check. */
export function findingsNamed(context: QueryContext, ids: string[]): ReportedFinding[] {
  const all = judged(context).findings;
  const byProblem = new Map(all.map((each) => [fingerprint(each).trim(), each]));
  const startingWith = (start: string) =>
    all.filter((each) => !each.suppressed && !isAccepted(each) && fingerprint(each).startsWith(`${start} `));
  return unique(ids.flatMap((id) => byProblem.get(problemOf(id)) ?? startingWith(id.trim())));
}

/** The same problem in another state of the cluster, unless it has become noise. */
export function stillThere(
  cluster: Cluster,
  finding: ReportedFinding,
  policy: Policy | undefined,
): ReportedFinding | undefined {
  const [key, isNoise] = [fingerprint(finding), Boolean(finding.suppressed)];
  return consultApart(() => findingsBy(finding.check, cluster, policy)).value.find(
    (each) => fingerprint(each) === key && (isNoise || !each.suppressed || each.suppressed === 'unchanged-role'),
  );
}

/** One fix can uncover another cause of the same finding, so a fix is made again until that is gone. */
const MOST_ROUNDS = 4;

function thorough(
  start: Cluster,
  findings: [ReportedFinding, string][],
  policy: Policy | undefined,
  steps: Steps,
): Omit<ChangeSet, 'title'> {
  const made: Omit<ChangeSet, 'title'>[] = [];
  let cluster = start;
  for (const [finding, id] of findings)
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const next = steps.once(() => {
        const left = made.length ? stillThere(cluster, finding, policy) : finding;
        const fixes = left ? fixesFor(cluster, left, policy) : [];
        return (fixes.find((each) => each.id === id) ?? (round ? undefined : fixes[0]))?.make();
      });
      if (!next || (!joinEdits(allEditsOf({ title: '', ...next })).length && !next.manual?.length)) break;
      made.push(next);
      cluster = steps.once(() => applyChanges(cluster, { title: '', ...next }).cluster);
    }
  const { text, edits, manual } = stacked('', made);
  return { text, edits, manual };
}

/** Each fix of several is made on a copy with those before it, and all the copies are held until the last. */
const BUDGET = { objects: 6_500_000, least: 10, most: Number.POSITIVE_INFINITY };

const fixing = stepwise();

/** For several findings, the first fix of each; then the second of each, or else its last; and so on. */
export function findingFixes(context: QueryContext, findings: ReportedFinding[]): Fix[] {
  const { cluster, policy } = context;
  const all = findings
    .map((finding) => ({ finding, fixes: fixesFor(cluster, finding, policy) }))
    .filter(({ fixes }) => fixes.length);
  const limit = triesWithin(cluster, BUDGET);
  if (all.length > limit)
    throw new InputError(
      `${formatNumber(all.length)} findings are too many to fix at once in a cluster of this size, since each is checked on a copy of it. Choose up to ${formatNumber(limit)}.`,
    );
  const most = Math.max(0, ...all.map(({ fixes }) => fixes.length));
  return Array.from({ length: most }, (_, index) => {
    const chosen = all.map(({ finding, fixes }) => ({ finding, fix: (fixes[index] ?? fixes.at(-1)) as Fix }));
    const many = `Fix ${count(all.length, 'finding')}, each with ${index ? (index + 1 === most ? 'the largest change' : 'a larger change') : 'the smallest change'}`;
    return {
      id: String(index),
      title: chosen[0] && chosen.length === 1 ? chosen[0].fix.title : many,
      make() {
        const wanted = chosen.map(({ finding, fix }): [ReportedFinding, string] => [finding, fix.id]);
        const key = JSON.stringify(wanted.map(([finding, id]) => [fingerprint(finding), id]));
        return fixing(context, key, (steps) => thorough(cluster, wanted, policy, steps));
      },
    };
  });
}
