import { captionOf } from '../../answers/context';
import { choice } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { type Rated, RISK_COLUMNS, RISK_NOTE, riskiestFirst, scopesCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { withMembers } from '../../apiserver/principals';
import { sortBy } from '../../model/collections';
import { derive } from '../../model/derive';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Role } from '../../model/objects';
import { refKey, refOf } from '../../model/ref';
import { stepwise } from '../../model/steps';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, linkTo, refCell } from '../../model/view';
import { aggregatorsOf, rulesOf } from '../../plugins/rbac/aggregation';
import { bindingGrants, grantsOfRole } from '../../plugins/rbac/authorizer';
import { allRoles } from '../../plugins/rbac/bindings';
import { isBuiltIn } from '../../plugins/rbac/builtIn';
import { exposuresOf } from '../../sensitive/exposures';

const KINDS = ['ClusterRole', 'Role'] as const;

interface Row extends Rated {
  role: Role;
  holders: number;
}

const inOrder = derive((cluster: Cluster) => sortBy(allRoles(cluster), (role) => refKey(refOf(role))));

const ranking = stepwise();

const ranked = derive((cluster: Cluster) =>
  ranking(cluster, undefined, (steps): Row[] => {
    const rows = steps.map(inOrder(cluster), (role): Row => {
      const { value: rules, gaps } = consult(() => rulesOf(cluster, role));
      const holders = withMembers(
        cluster,
        grantsOfRole(cluster, role).map(({ subject }) => subject),
      );
      return {
        role,
        holders: holders.length,
        exposures: exposuresOf(cluster, { rules, namespace: role.metadata.namespace }),
        isUnknown: mayHoldMore(gaps) && !role.metadata.uid,
      };
    });
    // Default roles count as the cluster's own once somebody has bound them.
    const isPlatformOnly = ({ role }: Row) =>
      grantsOfRole(cluster, role).every(({ source: binding }) => isBuiltIn(binding));
    return riskiestFirst(rows, (row) => (!row.holders ? 2 : isPlatformOnly(row) ? 1 : 0), steps);
  }),
);

function holdersCell(cluster: Cluster, { role, holders }: Row, isPartial: boolean): Cell {
  const wholes = role.kind === 'ClusterRole' ? aggregatorsOf(cluster, role).map(refOf) : [];
  const names = wholes.map(({ name }) => `ClusterRole ${name}`);
  const part = wholes.length ? { sub: `part of ${listed(names, names.length)}`, mentions: wholes } : {};
  if (!holders) return { text: isPartial ? 'no one found' : 'nobody', ...part };
  const { path, params } = linkTo(refOf(role));
  return { text: count(holders, 'subject'), link: { path, params: { ...params, tab: 'holders' } }, ...part };
}

export const roles = defineQuestion({
  params: { kind: choice(KINDS, 'kind of role') },
  answer(context, { kind }) {
    const { cluster } = context;
    const { value: all, gaps } = consult(() => ranked(cluster));
    const isPartial = mayHoldMore(consult(() => bindingGrants.all(cluster)).gaps);
    const ofKind = (wanted: string | undefined) => all.filter(({ role }) => !wanted || role.kind === wanted);
    // A role that nobody holds in an excerpt may be bound elsewhere.
    const rows = ofKind(kind).filter(({ holders }) => !cluster.whole || holders);
    const risky = rows.filter(({ exposures }) => exposures.length).length;
    const amounts = `${formatNumber(risky)} of ${count(rows.length, kind ?? 'role')}`;
    const title =
      !risky && mayHoldMore(gaps)
        ? `No sensitive permissions found in ${count(rows.length, kind ?? 'role')}`
        : `${amounts} ${risky === 1 ? 'gives' : 'give'} sensitive permissions`;
    return {
      caption: captionOf(context, title, [RISK_NOTE, 'A ClusterRole is rated as if it were bound cluster-wide.']),
      kinds: KINDS.map((id) => ({ id, name: cluster.whole ? `${id}s` : count(ofKind(id).length, id) })),
      table: new Table<Row>(
        'Roles',
        rows,
        [
          {
            id: 'role',
            title: 'Role',
            cell: ({ role }) => refCell(refOf(role), isBuiltIn(role) ? 'built in' : undefined),
          },
          ...RISK_COLUMNS,
          {
            id: 'holders',
            title: 'Given to',
            cell: (row) => holdersCell(cluster, row, isPartial),
            sort: ({ holders }) => holders,
          },
          {
            id: 'where',
            title: 'Bound in',
            cell: ({ role }) => scopesCell(grantsOfRole(cluster, role).map(({ namespace }) => namespace)),
          },
        ],
        { sumsUp: true },
      ),
    };
  },
});
