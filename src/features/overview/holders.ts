import { captionOf, type QueryContext } from '../../answers/context';
import { subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { choice } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { severityCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import { isWhole, unlimitedAccessTo } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { withMembers } from '../../apiserver/principals';
import { groupBy, sortBy, uniqueBy } from '../../model/collections';
import { deriveEach } from '../../model/derive';
import { consult, mayHoldMore } from '../../model/gaps';
import { describeRef, type Ref, refKey, refOf } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count } from '../../model/text';
import { type Cell, type Link, nameCell, refCell } from '../../model/view';
import { unreadCloud } from '../../plugins/cloud/access';
import { seedDeletion } from '../../plugins/gardener/seedAccess';
import { seedNames, seedRef } from '../../plugins/gardener/topology';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { RISKS, type RiskId } from '../../sensitive/direct';
import { requestsOf } from '../../sensitive/indirect';
import { sourcesOn } from '../paths/search/cuts';
import type { Figure } from './figure';
import { adminsOf, graveFindings, keyFigure } from './keyFigures';

/** One reason why a subject counts: an object, or words where there is none. */
interface Holding {
  subject: Ref;
  basis: Ref | string;
}

interface Ability {
  label: string;
  /** What follows 1, and what follows 2. */
  words: [one: string, many: string];
  /** It finds the members of groups itself. */
  hasMembers?: boolean;
  basisTitle: string;
  /** The screen that explains it. */
  explanation: Link;
  find(cluster: Cluster): Holding[];
}

const may = (what: string): Ability['words'] => [`subject may ${what}`, `subjects may ${what}`];

const clusterWide = (risk: RiskId): Ability => ({
  label: RISKS[risk].title,
  words: may(`${RISKS[risk].ability} cluster-wide`),
  basisTitle: 'Through',
  explanation: { path: '/access', params: { preset: risk } },
  find: (cluster) =>
    unlimitedAccessTo(cluster, requestsOf(cluster, risk))
      .filter(isWhole)
      .map((access) => ({
        subject: access.subject,
        basis: access.grant?.source ? refOf(access.grant.source) : access.by.title,
      })),
});

const admins = (
  which: Exclude<keyof ReturnType<typeof adminsOf>, 'isFloor'>,
  [one, many]: Ability['words'],
): Ability => ({
  label: 'Cluster-admin',
  words: [`${one} cluster-admin`, `${many} cluster-admin`],
  hasMembers: true,
  basisTitle: 'Through',
  explanation: { path: '/paths' },
  find: (cluster) =>
    adminsOf(cluster)[which].flatMap((path): Holding[] => {
      const bases = sourcesOn(path).map((binding) => refOf(binding));
      return (bases.length ? bases : [`It ${path.evidence.how}.`]).map((basis) => ({ subject: path.subject, basis }));
    }),
});

const ABILITIES = {
  admin: admins('direct', ['subject is', 'subjects are']),
  people: admins('people', ['person is', 'people are']),
  'unlisted-groups': admins('unlistedGroups', ['group with unknown members is', 'groups with unknown members are']),
  escalation: {
    ...admins('indirect', ['account or group can become', 'accounts and groups can become']),
    basisTitle: 'Bindings on its shortest path',
  },
  secrets: clusterWide('secrets'),
  pods: clusterWide('pods'),
  exec: clusterWide('exec'),
  impersonate: clusterWide('impersonate'),
  seeds: {
    label: 'Users, groups and accounts that may delete one',
    words: may('delete at least one Seed directly'),
    basisTitle: 'May delete',
    explanation: { path: '/seeds' },
    find: (cluster) =>
      seedNames(cluster).flatMap((name) =>
        seedDeletion(cluster, name).mayDelete.map(({ subject }) => ({ subject, basis: seedRef(name) })),
      ),
  },
} satisfies Record<string, Ability>;

type AbilityId = keyof typeof ABILITIES;

export const ABILITY_IDS = Object.keys(ABILITIES) as AbilityId[];

const holdersOf = deriveEach((cluster: Cluster, id: AbilityId) => {
  const { find, hasMembers }: Ability = ABILITIES[id];
  const { value, gaps } = consult(() => find(cluster));
  const inherited = withMembers(cluster, hasMembers ? [] : value.map(({ subject }) => subject)).flatMap(
    ({ subject, asMemberOf }) => (asMemberOf ? { subject, basis: `As a member of ${asMemberOf}` } : []),
  );
  const rows = Array.from(
    groupBy([...value, ...inherited], ({ subject }) => refKey(canonical(subject))).values(),
    (same) => ({
      subject: (same[0] as Holding).subject,
      bases: uniqueBy(
        same.map(({ basis }) => basis),
        (basis) => (typeof basis === 'string' ? basis : refKey(basis)),
      ),
    }),
  );
  return { rows, isFloor: mayHoldMore(gaps) || Boolean(unreadCloud(cluster)) };
});

export function holdersFigure(cluster: Cluster, id: AbilityId): Figure {
  const { rows, isFloor } = holdersOf(cluster, id);
  const link = { path: '/holders', params: { of: id } };
  return { id, amount: rows.length, label: ABILITIES[id].label, tone: 'warn', link, isFloor };
}

function basesCell(bases: Holding['basis'][]): Cell {
  const [only] = bases;
  if (bases.length === 1 && typeof only === 'object') return refCell(only);
  return {
    text: '',
    items: bases.map((basis) => (typeof basis === 'string' ? { text: basis } : nameCell(basis, describeRef(basis)))),
  };
}

const floorTitle = (amount: number, isFloor: boolean, words: Ability['words']): string =>
  amount
    ? `${isFloor ? 'At least ' : ''}${count(amount, ...words)}`
    : isFloor
      ? `No ${words[1].replace(/ (are|may|can) /, ' found that $1 ')}`
      : `No ${words[0]}`;

function subjectsTable(cluster: Cluster, id: AbilityId | undefined) {
  return new Table(
    'Subjects',
    sortBy(
      id ? holdersOf(cluster, id).rows : [],
      ({ subject }) => `${Number(isBuiltInSubject(cluster, subject))}${refKey(subject)}`,
    ),
    [
      { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
      { id: 'basis', title: ABILITIES[id ?? 'admin'].basisTitle, cell: ({ bases }) => basesCell(bases) },
    ],
  );
}

function subjectList(context: QueryContext, id: AbilityId) {
  const { cluster } = context;
  const { words, explanation }: Ability = ABILITIES[id];
  const { rows, isFloor } = holdersOf(cluster, id);
  const hasUnlisted = id === 'people' && adminsOf(cluster).unlistedGroups.length > 0;
  const title = floorTitle(rows.length, isFloor || hasUnlisted, words);
  return {
    caption: captionOf(context, title, [UNSEEN_GROUPS]),
    explanation,
    table: subjectsTable(cluster, id),
  };
}

function findingList(context: QueryContext) {
  const { amount, isFloor } = keyFigure(context, 'findings');
  const words: Ability['words'] = ['finding is high or critical', 'findings are high or critical'];
  return {
    caption: captionOf(context, floorTitle(amount, isFloor, words)),
    explanation: { path: '/findings' },
    table: new Table('Findings', graveFindings(context), [
      {
        id: 'severity',
        title: 'Severity',
        cell: ({ severity, isNew }) => ({ ...severityCell(severity), sub: isNew ? 'new' : undefined }),
      },
      {
        id: 'finding',
        title: 'Finding',
        cell: ({ rule }) => ({ text: rule.title, link: { path: '/findings', params: { group: rule.id } } }),
      },
      { id: 'object', title: 'Object', cell: ({ objects: [first] }) => (first ? refCell(first) : '') },
      { id: 'evidence', title: 'Evidence', cell: ({ evidence }) => evidence },
    ]),
  };
}

/** What a figure of the Overview counts, a row each. The screens that explain them have a row for each grant. */
export const holders = defineQuestion({
  params: { of: choice([...ABILITY_IDS, 'findings' as const], 'list') },
  answer(context, { of = 'admin' }) {
    const list = of === 'findings' ? findingList(context) : subjectList(context, of);
    return { ...list, groups: subjectsTable(context.cluster, of === 'people' ? 'unlisted-groups' : undefined) };
  },
});
