import { captionOf } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { isAdmissionKind } from '../../model/admissionObjects';
import { sortBy } from '../../model/collections';
import { rawExportCommand } from '../../model/exportCommands';
import { asSentence, consultApart } from '../../model/gaps';
import { INSTALLER_REMEDIES } from '../../model/installers';
import { ALL_KINDS, KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { kindLabel } from '../../model/ref';
import { describeNotice, isWarning, losesInput, NOTICE_TYPES } from '../../model/snapshot';
import { count, formatNumber, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { type InputGap, inputGaps } from './inputGaps';

const STATES: Record<string, Cell> = {
  read: { text: 'read', tone: 'good' },
  missing: { text: 'unknown', tone: 'unknown' },
  failed: { text: 'refused', tone: 'bad' },
  partial: { text: 'partly read', tone: 'warn' },
  incomplete: { text: 'incomplete', tone: 'warn' },
};

const UNDECLARED: Cell = { text: 'none declared', tone: 'muted' };

const PARTS = { current: undefined, baseline: 'In the earlier snapshot', manifests: 'In the what-if' };

function remedyFor({ notices: [first] }: InputGap): string {
  if (!first) return 'The table of kinds below says how to read the rest.';
  return first.installer ? INSTALLER_REMEDIES[first.installer] : 'Correct or replace these files, and open them again.';
}

export const sources = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const { coverage } = cluster.snapshot;
    // What controllers install is told once, among the gaps, and not on every kind.
    const gapsOf = (kind: Kind) =>
      consultApart(() => cluster.coverage.check(kind)).value.filter(({ installers }) => !installers);
    const isUndeclared = (kind: Kind) =>
      gapsOf(kind).length > 0 && gapsOf(kind).every(({ cause }) => cause === 'undeclared');
    const amountOf = (kind: Kind) => consultApart(() => cluster.all(kind).length).value;
    const remedy = (kind: Kind): Cell => {
      const { state, reason, namespaces = [] } = coverage[kind];
      if (isUndeclared(kind)) return { text: '' };
      if (state === 'read' || state === 'incomplete' || coverage[kind].inferred)
        return {
          text: gapsOf(kind)
            .map(({ reason: why }) => asSentence(why))
            .join(' '),
        };
      if (coverage[kind].isOutage)
        return { text: 'The server failed; more rights would not help. A live cluster is asked again.', sub: reason };
      if (state === 'missing')
        return {
          text: rawExportCommand(kind, coverage),
          mono: true,
          sub: 'The files hold none: either there are none, or the export was refused. This command shows which.',
        };
      return {
        text:
          state === 'partial'
            ? `Read only in ${listed(namespaces, 8)}.`
            : `Ask for list and watch on ${KINDS[kind].plural}.`,
        sub: reason,
      };
    };
    const matters = (kind: Kind) =>
      cluster.needs(kind) || (pairOf(context) && isAdmissionKind(kind)) || !gapsOf(kind).length;
    const kinds = ALL_KINDS.filter((kind) => cluster.serves(kind) && matters(kind));
    const gaps = inputGaps(context);
    const objects = count(cluster.snapshot.objects.length, 'object');
    return {
      caption: captionOf(context, 'What was read'),
      headline: gaps.length ? `${objects} read, with ${count(gaps.length, 'gap')}` : 'Everything was read',
      causes: new Table('Gaps', gaps, [
        {
          id: 'gap',
          title: 'What is missing',
          cell: ({ text, part }) => ({ text, sub: PARTS[part] }),
        },
        { id: 'remedy', title: 'What to do', cell: remedyFor },
        {
          id: 'details',
          title: 'Details',
          cell: ({ notices }) => ({
            text: '',
            items: notices.map((each) => ({ text: describeNotice(each).replace(/\.$/, '') })),
          }),
        },
      ]),
      table: new Table(
        'Kinds',
        sortBy(kinds, (kind) => (isUndeclared(kind) ? 2 : gapsOf(kind).length ? 0 : 1)),
        [
          { id: 'kind', title: 'Kind', cell: (kind) => kindLabel(kind) },
          {
            id: 'state',
            title: 'State',
            cell: (kind) =>
              isUndeclared(kind)
                ? UNDECLARED
                : (STATES[coverage[kind].isOutage ? 'missing' : (gapsOf(kind)[0]?.state ?? 'read')] ?? ''),
          },
          {
            id: 'objects',
            title: 'Objects',
            cell: (kind) => formatNumber(amountOf(kind)),
            sort: amountOf,
          },
          { id: 'to-read-it', title: 'How to read the rest', cell: remedy },
        ],
      ),
      notices: new Table(
        'Notices',
        context.notices.filter((each) => !losesInput(each)),
        [
          {
            id: 'sort',
            title: 'Type',
            cell: (notice) => ({ text: notice.type, tone: isWarning(notice) ? 'warn' : 'muted' }),
            sort: ({ type }) => NOTICE_TYPES.indexOf(type),
          },
          {
            id: 'file',
            title: 'File',
            cell: ({ file = '', part }) => ({
              text: file,
              sub: PARTS[part],
            }),
          },
          { id: 'cause', title: 'Details', cell: ({ message }) => message },
        ],
      ),
    };
  },
});
