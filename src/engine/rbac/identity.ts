import { append, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import type { Ref } from '../../model/ref';
import {
  accountGroup,
  canonical,
  isAnonymous,
  namespaceOfGroup,
  seedOfGardenlet,
  user,
  userNameOf,
} from '../../model/subjects';
import {
  ALL_ACCOUNTS,
  ANONYMOUS,
  AUTHENTICATED,
  GARDENLETS,
  OAUTH_LOGINS,
  UNAUTHENTICATED,
} from '../../model/wellKnown';
import type { Cluster } from '../cluster';
import type { Identity } from './subjectIndex';

const memberships = memoize((cluster: Cluster) => {
  const groups = new Map<string, string[]>();
  for (const { metadata, users = [] } of cluster.all('Group'))
    for (const name of users) append(groups, name, metadata.name);
  return groups;
});

/** Someone who logs in, as opposed to a component with a certificate or a token of its own. */
export const isPerson = (subject: Ref): boolean =>
  subject.kind === 'User' && !subject.name.startsWith('system:') && !seedOfGardenlet(subject);

/** The OpenShift Group objects that list a user. */
export const listedGroups = (cluster: Cluster, subject: Ref): string[] =>
  (subject.kind === 'User' && !seedOfGardenlet(subject) && memberships(cluster).get(subject.name)) || [];

export const accountGroups = (namespace: string | undefined): string[] => [
  accountGroup(namespace),
  ALL_ACCOUNTS,
  AUTHENTICATED,
];

/** A gardenlet's certificate carries the gardenlets' group, and each OpenShift login that of OAuth. */
function credentialGroups(cluster: Cluster, subject: Ref): string[] {
  if (seedOfGardenlet(subject)) return [GARDENLETS];
  return cluster.isOpenShift && isPerson(subject) ? [OAUTH_LOGINS] : [];
}

/** A subject with the groups that it is sure to have. For a group, that is any member of it. */
export function identityOf(cluster: Cluster, named: Ref): Identity {
  const subject = canonical(named);
  if (subject.kind === 'ServiceAccount') return { user: userNameOf(subject), groups: accountGroups(subject.namespace) };
  const everyone = isAnonymous(subject) ? UNAUTHENTICATED : AUTHENTICATED;
  if (subject.kind === 'User') {
    const groups = unique([...listedGroups(cluster, subject), ...credentialGroups(cluster, subject), everyone]);
    return { user: subject.name, groups };
  }
  return { groups: unique([subject.name, ...(namespaceOfGroup(subject.name) ? [ALL_ACCOUNTS] : []), everyone]) };
}

/** What `kubectl --as USER --as-group …` gives: named groups replace the user's own. */
export function impersonated(cluster: Cluster, name: string, groups: string[]): Identity {
  if (!groups.length) return identityOf(cluster, user(name));
  const isNobody = name === ANONYMOUS || groups.includes(UNAUTHENTICATED);
  return { user: name, groups: unique([...groups, isNobody ? UNAUTHENTICATED : AUTHENTICATED]) };
}
