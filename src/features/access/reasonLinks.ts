import type { Trace } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { sourceRefs } from '../../apiserver/grant';
import type { Identity } from '../../apiserver/plugins';
import { exists } from '../../apiserver/principals';
import { present } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { describeRef, type Ref } from '../../model/ref';
import { canonical, group, user } from '../../model/subjects';
import { type Cell, nameCell } from '../../model/view';

const hasPage = (cluster: Cluster, target: Ref) => consultApart(() => exists(cluster, canonical(target))).value;

/** The objects that the reasons for some decisions can name, as far as they have a page. */
export function mentionsOf(cluster: Cluster, traces: Trace[], others: Ref[]): Ref[] {
  const grants = traces.flatMap(({ grants, decisions }) => [
    ...grants,
    ...Object.values(decisions).flatMap(({ unread = [] }) => unread),
  ]);
  const named = grants.flatMap(({ subject, roleRef }) => [subject, roleRef]).filter(present);
  return [...sourceRefs(grants), ...named, ...others].filter((each) => hasPage(cluster, each));
}

/** Whom the answer is about, with the groups that it counted. */
export function identityCell(cluster: Cluster, identity: Identity, isAnyMember: boolean): Cell {
  const caller = canonical(user(identity.user ?? ''));
  return {
    text: `Checked as ${isAnyMember ? 'a user' : describeRef(caller)} in these groups:`,
    mentions: hasPage(cluster, caller) ? [caller] : [],
    items: identity.groups.map(group).map((each) => (hasPage(cluster, each) ? nameCell(each) : { text: each.name })),
  };
}
