import { permissionJson, permissionLines } from '../../answers/permissionText';
import { exposureCell } from '../../answers/risk';
import { type Column, Table } from '../../answers/table';
import { describeScope } from '../../apiserver/match';
import type { Permission } from '../../apiserver/permissions';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { refKey } from '../../model/ref';
import { count, listed } from '../../model/text';
import { type Cell, linkTo } from '../../model/view';
import { gravestOnAnyCluster, gravityOf } from '../../sensitive/exposures';
import type { Drift, Excess, RightsPart } from './drift';
import { clusterColumns, type Fleet, namesCell, namesOf, nothingIn, type Read, UNKNOWN } from './join';

/** Subjects of one kind that differ in the same way, through the same bindings. */
type Alike = [Drift, ...Drift[]];

const MOST = { grants: 12, namespaces: 3 };

const gravestOf = memoize((permissions: Permission[]) =>
  [true, false].map((isClusterWide) => gravestOnAnyCluster(permissions, isClusterWide)),
);

const exposureOf = ({ right, permissions }: Excess) => gravestOf(permissions)[right.namespace ? 1 : 0];

function gravity(excess: Excess): number {
  const exposure = exposureOf(excess);
  return exposure ? gravityOf(exposure) : 0;
}

const whereOf = (same: Excess[]): string => {
  const namespaces = unique(same.map(({ right }) => right.namespace));
  return namespaces.includes(undefined)
    ? describeScope(undefined)
    : `in ${listed(namespaces.filter(present).sort(), MOST.namespaces)}`;
};

/** The same permissions in many namespaces are one line. */
function linesOf(all: Excess[]): string[] {
  const alike = [...groupBy(all, ({ permissions, right }) => (permissions.length ? permissions : right.role)).values()];
  const lines = alike.slice(0, MOST.grants).map((same) => {
    const [{ permissions, right }] = same as [Excess];
    const what = permissions.length ? permissionLines(permissions, false) : [`${right.role}, which was not read`];
    const grantors = listed(unique(same.map((each) => each.right.grantor)), 1);
    return `${listed(what, 3)} ${whereOf(same)}, through ${grantors}`;
  });
  return alike.length > MOST.grants ? [...lines, `and ${count(alike.length - MOST.grants, 'more grant')}`] : lines;
}

function driftCell(alike: Alike, { id, part }: Read<RightsPart>): Cell {
  const [{ subject, excess, unsure }, twin] = alike;
  const own = sortBy(excess.get(id) ?? [], (each) => -gravity(each));
  const [gravest] = own;
  if (!gravest) {
    if (unsure.has(id)) return UNKNOWN;
    const { holders, namespaces, listed: read, isOfManifests } = part.rights;
    const places = [...excess.values()].flat().map(({ right }) => right.namespace);
    const isAbsent = !twin && subject.kind === 'ServiceAccount' && !holders.has(refKey(subject));
    const lacksPlaces = read.isEverywhere && places.every((name) => name && !namespaces.has(name));
    const lacking = lacksPlaces ? 'namespace' : isAbsent ? 'account' : undefined;
    if (lacking) return { ...nothingIn(part), sub: `no such ${lacking}${isOfManifests ? ' in the files' : ''}` };
    const hasOthers = alike.some((each) => holders.get(refKey(each.subject))?.rights.length);
    return { ...nothingIn(part), sub: hasOthers ? 'but other rights' : undefined };
  }
  const exposure = exposureOf(gravest);
  const amount = unique(own.flatMap(({ permissions }) => permissions)).length;
  const head: Cell = exposure
    ? exposureCell(exposure)
    : { text: amount ? count(amount, 'permission') : 'a role that was not read', tone: amount ? 'info' : 'unknown' };
  const { role, grantor } = gravest.right;
  const giver = role === grantor ? `By the ${role}` : `From ${role.replace(/^An? /, (word) => word.toLowerCase())}`;
  const same = own.filter(({ right }) => right.role === role);
  const others = own.length - same.length;
  const sub = `${giver} ${whereOf(same)}${others ? `, and ${count(others, 'more grant')}` : ''}`;
  return { ...head, link: twin ? undefined : linkTo(subject), sub, lines: linesOf(own) };
}

/** By place: "only in prod". That is said only where every other cluster is known to lack it. */
function placeOf({ members, read }: Fleet, { excess, isSure, unsure }: Drift): string {
  const [having = [], others = []] = [true, false].map((has) => read.filter(({ id }) => excess.has(id) === has));
  if (!others.length) return isSure ? 'Different in each' : 'May be different in each';
  const lacksIt = isSure && others.every(({ id, part }) => !unsure.has(id) && !part.unreadCloud);
  if (having.length === 1)
    return `${lacksIt && read.length === members.length ? 'Only' : 'Found only'} in ${namesOf(having)}`;
  if (others.length < having.length) return `${lacksIt ? 'Not' : 'Not found'} in ${namesOf(others)}`;
  return `${lacksIt ? 'In' : 'Found in'} ${namesOf(having)}`;
}

/** Sure differences come first, then the gravest, and the platform's own subjects last. */
export const gravestFirst = (drifts: Drift[]): Drift[] =>
  sortBy(
    sortBy(drifts, ({ subject }) => refKey(subject)),
    ({ isBuiltIn, isSure, excess }) =>
      Number(isBuiltIn) * 1e6 +
      Number(!isSure) * 1e5 -
      [...excess.values()].flat().reduce((most, each) => Math.max(most, gravity(each)), 0),
  );

export function driftTable<P extends RightsPart>(fleet: Fleet<P>, title: string, drifts: Drift[]) {
  const columns: Column<Alike>[] = [
    {
      id: 'subject',
      title: 'Who',
      cell: (same) =>
        namesCell(
          same.map(({ subject }) => subject),
          same[0].isBuiltIn && 'built in',
        ),
    },
    { id: 'place', title: 'Extra rights', cell: ([drift]) => placeOf(fleet, drift) },
    ...clusterColumns<P, Alike>(fleet, driftCell),
  ];
  const rows = groupBy(drifts, ({ subject: { kind, namespace }, isBuiltIn, excess, unsure }) => {
    const grants = Array.from(excess, ([id, all]) => [
      id,
      all.map(({ right, permissions }) => [right.grantor, permissions.length]),
    ]);
    return JSON.stringify([kind, namespace, isBuiltIn, grants, [...unsure]]);
  });
  return new Table(title, [...rows.values()] as Alike[], columns, { pageSize: 10 });
}

export const driftJson = (fleet: Fleet, { subject, isBuiltIn, excess, unsure }: Drift) => ({
  subject,
  builtIn: isBuiltIn,
  /** What it has in a cluster, and lacks in at least one other. */
  clusters: Object.fromEntries(
    fleet.read.flatMap(({ id, name }) => {
      const grants = excess.get(id)?.map(({ right, permissions }) => ({
        through: right.grantor,
        role: right.role,
        namespace: right.namespace ?? null,
        unread: right.isUnread || undefined,
        permissions: permissions.map(permissionJson),
      }));
      return grants ? [[name, grants]] : [];
    }),
  ),
  unknownIn: fleet.read.filter(({ id }) => unsure.has(id)).map(({ name }) => name),
});
