import type { QueryContext } from '../../answers/context';
import { whatIfOf } from '../../answers/context';
import { type Column, Table } from '../../answers/table';
import { describeGrantor } from '../../apiserver/grant';
import { listedMembers } from '../../apiserver/identity';
import { principalOf } from '../../apiserver/principals';
import { type Chapter, toHtml } from '../../formats/document';
import { toCsv } from '../../formats/tables';
import { present, unique } from '../../model/collections';
import { consultApart, gapLines } from '../../model/gaps';
import { fullName } from '../../model/ref';
import { group, userNameOf } from '../../model/subjects';
import { count, listed } from '../../model/text';
import type { Caption } from '../../model/view';
import { CHANGE_PREFIX, fingerprint, isCovered, problemOf } from '../findings/acceptance';
import { judged } from '../findings/judged';
import { grantsOn } from '../paths/search/cuts';
import { GAINED } from '../paths/search/step';
import { grantsBehind } from './grants';
import { somePathTo } from './holdings/holdings';
import { holdsAny, type Person } from './holdings/review';
import { WAYS } from './holdings/ways';
import type { Reviewed } from './reviewed';
import { accessColumns, EVERY_NAMESPACE, type Line, linesOf, namespacesCell, personCell } from './tables';
import { boundGroups, describeWays, PERMISSION_WORDS, standsFor, WAY_WORDS } from './words';

const whole = <T>(rows: T[], columns: Column<T>[]) => new Table('', rows, columns).page({ all: true });

function bindingsOf({ context: { cluster }, scope }: Reviewed, { subject, area }: Line): string[] {
  const own = principalOf(cluster, subject);
  const onPaths = scope.permissions
    .filter((id) => area.ways[id] === 'path')
    .flatMap((id) => (own && somePathTo(cluster, id, own, area.namespaces?.[0])) ?? [])
    .flatMap(grantsOn);
  const direct = grantsBehind(cluster, subject, scope.permissions, area.namespaces);
  return unique([...onPaths.filter(({ by }) => by !== GAINED), ...direct].map(describeGrantor));
}

const STATES = {
  accepted: (expires: string) => `accepted until ${expires}`,
  expired: (expires: string) => `EXPIRED after ${expires}`,
  changed: () => 'VOID: its grant has changed since it was accepted',
  unmatched: () => 'matches no finding in what was read',
  ofChange: (expires: string) => `accepted until ${expires}, for one change`,
};

/** Each entry of the policy, with what has become of it. */
export function acceptedRisks(context: QueryContext) {
  const { policy, today } = context;
  if (!policy?.accepted.length) return [];
  const byProblem = new Map(
    consultApart(() => judged(context)).value.findings.map((each) => [fingerprint(each).trim(), each]),
  );
  return policy.accepted.map((risk) => {
    const [finding, expired] = [byProblem.get(problemOf(risk.id)), risk.expires < today];
    const state: keyof typeof STATES = expired
      ? 'expired'
      : !finding
        ? risk.id.startsWith(CHANGE_PREFIX)
          ? 'ofChange'
          : 'unmatched'
        : isCovered(finding, risk.id)
          ? 'accepted'
          : 'changed';
    return { ...risk, expired, state };
  });
}

function acceptedChapter(context: QueryContext): Chapter {
  const risks = acceptedRisks(context);
  const { policy } = context;
  const summary =
    policy &&
    `Policy (${policy.name}): ${count(risks.length, 'entry', 'entries')}, for the whole cluster. Accepting a risk takes no row out of this review.`;
  return {
    title: 'Accepted risks',
    lines: [summary ?? 'No policy file was given.'],
    table: whole(risks, [
      { id: 'id', title: 'Finding', cell: ({ id }) => problemOf(id) },
      { id: 'reason', title: 'Reason', cell: ({ reason }) => reason },
      { id: 'owner', title: 'Owner', cell: ({ owner }) => owner },
      {
        id: 'state',
        title: 'State',
        cell: ({ expires, state }) => STATES[state](expires),
      },
    ]),
  };
}

export function documentOf(reviewed: Reviewed, caption: Caption): string {
  const { context, scope, people } = reviewed;
  const { cluster, today } = context;
  const lines = linesOf(people);
  const unnamed = people.filter(({ subject, areas }) => standsFor(cluster, subject) && areas.some(holdsAny));
  const groups = unique(people.flatMap(({ subject }) => boundGroups(cluster, subject))).sort();
  const gaps = [
    ...caption.warnings.map(({ text }) => text),
    ...gapLines(caption.gaps),
    unnamed.length > 0 &&
      `The people behind these rows are not known: ${listed(
        unnamed.map(({ subject }) => fullName(subject)),
        50,
      )}.`,
  ].filter(present);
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
  return toHtml({
    title: `Access review of ${cluster.snapshot.source.name}, ${today}`,
    lead: caption.title,
    facts: facts.filter(present),
    chapters: [
      { title: 'Gaps', lines: gaps.length ? gaps : ['Every kind of object that the review needs was read.'] },
      {
        title: 'People',
        lines: [WAYS.map((way) => `${WAY_WORDS[way].title}: ${WAY_WORDS[way].meaning}.`).join(' ')],
        table: whole(lines, [
          { id: 'person', title: 'Person', cell: ({ subject }) => personCell(cluster, subject) },
          { id: 'namespaces', title: 'Namespaces', cell: namespacesCell },
          ...accessColumns(cluster, lines),
          { id: 'bindings', title: 'Bindings', cell: (line) => listed(bindingsOf(reviewed, line), 4) },
        ]),
      },
      ...(groups.length
        ? [
            {
              title: 'Groups and their known members',
              table: whole(groups, [
                { id: 'group', title: 'Group', cell: (name) => name },
                {
                  id: 'members',
                  title: 'Members',
                  cell: (name) => listedMembers(cluster, group(name)).toSorted().join(', '),
                },
              ]),
            },
          ]
        : []),
      acceptedChapter(context),
      { title: 'Method and limits', lines: caption.notes },
    ],
  });
}

/** How many pairs of a person and a namespace there are, with what holds everywhere written out for each. */
export const pairCount = ({ people, scope }: Reviewed): number =>
  people.reduce(
    (sum, { areas }) =>
      sum +
      Math.min(
        scope.namespaces.length,
        areas.reduce((own, area) => own + (area.namespaces ?? scope.namespaces).length, 0),
      ),
    0,
  );

/** Each namespace in which a person stands somehow, with the area that it belongs to. */
export function spread({ areas }: Person, namespaces: string[]) {
  const pairs = areas.flatMap((area) => (area.namespaces ?? namespaces).map((name) => [name, area] as const));
  return [...new Map(pairs)];
}

const MOST_ROWS = 100_000;

/** A row for each person and namespace, and a column for each permission, as a spreadsheet's filter wants it. */
export function sheetOf(reviewed: Reviewed): string {
  const { context, scope, people, isPartial } = reviewed;
  const { cluster } = context;
  const isSpread = scope.namespaces.length > 0 && pairCount(reviewed) <= MOST_ROWS;
  const lines = isSpread
    ? people.flatMap((person) =>
        spread(person, scope.namespaces).map(([name, area]) => ({
          subject: person.subject,
          area: { ...area, namespaces: [name] },
        })),
      )
    : linesOf(people);
  const changes: Column<Line>[] = [
    { id: 'gained', title: 'New', cell: ({ area }) => describeWays(cluster, area.gained) },
    { id: 'lost', title: 'Gone', cell: ({ area }) => describeWays(cluster, area.lost) },
  ];
  const wayIn = ({ area }: Line, id: keyof typeof PERMISSION_WORDS) => {
    const way = area.ways[id];
    return way ? WAY_WORDS[way].title.toLowerCase() : isPartial ? 'none in what was read' : '';
  };
  return toCsv(
    whole<Line>(lines, [
      { id: 'person', title: 'Person', cell: ({ subject }) => userNameOf(subject) },
      { id: 'kind', title: 'Kind', cell: ({ subject }) => standsFor(cluster, subject) ?? subject.kind },
      { id: 'groups', title: 'Groups', cell: ({ subject }) => boundGroups(cluster, subject).join('; ') },
      {
        id: 'namespace',
        title: 'Namespace',
        cell: ({ area }) => (area.namespaces ? listed(area.namespaces, 400) : EVERY_NAMESPACE),
      },
      ...scope.permissions.map((id) => ({
        id,
        title: PERMISSION_WORDS[id].title,
        cell: (line: Line) => wayIn(line, id),
      })),
      ...(scope.pair ? changes : []),
      { id: 'bindings', title: 'Bindings', cell: (line) => listed(bindingsOf(reviewed, line), 20) },
      { id: 'date', title: 'Reviewed on', cell: () => context.today },
    ]),
    { whatIf: whatIfOf(context) },
  );
}
