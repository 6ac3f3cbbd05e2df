import { type Ref, ref } from './ref';
import { after } from './text';
import {
  ACCOUNT_USER_PREFIX,
  ALL_ACCOUNTS,
  ANONYMOUS,
  AUTHENTICATED,
  GARDENLET_PREFIX,
  UNAUTHENTICATED,
} from './wellKnown';

export const user = (name: string): Ref => ref('User', name);
export const group = (name: string): Ref => ref('Group', name);
export const account = (namespace: string | undefined, name: string): Ref => ref('ServiceAccount', name, namespace);

/** `join` gives one piece of text, where a template would keep its parts too. Indexes hold many of these. */
export const userNameOf = ({ kind, namespace, name }: Ref): string =>
  kind === 'ServiceAccount' ? [ACCOUNT_USER_PREFIX, String(namespace), ':', name].join('') : name;

/** As `userNameOf(subject) === name`, without making the text. */
export function hasUserName({ kind, namespace = '', name: own }: Ref, name: string): boolean {
  if (kind !== 'ServiceAccount') return own === name;
  return (
    name.length === ACCOUNT_USER_PREFIX.length + namespace.length + 1 + own.length &&
    name.endsWith(own) &&
    name === `${ACCOUNT_USER_PREFIX}${namespace}:${own}`
  );
}

export function accountOfUser(userName: string): Ref | undefined {
  const [namespace, name, extra] = after(userName, ACCOUNT_USER_PREFIX)?.split(':') ?? [];
  return namespace && name && extra === undefined ? account(namespace, name) : undefined;
}

/** A User subject that spells an account's user name is that account. */
export const canonical = (subject: Ref): Ref => (subject.kind === 'User' && accountOfUser(subject.name)) || subject;

export const accountGroup = (namespace: string | undefined): string => `${ALL_ACCOUNTS}:${namespace}`;
export const namespaceOfGroup = (name: string): string | undefined => after(name, `${ALL_ACCOUNTS}:`);

export const isAnonymous = ({ kind, name }: Ref): boolean =>
  (kind === 'User' && name === ANONYMOUS) || (kind === 'Group' && name === UNAUTHENTICATED);

/** A group that holds everyone, or every account. */
export const isEveryone = ({ kind, name }: Ref): boolean =>
  kind === 'Group' && (name === AUTHENTICATED || name === ALL_ACCOUNTS);

export const seedOfGardenlet = ({ kind, name }: Ref): string | undefined =>
  kind === 'User' ? after(name, GARDENLET_PREFIX) : undefined;
