import { type Column, Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { fullName, type Ref, refKey } from '../../model/ref';
import { group, userNameOf } from '../../model/subjects';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, nameCell, namespaceCell } from '../../model/view';
import type { PermissionId } from './holdings/permissions';
import { type Area, areaOf, hasChanged, holdsAny, type Standing } from './holdings/review';
import type { Way } from './holdings/ways';
import { NO_WAYS, WAYS, type Ways, waysOf } from './holdings/ways';
import { extentOf, holdsBy, type Peers, RISKS, type Risk, type Sort } from './peers';
import { boundGroups, describeHeld, describeWays, essential, idsHeld, standsFor, WAY_WORDS } from './words';

export const EVERY_NAMESPACE = 'every namespace';

/** A large group's namespaces recur in many rows. Naming them all in each would grow with the square of the cluster. */
const MOST_NAMESPACES = 20;

/** What a cell selects. The namespace is empty for every one. */
export const cellId = (subject: Ref, namespace = ''): string => `${namespace}/${refKey(subject)}`;

const PLURALS: Record<Sort, string> = {
  person: 'people',
  group: 'groups',
  component: 'control plane components',
  client: 'gardenlets and extensions',
};

function whoCell(cluster: Cluster, { sort, subjects }: Peers): Cell {
  const [first, second] = subjects;
  const memberships = subjects.map((each) => boundGroups(cluster, each));
  const groups = (memberships[0] ?? []).filter((name) => memberships.every((own) => own.includes(name)));
  const [meaning, another] = unique(subjects.map((each) => standsFor(cluster, each)));
  const sub = [!another && meaning, groups.length && `${second ? 'all in' : 'in'} ${listed(groups)}`];
  const shared = { sub: sub.filter(present).join(' · ') || undefined, mentions: groups.slice(0, 3).map(group) };
  if (!second) return { ...nameCell(first), ...shared };
  return {
    text: `${formatNumber(subjects.length)} ${PLURALS[sort]}`,
    items: subjects.map((each) => ({ ...nameCell(each), sub: another && standsFor(cluster, each) })),
    ...shared,
  };
}

const whoColumn = (cluster: Cluster): Column<Peers> => ({
  id: 'person',
  title: 'Who',
  cell: (row) => whoCell(cluster, row),
  sort: ({ subjects: [first] }) => fullName(first),
});

const groupsOf = (cluster: Cluster, { subjects }: Peers) =>
  unique(subjects.flatMap((each) => [userNameOf(each), ...boundGroups(cluster, each)])).join(' ');

const changesIn = (cluster: Cluster, { gained, lost }: Standing) =>
  [
    { text: 'gained', words: describeWays(cluster, gained), tone: 'info' as const },
    { text: 'lost', words: describeWays(cluster, lost), tone: 'good' as const },
  ].filter(({ words }) => words);

/** With one permission, the way says it all. */
function matrixCell(cluster: Cluster, area: Area, select: string, isOfOne: boolean): Cell {
  const ways = WAYS.filter((way) => idsHeld(essential(cluster, area.ways), way).length);
  const changes = changesIn(cluster, area);
  const [strongest] = ways;
  const all = describeWays(cluster, area.ways);
  return {
    text: ways.map((way) => WAY_WORDS[way].label).join(' + ') || 'none found',
    tone: strongest ? WAY_WORDS[strongest].tone : 'muted',
    select,
    items: [
      ...(isOfOne || !strongest
        ? []
        : [{ text: '', sub: ways.length > 1 ? all : describeHeld(cluster, area.ways, strongest) }]),
      ...changes.map(({ text, tone, words }) => ({ text, tone, sub: isOfOne || words === all ? undefined : words })),
    ],
  };
}

/** People against a few namespaces. */
export function matrixOf(cluster: Cluster, rows: Peers[], namespaces: string[], isOfOne: boolean, nothing: string) {
  const columns = namespaces.map(
    (name, index): Column<Peers> => ({
      id: `namespace-${index + 1}`,
      title: name,
      cell: (row) => {
        const area = areaOf(row, name);
        const isShown = area && (holdsAny(area) || changesIn(cluster, area).length);
        return isShown ? matrixCell(cluster, area, cellId(row.subjects[0], name), isOfOne) : nothing;
      },
      sort: (row) => -extentOf(areaOf(row, name)),
    }),
  );
  return new Table<Peers>('Access by namespace', rows, [whoColumn(cluster), ...columns], {
    aliases: (row) => groupsOf(cluster, row),
    sumsUp: true,
  });
}

const RISK_WORDS: Record<Exclude<Risk, 'direct'>, Cell> = {
  admin: { text: 'cluster-admin', tone: 'bad' },
  becomesAdmin: { text: 'can become admin', tone: 'bad' },
  clusterWide: { text: 'cluster-wide', tone: 'warn' },
  path: { text: WAY_WORDS.path.label, tone: 'warn' },
  limited: { text: WAY_WORDS.limited.label, tone: 'info' },
  unknown: { text: WAY_WORDS.unknown.label, tone: 'unknown' },
  none: { text: 'access lost', tone: 'good' },
};

export function riskCell({ risk, areas, subjects: [first] }: Peers): Cell {
  const [gravest] = sortBy(areas, (area) => -extentOf(area));
  const select = cellId(first, risk === 'admin' ? undefined : gravest?.namespaces?.[0]);
  if (risk !== 'direct') return { ...RISK_WORDS[risk], select };
  const places = areas.reduce((sum, area) => sum + (holdsBy(area, 'direct') ? (area.namespaces?.length ?? 0) : 0), 0);
  return { text: `in ${count(places, 'namespace')}`, tone: 'warn', select };
}

function namespaceItems(names: string[]): Cell[] {
  const more = names.length - MOST_NAMESPACES;
  return [
    ...names.slice(0, MOST_NAMESPACES).map(namespaceCell),
    ...(more > 0 ? [{ text: `and ${count(more, 'more namespace')}` }] : []),
  ];
}

/** Each set of permissions with where it holds, the widest first. What holds in every namespace is said once. */
function placesOf({ areas }: Peers, side: keyof Standing, describe: (ways: Ways) => string, lead?: string): Cell[] {
  const everywhere = areas.find(({ namespaces }) => !namespaces)?.[side] ?? NO_WAYS;
  const ownOf = (area: Area): Ways =>
    area.namespaces
      ? waysOf((Object.entries(area[side]) as [PermissionId, Way][]).filter(([id, way]) => everywhere[id] !== way))
      : everywhere;
  const widestFirst = sortBy(areas, (area) => (area.namespaces ? -extentOf(area) : -Infinity));
  const alike = groupBy(widestFirst, (area) => describe(ownOf(area)));
  alike.delete('');
  return Array.from(alike, ([words, same]): Cell => {
    const text = lead ? `${lead}: ${words}` : words;
    const names = same.flatMap(({ namespaces = [] }) => namespaces);
    return same[0]?.namespaces ? { text, items: namespaceItems(names.sort()) } : { text, sub: 'cluster-wide' };
  });
}

/** Who they are, how far they reach, what they have, and where any row has them, their weaker access and changes. */
export function peerColumns(cluster: Cluster, rows: Peers[]): Column<Peers>[] {
  const occurs = (test: (area: Area) => boolean) => rows.some(({ areas }) => areas.some(test));
  const mostOf = (size: (area: Area) => number) => (row: Peers) =>
    -row.areas.reduce((largest, area) => Math.max(largest, size(area)), 0);
  const held = (row: Peers, way: Way, lead?: string) =>
    placesOf(row, 'ways', (ways) => describeHeld(cluster, ways, way), lead);
  const changed = (row: Peers, side: 'gained' | 'lost', lead: string) =>
    placesOf(row, side, (ways) => describeWays(cluster, ways), lead);
  const weaker = WAYS.filter((way) => way !== 'direct');
  const columns: (Column<Peers> | false)[] = [
    whoColumn(cluster),
    { id: 'risk', title: 'Reach', cell: riskCell, sort: ({ risk }) => RISKS.indexOf(risk) },
    {
      id: 'direct',
      title: WAY_WORDS.direct.heading,
      cell: (row) => ({ text: '', items: held(row, 'direct') }),
      sort: mostOf(({ ways }) => idsHeld(ways, 'direct').length),
    },
    occurs((area) => weaker.some((way) => holdsBy(area, way))) && {
      id: 'path',
      title: 'Other access',
      cell: (row) => ({ text: '', items: weaker.flatMap((way) => held(row, way, WAY_WORDS[way].heading)) }),
      sort: mostOf(({ ways }) => idsHeld(ways, 'path').length),
    },
    occurs(hasChanged) && {
      id: 'gained',
      title: 'Changes',
      cell: (row) => ({ text: '', items: [...changed(row, 'gained', 'Gained'), ...changed(row, 'lost', 'Lost')] }),
      sort: mostOf(({ gained }) => Object.keys(gained).length),
    },
  ];
  return columns.filter(present);
}

/** For any number of namespaces: one row for all who have the same access. */
export function listOfPeople(cluster: Cluster, rows: Peers[], scope: string[]) {
  // A filter by a namespace's name also finds those who hold something in every namespace, or in too many to name.
  const namespacesOf = ({ areas }: Peers) =>
    areas.some(({ namespaces }) => !namespaces) ? scope : areas.flatMap(({ namespaces = [] }) => namespaces);
  return new Table<Peers>('People and their access', rows, peerColumns(cluster, rows), {
    aliases: (row) => `${groupsOf(cluster, row)} ${namespacesOf(row).join(' ')}`,
    sumsUp: true,
  });
}
