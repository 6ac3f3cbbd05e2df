import { refCard } from '../../answers/cards';
import { type Chain, chainGraphAndTable, outlineOf } from '../../answers/chainGraph';
import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { expanded, nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { unique } from '../../model/collections';
import { refOf } from '../../model/ref';
import { count } from '../../model/text';
import {
  childrenOf,
  managedSeedOf,
  parentsOf,
  seedNames,
  seedRef,
  seedsOfShoot,
  shootOf,
  shootsOn,
} from '../../plugins/gardener/topology';

/** A Seed, those that it runs on and those that run on it, at any depth. */
function relativesOf(cluster: Cluster, seed: string): string[] {
  const along = (next: typeof parentsOf) => {
    const found = new Set([seed]);
    for (const name of found) for (const each of next(cluster, name)) found.add(each);
    return [...found];
  };
  return unique([...along(parentsOf), ...along(childrenOf)]);
}

export const seedGraph = defineQuestion({
  params: { name: nameParam, open: expanded },
  answer(context, { name: focus }) {
    const { cluster } = context;
    const seedCard = (column: number, name: string) =>
      refCard(column, seedRef(name), {
        tone: name === focus ? 'info' : undefined,
        note: cluster.lacks(seedRef(name))
          ? 'not registered'
          : cluster.coverage.check('Shoot').length === 0
            ? count(shootsOn(cluster, name).length, 'Shoot')
            : undefined,
      });
    const chainsOf = (name: string): Chain[] => {
      const managedSeed = managedSeedOf(cluster, name);
      if (!managedSeed)
        return [
          {
            cards: [seedCard(3, name)],
            steps: [{ text: `No ManagedSeed named ${name} was found, so it is not known to run on another Seed.` }],
          },
        ];
      const leaving = managedSeed.metadata.deletionTimestamp ? { note: 'being deleted', tone: 'warn' as const } : {};
      const start = [seedCard(0, name), refCard(1, refOf(managedSeed), leaving)];
      const shoot = shootOf(cluster, managedSeed);
      if (!shoot)
        return [
          {
            cards: start,
            steps: [{ text: `The Shoot of ManagedSeed ${name} was not found, so its parent Seed is unknown.` }],
          },
        ];
      const parents = seedsOfShoot(shoot);
      const cards = [...start, refCard(2, refOf(shoot), { note: parents.length > 1 ? 'migrating' : undefined })];
      if (!parents.length)
        return [{ cards, steps: [{ text: `Shoot ${shoot.metadata.name} is not scheduled to a Seed.` }] }];
      return parents.map((parent) => {
        const isSource = parent !== shoot.spec?.seedName;
        const why = `Seed ${name} is Shoot ${shoot.metadata.name}, which has ${isSource ? 'status' : 'spec'}.seedName ${parent}.`;
        return {
          cards: [...cards, seedCard(3, parent)],
          style: isSource ? 'leaving' : 'plain',
          steps: [{ text: why, mentions: [seedRef(name), refOf(shoot), seedRef(parent)] }],
        };
      });
    };
    const all = unique([...seedNames(cluster), ...cluster.all('ManagedSeed').map(({ metadata }) => metadata.name)]);
    const names = focus ? relativesOf(cluster, focus) : all;
    return chainGraphAndTable({
      caption: captionOf(
        context,
        focus ? `Where Seed ${focus} runs, and which Seeds run on it` : 'Which Seed runs on which',
        gardenNotes(cluster),
      ),
      columns: [
        { title: 'Seed', noun: 'Seed' },
        { title: 'ManagedSeed', noun: 'ManagedSeed', isMergeable: true },
        { title: 'Shoot', noun: 'Shoot', isMergeable: true },
        { title: 'Runs on Seed', noun: 'Seed' },
      ],
      edgeMeaning: 'a Seed, its Shoot, and the Seed that hosts it',
      items: names.flatMap(chainsOf).sort((a, b) => b.cards.length - a.cards.length),
      chain: (chain) => chain,
      outline: outlineOf,
    });
  },
});
