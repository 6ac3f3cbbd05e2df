import { groupBy, present, sortBy, unique } from './collections';
import { RBAC_KINDS, WORKLOAD_KINDS } from './kinds';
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
  /** "3 operators", where what they install is lacking. */
  installers?: string;
  /** Where it is known that they install into these namespaces, for the accounts there. */
  installedIn?: string[];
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
  if (!gaps.length) return;
  for (const gap of gaps) if (noted && !noted.includes(gap)) noted = noted.concat(gap);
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

const milder = new WeakMap<Gap, Gap>();

/** The same object each time, since gaps are told apart by identity. */
function asUndeclared(gap: Gap): Gap {
  const mild = milder.get(gap) ?? { ...gap, cause: 'undeclared' };
  milder.set(gap, mild);
  return mild;
}

/**
 * For what one namespace's own accounts may run. Whatever is installed elsewhere brings rights for the accounts there,
 * so it is still mentioned, but leaves this answer standing.
 */
export function aboutAccountsIn<T>(namespace: string | undefined, compute: () => T): T {
  const { value, gaps } = consultApart(compute);
  if (!gaps.length) return value;
  const isElsewhere = (gap: Gap) => namespace && isLost(gap) && gap.installedIn?.includes(namespace) === false;
  noteGaps(gaps.map((gap) => (isElsewhere(gap) ? asUndeclared(gap) : gap)));
  return value;
}

/** Whether the real cluster may hold more than was found. */
export const mayHoldMore = (gaps: readonly Gap[]): boolean => gaps.some(({ cause }) => cause !== 'assumed');

/** Whether finding nothing proves something about the input. Manifests are taken as all there is. */
export const isConclusive = (gaps: readonly Gap[]): boolean =>
  gaps.every(({ cause }) => cause === 'assumed' || cause === 'undeclared');

export const isLost = ({ cause }: Gap): boolean => cause === 'lost';

export const isPartial = ({ state }: Gap): boolean => state === 'partial' || state === 'incomplete';

export const stopsGate = (gap: Gap): boolean => isLost(gap) && !gap.isOnBothSides;

/** Whether a claim that rests on finding nothing is true, with nothing unread that could refute it. */
export function surely(claim: () => boolean): boolean {
  const { value, gaps } = consult(claim);
  return value && isConclusive(gaps);
}

const gravity = (gap: Gap) => [stopsGate(gap), !isConclusive([gap]), mayHoldMore([gap])].filter(Boolean).length;

/** The gravest gap for each kind and reason, an assumption last. */
export const distinctGaps = (gaps: readonly Gap[]): Gap[] =>
  Array.from(
    groupBy([...gaps.filter(({ cause }) => cause !== 'assumed'), ...gaps], ({ kind, reason, isOfBaseline }) =>
      [kind, reason, isOfBaseline].join('\0'),
    ).values(),
    (same) => same.reduce((gravest, gap) => (gravity(gap) > gravity(gravest) ? gap : gravest)),
  );

const FAMILIES: [name: string, kinds: readonly string[]][] = [
  ['workloads', WORKLOAD_KINDS],
  ['roles and bindings', RBAC_KINDS],
];

/** The kinds of some gaps, with three or more of a family under its name. */
export function kindsIn(gaps: readonly Gap[]): string[] {
  const kinds = unique(gaps.map(({ kind }) => kind));
  const families = FAMILIES.filter(([, members]) => kinds.filter((kind) => members.includes(kind)).length > 2);
  return unique(kinds.map((kind) => families.find(([, members]) => members.includes(kind))?.[0] ?? kindLabel(kind)));
}

/** The gaps of each cause. What both sides of a comparison lack is one cause. */
function byCause(gaps: readonly Gap[]): [Gap, ...Gap[]][] {
  const isRepeat = ({ isOfBaseline, kind, reason }: Gap) =>
    isOfBaseline && gaps.some((each) => !each.isOfBaseline && each.kind === kind && each.reason === reason);
  const groups = groupBy(
    gaps.filter((gap) => !isRepeat(gap)),
    ({ reason, isOfBaseline }) => [reason, isOfBaseline].join(),
  );
  return sortBy([...groups.values()] as [Gap, ...Gap[]][], (same) => -Math.max(...same.map(gravity)));
}

const reasonOf = ({ reason, isOfBaseline }: Gap) => (isOfBaseline ? `in the earlier snapshot: ${reason}` : reason);

/** "Role and RoleBinding (read only in shop); objects from 3 operators" */
export function describeGaps(gaps: readonly Gap[], mostKinds = 4): string {
  const subjectOf = (same: [Gap, ...Gap[]]) => {
    const [{ installers, isOfBaseline }] = same;
    if (!installers) return listed(kindsIn(same), mostKinds);
    return `objects from ${installers}${isOfBaseline ? ' in the earlier snapshot' : ''}`;
  };
  return Array.from(groupBy(byCause(gaps), subjectOf), ([subject, causes]) => {
    const reasons = causes.flatMap(([gap]) => (gap.installers ? [] : reasonOf(gap)));
    return reasons.length ? `${subject} (${reasons.join('; ')})` : subject;
  }).join('; ');
}

/** A file's name keeps its case. */
export const asSentence = (clause: string): string =>
  `${clause.replace(/^(the|a|in|only) /, (word) => `${word[0]?.toUpperCase()}${word.slice(1)}`)}.`;

const ONLY_DECLARED = 'Only what these manifests declare is counted, not what else the cluster holds.';

/** A sentence for each cause that a list of kinds would only obscure, and the gaps that are best told by their kinds. */
export function splitGaps(gaps: readonly Gap[]): { sentences: string[]; ofKinds: Gap[] } {
  const sentenceOf = (same: [Gap, ...Gap[]]) => {
    const isOfWholeInput = same.length > 3 && same.some(({ state }) => state === 'incomplete');
    if (same[0].installers || isOfWholeInput) return asSentence(reasonOf(same[0]));
    return same.every(({ cause }) => cause === 'undeclared') ? ONLY_DECLARED : undefined;
  };
  const causes = byCause(gaps);
  return {
    sentences: unique(causes.map(sentenceOf).filter(present)),
    ofKinds: causes.filter((same) => !sentenceOf(same)).flat(),
  };
}

/** Each cause once: one line for what may be lacking, and one for what is assumed in its place. */
export function gapLines(gaps: Gap[]): string[] {
  const unread = gaps.filter(({ cause }) => cause !== 'assumed');
  const assumed = gaps.filter((gap) => !unread.some(({ kind }) => kind === gap.kind));
  const { sentences, ofKinds } = splitGaps(unread);
  return [
    [...sentences, ofKinds.length > 0 && `Not read, so there may be more: ${describeGaps(ofKinds)}.`]
      .filter(present)
      .join(' '),
    assumed.length > 0 && `Not read, so a setting is assumed: ${describeGaps(assumed)}.`,
  ].filter(present);
}
