import type { Cluster } from '../../apiserver/cluster';
import { sortBy } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import { canonical, seedOfGardenlet } from '../../model/subjects';
import { count } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { clientOfSubject } from '../../plugins/gardener/clients';
import { seedDeletion } from '../../plugins/gardener/seedAccess';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { alikeClients, alikeSeeds } from './alike';
import { identityCell } from './gardenCells';
import { MILDEST_FIRST, type SeedVerb, seedVerdict } from './requests';

export interface MatrixRow {
  label: Cell;
  /** Whose verdict stands in a Seed's column. None where the row has nobody for that Seed. */
  subjectOn(seed: string): Ref | undefined;
  /** Its identities get the same verdicts, each for reasons of its own. */
  hasManyReasons?: boolean;
}

interface Asked {
  cluster: Cluster;
  verb: SeedVerb;
  names: string[];
}

const rowOf = (subject: Ref): MatrixRow => ({ label: identityCell(subject), subjectOn: () => subject });

/** Up to this many who may act on every Seed keep a row each. */
const MOST_APART = 2;

/** Users, groups and accounts that are no gardenlet or extension. */
function peopleRows({ cluster, verb, names }: Asked, subjects: Ref[]): MatrixRow[] {
  const deleters = new Set(
    (verb === 'delete' ? names : []).flatMap((name) => {
      const { mayDelete, indirect } = seedDeletion(cluster, name);
      return [...mayDelete, ...indirect].map(({ subject }) => refKey(canonical(subject)));
    }),
  );
  const ordered = sortBy(
    subjects,
    (subject) => (deleters.has(refKey(subject)) ? 0 : 2) + Number(isBuiltInSubject(cluster, subject)),
  );
  const everywhere = new Set(
    ordered.filter((subject) => names.every((name) => seedVerdict(cluster, subject, verb, name).id === 'yes')),
  );
  const all = [...everywhere];
  const merged: MatrixRow = {
    label: { text: `${count(all.length, 'subject')}, on every Seed`, items: all.map((each) => nameCell(each)) },
    subjectOn: () => all[0],
    hasManyReasons: true,
  };
  return [
    ...(names.length > 1 && all.length > MOST_APART ? [merged] : all.map(rowOf)),
    ...ordered.filter((subject) => !everywhere.has(subject)).map(rowOf),
  ];
}

type Relation = 'gardenlet' | 'extension' | 'other';

const USUAL_LABELS: Record<Relation, Cell> = {
  gardenlet: { text: 'The Seed’s own gardenlet' },
  extension: { text: 'The Seed’s own extensions' },
  other: { text: 'Other gardenlets and extensions', sub: 'unless listed above' },
};

/** What is usual for a Seed's own clients and for all others takes a row each. Only clients that get more are named. */
function clientRows({ cluster, verb, names }: Asked, clients: Ref[]): MatrixRow[] {
  const groups = alikeClients(cluster, clients).map((members) => {
    const subject = members[0] as Ref;
    const own = clientOfSubject(cluster, subject)?.seed;
    const ownRelation: Relation = seedOfGardenlet(subject) ? 'gardenlet' : 'extension';
    const verdicts = alikeSeeds(cluster, subject, names).map((seeds) => ({
      seeds,
      relation: seeds[0] === own ? ownRelation : ('other' as const),
      rank: MILDEST_FIRST.indexOf(seedVerdict(cluster, subject, verb, seeds[0] as string).id),
    }));
    return { members, subject, own, verdicts };
  });
  const mildest = () => new Map<string, { subject: Ref; rank: number }>();
  const usual = { gardenlet: mildest(), extension: mildest(), other: mildest() };
  for (const { subject, verdicts } of groups)
    for (const { seeds, relation, rank } of verdicts)
      for (const seed of seeds)
        if (rank < (usual[relation].get(seed)?.rank ?? Infinity)) usual[relation].set(seed, { subject, rank });
  const exceptions = groups.flatMap(({ verdicts, ...group }) => {
    const unusual = verdicts.filter(({ seeds, relation, rank }) =>
      seeds.some((seed) => usual[relation].get(seed)?.rank !== rank),
    );
    return unusual.length ? { ...group, worst: Math.max(...unusual.map(({ rank }) => rank)) } : [];
  });
  const usualRow = (relation: Relation): MatrixRow[] =>
    usual[relation].size
      ? [{ label: USUAL_LABELS[relation], subjectOn: (seed) => usual[relation].get(seed)?.subject }]
      : [];
  return [
    ...usualRow('gardenlet'),
    ...usualRow('extension'),
    ...sortBy(exceptions, ({ worst }) => -worst).map(({ members, subject, own }) => ({
      ...rowOf(subject),
      ...(members.length > 1 && {
        label: {
          text: `${count(members.length, 'extension')} of ${own}`,
          items: members.map((each) => nameCell(each, each.name)),
        },
      }),
    })),
    ...usualRow('other'),
  ];
}

export function matrixRows(asked: Asked, subjects: Ref[]): MatrixRow[] {
  const isClient = (subject: Ref) => Boolean(clientOfSubject(asked.cluster, subject));
  const people = subjects.filter((subject) => !isClient(subject));
  return asked.names.length ? [...peopleRows(asked, people), ...clientRows(asked, subjects.filter(isClient))] : [];
}
