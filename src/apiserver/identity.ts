import { append, cached, groupBy, unique } from '../model/collections';
import { derive } from '../model/derive';
import type { Ref } from '../model/ref';
import {
  accountGroup,
  canonical,
  isAnonymous,
  namespaceOfGroup,
  seedOfGardenlet,
  user,
  userNameOf,
} from '../model/subjects';
import { ALL_ACCOUNTS, ANONYMOUS, AUTHENTICATED, UNAUTHENTICATED } from '../model/wellKnown';
import type { Cluster } from './cluster';
import type { Identity, Login } from './plugins';

/** Credentials that share a user name and differ in their groups are separate subjects, each named by its credential. */
function separated(logins: Login[]): (Login & { name: string })[] {
  const byUser = groupBy(
    logins.filter(({ credential }) => credential),
    (login) => login.user,
  );
  return logins.map((login) => ({
    ...login,
    name: (login.credential && (byUser.get(login.user)?.length ?? 0) > 1 && login.credential) || login.user,
  }));
}

export const hasLeft = ({ assumptions: { left } }: Cluster, userName: string, groupName: string): boolean =>
  left?.some((each) => each.user === userName && each.group === groupName) ?? false;

const memberships = derive((cluster: Cluster) => {
  const [byUser, byGroup, listedInFull] = [new Map<string, string[]>(), new Map<string, string[]>(), new Set<string>()];
  const [userNames, credentials] = [new Map<string, string>(), new Map<string, string[]>()];
  for (const { logins, isSample } of cluster.plugins.authenticators) {
    for (const { name, user: userName, groups } of separated(logins?.(cluster) ?? [])) {
      // A log does not tell which credential was used.
      if (isSample && credentials.has(name)) continue;
      if (name !== userName) {
        userNames.set(name, userName);
        append(credentials, userName, name);
      }
      const known = cached(byUser, name, (): string[] => []);
      for (const group of groups) {
        if (!isSample) listedInFull.add(group);
        if (known.includes(group) || hasLeft(cluster, userName, group)) continue;
        known.push(group);
        append(byGroup, group, name);
      }
    }
  }
  return { byUser, byGroup, listedInFull, userNames, credentials };
});

/** The separate subjects that log in under one user name. */
export const credentialsOf = (cluster: Cluster, userName: string): Ref[] =>
  (memberships(cluster).credentials.get(userName) ?? []).map(user);

/** Whether some source says who is in a group, and not only who was seen. */
export const hasListedMembers = (cluster: Cluster, name: string): boolean =>
  memberships(cluster).listedInFull.has(name);

/** Everyone whom an authenticator knows a login of. */
export const listedUsers = (cluster: Cluster): Ref[] => Array.from(memberships(cluster).byUser.keys(), user);

/** Those who are known to be in a group. An identity provider may put more in it. */
export const listedMembers = (cluster: Cluster, { kind, name }: Ref): string[] =>
  (kind === 'Group' && memberships(cluster).byGroup.get(name)) || [];

/** Someone who logs in, as opposed to a component with a certificate or a token of its own. */
export const isPerson = (subject: Ref): boolean =>
  subject.kind === 'User' && !subject.name.startsWith('system:') && !seedOfGardenlet(subject);

/** The groups that a user is known to log in with. */
export const listedGroups = (cluster: Cluster, subject: Ref): string[] =>
  (subject.kind === 'User' && !seedOfGardenlet(subject) && memberships(cluster).byUser.get(subject.name)) || [];

let latest: { namespace: string | undefined; groups: string[] } | undefined;

/** A namespace's accounts mostly come one after another, and then share the list. */
export function accountGroups(namespace: string | undefined): string[] {
  if (!latest || latest.namespace !== namespace)
    latest = { namespace, groups: [accountGroup(namespace), ALL_ACCOUNTS, AUTHENTICATED] };
  return latest.groups;
}

/** A subject with the groups that it is sure to have. For a group, that is any member of it. */
export function identityOf(cluster: Cluster, named: Ref): Identity {
  const subject = canonical(named);
  if (subject.kind === 'ServiceAccount') return { user: userNameOf(subject), groups: accountGroups(subject.namespace) };
  const everyone = isAnonymous(subject) ? UNAUTHENTICATED : AUTHENTICATED;
  if (subject.kind === 'User') {
    const implied = cluster.plugins.authenticators.flatMap(
      ({ impliedGroups }) => impliedGroups?.(cluster, subject) ?? [],
    );
    const groups = unique([...listedGroups(cluster, subject), ...implied, everyone]);
    return { user: memberships(cluster).userNames.get(subject.name) ?? subject.name, groups };
  }
  return { groups: unique([subject.name, ...(namespaceOfGroup(subject.name) ? [ALL_ACCOUNTS] : []), everyone]) };
}

/** What `kubectl --as USER --as-group …` gives: named groups replace the user's own. */
export function impersonated(cluster: Cluster, name: string, groups: string[]): Identity {
  if (!groups.length) return identityOf(cluster, user(name));
  const isNobody = name === ANONYMOUS || groups.includes(UNAUTHENTICATED);
  return { user: name, groups: unique([...groups, isNobody ? UNAUTHENTICATED : AUTHENTICATED]) };
}
