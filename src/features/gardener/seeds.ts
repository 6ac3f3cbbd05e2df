import { captionOf } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { grantJson, holdingJson } from '../../answers/grants';
import { flagParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { Verdict } from '../../apiserver/plugins';
import { uniqueBy } from '../../model/collections';
import { describeRef, type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { type Cell, nameCell } from '../../model/view';
import { delaysOf } from '../../plugins/gardener/finalizers';
import { collectionDeleters, type SeedDeletion, seedDeletion } from '../../plugins/gardener/seedAccess';
import { seedNames, seedRef } from '../../plugins/gardener/topology';
import { blockCell, shortName } from './gardenCells';
import type { SeedsJson } from './json';

type Named = { subject: Ref };

const distinct = (all: Named[]): Ref[] =>
  uniqueBy(
    all.map(({ subject }) => canonical(subject)),
    refKey,
  );

function subjectsCell(sure: Named[], unknown: Named[]): Cell {
  const cell = (subject: Ref) => nameCell(subject, shortName(subject));
  return {
    text: '',
    items: [...distinct(sure).map(cell), ...distinct(unknown).map((each) => ({ ...cell(each), sub: 'unknown' }))],
  };
}

/** Up to this many who may delete every Seed are named in each row. */
const MOST_REPEATED = 5;

/** Those whom every Seed's list holds, where they are so many that they would hide the others. */
function commonTo(lists: Named[][]): Named[] {
  const keys = lists.map((list) => new Set(distinct(list).map(refKey)));
  const common = distinct(lists[0] ?? []).filter((subject) => keys.every((each) => each.has(refKey(subject))));
  return lists.length > 1 && common.length > MOST_REPEATED ? common.map((subject) => ({ subject })) : [];
}

function seedsTable(cluster: Cluster, all: SeedDeletion[]) {
  const everywhere = commonTo(all.map(({ mayDelete }) => mayDelete));
  const keys = new Set(distinct(everywhere).map(refKey));
  const others = (list: Named[]) => list.filter(({ subject }) => !keys.has(refKey(canonical(subject))));
  // The row without a Seed is that of every Seed.
  return new Table<SeedDeletion | undefined>(
    'Seeds',
    everywhere.length ? [undefined, ...all] : all,
    [
      { id: 'seed', title: 'Seed', cell: (row) => (row ? nameCell(seedRef(row.name)) : 'Every Seed') },
      {
        id: 'may-delete-it',
        title: 'May delete it',
        cell: (row) =>
          row
            ? {
                ...subjectsCell(others(row.mayDelete), row.unknown),
                sub: keys.size ? `plus the ${keys.size} who may delete every Seed` : undefined,
              }
            : subjectsCell(everywhere, []),
      },
      {
        id: 'through-its-managedseed',
        title: 'May delete its ManagedSeed',
        cell: (row) =>
          subjectsCell(
            others(row?.indirect.filter((each) => !each.isUnknown) ?? []),
            row?.indirect.filter((each) => each.isUnknown) ?? [],
          ),
      },
      {
        id: 'a-delete-now',
        title: 'Do Shoots block the delete?',
        cell: (row) => (row && blockCell(cluster, 'delete', row.name)) ?? '',
      },
    ],
    { isPinned: (row) => !row },
  );
}

function collectionWarnings(cluster: Cluster): Warning[] {
  const subjects = cluster.isGarden ? collectionDeleters(cluster) : [];
  const text = `${listed(subjects.map(describeRef), 10)} may delete all Seeds or ManagedSeeds at once, with deletecollection. The table shows only deletes by name.`;
  return subjects.length ? [{ text }] : [];
}

const verdictJson = (verdict: Verdict | undefined) =>
  verdict && { allowed: verdict.allowed, why: verdict.why, path: verdict.path };

export const seeds = defineQuestion({
  params: { unblocked: flagParam },
  answer(context, { unblocked }) {
    const { cluster } = context;
    const all = seedNames(cluster)
      .map((name) => seedDeletion(cluster, name))
      .filter(({ isBlocked }) => !unblocked || isBlocked === 'no');
    const delays = new Map(all.map(({ name }) => [name, delaysOf(cluster, name)]));
    const caption = captionOf(
      context,
      unblocked ? 'Who may delete the Seeds that no Shoot blocks' : 'Who may delete which Seed',
      gardenNotes(cluster),
      collectionWarnings(cluster),
    );
    return {
      caption,
      table: seedsTable(cluster, all),
      json: (): SeedsJson => ({
        seeds: all.map(({ name, mayDelete, unknown, blockedBy, isBlocked, indirect }) => ({
          name,
          mayDelete: mayDelete.map(({ subject, trace: { grants, decisions, admission } }) => ({
            subject,
            grants: grants.map(grantJson),
            authorizer: decisions.seed?.verdict,
            restriction: verdictJson(admission.seedRestriction),
          })),
          unknown: [
            ...unknown.map(({ subject, trace }) => ({
              subject,
              bindings: (trace.decisions.rbac?.unread ?? []).map(holdingJson),
            })),
            ...indirect.flatMap(({ subject, grant, isUnknown }) =>
              isUnknown && grant ? { subject, bindings: [holdingJson(grant)] } : [],
            ),
          ],
          blockedBy,
          blocked: isBlocked === 'unknown' ? null : isBlocked === 'yes',
          throughManagedSeed: indirect.flatMap(({ grant, isUnknown }) => (grant && !isUnknown ? grantJson(grant) : [])),
          delayedBy: delays.get(name) ?? [],
        })),
        notes: caption.notes,
      }),
    };
  },
});
