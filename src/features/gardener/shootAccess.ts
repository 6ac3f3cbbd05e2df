import { Table } from '../../answers/table';
import { type Access, accessTo } from '../../apiserver/access';
import type { Cluster } from '../../apiserver/cluster';
import { describeGrantor, describeRole, sourceRefs } from '../../apiserver/grant';
import type { Request } from '../../apiserver/match';
import { groupBy, sortBy, uniqueBy } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { count } from '../../model/text';
import { type Cell, nameCell } from '../../model/view';
import { GARDENER_GROUP } from '../../model/wellKnown';
import { isBindingGrant } from '../../plugins/rbac/authorizer';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { identityCell, shortName } from './gardenCells';

/** Gravest first. */
const ABILITIES = [
  { words: 'get an admin kubeconfig', verbs: ['create'], subresource: 'adminkubeconfig' },
  { words: 'delete', verbs: ['delete', 'deletecollection'] },
  { words: 'update', verbs: ['update', 'patch'] },
  { words: 'move it to another Seed', verbs: ['update', 'patch'], subresource: 'binding' },
  { words: 'update its status', verbs: ['update', 'patch'], subresource: 'status' },
  { words: 'get a viewer kubeconfig', verbs: ['create'], subresource: 'viewerkubeconfig' },
  { words: 'read', verbs: ['get', 'list', 'watch'] },
];

const abilitiesOf = (all: Access[]) =>
  ABILITIES.filter(({ verbs, subresource }) =>
    all.some(({ requests }) => requests.some((each) => verbs.includes(each.verb) && each.subresource === subresource)),
  );

function reasonOf({ grant, why, by, isUnknown }: Access, related: Ref[]): Cell {
  if (!grant?.roleRef)
    return { text: `${by.title.replace(/^./, (first) => first.toUpperCase())}: ${why ?? ''}`, mentions: related };
  return {
    text: `${describeGrantor(grant)} gives ${describeRole(grant)}${isUnknown ? ', which was not read' : ''}`,
    mentions: [...sourceRefs([grant]), ...(isBindingGrant(grant) && grant.role ? [grant.roleRef] : [])],
  };
}

/** Who may do what to one Shoot. Those with the same rights for the same reasons share a row. */
export function shootAccess(cluster: Cluster, { name, namespace }: Ref, related: Ref[]) {
  const requests = ABILITIES.flatMap(({ verbs, subresource }) =>
    verbs.map(
      (verb): Request => ({
        verb,
        group: GARDENER_GROUP,
        resource: 'shoots',
        subresource,
        namespace,
        name: verb === 'deletecollection' ? undefined : name,
      }),
    ),
  );
  const bySubject = groupBy(accessTo(cluster, requests), ({ subject }) => refKey(canonical(subject)));
  const holders = Array.from(bySubject.values(), (all) => {
    const sure = abilitiesOf(all.filter(({ isUnknown }) => !isUnknown));
    return {
      subject: canonical((all[0] as Access).subject),
      rank: sure[0] ? ABILITIES.indexOf(sure[0]) : ABILITIES.length,
      can:
        sure.length === ABILITIES.length
          ? 'everything, including an admin kubeconfig'
          : sure.map(({ words }) => words).join(', '),
      mayHaveMore: abilitiesOf(all).length > sure.length,
      reasons: uniqueBy(
        all.map((each) => reasonOf(each, related)),
        ({ text }) => text,
      ),
    };
  });
  const alike = groupBy(
    sortBy(holders, ({ subject, rank }) => rank * 2 + Number(isBuiltInSubject(cluster, subject))),
    ({ can, mayHaveMore, reasons }) => JSON.stringify([can, mayHaveMore, reasons.map(({ text }) => text)]),
  );
  const rows = Array.from(alike.values(), (same) => ({
    ...(same[0] as (typeof holders)[number]),
    subjects: same.map(({ subject }) => subject),
  }));
  return new Table('Who has access to it', rows, [
    {
      id: 'who',
      title: 'Who',
      cell: ({ subject, subjects }) =>
        subjects.length > 1
          ? { text: count(subjects.length, 'subject'), items: subjects.map((each) => nameCell(each, shortName(each))) }
          : identityCell(subject),
    },
    {
      id: 'can',
      title: 'Can',
      cell: ({ can, mayHaveMore }) =>
        can ? { text: can, sub: mayHaveMore ? 'and perhaps more' : undefined } : { text: 'unknown', tone: 'unknown' },
      sort: ({ rank }) => rank,
    },
    {
      id: 'why',
      title: 'Why',
      cell: ({ reasons }) => ({
        text: reasons.map(({ text }) => text.replace(/\.?$/, '.')).join(' '),
        mentions: reasons.flatMap(({ mentions = [] }) => mentions),
      }),
    },
  ]);
}
