import { groupBy } from '../model/collections';
import { memoize } from '../model/memoize';
import type { Ref } from '../model/ref';
import { hasUserName, userNameOf } from '../model/subjects';
import type { Identity } from './plugins';

interface Scoped {
  subject: Ref;
  /** None is cluster-wide. */
  namespace: string | undefined;
}

const NONE: never[] = [];

/** From this many on, a list is worth an index. */
const MANY = 32;

const byScope = memoize((entries: Scoped[]) => groupBy(entries, ({ namespace }) => namespace));

/** Those of a list that apply in a namespace: the cluster-wide ones and its own. */
export function applyingIn<T extends Scoped>(entries: T[], namespace: string | undefined): T[] {
  if (entries.length < MANY) return entries.filter((each) => !each.namespace || each.namespace === namespace);
  const scopes = byScope(entries) as Map<string | undefined, T[]>;
  return (scopes.get(undefined) ?? NONE).concat((namespace && scopes.get(namespace)) || NONE);
}

/** Entries by a name. Most names have one, which then takes no list. */
class ByName<T extends Scoped> {
  private readonly all = new Map<string, T | T[]>();

  add(name: string, entry: T): void {
    const known = this.all.get(name);
    if (!known) this.all.set(name, entry);
    // Short lists are copied, because one that grows by push keeps room for 16 more.
    else if (Array.isArray(known) && known.length >= MANY) known.push(entry);
    else this.all.set(name, (NONE as T[]).concat(known, entry));
  }

  get(name: string | undefined): T[] {
    const known = name === undefined ? undefined : this.all.get(name);
    return !known ? NONE : Array.isArray(known) ? known : [known];
  }
}

/** Finds entries by whom they name. An account is filed under its user name, as the authorizer matches it. */
export class SubjectIndex<T extends Scoped> {
  private readonly users = new ByName<T>();
  private readonly groups = new ByName<T>();

  constructor(entries: Iterable<T> = []) {
    for (const each of entries) this.add(each);
  }

  add(each: T): void {
    (each.subject.kind === 'Group' ? this.groups : this.users).add(userNameOf(each.subject), each);
  }

  naming(subject: Ref): T[] {
    return (subject.kind === 'Group' ? this.groups : this.users).get(userNameOf(subject));
  }

  namingUser(name: string | undefined): T[] {
    return this.users.get(name);
  }

  /** Everything that the identity holds, in any scope. */
  held(identity: Identity): T[] {
    const lists = this.lists(identity);
    return lists.length > 1 ? (NONE as T[]).concat(...lists) : (lists[0]?.slice() ?? []);
  }

  heldIn(identity: Identity, namespace: string | undefined): T[] {
    const held: T[] = [];
    for (const list of this.lists(identity))
      for (const each of list.length < MANY ? list : applyingIn(list, namespace))
        if (!each.namespace || each.namespace === namespace) held.push(each);
    return held;
  }

  private lists({ user, groups }: Identity): T[][] {
    const own = this.users.get(user);
    const lists = own.length ? [own] : [];
    for (const name of groups) {
      const list = this.groups.get(name);
      if (list.length) lists.push(list);
    }
    return lists;
  }
}

const indexOf = memoize((entries: Scoped[]) => new SubjectIndex(entries));

/** As `SubjectIndex.held`. Most namespaces have a handful of grants, where an index would cost more than it saves. */
export function heldAmong<T extends Scoped>(entries: T[], identity: Identity): T[] {
  if (entries.length >= MANY) return indexOf(entries).held(identity) as T[];
  const { user, groups } = identity;
  const held: T[] = [];
  if (user !== undefined)
    for (const each of entries) if (each.subject.kind !== 'Group' && hasUserName(each.subject, user)) held.push(each);
  for (const name of groups)
    for (const each of entries) if (each.subject.kind === 'Group' && each.subject.name === name) held.push(each);
  return held;
}
