import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { present, sortBy, uniqueBy } from '../../model/collections';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Shoot } from '../../model/gardenObjects';
import { refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count, listed } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { seedDeletion, seedSubjects } from '../../plugins/gardener/seedAccess';
import {
  childrenOf,
  managedSeedOf,
  parentsOf,
  seedRef,
  seedsOfShoot,
  shootOf,
  shootsOn,
} from '../../plugins/gardener/topology';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { blockCell, gardenCell, identityCell } from './gardenCells';
import { readinessCell } from './gardenLabels';
import { legendFor, type SeedVerb, seedRequest, seedVerdict } from './requests';
import { isRegistered, requireSeed } from './seedParam';

const WRITES: { verb: SeedVerb; title: string }[] = [
  { verb: 'delete', title: 'Delete' },
  { verb: 'update', title: 'Update' },
  { verb: 'patch', title: 'Patch' },
  { verb: 'update/status', title: 'Update status' },
  { verb: 'patch/status', title: 'Patch status' },
];

function writersOf(cluster: Cluster, name: string) {
  const subjects = [
    ...WRITES.flatMap(({ verb }) => seedSubjects(cluster, seedRequest(verb))),
    ...seedDeletion(cluster, name).indirect.map(({ subject }) => canonical(subject)),
  ];
  const rows = uniqueBy(subjects, refKey)
    .map((subject) => ({ subject, verdicts: WRITES.map(({ verb }) => seedVerdict(cluster, subject, verb, name)) }))
    .filter(({ verdicts }) => verdicts.some(({ id }) => id !== 'no'));
  const ordered = sortBy(
    rows,
    ({ subject, verdicts }) =>
      (['no', 'refused'].includes(verdicts[0]?.id ?? '') ? 2 : 0) + Number(isBuiltInSubject(cluster, subject)),
  );
  const blockNote = (verb: SeedVerb) => (cluster.get('Seed', name) ? blockCell(cluster, verb, name) : undefined);
  return new Table(
    'Who may change or delete it',
    ordered,
    [
      {
        id: 'identity',
        title: 'Who',
        cell: ({ subject }) => identityCell(subject),
      },
      ...WRITES.map(({ verb, title }, index) => ({
        id: verb.replace('/', '-'),
        title,
        note: blockNote(verb),
        cell: ({ subject, verdicts }: (typeof rows)[number]): Cell => ({
          text: '',
          ...verdicts[index]?.cell,
          link: cluster.get('Seed', name) && {
            path: '/seeds',
            params: { verb, seed: name, cell: `${name}/${refKey(subject)}` },
          },
        }),
      })),
    ],
    { pageSize: 15 },
  );
}

function migrationCell(name: string, shoot: Shoot): Cell {
  const other = seedsOfShoot(shoot).find((each) => each !== name);
  if (!other) return { text: '' };
  const readiness = readinessCell(shoot);
  return {
    text: shoot.spec?.seedName === name ? `arriving from ${other}` : `leaving for ${other}`,
    tone: 'warn',
    sub: `ReadyForMigration: ${[readiness.text, readiness.sub].filter(present).join(', ')}`,
  };
}

/** A Seed's own page. */
export const seed = defineQuestion({
  params: { name: nameParam },
  answer(context, params) {
    const { cluster } = context;
    const name = requireSeed(cluster, params.name);
    const { value: shoots, gaps } = consult(() => shootsOn(cluster, name));
    const parents = parentsOf(cluster, name);
    const children = new Map(
      childrenOf(cluster, name).map((child) => [shootOf(cluster, managedSeedOf(cluster, child)), child]),
    );
    const isMigrating = (shoot: Shoot) => seedsOfShoot(shoot).length > 1;
    const hosted = mayHoldMore(gaps)
      ? shoots.length > 0 && `hosts at least ${count(shoots.length, 'Shoot')}`
      : `hosts ${shoots.length ? count(shoots.length, 'Shoot') : 'no Shoots'}`;
    const facts = [parents.length && `runs on ${listed(parents)}`, hosted].filter(present);
    const title =
      isRegistered(cluster, name) === false
        ? `Seed ${name} is not registered`
        : facts.length
          ? `Seed ${name} ${listed(facts)}`
          : `No Shoots found on Seed ${name}`;
    return {
      caption: captionOf(context, title, gardenNotes(cluster)),
      legend: legendFor(cluster, 'delete', [name]),
      writers: writersOf(cluster, name),
      table: new Table(
        'Shoots',
        sortBy(shoots, (shoot) => (isMigrating(shoot) ? 0 : children.has(shoot) ? 1 : 2)),
        [
          { id: 'shoot', title: 'Shoot', cell: (shoot) => nameCell(refOf(shoot)) },
          { id: 'migration', title: 'Migration', cell: (shoot) => migrationCell(name, shoot) },
          {
            id: 'is-seed',
            title: 'Is itself the Seed',
            cell: (shoot) => (children.has(shoot) ? gardenCell(seedRef(children.get(shoot) ?? '')) : ''),
          },
        ],
        { pageSize: 15 },
      ),
    };
  },
});
