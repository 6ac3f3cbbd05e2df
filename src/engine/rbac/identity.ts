import { append, memoize, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import {
  accountGroup,
  accountOfUser,
  canonical,
  isAnonymous,
  namespaceOfGroup,
  userNameOf,
} from '../../model/subjects';
import { ALL_ACCOUNTS, ANONYMOUS, AUTHENTICATED, UNAUTHENTICATED } from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { Identity } from './assignments';

const memberships = memoize((cluster: Cluster) => {
  const groups = new Map<string, string[]>();
  for (const { metadata, users = [] } of cluster.all('Group'))
    for (const user of users) append(groups, user, metadata.name);
  return groups;
});

/** The OpenShift Group objects that list a user. */
export const listedGroups = (cluster: Cluster, subject: Ref): string[] =>
  (subject.kind === 'User' && memberships(cluster).get(subject.name)) || [];

export const accountGroups = (namespace: string | undefined): string[] => [
  accountGroup(namespace),
  ALL_ACCOUNTS,
  AUTHENTICATED,
];

/** A subject with the groups that it is sure to have. For a group, that is any member of it. */
export function identityOf(cluster: Cluster, named: Ref): Identity {
  const subject = canonical(named);
  if (subject.kind === 'ServiceAccount') return { user: userNameOf(subject), groups: accountGroups(subject.namespace) };
  const everyone = isAnonymous(subject) ? UNAUTHENTICATED : AUTHENTICATED;
  if (subject.kind === 'User') return { user: subject.name, groups: [...listedGroups(cluster, subject), everyone] };
  return { groups: unique([subject.name, ...(namespaceOfGroup(subject.name) ? [ALL_ACCOUNTS] : []), everyone]) };
}

/** What `kubectl --as USER --as-group …` gives: named groups replace an account's own. */
export function impersonated(cluster: Cluster, user: string, groups: string[]): Identity {
  if (!groups.length) return identityOf(cluster, accountOfUser(user) ?? { kind: 'User', name: user });
  const isNobody = user === ANONYMOUS || groups.includes(UNAUTHENTICATED);
  return { user, groups: unique([...groups, isNobody ? UNAUTHENTICATED : AUTHENTICATED]) };
}
