import type { Column } from '../../answers/table';
import { accountGroups } from '../../apiserver/identity';
import type { Member } from '../../model/clusters';
import { groupBy, present, unique } from '../../model/collections';
import { distinctGaps, type Gap, isConclusive } from '../../model/gaps';
import { fullName, type Ref } from '../../model/ref';
import { isAnonymous, namespaceOfGroup } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { type Caption, type Cell, type Warning, warningText } from '../../model/view';
import { ALL_ACCOUNTS, AUTHENTICATED, UNAUTHENTICATED } from '../../model/wellKnown';
import { countByKind } from '../access/headline';
import { type Directory, lacksBindings, type Part } from './part';

export type Asked<P> = Member & { part?: P };
export type Read<P> = Member & { part: P };

/** The open clusters, each with its part of one answer, or with the reason why it has none. */
export interface Fleet<P extends Part = Part> {
  members: Asked<P>[];
  read: Read<P>[];
}

const OTHER_KEY = 'Its names are not hidden with the same key as the first cluster’s, so they cannot be matched.';

export function fleetOf<P extends Part>(asked: Asked<P>[]): Fleet<P> {
  const key = asked.find(({ part }) => part)?.part?.hiddenWith;
  const members = asked.map(({ part, ...member }) =>
    part && part.hiddenWith !== key ? { ...member, problem: OTHER_KEY } : { ...member, part },
  );
  return { members, read: members.filter((each): each is Read<P> => 'part' in each && Boolean(each.part)) };
}

export const namesOf = (members: Member[], most = 3): string =>
  listed(
    members.map(({ name }) => name),
    most,
  );

export const unreadOf = ({ members }: Fleet): Member[] => members.filter(({ part }) => !part);

/** "3 clusters", or "the 2 clusters that were read". */
export const readShare = ({ members, read }: Fleet): string =>
  read.length < members.length
    ? `the ${count(read.length, 'cluster that was', 'clusters that were')} read`
    : count(members.length, 'cluster');

/** Several subjects who stand alike, as the first cell of their row. */
export function namesCell(subjects: Ref[], note?: string | false): Cell {
  const [{ kind }, names] = [subjects[0] as Ref, subjects.map((each) => ({ text: fullName(each) }))];
  const sub = [names.length === 1 && kind, note].filter(present).join(' · ') || undefined;
  return names.length > 1
    ? { text: countByKind(subjects), items: names, sub }
    : { text: fullName(subjects[0] as Ref), sub };
}

export const JOINED_BY_NAME =
  'Users and groups of the same name are taken to be the same in every cluster. Service accounts never are.';

/** Each text once, with the clusters that it holds in. */
function saidOnce<T>({ read }: Fleet, itemsOf: (part: Part) => T[], keyOf: (item: T) => string) {
  const all = read.flatMap((member) => itemsOf(member.part).map((item) => ({ member, item })));
  return Array.from(
    groupBy(all, ({ item }) => keyOf(item)).values(),
    (same) => [(same[0] as (typeof all)[number]).item, unique(same.map(({ member }) => member))] as const,
  );
}

const gapsOf = (fleet: Fleet): Gap[] =>
  distinctGaps(
    saidOnce(
      fleet,
      ({ gaps }) => gaps,
      ({ kind, reason, cause }) => [kind, reason, cause].join('\0'),
    ).map(([gap, members]) => ({
      ...gap,
      reason: `in ${namesOf(members)}, ${gap.reason}`,
      installers: gap.installers && `${gap.installers} in ${namesOf(members)}`,
    })),
  );

/** With `isBrief`, the reasons stand elsewhere. */
function unreadWarnings(fleet: Fleet, isBrief: boolean): string[] {
  const [failed, pending] = [true, false].map((has) =>
    unreadOf(fleet).filter(({ problem }) => Boolean(problem) === has),
  );
  const leftOut = (members: Member[], why: string) => `This leaves out ${namesOf(members, 8)}, which ${why}`;
  return [
    ...Array.from(
      groupBy(failed ?? [], ({ problem }) => (isBrief ? '' : problem)),
      ([problem, same]) => `${leftOut(same, 'could not be read.')} ${problem}`.trim(),
    ),
    pending?.length && leftOut(pending, `${pending.length > 1 ? 'are' : 'is'} still being read.`),
  ].filter(present);
}

function ownWarnings(part: Part): string[] {
  const {
    caption: { warnings, whatIf },
    unreadCloud,
  } = part;
  return [
    lacksBindings(part) && 'Not all bindings were read, so who has access there is not fully known.',
    whatIf && `This is a what-if: ${whatIf}.`,
    // Its commands are on that cluster's own screens.
    ...warnings.flatMap(({ text, remedy }) => (remedy ? [] : text)),
    unreadCloud && `On ${unreadCloud}, IAM can give people rights that no binding shows, and it was not read in full.`,
  ].filter(present);
}

export function captionAcross(fleet: Fleet, title: string, notes: (string | false)[], isBrief = false): Caption {
  const placed = (textsOf: (part: Part) => string[]) =>
    saidOnce(fleet, textsOf, String).map(([text, members]) =>
      members.length === fleet.members.length ? text : `${namesOf(members)}: ${text}`,
    );
  const whatIfs = fleet.read.filter(({ part }) => part.caption.whatIf);
  return {
    title: fleet.read.length ? title : 'No cluster has been read yet',
    source: fleet.read.map(({ part }) => part.caption.source).join('; '),
    notes: notes.filter(present),
    warnings: [...unreadWarnings(fleet, isBrief), ...placed(ownWarnings)].map((text): Warning => ({ text })),
    gaps: gapsOf(fleet),
    whatIf: whatIfs.length ? `in ${namesOf(whatIfs)}` : undefined,
  };
}

/** What the JSON of every answer about several clusters has. `own` adds to a cluster that was read. */
export const commonJson = <P extends Part>(fleet: Fleet<P>, caption: Caption, own?: (part: P) => object) => ({
  clusters: fleet.members.map(({ name, problem, part }) =>
    part ? { name, ...own?.(part), gaps: part.gaps } : { name, error: problem ?? 'It is still being read.' },
  ),
  warnings: caption.warnings.map(warningText),
});

export const UNKNOWN: Cell = { text: 'unknown', tone: 'unknown' };

/** What stands where a cluster's part holds nothing. */
export const nothingIn = (part: Part): Cell =>
  lacksBindings(part) ? UNKNOWN : { text: isConclusive(part.gaps) && !part.unreadCloud ? 'no' : 'none found' };

/** A column for each cluster. One that was not read keeps its column, as unknown. */
export const clusterColumns = <P extends Part, T>(
  { members }: Fleet<P>,
  cell: (item: T, member: Read<P>) => Cell,
): Column<T>[] =>
  members.map((member) => ({
    id: `cluster-${member.id}`,
    title: member.name,
    cell: (item) => (member.part ? { ...cell(item, member as Read<P>), cluster: member.id } : UNKNOWN),
  }));

/**
 * Gives the groups that a user is in elsewhere, and whose members this cluster does not list. One identity provider
 * mostly serves all clusters, so what those groups may do here, the user may be able to.
 */
export function likelyGroups<P extends Part & { directory: Directory }>({ read }: Fleet<P>) {
  const listedIn = new Map(read.map(({ part }) => [part, new Set(part.directory.listed)]));
  return ({ kind, name }: Ref, here: P): string[] => {
    const all = kind === 'User' ? read.flatMap(({ part }) => part.directory.groupsOf.get(name) ?? []) : [];
    const own = here.directory.groupsOf.get(name) ?? [];
    return unique(all).filter((each) => !listedIn.get(here)?.has(each) && !own.includes(each));
  };
}

/** The groups that logging in puts a user in, or any member of a group. */
export function loginGroups(subject: Ref, { directory }: { directory: Directory }): string[] {
  if (isAnonymous(subject)) return [UNAUTHENTICATED];
  if (subject.kind === 'ServiceAccount') return accountGroups(subject.namespace);
  if (subject.kind === 'User') return directory.everyone;
  return namespaceOfGroup(subject.name) ? [ALL_ACCOUNTS, AUTHENTICATED] : [AUTHENTICATED];
}

export const ifInGroup = (name: string): Cell => ({ ...UNKNOWN, sub: `if they are in ${name} there too` });
