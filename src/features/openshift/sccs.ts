import { captionOf } from '../../answers/context';
import { grantJson } from '../../answers/grants';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { groupBy, sortBy } from '../../model/collections';
import { LEVELS, loosest } from '../../model/level';
import type { ServiceAccount } from '../../model/objects';
import { ref, refKey, refOf } from '../../model/ref';
import { formatNumber } from '../../model/text';
import { levelCell, linkTo, nameCell, namespaceCell } from '../../model/view';
import { allSccGrants, isSeenBySyncer, usedFor } from '../../plugins/openshift/grants';
import { describeSccLevel, sccLevel } from '../../plugins/openshift/level';
import { accountSccGrants, levelIn } from '../../plugins/openshift/namespaceSccs';
import type { SccsJson } from './json';

const NO_SCCS = 'No SCCs were found. They exist only on OpenShift.';

function sccsOf(cluster: Cluster, { metadata: { namespace = '', name } }: ServiceAccount) {
  const byScc = groupBy(accountSccGrants(cluster, namespace, name), ({ scc }) => scc.metadata.name);
  return sortBy(byScc, ([scc]) => scc).map(([scc, grants]) => ({
    name: scc,
    seenBySyncer: grants.some(isSeenBySyncer),
    level: (grants[0] && levelIn(cluster, grants[0], namespace).level) ?? null,
    grants,
  }));
}

export const sccs = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const accounts = sortBy(cluster.all('ServiceAccount'), ({ metadata }) => `${metadata.namespace}\0${metadata.name}`);
    const caption = captionOf(context, 'The SCCs that each service account may use', [!cluster.hasSccs && NO_SCCS]);
    // Each account's grants are looked up when its row is shown, and may be any of these, at a level that its Namespace decides.
    if (allSccGrants(cluster).length) cluster.coverage.check('Namespace');
    // Two columns ask in turn, and a filter asks for every row.
    let last: { account: ServiceAccount; usable: ReturnType<typeof sccsOf> } | undefined;
    const usableBy = (account: ServiceAccount) => {
      if (last?.account !== account) last = { account, usable: sccsOf(cluster, account) };
      return last.usable;
    };
    const levelOf = (account: ServiceAccount) => {
      const levels = usableBy(account).flatMap(({ level }) => level ?? []);
      return levels.length ? levelCell(loosest(levels)) : '';
    };
    return {
      caption,
      table: new Table(
        'Service accounts',
        cluster.hasSccs ? accounts : [],
        [
          { id: 'namespace', title: 'Namespace', cell: ({ metadata }) => namespaceCell(metadata.namespace) },
          {
            id: 'account',
            title: 'Account',
            cell: (account) => ({
              text: account.metadata.name,
              link: { path: '/sccs', params: { focus: refKey(refOf(account)) } },
            }),
          },
          {
            id: 'sccs',
            title: 'SCCs',
            cell: (account) => ({
              text: '',
              items: usableBy(account).map(({ name, seenBySyncer }) => ({
                ...nameCell(ref('SecurityContextConstraints', name)),
                sub: seenBySyncer ? undefined : 'the label syncer does not see this grant',
              })),
            }),
          },
          { id: 'loosest-level', title: 'Most permissive level', cell: levelOf },
        ],
        { aliases: ({ metadata }) => `${metadata.namespace}/${metadata.name}` },
      ),
      json: (): SccsJson => ({
        serviceAccounts: accounts.map((account) => ({
          namespace: account.metadata.namespace,
          name: account.metadata.name,
          sccs: sccsOf(cluster, account).map((scc) => ({
            ...scc,
            grants: scc.grants.map((each) =>
              each.grant.roleRef ? grantJson(usedFor(each)) : { subject: each.subject, listedInScc: true as const },
            ),
          })),
        })),
      }),
    };
  },
});

export const sccLevels = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const grants = groupBy(allSccGrants(cluster), ({ scc }) => scc);
    return {
      caption: captionOf(context, 'The Pod Security level of each SCC', [
        'This assumes a namespace whose UID range does not include root.',
      ]),
      table: new Table(
        'SCCs',
        sortBy(cluster.all('SecurityContextConstraints'), ({ metadata }) => metadata.name),
        [
          { id: 'scc', title: 'SCC', cell: (scc) => ({ text: scc.metadata.name, link: linkTo(refOf(scc)) }) },
          {
            id: 'level',
            title: 'Level',
            cell: (scc) => levelCell(sccLevel(scc).level),
            sort: (scc) => LEVELS.indexOf(sccLevel(scc).level ?? 'privileged'),
          },
          {
            id: 'because-of',
            title: 'Because of',
            cell: (scc) => describeSccLevel(sccLevel(scc)).join('; ') || 'allows nothing beyond restricted',
          },
          {
            id: 'grants',
            title: 'Grants',
            cell: (scc) => formatNumber(grants.get(scc)?.length ?? 0),
            sort: (scc) => grants.get(scc)?.length ?? 0,
          },
        ],
      ),
    };
  },
});
