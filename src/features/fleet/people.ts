import { captionOf, type QueryContext } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { selectNamespaces } from '../../apiserver/namespaces';
import { groupBy, present, sortBy, unique, uniqueBy } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import type { Steps } from '../../model/steps';
import { group } from '../../model/subjects';
import { count, listed } from '../../model/text';
import type { Cell } from '../../model/view';
import type { PermissionId } from '../review/holdings/permissions';
import { reviewOf } from '../review/holdings/review';
import { WAYS, type Way } from '../review/holdings/ways';
import { type Peers, peersAmong, RISKS, type Risk } from '../review/peers';
import { SCOPE_PARAMS, type ScopeParams, scopeOf } from '../review/scope';
import { riskCell } from '../review/tables';
import { essential, idsHeld, PERMISSION_WORDS } from '../review/words';
import {
  captionAcross,
  clusterColumns,
  commonJson,
  type Fleet,
  ifInGroup,
  JOINED_BY_NAME,
  likelyGroups,
  loginGroups,
  namesCell,
  nothingIn,
  type Read,
  readShare,
} from './join';
import { type Directory, directoryOf, type Part, partOf } from './part';

/** The sensitive access that some people have in one cluster. */
interface Access {
  subjects: Ref[];
  risk: Risk;
  held: Record<Way, PermissionId[]>;
  cell: Cell;
  /** Equal only where they have the same in the same namespaces. */
  key: number;
}

export interface PeoplePart extends Part {
  directory: Directory;
  accesses: Access[];
}

function accessCell(cluster: Cluster, row: Peers): Cell {
  const { select, ...reach } = riskCell(row);
  const link = { path: '/review', params: { cell: select } };
  if (row.risk === 'admin' || row.risk === 'becomesAdmin') return { ...reach, link };
  const way = WAYS.find((each) => row.areas.some(({ ways }) => idsHeld(ways, each).length)) ?? 'direct';
  const areas = row.areas.filter(({ ways }) => idsHeld(ways, way).length);
  // What holds in one namespace must not read as if it held in all.
  const counted = areas[0]?.namespaces ? areas : areas.slice(0, 1);
  const titles = unique(counted.flatMap(({ ways }) => idsHeld(essential(cluster, ways), way))).map(
    (id) => PERMISSION_WORDS[id].title,
  );
  const namespaces = counted.flatMap((area) => area.namespaces ?? []).sort();
  const where = namespaces.length ? `${listed(namespaces, 2)}: ` : '';
  const further = row.areas.flatMap((area) => (counted.includes(area) ? [] : (area.namespaces ?? []))).sort();
  const more = further.length ? `. More in ${listed(further, 2)}` : '';
  return { ...reach, link, sub: `${where}${listed(titles, 2)}${more}` };
}

/** A namespace that is named need not be in every cluster. */
function withOwnNamespaces({ cluster }: QueryContext, params: ScopeParams) {
  const named = params.namespaces?.match(/[^,\s]+/g) ?? [];
  const existing = new Set(selectNamespaces(cluster, []).selected);
  const own = named.filter((name) => existing.has(name));
  return own.length
    ? { params: { ...params, namespaces: own.join(',') }, lacking: named.filter((name) => !existing.has(name)) }
    : { params, lacking: [] };
}

export function peopleIn(context: QueryContext, asked: ScopeParams, steps: Steps) {
  const { cluster } = context;
  const { params, lacking } = withOwnNamespaces(context, asked);
  const [scope, directory] = [scopeOf(context, params), directoryOf(context)];
  // Another cluster may not list these groups' members, and then shows the groups themselves.
  const people = scope.isVoid
    ? []
    : steps.once((inner) => reviewOf(cluster, scope, inner, undefined, directory.listed.map(group)));
  const accesses = peersAmong(cluster, people)
    .filter(({ sort }) => sort !== 'client')
    .map(
      (row, key): Access => ({
        subjects: row.subjects,
        risk: row.risk,
        held: Object.fromEntries(
          WAYS.map((way) => [way, unique(row.areas.flatMap(({ ways }) => idsHeld(ways, way)))]),
        ) as Access['held'],
        cell: accessCell(cluster, row),
        key,
      }),
    );
  const warnings = [
    ...scope.warnings.map(({ text }) => ({ text })),
    ...(lacking.length ? [{ text: `No namespace ${listed(lacking, 8, 'or')} was found.` }] : []),
  ];
  return { ...partOf(context, captionOf(context, '', [], warnings)), directory, accesses };
}

export const peoplePart = defineQuestion({ params: SCOPE_PARAMS, answer: peopleIn });

/** What one person has in one cluster: by name, as anyone who logs in, or perhaps through a group. */
interface Standing {
  access?: Access;
  through?: string;
  isLikely?: boolean;
}

interface Person {
  subject: Ref;
  standings: Map<string, Standing>;
}

const rankOf = ({ access }: Standing = {}) => RISKS.indexOf(access?.risk ?? 'none');

function personsOf<P extends PeoplePart>(fleet: Fleet<P>): Person[] {
  const likely = likelyGroups(fleet);
  const clusters = fleet.read.map((member) => ({
    ...member,
    listed: new Set(member.part.directory.listed),
    accessOf: new Map(
      member.part.accesses.flatMap((access) => access.subjects.map((each) => [refKey(each), access] as const)),
    ),
  }));
  const subjects = clusters.flatMap(({ part, listed: known }) =>
    part.accesses.flatMap((access) => access.subjects.filter(({ kind, name }) => kind !== 'Group' || !known.has(name))),
  );
  return uniqueBy(subjects, refKey).map((subject) => {
    const standings = clusters.map(({ id, part, accessOf }): [string, Standing] => {
      const through = (name: string, isLikely?: boolean) => ({
        access: accessOf.get(refKey(group(name))),
        through: name,
        isLikely,
      });
      const candidates = [
        { access: accessOf.get(refKey(subject)) },
        ...loginGroups(subject, part).map((name) => through(name)),
        ...likely(subject, part).map((name) => through(name, true)),
      ];
      return [id, sortBy(candidates, rankOf)[0] as Standing];
    });
    return { subject, standings: new Map(standings) };
  });
}

function standingCell([person]: Person[], { id, part }: Read<PeoplePart>): Cell {
  const { access, through, isLikely } = person?.standings.get(id) ?? {};
  if (!access) return nothingIn(part);
  if (through && isLikely) return { ...ifInGroup(through), sub: `${access.cell.text}, ${ifInGroup(through).sub}` };
  return through ? { ...access.cell, sub: `like everyone in ${through}` } : access.cell;
}

function heldJson(fleet: Fleet<PeoplePart>, { standings }: Person, way: Way) {
  const entries = fleet.read.flatMap(({ id, name }) => {
    const { access, isLikely } = standings.get(id) ?? {};
    const all = unique(Object.values(access?.held ?? {}).flat());
    const ids = isLikely ? (way === 'unknown' ? all : []) : access?.held[way];
    return ids?.length ? [[name, ids] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** People against clusters. Those who stand alike in all of them share a row. */
export function peopleAcross<P extends PeoplePart>(fleet: Fleet<P>, pageSize?: number) {
  const gravity = ({ standings }: Person) => {
    const ranks = [...standings.values()].map((each) => (each.isLikely ? rankOf() : rankOf(each)));
    return Math.min(...ranks) * 1000 + ranks.reduce((sum, rank) => sum + rank, 0);
  };
  const persons = sortBy(
    sortBy(personsOf(fleet), ({ subject }) => subject.name),
    gravity,
  );
  const alike = groupBy(persons, ({ subject, standings }) =>
    JSON.stringify([subject.kind, ...Array.from(standings.values(), ({ access, through }) => [access?.key, through])]),
  );
  const who = (['User', 'Group'] as const).map((kind) => persons.filter(({ subject }) => subject.kind === kind).length);
  const [people = 0, groups = 0] = who;
  const counted = [people && count(people, 'person', 'people'), groups && count(groups, 'group')].filter(present);
  return {
    headline: persons.length
      ? `${listed(counted)} ${persons.length > 1 ? 'have' : 'has'} sensitive access`
      : 'No one found with sensitive access',
    table: new Table<Person[]>(
      'People and clusters',
      [...alike.values()],
      [
        { id: 'person', title: 'Who', cell: (same) => namesCell(same.map(({ subject }) => subject)) },
        ...clusterColumns<P, Person[]>(fleet, standingCell),
      ],
      { pageSize },
    ),
    json: () =>
      persons.map((person) => ({
        name: person.subject.name,
        kind: person.subject.kind,
        clusters: heldJson(fleet, person, 'direct'),
        byPath: heldJson(fleet, person, 'path'),
        limited: heldJson(fleet, person, 'limited'),
        unknown: heldJson(fleet, person, 'unknown'),
      })),
  };
}

export function reviewAcross(fleet: Fleet<PeoplePart>) {
  const { headline, table, json } = peopleAcross(fleet);
  const caption = captionAcross(fleet, `Across ${readShare(fleet)}, ${headline.replace(/^No/, 'no')}`, [
    JOINED_BY_NAME,
  ]);
  return { caption, table, json: () => ({ ...commonJson(fleet, caption), people: json() }) };
}
