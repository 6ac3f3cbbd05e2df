import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { sortBy, uniqueBy } from '../../model/collections';
import { refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, formatNumber } from '../../model/text';
import { type Cell, linkTo } from '../../model/view';
import { seedDeletion, seedSubjects } from '../../plugins/gardener/seedAccess';
import { seedNames, seedRef } from '../../plugins/gardener/topology';
import { blockCell } from './gardenCells';
import { type MatrixRow, matrixRows } from './matrixRows';
import { describeSeedVerb, legendFor, SEED_VERBS, type SeedVerb, seedRequest, seedVerb, seedVerdict } from './requests';
import { noSuchSeed } from './seedParam';

/** More Seeds than this scroll out of view, so those that no Shoot blocks come first. */
const MOST_IN_VIEW = 10;

const NOBODY: Cell = { text: '–', sub: 'no such account was found for this Seed' };

function headline(cluster: Cluster, verb: SeedVerb, names: string[], seed: string | undefined): string {
  const { verb: spoken, subresource } = seedRequest(verb);
  const question = `Who may ${subresource ? `${spoken} the ${subresource} of` : spoken} ${seed ? `Seed ${seed}` : 'which Seed'}`;
  const blocked = verb === 'delete' && names.filter((name) => seedDeletion(cluster, name).isBlocked === 'yes').length;
  return blocked && !seed
    ? `${question}: ${formatNumber(blocked)} of ${count(names.length, 'Seed')} ${blocked === 1 ? 'is' : 'are'} blocked by Shoots`
    : question;
}

export const seedMatrix = defineQuestion({
  params: { verb: seedVerb, seed: nameParam },
  answer(context, { verb = 'delete', seed }) {
    const { cluster } = context;
    if (seed && !cluster.get('Seed', seed)) throw noSuchSeed(cluster, seed);
    const names = seed ? [seed] : seedNames(cluster);
    const indirect =
      verb === 'delete'
        ? names.flatMap((name) => seedDeletion(cluster, name).indirect.map(({ subject }) => canonical(subject)))
        : [];
    const subjects = uniqueBy([...seedSubjects(cluster, seedRequest(verb)), ...indirect], refKey);
    const rows = matrixRows({ cluster, verb, names }, subjects);
    // A row with many reasons leads to that Seed's own column, where each subject has its row.
    const cellOn = (name: string, { subjectOn, hasManyReasons }: MatrixRow): Cell => {
      const subject = subjectOn(name);
      if (!subject) return { text: NOBODY.text };
      return {
        ...seedVerdict(cluster, subject, verb, name).cell,
        ...(hasManyReasons
          ? { link: { path: '/seeds', params: { verb, seed: name } } }
          : { select: `${name}/${refKey(subject)}` }),
      };
    };
    const columnOf = (name: string) => {
      const block = blockCell(cluster, verb, name);
      const note = block && { ...block, link: linkTo(seedRef(name)) };
      return { id: `seed/${name}`, title: name, note, cell: (row: MatrixRow) => cellOn(name, row) };
    };
    // Cells are worked out when they are shown, and any of them may consult these.
    for (const kind of ['Shoot', 'ManagedSeed', 'Group'] as const) cluster.coverage.check(kind);
    const isBlocked = (name: string) => verb === 'delete' && seedDeletion(cluster, name).isBlocked === 'yes';
    const shown = names.length > MOST_IN_VIEW ? sortBy(names, (name) => Number(isBlocked(name))) : names;
    const hasNobody = rows.some(({ subjectOn }) => !names.every(subjectOn));
    return {
      caption: captionOf(context, headline(cluster, verb, names, seed), [
        ...gardenNotes(cluster),
        verb === 'delete' && 'While a Shoot uses a Seed, the API server blocks the delete for everyone.',
      ]),
      legend: [...legendFor(cluster, verb, names), ...(hasNobody ? [NOBODY] : [])],
      verbs: SEED_VERBS.map((id) => ({ id, name: describeSeedVerb(id) })),
      seeds: seedNames(cluster),
      table: new Table<MatrixRow>('Identities against Seeds', rows, [
        { id: 'identity', title: 'Who', cell: ({ label }) => label },
        ...shown.map(columnOf),
      ]),
    };
  },
});
