import type { QueryContext } from '../../answers/context';
import { Table } from '../../answers/table';
import { present } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { type Ref, refKey } from '../../model/ref';
import { count, formatNumber } from '../../model/text';
import { type Cell, refCell } from '../../model/view';
import type { Aim } from './aim';
import type { Path } from './search/search';

/** A subject whose distance from the goal the what-if changes. Null is no path. */
export interface Moved {
  subject: Ref;
  before: number | null;
  after: number | null;
}

/** None without a what-if. */
export function movedByWhatIf({ cluster, whatIf }: QueryContext, aim: Aim): Moved[] | undefined {
  if (!whatIf) return undefined;
  const moves = new Map<string, Moved>();
  const note = (side: 'before' | 'after', paths: readonly Path[]) => {
    for (const { subject, steps } of paths) {
      const known = moves.get(refKey(subject)) ?? { subject, before: null, after: null };
      moves.set(refKey(subject), { ...known, [side]: steps.length });
    }
  };
  note('before', consultApart(() => aim.pathsIn(whatIf.original)).value);
  note('after', aim.pathsIn(cluster));
  return [...moves.values()].filter(({ before, after }) => before !== after);
}

export function describeMoves(moved: Moved[]): string {
  const cutOff = moved.filter(({ after }) => after === null).length;
  const opened = moved.filter(({ before }) => before === null).length;
  const others = moved.length - cutOff - opened;
  const parts = [
    `cuts off ${cutOff ? count(cutOff, 'subject') : 'nobody'}`,
    opened && `opens a path for ${formatNumber(opened)}`,
    others && `changes the number of steps for ${formatNumber(others)}`,
  ];
  return `the what-if ${parts.filter(present).join(', ')}`;
}

const distanceCell = (steps: number | null): Cell =>
  steps === null ? { text: 'no path', tone: 'muted' } : { text: steps ? count(steps, 'step') : 'direct' };

export const movesTable = (moved: Moved[]) =>
  new Table('What the what-if changes', moved, [
    { id: 'subject', title: 'Subject', cell: ({ subject }) => refCell(subject) },
    { id: 'before', title: 'Without the what-if', cell: ({ before }) => distanceCell(before) },
    { id: 'after', title: 'With it', cell: ({ after }) => distanceCell(after) },
  ]);
