import type { Hide } from '../../answers/params';
import { flagParam, textParam } from '../../answers/params';
import type { Cluster } from '../../apiserver/cluster';
import { principalsOf } from '../../apiserver/principals';
import { present, unique } from '../../model/collections';
import { deriveIndex } from '../../model/derive';
import { joinGroups } from '../../model/questionWords';
import { fullName } from '../../model/ref';
import { likelyWord } from '../../model/similar';
import { account, accountOfUser, userNameOf } from '../../model/subjects';

export { joinGroups };

const knownNames = deriveIndex((cluster: Cluster) => {
  const { principals, members } = principalsOf(cluster);
  const subjects = principals.map(({ subject }) => subject);
  const groups = subjects.filter(({ kind }) => kind === 'Group').map(({ name }) => name);
  return {
    accounts: subjects.filter(({ namespace }) => namespace),
    users: new Set(subjects.filter(({ kind }) => kind !== 'Group').map(userNameOf)),
    groups: new Set([...groups, ...members.keys()]),
  };
});

export const isKnownGroup = (cluster: Cluster, name: string): boolean => knownNames(cluster).groups.has(name);

export const likelyGroup = (cluster: Cluster, typed: string): string | undefined =>
  likelyWord(typed, knownNames(cluster).groups);

/** The accounts that a name spells in some other way: NAME, NS:NAME, NS/NAME, or with a typo in the prefix. */
function accountsSpelledBy(cluster: Cluster, typed: string): string[] {
  const [name, namespace] = typed.split(/[:/]/).reverse();
  return knownNames(cluster)
    .accounts.filter((each) => each.name === name && (!namespace || each.namespace === namespace))
    .map(userNameOf);
}

/** None where the snapshot shows this very user. Otherwise, whom the name may have meant. */
export function likelyUsers(cluster: Cluster, typed: string): string[] | undefined {
  const { users, accounts } = knownNames(cluster);
  if (users.has(typed)) return undefined;
  const spelled = accountsSpelledBy(cluster, typed);
  if (spelled.length) return spelled;
  const nearShort = typed.includes('/') && likelyWord(typed, accounts.map(fullName));
  if (nearShort) return accountsSpelledBy(cluster, nearShort);
  const nearAccount = likelyWord(typed, unique(accounts.map(({ name }) => name)));
  const [near, named] = [likelyWord(typed, users), accountOfUser(typed)?.name ?? nearAccount];
  return near ? [near] : named ? accountsSpelledBy(cluster, named) : [];
}

const QUOTED = /^"(?:[^"\\]|\\["\\])*"$/;

/**
 * Groups are separated by commas, yet their names may hold commas and spaces. So quotes come first, then the longest
 * name that the cluster knows, then a distinguished name such as cn=ops,dc=corp.
 */
export function splitGroups(cluster: Cluster, typed: string): string[] {
  const parts = typed.match(/\s*"(?:[^"\\]|\\.)*"\s*|[^,]+/g) ?? [];
  const groups: string[] = [];
  for (let start = 0; start < parts.length; ) {
    const joined = (end: number) => parts.slice(start, end).join(',').trim();
    let end = parts.findLastIndex((_, last) => last >= start && isKnownGroup(cluster, joined(last + 1))) + 1;
    if (!end) {
      const continues = (part = '') => /^\s*(?!cn=)\w+=/i.test(part) && /^\w+=/.test(joined(start + 1));
      for (end = start + 1; continues(parts[end]); ) end++;
    }
    const name = joined(end);
    const spaced = isKnownGroup(cluster, name) ? [] : name.split(/\s+/);
    if (QUOTED.test(name)) groups.push(name.slice(1, -1).replace(/\\(.)/g, '$1'));
    else groups.push(...(spaced.length && spaced.every((each) => isKnownGroup(cluster, each)) ? spaced : [name]));
    start = end;
  }
  return groups.filter(present);
}

/** Whether the cluster has this account, or has its namespace and does not show which accounts are in it. */
function mayHaveAccount(cluster: Cluster, namespace: string, name: string): boolean {
  const { users, accounts } = knownNames(cluster);
  if (users.has(userNameOf(account(namespace, name)))) return true;
  const isUnread = !cluster.coverage.showsStored('ServiceAccount', namespace);
  return isUnread && accounts.some((each) => each.namespace === namespace);
}

/** Screens write an account as NAMESPACE/NAME. That is a user's name too, and a user whom the cluster shows comes first. */
export function userShownAs(cluster: Cluster, typed: string): string {
  const [, namespace, name] = typed.match(/^([^:/]+)\/([^:/]+)$/) ?? [];
  const isAccount =
    namespace && name && !knownNames(cluster).users.has(typed) && mayHaveAccount(cluster, namespace, name);
  return isAccount ? userNameOf(account(namespace, name)) : typed;
}

const hideUser: Hide = (typed, { standIns, real }) => {
  const [, namespace = '', separator, name = ''] = typed.match(/^([^:/]+)([:/])([^:/]+)$/) ?? [];
  const isAccount =
    name &&
    !knownNames(real).users.has(typed) &&
    mayHaveAccount(real, standIns.realName(namespace), standIns.realName(name));
  return isAccount ? `${standIns.name(namespace)}${separator}${standIns.name(name)}` : standIns.name(typed);
};

export const CALLER_PARAMS = {
  as: textParam(hideUser),
  /** The page takes NAMESPACE/NAME for an account. The command line, like kubectl, does not. */
  shortAccounts: flagParam,
  groups: textParam((typed, { standIns, real }) =>
    joinGroups(splitGroups(real, typed).map((name) => standIns.name(name))),
  ),
};
