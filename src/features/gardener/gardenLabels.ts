import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { sortBy } from '../../model/collections';
import type { Shoot } from '../../model/gardenObjects';
import { refOf } from '../../model/ref';
import { count, listed } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { type SeedLabels, seedLabelPrefix, seedLabels } from '../../plugins/gardener/seedLabels';
import { gardenRelease, hasChange } from '../../plugins/gardener/settings';
import { seedRef, seedsOfShoot } from '../../plugins/gardener/topology';

export function readinessCell({ status }: Shoot): Cell {
  const ready = status?.constraints?.[0];
  return ready
    ? { text: ready.status ?? 'Unknown', tone: ready.status === 'True' ? 'good' : 'warn', sub: ready.reason }
    : { text: 'not reported', tone: 'unknown' };
}

export const gardenLabels = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const prefix = seedLabelPrefix(cluster);
    const isFiltered = hasChange(gardenRelease(cluster).value, 117);
    const seedCell = (name = ''): Cell => (cluster.get('Seed', name) ? nameCell(seedRef(name)) : { text: name });
    const seedsCell = (names: string[]): Cell =>
      names.length ? { text: '', items: names.map(seedCell) } : { text: 'none' };
    const effect = ({ missing, stale }: SeedLabels): Cell => {
      if (missing.length)
        return {
          text: 'label missing',
          tone: 'bad',
          sub: `The gardenlet of ${listed(missing, missing.length)} ${isFiltered ? 'does not see it' : 'will not see it from Gardener v1.117'}.`,
        };
      return stale.length
        ? { text: 'stale label', tone: 'warn', sub: `The gardenlet of ${listed(stale, stale.length)} still sees it.` }
        : { text: 'as expected', tone: 'good' };
    };
    const note = prefix
      ? `Each name stands for the label ${prefix}NAME=true. These labels decide which objects a gardenlet watches. They grant no permission.`
      : 'This Gardener release has no such labels.';
    const labels = seedLabels(cluster);
    const wrong = labels.filter(({ missing, stale }) => missing.length + stale.length).length;
    const title = wrong
      ? `${count(wrong, 'object has', 'objects have')} a missing or stale Seed label`
      : 'No missing or stale Seed labels found';
    const caption = captionOf(context, prefix ? title : 'This Gardener release does not use Seed labels', [note]);
    return {
      caption,
      table: new Table(
        'Seed labels',
        sortBy(labels, ({ missing, stale }) => (missing.length ? 0 : stale.length ? 1 : 2)),
        [
          {
            id: 'object',
            title: 'Object',
            cell: ({ object }) => ({
              ...nameCell(object, object.name),
              sub: object.kind,
            }),
          },
          { id: 'expected', title: 'Should have a label for', cell: ({ expected }) => seedsCell(expected) },
          { id: 'actual', title: 'Has a label for', cell: ({ actual }) => seedsCell(actual) },
          { id: 'effect', title: 'Effect', cell: effect },
        ],
      ),
      migrationCaption: {
        ...caption,
        title: 'Shoots that are migrating',
        notes: ['The old Seed’s gardenlet starts a migration once ReadyForMigration is True.'],
      },
      migrations: new Table(
        'Migrating Shoots',
        cluster.all('Shoot').filter((shoot) => seedsOfShoot(shoot).length > 1),
        [
          { id: 'shoot', title: 'Shoot', cell: (shoot) => nameCell(refOf(shoot)) },
          { id: 'from-seed', title: 'From Seed', cell: ({ status }) => seedCell(status?.seedName) },
          { id: 'to-seed', title: 'To Seed', cell: ({ spec }) => seedCell(spec?.seedName) },
          { id: 'readyformigration', title: 'ReadyForMigration', cell: readinessCell },
        ],
      ),
    };
  },
});
