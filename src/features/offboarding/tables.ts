import { grantorCell, rolesCell, subjectCell } from '../../answers/grants';
import { type Rated, RISK_COLUMNS, rate, riskiestFirst, scopesCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { describeGrantor, type Grant } from '../../apiserver/grant';
import { groupBy, present, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { count } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { isEndedBy, isEveryones, type Offboarding } from '../subjects/leaver/offboarding';

/** One binding, SCC or assignment as it reaches the person, or all that any login has. */
export interface Way extends Rated {
  grants: [Grant, ...Grant[]];
  /** Numbered from 1. */
  byHand: number[];
  byCommands: boolean;
}

export function waysOf(cluster: Cluster, { held, byHand, changes }: Offboarding): Way[] {
  const keyOf = (grant: Grant) =>
    isEveryones(grant) ? '' : `${describeGrantor(grant)}\0${grant.subject.kind === 'Group' ? grant.subject.name : ''}`;
  const ways = Array.from(groupBy(held, keyOf).values(), (grants) => ({
    ...rate(cluster, grants),
    grants: grants as Way['grants'],
    byHand: byHand.flatMap((step, at) => (grants.some((each) => step.grants.includes(each)) ? at + 1 : [])),
    byCommands: changes.edits.some((edit) => grants.some((each) => isEndedBy(each, edit))),
  }));
  const [own, everyones] = [false, true].map((is) => ways.filter(({ grants }) => isEveryones(grants[0]) === is));
  return [...riskiestFirst(own ?? [], () => 0), ...(everyones ?? [])];
}

const throughCell = (subject: Ref): Cell =>
  subject.kind === 'Group' ? nameCell(subject, `Group ${subject.name}`) : { text: 'Their user name' };

function endCell({ byHand, byCommands }: Way): Cell {
  const parts = [byCommands && 'the commands', ...byHand.map((number) => `step ${number}`)].filter(present);
  return { text: parts.join(' and '), tone: byHand.length ? 'warn' : 'info' };
}

export const accessTable = (ways: Way[]) =>
  new Table<Way>(
    'What gives them access',
    ways,
    [
      {
        id: 'source',
        title: 'Given by',
        cell: ({ grants }) =>
          isEveryones(grants[0])
            ? {
                text: 'Being logged in',
                sub: `${count(unique(grants.map(describeGrantor)).length, 'grant')} to everyone`,
              }
            : grantorCell(grants[0]),
      },
      {
        id: 'through',
        title: 'Through',
        cell: ({ grants: [first] }) => (isEveryones(first) ? 'Any login' : throughCell(first.subject)),
      },
      { id: 'role', title: 'Role', cell: ({ grants }) => (isEveryones(grants[0]) ? '' : rolesCell(grants)) },
      {
        id: 'where',
        title: 'Where',
        cell: ({ grants }) => scopesCell(unique(grants.map(({ namespace }) => namespace))),
      },
      ...RISK_COLUMNS.slice(0, 1),
      { id: 'end', title: 'Ended by', cell: endCell },
    ],
    { pageSize: 15 },
  );

export const accountsTable = (cluster: Cluster, { accounts }: Offboarding) =>
  new Table<Offboarding['accounts'][number]>(
    'Service accounts whose tokens they could have taken',
    accounts,
    [
      { id: 'account', title: 'Service account', cell: ({ account }) => subjectCell(cluster, account) },
      {
        id: 'how',
        title: 'How',
        cell: ({ how, reach }) => (reach === 'logged' ? { text: 'seen', tone: 'bad', sub: how } : how),
      },
      ...RISK_COLUMNS,
    ],
    { pageSize: 10 },
  );
