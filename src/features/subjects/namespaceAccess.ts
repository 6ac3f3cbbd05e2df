import { captionOf, requireNamespace } from '../../answers/context';
import { bindingsCell, rolesCell, subjectCell, UNSEEN_GROUPS } from '../../answers/grants';
import { nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { type Rated, RISK_COLUMNS, RISK_NOTE, riskCell, riskiestFirst } from '../../answers/risk';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { grantsByReference, grantsIn } from '../../apiserver/grantLookups';
import { permissionsOf } from '../../apiserver/permissions';
import { withMembers } from '../../apiserver/principals';
import { canBeNamespaced } from '../../apiserver/resources';
import { sortBy } from '../../model/collections';
import { deriveEach } from '../../model/derive';
import { consult, mayHoldMore } from '../../model/gaps';
import type { Rule } from '../../model/objects';
import { count, formatNumber } from '../../model/text';
import { authorizedClients } from '../../plugins/gardener/clients';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { exposuresOf, gravest } from '../../sensitive/exposures';
import { countByKind } from '../access/headline';
import { bySubject, type Holder } from './holders';

const PREVIEWED = 4;

type Row = Holder & Rated & { isLocal: boolean };

/** Rules on nodes or URLs alone give nothing in a namespace. */
const reachesNamespaces = deriveEach((cluster: Cluster, rules: Rule[]) =>
  permissionsOf(rules).some((permission) => canBeNamespaced(cluster, permission)),
);

function rowsFor(cluster: Cluster, namespace: string, grants: Grant[]): Row[] {
  const holders = bySubject(grants.filter(({ rules, unread }) => unread || reachesNamespaces(cluster, rules)));

  const rows = holders.map((holder): Row => {
    return {
      ...holder,
      exposures: gravest(holder.grants.flatMap(({ rules }) => exposuresOf(cluster, { rules, namespace }))),
      isUnknown: holder.grants.some(({ unread }) => unread),
      isLocal: holder.grants.some((each) => each.namespace),
    };
  });
  const ranked = riskiestFirst(rows, () => 0);
  return sortBy(ranked, ({ subject, isLocal }) => (isBuiltInSubject(cluster, subject) ? 2 : 0) + (isLocal ? 0 : 1));
}

/** Everyone whom a binding or the seed authorizer gives something in one namespace, rated by what they may do there. */
export const namespaceAccess = defineQuestion({
  params: { name: nameParam },
  answer(context, { name = '' }) {
    const { cluster } = context;
    requireNamespace(cluster, name);
    const { value: grants, gaps } = consult(() => [
      ...grantsIn(cluster, name),
      ...authorizedClients(cluster).flatMap(({ subject }) =>
        grantsByReference(cluster, subject).filter(({ namespace }) => namespace === name),
      ),
    ]);
    const isPartial = mayHoldMore(gaps);
    const rows = rowsFor(cluster, name, grants).map((row) => ({ ...row, isPartial }));
    const local = rows.filter(({ isLocal }) => isLocal).length;
    const able = withMembers(
      cluster,
      rows.map(({ subject }) => subject),
    ).map(({ subject }) => subject);
    const title = able.length
      ? `${countByKind(able)} ${able.length === 1 ? 'has' : 'have'} access in ${name}`
      : `${isPartial ? 'No one found who' : 'Nobody'} has access in ${name}`;
    return {
      caption: captionOf(context, title, [
        'Those bound in the namespace come first, and built-in subjects last. A group has one row, and its known members count as subjects too.',
        RISK_NOTE,
        UNSEEN_GROUPS,
      ]),
      summary: `${count(local, 'subject is', 'subjects are')} bound in this namespace, and ${formatNumber(rows.length - local)} only cluster-wide.`,
      first: rows.slice(0, PREVIEWED).map((row) => ({
        subject: subjectCell(cluster, row.subject),
        role: rolesCell(row.grants).items?.[0] ?? { text: '' },
        risk: riskCell(row),
      })),
      table: new Table<Row>('Who has access', rows, [
        { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
        { id: 'bound', title: 'Bound', cell: ({ isLocal }) => (isLocal ? 'here' : 'cluster-wide') },
        ...RISK_COLUMNS,
        { id: 'roles', title: 'Roles', cell: (row) => rolesCell(row.grants) },
        {
          id: 'bindings',
          title: 'Bindings',
          cell: (row) => bindingsCell(row.grants),
        },
      ]),
    };
  },
});
