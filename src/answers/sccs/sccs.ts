import type { Cluster } from '../../engine/cluster';
import { allSccGrants } from '../../engine/scc/grants';
import { describeSccLevel, sccLevel } from '../../engine/scc/level';
import { accountSccGrants, levelIn, SCC_KINDS } from '../../engine/scc/namespaceSccs';
import { groupBy, sortBy } from '../../model/collections';
import { LEVELS, loosest } from '../../model/level';
import type { ServiceAccount } from '../../model/objects';
import { refKey, refOf } from '../../model/ref';
import { formatNumber } from '../../model/text';
import { levelCell, linkTo } from '../../model/view';
import { captionOf, type QueryContext } from '../shared/context';
import { grantJson } from '../shared/grants';
import { Table } from '../shared/table';

const NO_SCCS = 'This cluster has no SCCs: they are OpenShift’s.';

function sccsOf(cluster: Cluster, { metadata: { namespace = '', name } }: ServiceAccount) {
  const byScc = groupBy(accountSccGrants(cluster, namespace, name), ({ scc }) => scc.metadata.name);
  return sortBy(byScc, ([scc]) => scc).map(([scc, grants]) => ({
    name: scc,
    seenBySyncer: grants.some(({ seenBySyncer }) => seenBySyncer),
    level: (grants[0] && levelIn(cluster, grants[0], namespace).level) ?? null,
    grants,
  }));
}

export function sccs(context: QueryContext) {
  const { cluster } = context;
  const accounts = sortBy(cluster.all('ServiceAccount'), ({ metadata }) => `${metadata.namespace}\0${metadata.name}`);
  const caption = captionOf(
    context,
    'The SCCs that each service account may use',
    [!cluster.hasSccs && NO_SCCS],
    cluster.hasSccs ? cluster.gaps(SCC_KINDS) : [],
  );
  const grants = groupBy(allSccGrants(cluster), ({ scc }) => scc);
  const levelOf = (account: ServiceAccount) => {
    const levels = sccsOf(cluster, account).flatMap(({ level }) => level ?? []);
    return levels.length ? levelCell(loosest(levels)) : '';
  };
  return {
    caption,
    table: new Table(
      'Service accounts',
      cluster.hasSccs ? accounts : [],
      [
        { title: 'Namespace', cell: ({ metadata }) => metadata.namespace ?? '' },
        {
          title: 'Account',
          cell: (account) => ({
            text: account.metadata.name,
            link: { path: '/sccs', params: { focus: refKey(refOf(account)) } },
          }),
        },
        {
          title: 'SCCs',
          cell: (account) =>
            sccsOf(cluster, account)
              .map((scc) => `${scc.name}${scc.seenBySyncer ? '' : ' (unseen by the syncer)'}`)
              .join(', '),
        },
        { title: 'Loosest level', cell: levelOf },
      ],
      { search: ({ metadata }) => `${metadata.namespace}/${metadata.name}` },
    ),
    levelsCaption: captionOf(
      context,
      'The Pod Security level of each SCC',
      ['For a namespace whose uid range starts above 0.'],
      cluster.gaps(['SecurityContextConstraints']),
    ),
    levels: new Table(
      'SCCs',
      sortBy(cluster.all('SecurityContextConstraints'), ({ metadata }) => metadata.name),
      [
        { title: 'SCC', cell: (scc) => ({ text: scc.metadata.name, link: linkTo(refOf(scc)) }) },
        {
          title: 'Level',
          cell: (scc) => levelCell(sccLevel(scc).level),
          sort: (scc) => LEVELS.indexOf(sccLevel(scc).level ?? 'privileged'),
        },
        { title: 'Because of', cell: (scc) => describeSccLevel(sccLevel(scc)).join('; ') || 'no field loosens it' },
        {
          title: 'Grants',
          cell: (scc) => formatNumber(grants.get(scc)?.length ?? 0),
          sort: (scc) => grants.get(scc)?.length ?? 0,
        },
      ],
    ),
    json: () => ({
      serviceAccounts: accounts.map((account) => ({
        namespace: account.metadata.namespace,
        name: account.metadata.name,
        sccs: sccsOf(cluster, account).map((scc) => ({
          ...scc,
          grants: scc.grants.map(({ subject, through }) =>
            through ? grantJson(through) : { subject, listedInScc: true },
          ),
        })),
      })),
      gaps: caption.gaps,
    }),
  };
}
