import { seedOfGardenlet } from '../../engine/gardener/clients';
import { delaysOf } from '../../engine/gardener/finalizers';
import { seedDeletion } from '../../engine/gardener/seedAccess';
import { seedNames, seedRef } from '../../engine/gardener/seedGraph';
import { unique } from '../../model/collections';
import { fullName, type Ref } from '../../model/ref';
import { count, listed } from '../../model/text';
import { type Cell, linkTo } from '../../model/view';
import { captionOf, type QueryContext } from '../shared/context';
import { grantJson } from '../shared/grants';
import { Table } from '../shared/table';
import { gardenGaps, gardenNotes } from './notes';

export const shortName = (subject: Ref): string =>
  seedOfGardenlet(subject) ? `gardenlet of ${seedOfGardenlet(subject)}` : fullName(subject);

export function seeds(context: QueryContext) {
  const { cluster } = context;
  const all = seedNames(cluster).map((name) => seedDeletion(cluster, name));
  const caption = captionOf(context, 'Who may delete which Seed', gardenNotes(cluster), gardenGaps(cluster));
  const blockCell = (shoots: Ref[]): Cell => {
    if (shoots.length)
      return {
        text: `blocked by ${count(shoots.length, 'Shoot')}`,
        tone: 'warn',
        sub: listed(shoots.map(fullName), 2),
      };
    return cluster.isRead('Shoot')
      ? { text: 'goes through', tone: 'bad' }
      : { text: 'unknown', tone: 'unknown', sub: 'Shoots were not read' };
  };
  return {
    caption,
    table: new Table('Seeds', all, [
      { title: 'Seed', cell: ({ name }) => ({ text: name, link: linkTo(seedRef(name)) }) },
      {
        title: 'May delete it',
        cell: ({ mayDelete }) =>
          listed(
            mayDelete.map(({ subject }) => shortName(subject)),
            12,
          ) || (caption.gaps.length ? 'unknown' : 'nobody'),
      },
      {
        title: 'Through its ManagedSeed',
        cell: ({ indirect }) => listed(unique(indirect.map(({ assignment }) => shortName(assignment.subject))), 6),
      },
      { title: 'A delete now', cell: ({ blockedBy }) => blockCell(blockedBy) },
    ]),
    json: () => ({
      seeds: all.map(({ name, mayDelete, blockedBy, indirect }) => ({
        name,
        mayDelete: mayDelete.map(({ subject, grants, authorizer, restriction }) => ({
          subject,
          grants: grants.map(grantJson),
          authorizer,
          restriction,
        })),
        blockedBy,
        blocked: blockedBy.length > 0 || (cluster.isRead('Shoot') ? false : null),
        throughManagedSeed: indirect.map(grantJson),
        delayedBy: delaysOf(cluster, name),
      })),
      notes: caption.notes,
      gaps: caption.gaps,
    }),
  };
}
