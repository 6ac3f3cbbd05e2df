import { seedClients } from '../../engine/gardener/clients';
import { type SeedVerdict, seedVerdict } from '../../engine/gardener/seedAccess';
import { seedNames, seedsOfShoot } from '../../engine/gardener/seedGraph';
import { type SeedLabels, seedLabelPrefix, seedLabels } from '../../engine/gardener/seedLabels';
import { describeRelease, gardenSettings, hasChange } from '../../engine/gardener/settings';
import { groupBy } from '../../model/collections';
import type { Shoot } from '../../model/objects';
import { fullName, refOf } from '../../model/ref';
import { listed } from '../../model/text';
import type { Cell } from '../../model/view';
import { captionOf, type QueryContext } from '../shared/context';
import { Table } from '../shared/table';
import { gardenGaps, gardenNotes } from './notes';
import { SEED_VERBS, seedRequest } from './requests';
import { shortName } from './seeds';

export function gardenLabels(context: QueryContext) {
  const { cluster } = context;
  const prefix = seedLabelPrefix(cluster);
  const isFiltered = hasChange(gardenSettings(cluster).release.value, 117);
  const effect = ({ missing, stale }: SeedLabels): Cell => {
    if (missing.length)
      return {
        text: 'label missing',
        tone: 'bad',
        sub: `The watch of ${listed(missing)}’s gardenlet ${isFiltered ? 'misses it' : 'will miss it from v1.117'}.`,
      };
    return stale.length
      ? { text: 'stale label', tone: 'warn', sub: `The gardenlet of ${listed(stale)} still sees it.` }
      : { text: 'as expected', tone: 'good' };
  };
  const constraint = ({ status }: Shoot): Cell => {
    const ready = status?.constraints?.[0];
    return ready
      ? { text: ready.status ?? 'Unknown', tone: ready.status === 'True' ? 'good' : 'warn', sub: ready.reason }
      : { text: 'not reported', tone: 'unknown' };
  };
  const gaps = cluster.gaps(['Seed', 'ManagedSeed', 'Shoot']);
  const note = prefix
    ? `Each name stands for the label ${prefix}NAME=true. Labels decide what a gardenlet’s watch sees, never who may write.`
    : 'This Gardener release has no such labels.';
  return {
    caption: captionOf(context, 'Seed labels, expected and actual', [note], gaps),
    table: new Table('Seed labels', seedLabels(cluster), [
      { title: 'Object', cell: ({ object }) => ({ text: object.name, sub: object.kind }) },
      { title: 'Expected', cell: ({ expected }) => expected.join(', ') || 'none' },
      { title: 'Actual', cell: ({ actual }) => actual.join(', ') || 'none' },
      { title: 'Effect', cell: effect },
    ]),
    migrationCaption: captionOf(
      context,
      'Shoots that are migrating',
      ['The source’s gardenlet waits until ReadyForMigration is True.'],
      gaps,
    ),
    migrations: new Table(
      'Migrating Shoots',
      cluster.all('Shoot').filter((shoot) => seedsOfShoot(shoot).length > 1),
      [
        { title: 'Shoot', cell: (shoot) => fullName(refOf(shoot)) },
        { title: 'From Seed', cell: ({ status }) => status?.seedName ?? '' },
        { title: 'To Seed', cell: ({ spec }) => spec?.seedName ?? '' },
        { title: 'ReadyForMigration', cell: constraint },
      ],
    ),
  };
}

const BEFORE = { minor: 111, patch: 0 };
const AFTER = { minor: 112, patch: 0 };

const stageOf = ({ passes, authorized }: SeedVerdict) =>
  passes ? 'allowed' : authorized ? 'refused by SeedRestriction' : 'not authorized';

/** What v1.112, which made gardenlets' writes need a path to their own Seed, changes in this garden. */
export function gardenReleases(context: QueryContext) {
  const { cluster } = context;
  const rows = seedClients(cluster).flatMap((subject) =>
    SEED_VERBS.flatMap((verb) => {
      const changes = seedNames(cluster)
        .map((name) => {
          const [before = '', after = ''] = [BEFORE, AFTER].map((release) =>
            stageOf(seedVerdict(cluster, subject, seedRequest(verb, name), release)),
          );
          return { name, before, after };
        })
        .filter(({ before, after }) => before !== after);
      return [...groupBy(changes, ({ before }) => before)].map(([before, same]) => ({
        subject,
        verb,
        before,
        after: same[0]?.after ?? '',
        seeds: same.map(({ name }) => name),
      }));
    }),
  );
  const lost = rows.filter(({ before }) => before === 'allowed');
  return {
    caption: captionOf(
      context,
      'What Gardener v1.112 takes from gardenlets and extensions',
      [
        ...gardenNotes(cluster),
        'Requests that were allowed come first; the others were already refused, at a later stage.',
      ],
      gardenGaps(cluster),
    ),
    table: new Table(
      'Before and after v1.112',
      [...lost, ...rows.filter(({ before }) => before !== 'allowed')],
      [
        { title: 'Identity', cell: ({ subject }) => shortName(subject) },
        { title: 'Verb', cell: ({ verb }) => verb },
        { title: 'On Seeds', cell: ({ seeds }) => listed(seeds, 6) },
        {
          title: describeRelease(BEFORE),
          cell: ({ before }) => ({ text: before, tone: before === 'allowed' ? 'bad' : 'muted' }),
        },
        { title: describeRelease(AFTER), cell: ({ after }) => ({ text: after, tone: 'good' }) },
      ],
    ),
  };
}
