import type { QueryContext } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import { severityCell } from '../../answers/risk';
import { groupBy, sortBy } from '../../model/collections';
import { isConclusive } from '../../model/gaps';
import { formatNumber } from '../../model/text';
import { isAccepted, judged } from './judged';

export const shownOf = (context: QueryContext, all: boolean) =>
  judged(context).findings.filter((each) => !isAccepted(each) && (all || !each.suppressed));

/** The fault may lie in what was not read, so the headline must not open with a reassurance. */
export const NONE_IN_THE_REST = 'Not everything could be checked; the rest has no findings';

function describeNone(context: QueryContext): string {
  const { incomplete } = judged(context);
  if (incomplete.some(({ gaps }) => !isConclusive(gaps))) return NONE_IN_THE_REST;
  return incomplete.length ? 'No problems found' : 'No findings';
}

/** What the Overview shares with Findings. It is apart so that the first screen loads without the fixes. */
export function summaryOf(context: QueryContext, all = false) {
  const shown = shownOf(context, all);
  const byRule = sortBy(
    groupBy(shown, ({ rule }) => rule),
    ([, same]) => (same.some(({ isNew }) => isNew) ? 0 : 1),
  );
  const pair = pairOf(context);
  return {
    shown,
    byRule,
    none: describeNone(context),
    newOnes:
      pair && `${formatNumber(shown.filter(({ isNew }) => isNew).length)} new compared with ${pair.description}.`,
    groups: byRule.map(([rule, same]) => ({
      ...rule,
      check: same[0]?.check ?? '',
      severity: severityCell(same[0]?.severity ?? 'info'),
      amount: same.length,
      newOnes: same.filter(({ isNew }) => isNew).length,
    })),
  };
}
