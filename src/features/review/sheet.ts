import { whatIfOf } from '../../answers/context';
import { describeGrantor } from '../../apiserver/grant';
import { csvOf } from '../../formats/tables';
import { cached, sortBy, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import type { Ref } from '../../model/ref';
import { AT_ONCE } from '../../model/steps';
import { userNameOf } from '../../model/subjects';
import { listed } from '../../model/text';
import { grantsBehind, grantsOnPaths } from './bindings';
import type { Area, Person } from './holdings/review';
import type { Way, Ways } from './holdings/ways';
import type { Reviewed } from './reviewed';
import { EVERY_NAMESPACE } from './tables';
import { boundGroups, describeWays, PERMISSION_WORDS, standsFor } from './words';

/** One person in one area. */
interface Line {
  subject: Ref;
  area: Area;
  /** Set where the area has a line for each of its namespaces. */
  namespace?: string;
}

/** Spreadsheets and scripts filter by these values, so they stay as they were released. */
const VALUES: Record<Way, string> = { direct: 'direct', path: 'by a path', limited: 'some names', unknown: 'unknown' };

const qualify = (held: string, way: Way) => `${VALUES[way]}: ${held}`;

/** Those that name the person come first, so that a cut list keeps them. */
function bindingsOf({ context: { cluster }, scope }: Reviewed, { subject, area: whole, namespace }: Line): string {
  const area = namespace ? { ...whole, namespaces: [namespace] } : whole;
  const direct = sortBy(grantsBehind(cluster, subject, scope.permissions, area.namespaces), (each) =>
    Number(each.subject.kind === 'Group'),
  );
  return listed(unique([...direct, ...grantsOnPaths(cluster, subject, area)].map(describeGrantor)), 20);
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
export function sheetOf(reviewed: Reviewed, steps = AT_ONCE): string {
  const { context, scope, people, isPartial } = reviewed;
  const { cluster } = context;
  const isSpread = scope.namespaces.length > 0 && pairCount(reviewed) <= MOST_ROWS;
  const lines = steps.once((): Line[] =>
    isSpread
      ? people.flatMap((person) =>
          spread(person, scope.namespaces).map(([namespace, area]) => ({ subject: person.subject, area, namespace })),
        )
      : people.flatMap(({ subject, areas }) => areas.map((area) => ({ subject, area }))),
  );
  const about = memoize((subject: Ref) => [
    userNameOf(subject),
    standsFor(cluster, subject) ?? subject.kind,
    boundGroups(cluster, subject).join('; '),
  ]);
  const held = memoize((ways: Ways) =>
    scope.permissions.map((id) => (ways[id] ? VALUES[ways[id]] : isPartial ? 'none in what was read' : '')),
  );
  // People with the same bindings share their areas.
  const known = steps.once(() => new Map<Area, Map<string | undefined, string>>());
  const titles = [
    ...['Person', 'Kind', 'Groups', 'Namespace'],
    ...scope.permissions.map((id) => PERMISSION_WORDS[id].title),
    ...(scope.pair ? ['New', 'Gone'] : []),
    ...['Bindings', 'Reviewed on'],
  ];
  const cellsOf = ({ subject, area, namespace }: Line) =>
    about(subject).concat(
      namespace ?? (area.namespaces ? listed(area.namespaces, 400) : EVERY_NAMESPACE),
      held(area.ways),
      scope.pair ? [area.gained, area.lost].map((ways) => describeWays(cluster, ways, qualify)) : [],
      cached(
        cached(known, area, () => new Map()),
        namespace,
        () => bindingsOf(reviewed, { subject, area, namespace }),
      ),
      context.today,
    );
  return csvOf(titles, lines, cellsOf, { whatIf: whatIfOf(context) }, steps);
}
