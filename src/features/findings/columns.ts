import type { QueryContext } from '../../answers/context';
import { severityCell } from '../../answers/risk';
import { type Column, Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { present } from '../../model/collections';
import { describeRef } from '../../model/ref';
import { SEVERITIES } from '../../model/severity';
import { type Cell, FIX_PREFIX, nameCell, refCell } from '../../model/view';
import { describeAcceptance, findingId, fingerprint } from './acceptance';
import { SUPPRESSIONS } from './check';
import { fixesFor } from './fixes/fixes';
import type { JudgedFinding } from './judged';
import { hasPage, mentionsIn } from './mentions';
import { sentenceOf } from './sentences';

/** Evidence names this many objects besides the one at fault, and counts the rest. */
const MOST_NAMED = 3;

export function evidenceCell(cluster: Cluster, { evidence, suppressed, objects, acceptance }: JudgedFinding): Cell {
  const others = objects.slice(1).filter(hasPage);
  const unnamed = others.length > MOST_NAMED ? others.filter(({ name }) => !evidence.includes(name)) : [];
  return {
    text: evidence,
    mentions: mentionsIn(cluster, evidence, objects),
    items: unnamed.length ? unnamed.map((each) => nameCell(each, describeRef(each))) : undefined,
    sub: acceptance
      ? describeAcceptance(acceptance)
      : suppressed && `Suppressed by default: ${SUPPRESSIONS[suppressed]}.`,
  };
}

const SEVERITY: Column<JudgedFinding> = {
  id: 'severity',
  title: 'Severity',
  cell: ({ severity, isNew }) => ({ ...severityCell(severity), sub: isNew ? 'new' : undefined }),
  sort: ({ severity }) => SEVERITIES.indexOf(severity),
};

/** For the terminal and for exports. */
export const columnsFor = (cluster: Cluster): Column<JudgedFinding>[] => [
  { id: 'check', title: 'Check', cell: ({ check }) => check },
  SEVERITY,
  {
    id: 'object',
    title: 'Object',
    cell: ({ objects: [first], check }) =>
      first
        ? { ...refCell(first), ...((!hasPage(first) || check === 'weakened-admission') && { link: undefined }) }
        : '',
  },
  { id: 'evidence', title: 'Evidence', cell: (finding) => evidenceCell(cluster, finding) },
  { id: 'title', title: 'Finding', cell: ({ rule }) => rule.title, isForExport: true },
  { id: 'fix', title: 'Fix', cell: ({ rule }) => rule.fix, isForExport: true },
  { id: 'id', title: 'Id', cell: findingId, isForExport: true },
];

function findingCell(cluster: Cluster, finding: JudgedFinding): Cell {
  const { text, sub, mentions } = evidenceCell(cluster, finding);
  return { text: sentenceOf(finding), sub: [sub, text].filter(present).join(' '), mentions };
}

/** The page shows each finding as a sentence. Its exports have the terminal's columns. */
export const listColumns = ({ cluster, policy }: QueryContext): Column<JudgedFinding>[] => [
  { ...SEVERITY, isForScreen: true },
  { id: 'finding', title: 'Finding', cell: (each) => findingCell(cluster, each), isForScreen: true },
  {
    id: 'fixes',
    title: 'Action',
    cell: (each) =>
      fixesFor(cluster, each, policy).length
        ? { text: 'Fix', select: FIX_PREFIX + fingerprint(each).trim() }
        : { text: 'Details', select: fingerprint(each).trim() },
    isForScreen: true,
  },
  ...columnsFor(cluster).map((column) => ({ ...column, isForExport: true })),
];

export const acceptedTable = (cluster: Cluster, accepted: JudgedFinding[]) =>
  new Table<JudgedFinding>('Accepted risks', accepted, [
    SEVERITY,
    { id: 'finding', title: 'Finding', cell: (each) => findingCell(cluster, { ...each, acceptance: undefined }) },
    { id: 'reason', title: 'Reason', cell: ({ acceptance }) => acceptance?.entry.reason ?? '' },
    { id: 'owner', title: 'Owner', cell: ({ acceptance }) => acceptance?.entry.owner ?? '' },
    { id: 'expires', title: 'Expires', cell: ({ acceptance }) => acceptance?.entry.expires ?? '' },
  ]);
