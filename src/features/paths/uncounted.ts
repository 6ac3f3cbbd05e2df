import { grantJson, grantorCell, holdingJson, subjectCell } from '../../answers/grants';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { sourceRefs } from '../../apiserver/grant';
import { describeRef } from '../../model/ref';
import { type Caption, refCell } from '../../model/view';
import { describeGrantors } from './pathText';
import type { SecretWay } from './search/secretWays';

/** What could open more ways than an answer counts: roles that were not read, and Secrets. */
export const uncounted = (cluster: Cluster, caption: Caption, unread: Grant[], ways: SecretWay[]) => ({
  unknownCaption: {
    ...caption,
    title: 'Not counted: subjects whose role was not read, and who may have a path',
    warnings: [],
  },
  unknown: new Table<Grant>('Subjects whose role was not read', unread, [
    { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
    { id: 'binding', title: 'Binding', cell: grantorCell },
    { id: 'role', title: 'Role', cell: ({ roleRef }) => (roleRef ? describeRef(roleRef) : '') },
  ]),
  unsureCaption: {
    ...caption,
    title: 'Not counted: paths that depend on Secrets, which Grantmap never reads',
    notes: [],
    warnings: [],
  },
  unsure: new Table('Paths that depend on Secrets', ways, [
    { id: 'subject', title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
    { id: 'could-get-a-token-for', title: 'Could get a token for', cell: ({ target }) => refCell(target) },
    {
      id: 'only-if',
      title: 'Only if',
      cell: ({ condition, needs }) => ({
        text: condition,
        sub: `From ${describeGrantors(needs)}.`,
        mentions: sourceRefs(needs),
      }),
    },
  ]),
});

export const uncountedJson = (unread: Grant[], ways: SecretWay[]) => ({
  dependingOnSecrets: ways.map(({ needs, ...way }) => ({ ...way, grants: needs.map(grantJson) })),
  unknown: unread.map(holdingJson),
});
