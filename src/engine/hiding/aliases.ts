import { cached } from '../../model/collections';
import { account, accountOfUser, userNameOf } from '../../model/subjects';
import { after } from '../../model/text';
import { ALL_ACCOUNTS, GARDENLET_PREFIX } from '../../model/wellKnown';

/** Parts of a name that some answer depends on. What follows each prefix is a name of the given sort. */
const WRAPPERS: [prefix: string, sort: string][] = [
  [`${ALL_ACCOUNTS}:`, 'namespace'],
  [GARDENLET_PREFIX, 'site'],
  ['system:openshift:scc:', 'scc'],
  ['system:node:', 'node'],
  ['seed-', 'site'],
];
const KEPT_PREFIX = /^(system:|openshift-|kube-|extension-)/;
const KEPT_WORD = /controller|operator/;

/** One stand-in for each name, wherever it occurs, so that whatever matched before still matches. */
export class Aliases {
  private readonly known = new Map<string, string>();
  private readonly serials = new Map<string, number>();

  /** Leaves a name as it is, unless it already has a stand-in. */
  keep(name: string): void {
    this.derive(name, name);
  }

  isKept(name: string): boolean {
    return this.known.get(name) === name;
  }

  /** Fixes the stand-in of a name that is built from another. */
  derive(name: string, alias: string): void {
    if (!this.known.has(name)) this.known.set(name, alias);
  }

  of(name: string, sort: string): string {
    return name === '' || name === '*' ? name : cached(this.known, name, () => this.invent(name, sort));
  }

  /** A plain stand-in, for what no answer reads more closely. */
  next(sort: string): string {
    const serial = (this.serials.get(sort) ?? 0) + 1;
    this.serials.set(sort, serial);
    return this.known.has(`${sort}-${serial}`) ? this.next(sort) : `${sort}-${serial}`;
  }

  private invent(name: string, sort: string): string {
    const named = accountOfUser(name);
    if (named) return userNameOf(account(this.of(named.namespace ?? '', 'namespace'), this.of(named.name, 'account')));
    for (const [prefix, inner] of WRAPPERS) {
      const rest = after(name, prefix);
      if (rest) return prefix + this.of(rest, inner);
    }
    const prefix = name.match(KEPT_PREFIX)?.[0] ?? (name.includes(':') ? 'custom:' : '');
    const word = name.endsWith('-controller') ? '-controller' : KEPT_WORD.test(name) ? '-operator' : '';
    return `${prefix}${this.next(sort)}${word}${name.includes('*') ? '*' : ''}`;
  }
}
