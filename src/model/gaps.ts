import { groupBy, present, unique, uniqueBy } from './collections';
import type { Kind } from './objects';
import { kindLabel } from './ref';
import type { KindCoverage } from './snapshot';
import { listed } from './text';

/** A kind that an answer consulted and that was not read in full. */
export interface Gap {
  /** An Event is one of an audit log, and a Policy is of any kind that only files hold. A Workload is of a custom kind. */
  kind: Kind | 'Event' | 'Policy' | 'IAM' | 'Workload';
  state: KindCoverage['state'];
  reason: string;
  /**
   * Mildest first. `assumed`: a stated assumption stands in. `undeclared`: manifests hold none, and they are all that
   * was meant to be checked. `not-in-files`: there may be none, or they were not exported. `unlisted`: a custom kind
   * was not read, though its pods show. `lost`: input was refused, dropped, cut or left out.
   */
  cause: 'assumed' | 'undeclared' | 'not-in-files' | 'unlisted' | 'lost';
  /** Set where it is the baseline that lacks them. */
  isOfBaseline?: true;
  /** What was not understood is the same on both sides of a comparison. */
  isOnBothSides?: true;
}

export interface Consulted<T> {
  value: T;
  gaps: readonly Gap[];
}

const NONE: readonly Gap[] = [];

/** The gaps of the innermost computation under way. Engine code is synchronous, so one variable is enough. */
let noted: readonly Gap[] | undefined;

/** Tells the computation under way that it looked where not everything was read. */
export function noteGaps(gaps: readonly Gap[]): void {
  for (const gap of gaps) if (noted && !noted.includes(gap)) noted = [...noted, gap];
}

/** Keeps the gaps from the surrounding answer. For what states its own gaps, or does not bear on that answer. */
export function consultApart<T>(compute: () => T): Consulted<T> {
  const outer = noted;
  noted = NONE;
  try {
    const value = compute();
    return { value, gaps: noted };
  } finally {
    noted = outer;
  }
}

/** Computes something, and tells what it consulted that was not read. The surrounding answer gets those gaps too. */
export function consult<T>(compute: () => T): Consulted<T> {
  const consulted = consultApart(compute);
  noteGaps(consulted.gaps);
  return consulted;
}

/** For a setting that is assumed where the objects that would show it were not read. */
export function assuming<T>(compute: () => T): T {
  const { value, gaps } = consultApart(compute);
  noteGaps(gaps.map((gap) => ({ ...gap, cause: 'assumed' })));
  return value;
}

/** Whether the real cluster may hold more than was found. */
export const mayHoldMore = (gaps: readonly Gap[]): boolean => gaps.some(({ cause }) => cause !== 'assumed');

/** Whether finding nothing proves something about the input. Manifests are taken as all there is. */
export const isConclusive = (gaps: readonly Gap[]): boolean =>
  gaps.every(({ cause }) => cause === 'assumed' || cause === 'undeclared');

export const isLost = ({ cause }: Gap): boolean => cause === 'lost';

export const stopsGate = (gap: Gap): boolean => isLost(gap) && !gap.isOnBothSides;

/** Whether a claim that rests on finding nothing is true, with nothing unread that could refute it. */
export function surely(claim: () => boolean): boolean {
  const { value, gaps } = consult(claim);
  return value && isConclusive(gaps);
}

/** One gap for each kind and reason, an assumption last. */
export const distinctGaps = (gaps: readonly Gap[]): Gap[] =>
  uniqueBy([...gaps.filter(({ cause }) => cause !== 'assumed'), ...gaps], ({ kind, reason, isOfBaseline }) =>
    [kind, reason, isOfBaseline].join('\0'),
  );

/** "Role and RoleBinding (read only in shop); Job (not in the files)" */
export function describeGaps(gaps: readonly Gap[], mostKinds?: number): string {
  const byReason = groupBy(gaps, ({ reason, isOfBaseline }) => (isOfBaseline ? `in the baseline: ${reason}` : reason));
  return [...byReason]
    .map(
      ([reason, same]) =>
        `${listed(unique(same.map(({ kind }) => kindLabel(kind))), mostKinds ?? same.length)} (${reason})`,
    )
    .join('; ');
}

export function gapLines(gaps: Gap[]): string[] {
  const { assumed = [], unread = [] } = Object.fromEntries(
    groupBy(gaps, ({ cause }) => (cause === 'assumed' ? cause : 'unread')),
  );
  const onlyAssumed = assumed.filter(({ kind }) => !unread.some((gap) => gap.kind === kind));
  return [
    unread.length > 0 && `Not read, so there may be more: ${describeGaps(unread)}.`,
    onlyAssumed.length > 0 && `Not read, so a setting is assumed: ${describeGaps(onlyAssumed)}.`,
  ].filter(present);
}
