import { seedOfGardenlet } from '../../engine/gardener/clients';
import { seedDeletion, seedSubjects, seedVerdict } from '../../engine/gardener/seedAccess';
import { seedNames, seedRef } from '../../engine/gardener/seedGraph';
import { isBuiltInSubject } from '../../engine/rbac/builtIn';
import { sortBy, uniqueBy } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { type Cell, linkTo, type Params, refCell } from '../../model/view';
import { captionOf, notInSnapshot, type QueryContext } from '../shared/context';
import { Table } from '../shared/table';
import { gardenGaps, gardenNotes } from './notes';
import { outcomeCell, SEED_VERBS, seedRequest } from './requests';

const LEGEND: Cell[] = [
  { text: 'blocked', tone: 'warn', sub: 'the API server stops everyone, as while Shoots use the Seed' },
  { text: 'refused', tone: 'muted', sub: 'authorized, but stopped by SeedRestriction' },
  { text: 'indirectly', tone: 'bad', sub: 'by deleting the ManagedSeed' },
];

export function seedMatrix(context: QueryContext, { verb = 'delete', seed }: Params) {
  const { cluster } = context;
  if (seed && !cluster.get('Seed', seed)) throw notInSnapshot(seedRef(seed));
  const names = seed ? [seed] : seedNames(cluster);
  const indirect =
    verb === 'delete'
      ? names.flatMap((name) =>
          seedDeletion(cluster, name).indirect.map(({ assignment }) => canonical(assignment.subject)),
        )
      : [];
  const principals = uniqueBy([...seedSubjects(cluster, seedRequest(verb, '')), ...indirect], refKey);
  const identityCell = (subject: Ref): Cell => {
    const own = seedOfGardenlet(subject);
    return own ? { text: own, sub: 'gardenlet', link: linkTo(subject) } : refCell(subject);
  };
  const cellOn = (name: string) => (subject: Ref) => {
    const request = seedRequest(verb, name);
    return {
      ...outcomeCell(cluster, seedVerdict(cluster, subject, request), request),
      select: `${name}/${refKey(subject)}`,
    };
  };
  return {
    caption: captionOf(
      context,
      `Who may ${verb.replace(' status', ' the status of')} ${seed ? `Seed ${seed}` : 'which Seed'}`,
      gardenNotes(cluster),
      gardenGaps(cluster),
    ),
    legend: LEGEND,
    verbs: SEED_VERBS,
    seeds: seedNames(cluster),
    table: new Table(
      'Identities against Seeds',
      sortBy(principals, (subject) => Number(isBuiltInSubject(cluster, subject))),
      [{ title: 'Identity', cell: identityCell }, ...names.map((name) => ({ title: name, cell: cellOn(name) }))],
    ),
  };
}
