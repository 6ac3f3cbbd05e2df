import type { Cluster } from '../../engine/cluster';
import { roleRefOf } from '../../engine/rbac/assignments';
import { isBuiltInSubject } from '../../engine/rbac/builtIn';
import { describeRule, describeScope } from '../../engine/rbac/match';
import { groupBy, sortBy, unique } from '../../model/collections';
import { refKey, refOf } from '../../model/ref';
import { count } from '../../model/text';
import { type Card, type Params, refCell } from '../../model/view';
import { type Chain, chainGraph, refCard, textCard } from '../shared/chainGraph';
import type { QueryContext } from '../shared/context';
import { builtInFold, describeGrant, grantJson, subjectCard, subjectCell } from '../shared/grants';
import { Table } from '../shared/table';
import { type Access, holdersOf } from './holders';

const scopeOf = ({ grant, limit }: Access) => limit ?? describeScope(grant?.assignment.namespace);

function chain(cluster: Cluster, access: Access): Chain {
  const { subject, grant, other, limit } = access;
  const middle: Card[] = grant
    ? [
        refCard(1, refOf(grant.assignment.binding)),
        refCard(2, roleRefOf(grant.assignment.binding), { facts: [`Rule: ${describeRule(grant.rule)}`] }),
      ]
    : [textCard(2, 'Not RBAC', other?.by ?? '')];
  const permission = textCard(3, scopeOf(access), access.can(), { tone: limit ? undefined : 'info' });
  return {
    cards: [subjectCard(cluster, 0, subject), ...middle, permission],
    style: limit ? 'limited' : 'plain',
    why: [grant ? describeGrant(grant) : (other?.why ?? '')],
  };
}

const bySubject = (accesses: Access[]) =>
  [...groupBy(accesses, ({ subject }) => refKey(subject)).values()].map((same) => ({
    subject: same[0]?.subject,
    grants: same.map(({ grant, other, limit }) => ({ ...(grant ? grantJson(grant) : other), limit })),
  }));

export function whoCan(context: QueryContext, params: Params) {
  const { cluster } = context;
  const { caption: asked, accesses } = holdersOf(context, params);
  const whole = sortBy(
    accesses.filter(({ limit }) => !limit),
    ({ subject }) => `${Number(isBuiltInSubject(cluster, subject))}${refKey(subject)}`,
  );
  const limited = accesses.filter(({ limit }) => limit);
  const subjects = unique(whole.map(({ subject }) => refKey(subject))).length;
  const builtIn = builtInFold<Access>(cluster, ({ subject }) => subject);
  const nobody = asked.gaps.length ? 'nobody in what was read' : 'nobody';
  const caption = {
    ...asked,
    title: `${asked.title}: ${subjects ? count(subjects, 'subject') : nobody}`,
    notes: [
      ...(limited.length
        ? [`Besides, ${count(limited.length, 'grant is', 'grants are')} limited to some names or namespaces.`]
        : []),
      ...asked.notes,
    ],
  };
  const { graph } = chainGraph({
    caption,
    columns: ['Subject', 'Binding', 'Role', 'Permission'],
    items: [...whole, ...limited],
    chain: (access) => chain(cluster, access),
    tail: (access) => (access.limit ? [] : chain(cluster, access).cards.slice(-1)),
    noun: 'grant',
    folds: [
      ...(whole.length && limited.length > 3
        ? [
            {
              id: 'limited',
              holds: ({ limit }: Access) => Boolean(limit),
              label: (items: Access[]) => count(items.length, 'limited grant'),
            },
          ]
        : []),
      builtIn,
    ],
    rows: 40,
    open: params.open,
  });
  return {
    caption,
    graph,
    table: new Table(
      'Grants',
      [...whole, ...limited],
      [
        { title: 'Subject', cell: ({ subject }) => subjectCell(cluster, subject) },
        { title: 'Can', cell: (access) => access.can() },
        { title: 'Scope', cell: (access) => ({ text: scopeOf(access), tone: access.limit ? 'muted' : undefined }) },
        {
          title: 'Binding',
          cell: ({ grant, other }) =>
            grant ? refCell(refOf(grant.assignment.binding)) : { text: other?.by ?? '', sub: other?.why },
        },
        { title: 'Role', cell: ({ grant }) => (grant ? refCell(roleRefOf(grant.assignment.binding)) : '') },
      ],
      {
        search: ({ subject, grant, limit }) =>
          `${refKey(subject)} ${limit ?? ''} ${grant?.assignment.binding.metadata.name} ${grant?.assignment.binding.roleRef.name}`,
      },
    ),
    json: () => ({ subjects: bySubject(whole), limited: bySubject(limited), gaps: caption.gaps }),
  };
}
