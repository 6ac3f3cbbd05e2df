import { expect, test } from 'vitest';
import { seedClients } from '../../plugins/gardener/clients';
import { seedNames } from '../../plugins/gardener/topology';
import { demo } from '../../sources/demo/demo';
import { contextOf, NOW, rowsOf } from '../../testing/contexts';
import { shortName } from './gardenCells';
import { gardenReleases, RELEASE_STAGES, RELEASES, stageOf } from './gardenReleases';
import { describeSeedVerb, SEED_VERBS } from './requests';

test.each([undefined, 'Shoot', 'ManagedSeed'])('alike Seeds get what each would alone, with %s unread', (unread) => {
  const { current } = demo(NOW);
  const snapshot = {
    ...current,
    objects: current.objects.filter(({ kind }) => kind !== unread),
    coverage: { ...current.coverage, ...(unread && { [unread]: { state: 'failed', reason: 'forbidden' } }) },
  };
  const context = contextOf(snapshot);
  const sides = Object.values(RELEASES).map((gardenerVersion) => contextOf(snapshot, { gardenerVersion }).cluster);
  const alone = seedClients(context.cluster).flatMap((subject) =>
    SEED_VERBS.flatMap((verb) =>
      seedNames(context.cluster).flatMap((name) => {
        const [before, after] = sides.map((side) => RELEASE_STAGES[stageOf(side, subject, verb, name)]);
        return before === after ? [] : [shortName(subject), describeSeedVerb(verb), name, before, after].join();
      }),
    ),
  );
  const together = rowsOf(gardenReleases(context).table).flatMap(([who, verb, names, before, after]) =>
    names.split(', ').map((name) => [who, verb, name, before, after].join()),
  );
  expect(alone.length).toBeGreaterThan(20);
  expect(together.sort()).toEqual(alone.sort());
});
