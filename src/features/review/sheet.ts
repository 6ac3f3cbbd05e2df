import { whatIfOf } from '../../answers/context';
import { type Column, Table } from '../../answers/table';
import { describeGrantor } from '../../apiserver/grant';
import { toCsv } from '../../formats/tables';
import { sortBy, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import { grantsBehind, grantsOnPaths } from './bindings';
import type { Area, Person } from './holdings/review';
import type { Way } from './holdings/ways';
import type { Reviewed } from './reviewed';
import { EVERY_NAMESPACE } from './tables';
import { boundGroups, describeWays, PERMISSION_WORDS, standsFor } from './words';

/** One person in one area. */
interface Line {
  subject: Ref;
  area: Area;
}

/** Spreadsheets and scripts filter by these values, so they stay as they were released. */
const VALUES: Record<Way, string> = { direct: 'direct', path: 'by a path', limited: 'some names', unknown: 'unknown' };

const qualify = (held: string, way: Way) => `${VALUES[way]}: ${held}`;

/** Those that name the person come first, so that a cut list keeps them. */
function bindingsOf({ context: { cluster }, scope }: Reviewed, { subject, area }: Line): string[] {
  const direct = sortBy(grantsBehind(cluster, subject, scope.permissions, area.namespaces), (each) =>
    Number(each.subject.kind === 'Group'),
  );
  return unique([...direct, ...grantsOnPaths(cluster, subject, area)].map(describeGrantor));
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
    : people.flatMap(({ subject, areas }) => areas.map((area) => ({ subject, area })));
  const changes: Column<Line>[] = [
    { id: 'gained', title: 'New', cell: ({ area }) => describeWays(cluster, area.gained, qualify) },
    { id: 'lost', title: 'Gone', cell: ({ area }) => describeWays(cluster, area.lost, qualify) },
  ];
  const wayIn = ({ area }: Line, id: keyof typeof PERMISSION_WORDS) => {
    const way = area.ways[id];
    return way ? VALUES[way] : isPartial ? 'none in what was read' : '';
  };
  return toCsv(
    new Table<Line>('', lines, [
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
    ]).page({ all: true }),
    { whatIf: whatIfOf(context) },
  );
}
