import { captionOf } from '../../answers/context';
import { rolesCell, subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { choice } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { type Rated, RISK_COLUMNS, RISK_NOTE, rate, riskiestFirst, scopesCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { allGrants, grantsNaming } from '../../apiserver/grantLookups';
import { principalsOf } from '../../apiserver/principals';
import { sortBy } from '../../model/collections';
import { derive, deriveEach } from '../../model/derive';
import { consult, mayHoldMore } from '../../model/gaps';
import { describeRef, type Ref, refKey } from '../../model/ref';
import { stepwise } from '../../model/steps';
import { group } from '../../model/subjects';
import { count, formatNumber, listed } from '../../model/text';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { gravest } from '../../sensitive/exposures';
import { stepsCell } from '../paths/paths';
import { adminPathsBySubject, type Path } from '../paths/search/search';

const NOUNS = { User: 'user', Group: 'group', ServiceAccount: 'service account' };
const KINDS = Object.keys(NOUNS) as (keyof typeof NOUNS)[];

interface Row extends Rated {
  subject: Ref;
  /** Its groups that hold something sensitive. */
  through: string[];
  path: Path | undefined;
}

const inOrder = derive((cluster: Cluster) =>
  sortBy(principalsOf(cluster).principals, ({ subject }) => refKey(subject)),
);

/** A group is rated once, however many members it has. */
const rateGroup = deriveEach((cluster: Cluster, name: string) => rate(cluster, grantsNaming(cluster, group(name))));

const ranking = stepwise();

const ranked = derive((cluster: Cluster) =>
  ranking(cluster, undefined, (steps): Row[] => {
    const isPartial = mayHoldMore(consult(() => allGrants(cluster)).gaps);
    const lacksGroups = mayHoldMore(consult(() => cluster.all('Group')).gaps);
    const paths = adminPathsBySubject(cluster);
    const rows = steps.map(inOrder(cluster), ({ subject, identity }): Row => {
      const parts = identity.groups.map((name) => rateGroup(cluster, name));
      if (subject.kind !== 'Group') parts.push(rate(cluster, grantsNaming(cluster, subject)));

      return {
        subject,
        through: identity.groups.filter((name) => name !== subject.name && rateGroup(cluster, name).exposures.length),
        path: paths.get(refKey(subject)),
        exposures: gravest(parts.flatMap(({ exposures }) => exposures)),
        isUnknown: parts.some(({ isUnknown }) => isUnknown),
        isPartial: isPartial || (lacksGroups && subject.kind === 'User'),
      };
    });
    return riskiestFirst(rows, ({ subject, path }) => (isBuiltInSubject(cluster, subject) ? 2 : path ? 0 : 1), steps);
  }),
);

/** Every user, group and account that the snapshot shows. */
export const subjects = defineQuestion({
  params: { kind: choice(KINDS, 'kind of subject') },
  answer(context, { kind }) {
    const { cluster } = context;
    const all = ranked(cluster);
    const ofKind = (wanted: string | undefined) => all.filter(({ subject }) => !wanted || subject.kind === wanted);
    // Who has nothing in an excerpt may have much elsewhere.
    const rows = ofKind(kind).filter(({ exposures }) => !cluster.whole || exposures.length);
    const risky = rows.filter(({ exposures }) => exposures.length).length;
    const isFloor = rows.some(({ isUnknown, isPartial }) => isUnknown || isPartial);
    const anyKind = ['user, group or account', 'users, groups and accounts'] as const;
    const total = kind ? count(rows.length, NOUNS[kind]) : count(rows.length, ...anyKind);
    const title =
      !risky && isFloor
        ? `No sensitive permissions found for ${total}`
        : `${isFloor && risky < rows.length ? 'At least ' : ''}${formatNumber(risky)} of ${total} ${risky === 1 ? 'has' : 'have'} sensitive permissions`;
    const own = ({ subject }: Row) => grantsNaming(cluster, subject);
    return {
      caption: captionOf(context, title, [
        RISK_NOTE,
        'Risk includes the permissions that come through groups.',
        UNSEEN_GROUPS,
      ]),
      kinds: KINDS.map((id) => ({ id, name: cluster.whole ? `${NOUNS[id]}s` : count(ofKind(id).length, NOUNS[id]) })),
      table: new Table<Row>(
        'Subjects',
        rows,
        [
          { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
          ...RISK_COLUMNS,
          {
            id: 'cluster-admin',
            title: 'Cluster-admin',
            cell: ({ path }) => (path ? stepsCell(path) : ''),
            sort: ({ path }) => path?.steps.length ?? Number.POSITIVE_INFINITY,
          },
          {
            id: 'roles',
            title: 'Roles',
            cell: (row) => {
              const through = row.through.map(group);
              const sub = through.length ? `member of ${listed(through.map(describeRef), through.length)}` : undefined;
              return { ...rolesCell(own(row)), sub, mentions: through };
            },
          },
          { id: 'where', title: 'Bound in', cell: (row) => scopesCell(own(row).map(({ namespace }) => namespace)) },
        ],
        { sumsUp: true },
      ),
    };
  },
});
