import { grantorCell, rolesCell } from '../../answers/grants';
import { type Rated, RISK_COLUMNS, rate, riskiestFirst, scopesCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { describeGrantor, type Grant } from '../../apiserver/grant';
import { groupBy, present, sortBy, unique } from '../../model/collections';
import { describeRef, isSameRef, refOf } from '../../model/ref';
import { count } from '../../model/text';
import { type Cell, nameCell, namespaceCell } from '../../model/view';
import { allProjects, isAmong, isOwnedBy } from '../../plugins/gardener/projectMembers';
import { isMadeFrom } from '../../whatIf/leaving/edits';
import type { StepByHand } from '../../whatIf/leaving/steps';
import { isEveryones, type Offboarding } from '../subjects/leaver/offboarding';

/** One object that gives the person access, or all that any login has. */
export interface Way extends Rated {
  source: Cell;
  through: Cell;
  role: Cell;
  where: Cell;
  /** The steps by hand that it takes, numbered from 1. */
  byHand: number[];
  byCommands: boolean;
  isEveryones?: true;
}

const BY_NAME = { text: 'Their user name' };

function grantWays(cluster: Cluster, { held, byHand, editEnding }: Offboarding): Way[] {
  const keyOf = (grant: Grant) =>
    isEveryones(grant) ? '' : `${describeGrantor(grant)}\0${grant.subject.kind === 'Group' ? grant.subject.name : ''}`;
  return Array.from(groupBy(held, keyOf).values(), (grants): Way => {
    const first = grants[0] as Grant;
    const { subject } = first;
    const common = {
      ...rate(cluster, grants),
      where: scopesCell(unique(grants.map(({ namespace }) => namespace))),
      byHand: byHand.flatMap((step, at) => (grants.some((each) => step.grants.includes(each)) ? at + 1 : [])),
      byCommands: editEnding(first) !== undefined,
    };
    if (!isEveryones(first))
      return {
        ...common,
        source: grantorCell(first),
        through: subject.kind === 'Group' ? nameCell(subject, describeRef(subject)) : BY_NAME,
        role: rolesCell(grants),
      };
    const source = {
      text: 'Being logged in',
      sub: `${count(unique(grants.map(describeGrantor)).length, 'grant')} to everyone`,
    };
    return { ...common, source, through: { text: 'Any login' }, role: { text: '' }, isEveryones: true };
  });
}

/** A Project gives nothing by itself, so it is rated by the bindings that Gardener makes from it. */
const projectWays = (cluster: Cluster, { person: { ownNames }, held, byHand }: Offboarding): Way[] =>
  allProjects(cluster).flatMap((project) => {
    const { members = [], namespace } = project.spec ?? {};
    const [own, isOwner] = [members.filter((each) => isAmong(each, ownNames)), isOwnedBy(project, ownNames)];
    if (!own.length && !isOwner) return [];
    const made = held.filter(({ source, subject }) => subject.kind === 'User' && isMadeFrom(source, project));
    const isItsStep = ({ objects }: StepByHand) => objects.some((each) => isSameRef(each, refOf(project)));
    return {
      ...rate(cluster, made),
      isPartial: !made.length,
      source: { text: project.metadata.name, sub: 'Project' },
      through: { text: isOwner ? 'Its owner' : 'Its members' },
      role: { text: unique(own.flatMap(({ role, roles = [] }) => [role, ...roles]).filter(present)).join(', ') },
      where: namespaceCell(namespace),
      byHand: byHand.flatMap((step, at) => (isItsStep(step) ? at + 1 : [])),
      byCommands: !isOwner,
    };
  });

export const waysOf = (cluster: Cluster, plan: Offboarding): Way[] =>
  sortBy(
    riskiestFirst([...projectWays(cluster, plan), ...grantWays(cluster, plan)], () => 0),
    (way) => Number(Boolean(way.isEveryones)),
  );

function endCell({ byHand, byCommands }: Way): Cell {
  const parts = [byCommands && 'the commands', ...byHand.map((number) => `step ${number}`)].filter(present);
  return { text: parts.join(' and '), tone: byHand.length ? 'warn' : 'info' };
}

export const accessTable = (ways: Way[]) =>
  new Table<Way>(
    'What gives them access',
    ways,
    [
      { id: 'source', title: 'Given by', cell: ({ source }) => source },
      { id: 'through', title: 'Through', cell: ({ through }) => through },
      { id: 'role', title: 'Role', cell: ({ role }) => role },
      { id: 'where', title: 'Where', cell: ({ where }) => where },
      ...RISK_COLUMNS.slice(0, 1),
      { id: 'end', title: 'Ended by', cell: endCell },
    ],
    { pageSize: 15 },
  );

export const accountsTable = ({ accounts }: Offboarding) =>
  new Table<Offboarding['accounts'][number]>(
    'Service accounts whose tokens they could have taken',
    accounts,
    [
      { id: 'account', title: 'Service account', cell: ({ account }) => nameCell(account) },
      {
        id: 'how',
        title: 'How',
        cell: ({ how, reach }) => (reach === 'logged' ? { text: 'seen', tone: 'bad', sub: how } : how),
      },
      ...RISK_COLUMNS,
    ],
    { pageSize: 10 },
  );
