import type { Cluster } from '../../engine/cluster';
import { type Finding, findingsOf } from '../../engine/findings/findings';
import { groupBy, memoize, sortBy, unique } from '../../model/collections';
import { RBAC_KINDS } from '../../model/kinds';
import { kindLabel } from '../../model/ref';
import { SEVERITIES, type Severity } from '../../model/severity';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, type Params, refCell, type Tone } from '../../model/view';
import { captionOf, describeSource, type QueryContext } from '../shared/context';
import { type Column, Table } from '../shared/table';
import { toSarif } from './sarif';

const TONES: Record<Severity, Tone> = { critical: 'bad', high: 'bad', medium: 'warn', low: 'info', info: 'muted' };
const severityCell = (severity: Severity): Cell => ({ text: severity, tone: TONES[severity] });

const baselineOf = ({ baseline, whatIf }: QueryContext): Cluster | undefined => baseline ?? whatIf?.original;
const results = memoize((context: QueryContext) => findingsOf(context.cluster, baselineOf(context)));

const COLUMNS: Column<Finding>[] = [
  {
    title: 'Severity',
    cell: ({ severity, isNew }) => ({ ...severityCell(severity), sub: isNew ? 'new' : undefined }),
    sort: ({ severity }) => SEVERITIES.indexOf(severity),
  },
  {
    title: 'Object',
    cell: ({ objects: [first] }) =>
      first ? { ...refCell(first), ...(/Webhook|ManagedSeed/.test(first.kind) && { link: undefined }) } : '',
  },
  {
    title: 'Evidence',
    cell: ({ evidence, folded }) => ({ text: evidence, sub: folded && `Folded by default: ${folded}` }),
  },
];

const shownOf = (context: QueryContext, { all }: Params) =>
  results(context).findings.filter(({ folded }) => all || !folded);

export function findings(context: QueryContext, params: Params) {
  const { findings: every, notRun } = results(context);
  const shown = shownOf(context, params);
  const groups = [...groupBy(shown, ({ concern }) => concern)];
  const folded = every.filter((each) => each.folded);
  const baseline = baselineOf(context);
  const notes = [
    baseline &&
      `${formatNumber(shown.filter(({ isNew }) => isNew).length)} new against ${describeSource(baseline.snapshot.source)}.`,
    !params.all && folded.length > 0 && `${count(folded.length, 'more is', 'more are')} folded.`,
    notRun.length > 0 &&
      `Not checked: ${notRun.map(({ check }) => check).join(', ')}, for want of ${listed(unique(notRun.flatMap(({ gaps }) => gaps.map(({ kind }) => kindLabel(kind)))), 9)} objects.`,
  ];
  const gaps = context.cluster.gaps(RBAC_KINDS);
  const none = gaps.length ? 'No findings in what was read' : 'No findings';
  const title = shown.length ? `${count(shown.length, 'finding')} in ${count(groups.length, 'group')}` : none;
  const caption = captionOf(context, title, notes, gaps);
  return {
    caption,
    none,
    amount: shown.length,
    groups: groups.map(([concern, same]) => ({
      ...concern,
      check: same[0]?.check ?? '',
      severity: severityCell(same[0]?.severity ?? 'info'),
      amount: same.length,
      newOnes: same.filter(({ isNew }) => isNew).length,
    })),
    folded: [...groupBy(folded, (each) => each.folded)].map(([reason = '', same]) => ({ reason, amount: same.length })),
    table: new Table('Findings', shown, [{ title: 'Check', cell: ({ check }) => check }, ...COLUMNS]),
    /** With a baseline, only what is new can fail a gate. */
    failing: (least: Severity) =>
      shown.filter(
        ({ severity, isNew }) => isNew !== false && SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least),
      ).length,
    sarif: (file: string) => toSarif(shown, file),
    json: () => ({
      findings: shown.map(({ check, severity, objects, concern, evidence, folded: reason, isNew }) => ({
        check,
        severity,
        objects,
        evidence,
        ...concern,
        folded: reason,
        new: isNew,
      })),
      folded: params.all ? 0 : folded.length,
      notRun,
      gaps: caption.gaps,
    }),
  };
}

export function findingGroup(context: QueryContext, params: Params) {
  const same = shownOf(context, params).filter(({ concern }) => concern.title === params.group);
  const concern = same[0]?.concern;
  return {
    caption: captionOf(context, params.group ?? '', [concern?.consequence, concern?.fix]),
    table: new Table(
      params.group ?? '',
      sortBy(same, ({ isNew }) => (isNew ? 0 : 1)),
      COLUMNS,
    ),
  };
}
