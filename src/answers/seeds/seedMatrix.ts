import { seedDeletion, seedSubjects } from '../../engine/gardener/seedAccess';
import { seedNames, seedRef } from '../../engine/gardener/seedGraph';
import { isBuiltInSubject } from '../../engine/rbac/builtIn';
import { sortBy, uniqueBy } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import { canonical, seedOfGardenlet } from '../../model/subjects';
import { type Cell, linkTo, refCell } from '../../model/view';
import { captionOf, notInSnapshot } from '../shared/context';
import { nameParam } from '../shared/params';
import { defineQuestion } from '../shared/question';
import { Table } from '../shared/table';
import { gardenNotes } from './notes';
import { describeSeedVerb, SEED_VERBS, seedRequest, seedVerb, seedVerdict } from './requests';

const LEGEND: Cell[] = [
  { text: 'blocked', tone: 'warn', sub: 'the API server stops everyone, as while Shoots use the Seed' },
  { text: 'refused', tone: 'muted', sub: 'authorized, but stopped by SeedRestriction' },
  { text: 'indirectly', tone: 'bad', sub: 'by deleting the ManagedSeed' },
];

export const seedMatrix = defineQuestion({
  params: { verb: seedVerb, seed: nameParam },
  answer(context, { verb = 'delete', seed }) {
    const { cluster } = context;
    if (seed && !cluster.get('Seed', seed)) throw notInSnapshot(seedRef(seed));
    const names = seed ? [seed] : seedNames(cluster);
    const indirect =
      verb === 'delete'
        ? names.flatMap((name) => seedDeletion(cluster, name).indirect.map(({ subject }) => canonical(subject)))
        : [];
    const subjects = uniqueBy([...seedSubjects(cluster, seedRequest(verb)), ...indirect], refKey);
    const identityCell = (subject: Ref): Cell => {
      const own = seedOfGardenlet(subject);
      return own ? { text: own, sub: 'gardenlet', link: linkTo(subject) } : refCell(subject);
    };
    const cellOn = (name: string) => (subject: Ref) => ({
      ...seedVerdict(cluster, subject, verb, name).cell,
      select: `${name}/${refKey(subject)}`,
    });
    // Cells are worked out when they are shown, and any of them may consult these.
    for (const kind of ['Shoot', 'ManagedSeed', 'Group'] as const) cluster.coverage.check(kind);
    const { verb: spoken, subresource } = seedRequest(verb);
    return {
      caption: captionOf(
        context,
        `Who may ${subresource ? `${spoken} the ${subresource} of` : spoken} ${seed ? `Seed ${seed}` : 'which Seed'}`,
        gardenNotes(cluster),
      ),
      legend: LEGEND,
      verbs: SEED_VERBS.map((id) => ({ id, name: describeSeedVerb(id) })),
      seeds: seedNames(cluster),
      table: new Table(
        'Identities against Seeds',
        sortBy(subjects, (subject) => Number(isBuiltInSubject(cluster, subject))),
        [
          { id: 'identity', title: 'Identity', cell: identityCell },
          ...names.map((name) => ({ id: `seed/${name}`, title: name, cell: cellOn(name) })),
        ],
      ),
    };
  },
});
