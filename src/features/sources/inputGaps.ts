import type { QueryContext } from '../../answers/context';
import { groupBy, unique } from '../../model/collections';
import { asSentence, describeGaps, isPartial } from '../../model/gaps';
import { ALL_KINDS } from '../../model/kinds';
import { causesOf } from '../../model/lossCauses';
import { isUnlisted, losesInput, type WorkspaceNotice, type WorkspacePart } from '../../model/snapshot';

/** One reason why answers may be incomplete. */
export interface InputGap {
  text: string;
  part: WorkspacePart;
  notices: WorkspaceNotice[];
}

/** What the rail counts and Data sources lists. Manifests need not declare every kind, so that is no gap. */
export function inputGaps({ cluster, notices }: QueryContext): InputGap[] {
  const ofLosses = [...groupBy(notices.filter(losesInput), ({ part }) => part)].flatMap(([part, losses]) =>
    causesOf(losses).map(({ reason, notices: same }) => ({ text: asSentence(reason), part, notices: same })),
  );
  const unread = ALL_KINDS.filter((kind) => cluster.needs(kind))
    .flatMap((kind) => cluster.coverage.unlistedIn(kind))
    .filter(({ cause }) => cause !== 'undeclared');
  const others = [
    ...Array.from(
      groupBy(unread, (gap) => isPartial(gap) || gap.state).values(),
      (same) => `Not read${same.some(isPartial) ? ' in full' : ''}: ${describeGaps(same)}.`,
    ),
    ...unique(notices.filter(isUnlisted).map(({ message }) => message)),
  ];
  return [...ofLosses, ...others.map((text) => ({ text, part: 'current' as const, notices: [] }))];
}
