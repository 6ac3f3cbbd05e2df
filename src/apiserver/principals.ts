import { append, trim, uniqueBy } from '../model/collections';
import { derive } from '../model/derive';
import { consultApart, noteGaps } from '../model/gaps';
import { isIamKind } from '../model/iam';
import { isSameRef, isSubject, type Ref, refKey, refOf } from '../model/ref';
import { stepwise } from '../model/steps';
import { canonical, userNameOf } from '../model/subjects';
import type { Cluster } from './cluster';
import { allGrants } from './grantLookups';
import { credentialsOf, identityOf, listedMembers, listedUsers } from './identity';
import type { Identity } from './plugins';

export interface Principal {
  subject: Ref;
  identity: Identity;
}

export interface Principals {
  principals: Principal[];
  /** Who is sure to be in each group. */
  members: Map<string, Principal[]>;
  /** By the name that the API server knows, so accounts are among the users. */
  users: Map<string, Principal>;
  groups: Map<string, Principal>;
}

const allNamed = (cluster: Cluster): Ref[] =>
  allGrants(cluster)
    .map(({ subject }) => subject)
    .concat(...cluster.plugins.authenticators.map(({ subjects }) => subjects?.(cluster) ?? []), listedUsers(cluster));

const filing = stepwise();

/** Every identity that the snapshot shows. */
export const principalsOf = derive((cluster: Cluster) =>
  filing(cluster, undefined, (steps): Principals => {
    const all = steps.once(() => allNamed(cluster));
    const { users, groups, members } = steps.once(
      (): Omit<Principals, 'principals'> => ({ users: new Map(), groups: new Map(), members: new Map() }),
    );
    steps.map(all, (named) => {
      const [known, name] = [named.kind === 'Group' ? groups : users, userNameOf(named)];
      if (known.has(name)) return;
      const principal = { subject: canonical(named), identity: identityOf(cluster, named) };
      // An account's identity has the same text, which is then held once.
      known.set((named.kind === 'ServiceAccount' && principal.identity.user) || name, principal);
      for (const each of principal.identity.groups)
        if (named.kind !== 'Group' || each !== name) append(members, each, principal);
    });
    trim(members);
    return { principals: [...groups.values(), ...users.values()], members, users, groups };
  }),
);

/** Those who have all that a subject has: a group's members, or the credentials that share a user name. */
export function membersOf(cluster: Cluster, { kind, name }: Ref): Principal[] {
  const { members } = principalsOf(cluster);
  if (kind === 'Group') return members.get(name) ?? [];
  return kind === 'User' ? credentialsOf(cluster, name).flatMap((each) => principalOf(cluster, each) ?? []) : [];
}

export function principalOf(cluster: Cluster, subject: Ref): Principal | undefined {
  const { users, groups } = principalsOf(cluster);
  return (subject.kind === 'Group' ? groups : users).get(userNameOf(subject));
}

/** Ids spell the group x as Group//x, which is also how people type the group /x. The cluster tells which is meant. */
export function meantSubject(cluster: Cluster, typed: Ref): Ref {
  if (!typed.name.startsWith('/')) return typed;
  const plain = { ...typed, name: typed.name.slice(1) };
  return consultApart(() => !principalOf(cluster, typed) && principalOf(cluster, plain)).value ? plain : typed;
}

/** Whether the snapshot holds an object, or names a subject. */
export const exists = (cluster: Cluster, target: Ref): boolean =>
  isIamKind(target.kind)
    ? allGrants(cluster).some(({ source }) => source && isSameRef(refOf(source), target))
    : Boolean(cluster.find(target) || (isSubject(target) && principalOf(cluster, target)));

/** Some subjects and the known members of the groups among them, each once. Every count of subjects goes by this. */
export function withMembers(cluster: Cluster, subjects: Ref[]): { subject: Ref; asMemberOf?: string }[] {
  const { gaps } = consultApart(() => principalsOf(cluster));
  const groups = subjects.filter(({ kind }) => kind === 'Group');
  // Only these groups get members that no authenticator lists.
  if (groups.some(({ name }) => /^(system:(serviceaccounts|nodes|authenticated)|gardener.cloud:system:)/.test(name)))
    noteGaps(gaps);
  else if (groups[0]) listedMembers(cluster, groups[0]);
  const inherited = uniqueBy(subjects, refKey).flatMap((each) =>
    consultApart(() => membersOf(cluster, each)).value.map(({ subject }) => ({ subject, asMemberOf: each.name })),
  );
  return uniqueBy([...subjects.map((each) => ({ subject: canonical(each) })), ...inherited], ({ subject }) =>
    refKey(subject),
  );
}
