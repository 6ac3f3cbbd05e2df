import { captionOf } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import { flagParam, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { groupBy, sortBy } from '../../model/collections';
import { isConclusive, stopsGate } from '../../model/gaps';
import { SEVERITIES, type Severity } from '../../model/severity';
import { count, formatNumber } from '../../model/text';
import { findingId, fingerprint } from './acceptance';
import { SUPPRESSIONS } from './check';
import { policyDoubts } from './checks/policyRules';
import { acceptedTable, columnsFor, listColumns } from './columns';
import { fixesFor } from './fixes/fixes';
import type { FindingsJson } from './json';
import type { JudgedFinding } from './judged';
import { gateOf, isAccepted, judged } from './judged';
import { shownOf, summaryOf } from './summary';

export function findingJson(finding: JudgedFinding): FindingsJson['findings'][number] {
  const { id, ...wording } = finding.rule;
  const { check, severity, objects, evidence, suppressed, isNew, acceptance } = finding;
  return {
    id: findingId(finding),
    check,
    rule: id,
    severity,
    objects,
    evidence,
    ...wording,
    folded: suppressed && SUPPRESSIONS[suppressed],
    new: isNew,
    acceptance: acceptance?.state,
  };
}

const newFirst = (all: JudgedFinding[]) => sortBy(all, ({ isNew }) => (isNew ? 0 : 1));

/** "12 findings, 3 of them high" */
function headlineOf(shown: JudgedFinding[]): string {
  const bySeverity = groupBy(shown, ({ severity }) => severity);
  const amountOf = (severity: Severity) => formatNumber(bySeverity.get(severity)?.length ?? 0);
  const gravest = SEVERITIES.findLast((severity) => bySeverity.has(severity)) ?? 'info';
  const all = count(shown.length, 'finding');
  if (bySeverity.size === 1) return `${all}, ${shown.length > 1 ? 'all ' : ''}rated ${gravest}`;
  const next = gravest === 'critical' && bySeverity.has('high') ? ` and ${amountOf('high')} high` : '';
  return `${all}, ${amountOf(gravest)} of them ${gravest}${next}`;
}

export const findings = defineQuestion({
  params: { all: flagParam },
  answer(context, { all }) {
    const { findings: every, incomplete, unmatched } = judged(context);
    const { shown, byRule, groups, none, newOnes } = summaryOf(context, all);
    const accepted = every.filter(isAccepted);
    const suppressed = every.flatMap((each) => (!isAccepted(each) && each.suppressed) || []);
    const pair = pairOf(context);

    const inconclusive = incomplete.filter(({ gaps }) => !isConclusive(gaps));
    const notes = [
      newOnes,
      !all &&
        suppressed.length > 0 &&
        `${count(suppressed.length, 'routine finding is', 'routine findings are')} suppressed.`,
      inconclusive.length > 0 &&
        `${count(inconclusive.length, 'check')} could not read everything, so there may be more findings.`,
    ];

    const title = shown.length ? headlineOf(shown) : none;
    const { policy } = context;
    const doubts = [
      ...(policy ? policyDoubts(context.cluster, policy) : []),
      ...unmatched.map(
        ({ id, owner }) =>
          `The risk that ${owner} accepted matches no finding${incomplete.length ? ', though not every check could read everything' : ''}: ${id}`,
      ),
    ];
    const ofPolicy =
      policy &&
      `Policy: ${policy.name}, with ${count(policy.rules.length, 'rule')}${policy.sensitive ? `, ${count(policy.sensitive.length, 'sensitive entry', 'sensitive entries')}` : ''} and ${count(accepted.length, 'accepted finding')}.`;
    const caption = captionOf(
      context,
      title,
      [...notes, ofPolicy],
      doubts.map((text) => ({ text })),
    );
    return {
      caption,
      newOnes,
      amount: shown.length,
      news: shown.filter(({ isNew }) => isNew).length,
      groups,
      accepted: acceptedTable(context.cluster, accepted),
      suppressed: [...groupBy(suppressed, (id) => id)].map(([id, same]) => ({
        id,
        reason: SUPPRESSIONS[id],
        amount: same.length,
      })),
      table: new Table(
        'Findings',
        byRule.flatMap(([, same]) => newFirst(same)),
        columnsFor(context.cluster),
      ),
      gate: (least: Severity) => gateOf(context, least, all),
      forSarif: () => ({
        findings: shown,
        lost: caption.gaps.filter(stopsGate),
        notices: context.notices,
        whatIf: caption.whatIf,
      }),
      json: (): FindingsJson => ({
        against: pair?.against,
        findings: shown.map((each) => ({
          ...findingJson(each),
          fixes: fixesFor(context.cluster, each, policy).map(({ title }) => ({ title })),
        })),
        accepted: accepted.map((each) => ({ ...findingJson(each), ...each.acceptance?.entry })),
        unmatchedAccepted: unmatched,
        folded: all ? 0 : suppressed.length,
        notRun: incomplete.map(({ check, gaps }) => ({ check: check.id, gaps })),
      }),
    };
  },
});

/** The page's list: the findings of one rule, or all of them, gravest first. */
export const findingGroup = defineQuestion({
  params: {
    all: flagParam,
    new: flagParam,
    group: textParam((id, { standIns }) =>
      id.replace(/(?<=^policy\/).+|^(?!policy\/).+/s, (own) =>
        id !== own || standIns.hasHidden(own) ? standIns.name(own) : own,
      ),
    ),
  },
  answer(context, { all, group, new: isOnlyNew }) {
    const same = shownOf(context, all).filter(
      ({ rule, isNew }) => (!group || rule.id === group) && (!isOnlyNew || isNew),
    );
    const rule = group ? same[0]?.rule : undefined;
    const title = rule?.title ?? (same.length ? headlineOf(same) : 'No such findings');
    const rows = sortBy(newFirst(same), ({ severity }) => -SEVERITIES.indexOf(severity));
    return {
      caption: captionOf(context, title, [rule?.consequence, rule?.fix, isOnlyNew && 'Only new findings are listed.']),
      table: new Table(title, rows, listColumns(context), {
        key: (each) => fingerprint(each).trim(),
        aliases: ({ check, rule: own }) => `${check} ${own.title}`,
        pageSize: 25,
      }),
    };
  },
});
