import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { decide } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import { groupBy, sortBy } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { nameCell } from '../../model/view';
import { seedClients } from '../../plugins/gardener/clients';
import { passes } from '../../plugins/gardener/seedAccess';
import { seedRef } from '../../plugins/gardener/topology';
import { alikeSeeds } from './alike';
import { shortName } from './gardenCells';
import type { SeedVerb } from './requests';
import { describeSeedVerb, SEED_VERBS, seedRequest } from './requests';

export const RELEASES = { before: 'v1.111.0', after: 'v1.112.0' };

export const RELEASE_STAGES = {
  allowed: 'allowed',
  restricted: 'refused by SeedRestriction',
  unauthorized: 'not authorized',
  unknown: 'unknown',
};

export function stageOf(cluster: Cluster, subject: Ref, verb: SeedVerb, name: string): keyof typeof RELEASE_STAGES {
  const trace = decide(cluster, identityOf(cluster, subject), seedRequest(verb, name));
  if (passes(trace) !== 'no') return passes(trace) === 'yes' ? 'allowed' : 'unknown';
  return trace.authorized === 'yes' ? 'restricted' : 'unauthorized';
}

/** What v1.112, which made gardenlets' writes need a path to their own Seed, changes in this garden. */
export const gardenReleases = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const at = (gardenerVersion: string) => cluster.with(cluster.snapshot, { ...cluster.assumptions, gardenerVersion });
    const [older, newer] = [at(RELEASES.before), at(RELEASES.after)];
    const rows = seedClients(cluster).flatMap((subject) => {
      const alike = alikeSeeds(newer, subject);
      return SEED_VERBS.flatMap((verb) => {
        const changes = alike
          .map((seeds) => ({
            seeds,
            before: stageOf(older, subject, verb, seeds[0] as string),
            after: stageOf(newer, subject, verb, seeds[0] as string),
          }))
          .filter(({ before, after }) => before !== after);
        return [...groupBy(changes, ({ before, after }) => `${before} ${after}`).values()].flatMap((same) =>
          same[0] ? { ...same[0], subject, verb, seeds: same.flatMap(({ seeds }) => seeds).sort() } : [],
        );
      });
    });
    return {
      caption: captionOf(context, 'What gardenlets and extensions may no longer do from Gardener v1.112', [
        ...gardenNotes(cluster),
        'Requests that used to be allowed come first. SeedRestriction already refused the others.',
      ]),
      table: new Table(
        'Before and after v1.112',
        sortBy(rows, ({ before }) => (before === 'allowed' ? 0 : 1)),
        [
          { id: 'identity', title: 'Who', cell: ({ subject }) => nameCell(subject, shortName(subject)) },
          { id: 'verb', title: 'Verb', cell: ({ verb }) => describeSeedVerb(verb) },
          {
            id: 'on-seeds',
            title: 'On Seeds',
            cell: ({ seeds }) => ({ text: '', items: seeds.map((name) => nameCell(seedRef(name))) }),
          },
          {
            id: 'before',
            title: `Before (${RELEASES.before})`,
            cell: ({ before }) => ({ text: RELEASE_STAGES[before], tone: before === 'allowed' ? 'bad' : 'muted' }),
          },
          {
            id: 'after',
            title: `After (${RELEASES.after})`,
            cell: ({ after }) => ({ text: RELEASE_STAGES[after], tone: after === 'unknown' ? after : 'good' }),
          },
        ],
      ),
    };
  },
});
