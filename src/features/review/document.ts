import { type Column, Table } from '../../answers/table';
import { describeGrantor, describeRole, type Grant } from '../../apiserver/grant';
import { grantsByReference, grantsNaming } from '../../apiserver/grantLookups';
import { identityOf, listedMembers } from '../../apiserver/identity';
import { type Chapter, toHtml } from '../../formats/document';
import { cached, present, unique, uniqueBy } from '../../model/collections';
import { gapLines } from '../../model/gaps';
import { describeRef, fullName, type Ref, refKey } from '../../model/ref';
import { AT_ONCE, type Steps } from '../../model/steps';
import { canonical, group, user } from '../../model/subjects';
import { count, listed } from '../../model/text';
import type { Caption, Cell } from '../../model/view';
import { acceptedChapter } from './accepted';
import { grantsOnPaths, mayGive } from './bindings';
import { givenBy } from './holdings/permissions';
import { holdsAny } from './holdings/review';
import { WAYS, waysOf } from './holdings/ways';
import type { Peers } from './peers';
import type { Reviewed } from './reviewed';
import { peerColumns } from './tables';
import { boundGroups, describeWays, PERMISSION_WORDS, standsFor, WAY_WORDS } from './words';

function whole<T>(rows: T[], columns: Column<T>[], steps = AT_ONCE) {
  const table = steps.once(() => new Table('', rows, columns));
  return steps.once(() => table.page({ all: true }));
}

/** A subject with the grants that name it, as far as they bear on the review. */
interface Holder {
  subject: Ref;
  grants: Grant[];
}

/** Gives the holders through whom a row has its access, users before groups. Each is worked out once. */
function holderLookup({ context: { cluster }, scope }: Reviewed): (row: Peers) => Holder[] {
  const [namespaces, known] = [new Set(scope.namespaces), new Map<string, Holder>()];
  const holding = (subject: Ref, grants: Grant[]): Holder => ({
    subject,
    grants: grants.filter(
      (each) => (!each.namespace || namespaces.has(each.namespace)) && mayGive(cluster, each, scope.permissions),
    ),
  });
  const named = (subject: Ref) =>
    cached(known, refKey(subject), () => holding(subject, grantsNaming(cluster, subject)));
  return ({ subjects }) => {
    const identities = subjects.map((each) => identityOf(cluster, each));
    return [
      ...unique(identities.flatMap((each) => each.user ?? [])).map((name) => named(user(name))),
      ...subjects.map((each) => holding(each, grantsByReference(cluster, each, true))),
      ...unique(identities.flatMap(({ groups }) => groups)).map((name) => named(group(name))),
    ].filter(({ grants }) => grants.length);
  };
}

/** A group with more has them listed once, and not again in the row of each member. */
const MOST_REPEATED = 10;

function throughCell({ context: { cluster } }: Reviewed, row: Peers, holders: Holder[]): Cell {
  const bindingsOf = ({ subject, grants }: Holder) =>
    subject.kind === 'Group' && grants.length > MOST_REPEATED
      ? `${count(grants.length, 'binding')}, listed under Bindings`
      : unique(grants.map(describeGrantor)).join(', ');
  const [first] = row.subjects;
  const onPaths = unique(row.areas.flatMap((area) => grantsOnPaths(cluster, first, area)).map(describeGrantor));
  return {
    text: '',
    items: [
      ...uniqueBy(
        holders.map((each) => ({ text: describeRef(canonical(each.subject)), sub: bindingsOf(each) })),
        (each) => JSON.stringify(each),
      ),
      ...(onPaths.length ? [{ text: `How ${fullName(first)} can escalate`, sub: onPaths.join(', ') }] : []),
    ],
  };
}

function bindingsChapter({ context: { cluster }, scope }: Reviewed, holders: Holder[], steps: Steps): Chapter {
  const gives = (grant: Grant) => {
    const given = givenBy(cluster, { ...grant, rules: grant.atMost ?? grant.rules }).filter(({ id }) =>
      scope.permissions.includes(id),
    );
    const words = describeWays(cluster, waysOf(given.map(({ id, names }) => [id, names ? 'limited' : 'direct'])));
    return grant.unread ? `Not known in full${words && `; possibly ${words}`}` : words;
  };
  return {
    title: 'Bindings',
    lines: ['Every binding that gives one of these permissions to a person or group above.'],
    table: whole(
      holders.flatMap(({ grants }) => grants),
      [
        { id: 'subject', title: 'Subject', cell: ({ subject }) => describeRef(subject) },
        { id: 'binding', title: 'Binding', cell: describeGrantor },
        { id: 'role', title: 'Role', cell: (grant) => (grant.roleRef ? describeRole(grant) : '') },
        { id: 'namespace', title: 'Where', cell: ({ namespace }) => namespace ?? 'cluster-wide' },
        { id: 'gives', title: 'Permissions', cell: gives },
      ],
      steps,
    ),
  };
}

function groupsChapter({ context: { cluster }, people }: Reviewed): Chapter | undefined {
  const groups = unique(people.flatMap(({ subject }) => boundGroups(cluster, subject))).sort();
  const table = whole(groups, [
    { id: 'group', title: 'Group', cell: (name) => name },
    { id: 'members', title: 'Members', cell: (name) => listedMembers(cluster, group(name)).toSorted().join(', ') },
  ]);
  return groups.length ? { title: 'Groups and their known members', table } : undefined;
}

function gapsChapter({ context: { cluster }, people }: Reviewed, caption: Caption): Chapter {
  const unnamed = people.flatMap(({ subject, areas }) =>
    standsFor(cluster, subject) && areas.some(holdsAny) ? fullName(subject) : [],
  );
  const gaps = [
    ...caption.warnings.map(({ text }) => text),
    ...gapLines(caption.gaps),
    unnamed.length > 0 && `It is not known who is behind ${listed(unnamed, 50)}.`,
  ].filter(present);
  return {
    title: 'What this review could not see',
    lines: gaps.length ? gaps : ['Every kind of object that the review needs was read.'],
  };
}

/** The review as one page to print. It names each person and each binding once, so it grows as the cluster does. */
export function documentOf(reviewed: Reviewed, caption: Caption, steps = AT_ONCE): string {
  const { context, scope, peers } = reviewed;
  const { cluster, today } = context;
  const holdersOf = steps.once(() => holderLookup(reviewed));
  const pairs = steps.map(peers, (row) => [row, holdersOf(row)] as const);
  const holders = steps.once(() => new Map(pairs));
  const facts: ([string, string] | undefined)[] = [
    ['Cluster', caption.source],
    scope.pair && ['Compared with', scope.pair.description],
    [
      count(scope.namespaces.length, 'namespace'),
      `${scope.selector && `Selected by ${scope.selector}: `}${scope.namespaces.join(', ') || 'none'}`,
    ],
    ['Permissions', scope.permissions.map((id) => PERMISSION_WORDS[id].title).join(', ')],
    ['Members file', cluster.assumptions.members?.name ?? 'none'],
  ];
  const people: Chapter = {
    title: 'People, riskiest first',
    lines: WAYS.map((way) => `${WAY_WORDS[way].heading}: ${WAY_WORDS[way].meaning}.`),
    table: whole(
      peers,
      [
        ...peerColumns(cluster, peers),
        { id: 'bindings', title: 'Through', cell: (row) => throughCell(reviewed, row, holders.get(row) ?? []) },
      ],
      steps,
    ),
  };
  const bindings = steps.once((inner) =>
    bindingsChapter(
      reviewed,
      inner.once(() => unique([...holders.values()].flat())),
      inner,
    ),
  );
  const [gaps, groups] = steps.once(() => [gapsChapter(reviewed, caption), groupsChapter(reviewed)]);
  return toHtml(
    {
      title: `Access review of ${cluster.snapshot.source.name}, ${today}`,
      lead: caption.title,
      facts: facts.filter(present),
      chapters: [
        gaps,
        people,
        bindings,
        groups,
        acceptedChapter(context),
        { title: 'Notes', lines: caption.notes },
      ].filter(present),
    },
    steps,
  );
}
