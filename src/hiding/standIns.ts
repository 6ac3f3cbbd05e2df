import { blake2s } from '@noble/hashes/blake2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { KNOWN_RESOURCES } from '../apiserver/knownResources';
import { cached } from '../model/collections';
import { REFERENCED_KINDS } from '../model/gardenObjects';
import { isIamKind, PLACEHOLDER } from '../model/iam';
import { isKind } from '../model/kinds';
import { pluralsOf } from '../model/names';
import type { Ref } from '../model/ref';
import { ref } from '../model/ref';
import { accountOfUser, userNameOf } from '../model/subjects';
import { after } from '../model/text';
import { ALL_ACCOUNTS, BOOTSTRAP_ACCOUNT_PREFIX, GARDENLET_PREFIX, NODE_PREFIX } from '../model/wellKnown';
import {
  BOOTSTRAP_BINDING_PREFIX,
  BUCKET_SECRET_PREFIX,
  bootstrapToken,
  SEED_NAMESPACE_PREFIX,
  SHOOT_OBJECTS,
} from '../plugins/gardener/names';
import { HIDDEN_GROUPS } from '../sensitive/indirect';
import { PUBLIC_API_WORDS, PUBLIC_NAMES, PUBLIC_URL_PARTS } from './publicNames';

/** Some answer depends on each of these, and what follows it is a name of its own. */
const WRAPPERS = [
  `${ALL_ACCOUNTS}:`,
  GARDENLET_PREFIX,
  'system:openshift:scc:',
  NODE_PREFIX,
  SEED_NAMESPACE_PREFIX,
  BUCKET_SECRET_PREFIX,
  BOOTSTRAP_BINDING_PREFIX,
  BOOTSTRAP_ACCOUNT_PREFIX,
  'self-hosted-shoot-',
];
const SUFFIXES = SHOOT_OBJECTS.map(({ suffix }) => suffix).filter(Boolean);
const KEPT_PREFIX = /^(system:|eks:|openshift-|kube-|extension-)/;

/** Without vowels, so that no stand-in spells a word. Ten of these tell 300,000 names apart in 9,998 of 10,000 clusters. */
const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';
const LENGTH = 10;
const STAND_IN = `[aA]non-[${ALPHABET}]{${LENGTH}}`;
/** Gardener names the Secret of a Shoot's issuer after its project and its UID. */
const WITH_UID = new RegExp(`^(.+)--([0-9a-f-]{36}|${STAND_IN})$`);
const IS_STAND_IN = new RegExp(
  `^(system:|eks:|openshift-|kube-|extension-|custom:)?(aggregate-to-)?${STAND_IN}(-controller|-operator)?\\*?(-${STAND_IN})?(${PLACEHOLDER.source})?$`,
);

/**
 * One stand-in for each name, wherever it occurs, so that whatever matched before still matches. It follows from the
 * name and the key alone, and a stand-in stands for itself.
 */
export class StandIns {
  readonly keyId: string;
  private readonly key: Uint8Array;
  private readonly known = new Map<string, string>();

  private readonly wholeNames = new Map<string, string>();
  private readonly realNames = new Map<string, string>();
  private readonly tokens = new Map<string, string>();

  constructor(secret: string) {
    this.key = blake2s(utf8ToBytes(secret));
    this.keyId = this.digest('');
  }

  name(name: string): string {
    return cached(this.wholeNames, name, () => {
      const standIn = this.standInFor(name);
      if (standIn !== name) this.realNames.set(standIn, name);
      return standIn;
    });
  }

  /** Rises with each further Seed. */
  get tokenCount(): number {
    return this.tokens.size;
  }

  realName(standIn: string): string {
    return this.realNames.get(standIn) ?? standIn;
  }

  private standInFor(name: string): string {
    if (PUBLIC_NAMES.has(name)) return name;
    const named = accountOfUser(name);
    if (named) return userNameOf(this.ref(named));
    const wrapper = WRAPPERS.find((prefix) => after(name, prefix));
    if (wrapper) return wrapper + this.name(name.slice(wrapper.length));
    const suffix = SUFFIXES.find((each) => name.endsWith(each));
    if (suffix) return this.name(name.slice(0, -suffix.length)) + suffix;
    const [, project, uid] = name.match(WITH_UID) ?? [];
    return project && uid ? `${this.name(project)}--${this.of(uid)}` : (this.tokens.get(name) ?? this.of(name));
  }

  /** The name of a Seed's bootstrap token is a digest of the Seed's, so its stand-in must be that of the Seed's stand-in. */
  addSeed(seed: string): void {
    const real = bootstrapToken(seed).name;
    if (this.tokens.has(real)) return;
    const hidden = bootstrapToken(this.name(seed)).name;
    this.tokens.set(real, hidden).set(hidden, hidden);
    if (real !== hidden) this.known.set(real, hidden);
    this.wholeNames.clear();
  }

  ref({ kind, name, namespace }: Ref): Ref {
    return ref(this.kind(kind), this.name(name), namespace && this.name(namespace));
  }

  kind(kind: string): string {
    return isKind(kind) ||
      isIamKind(kind) ||
      ['User', 'Node', 'ClusterServiceVersion', 'Template', 'ManagedSeedSet', ...REFERENCED_KINDS].includes(kind)
      ? kind
      : this.of(kind);
  }

  /** The kinds of the platforms' own APIs are public, read or not. */
  kindIn(group: string, kind: string): string {
    const plurals = pluralsOf(kind);
    return KNOWN_RESOURCES.some((each) => each.group === group && plurals.includes(each.plural))
      ? kind
      : this.kind(kind);
  }

  /** A verb, an API group, or a resource with its subresource. */
  apiWord(spelled: string): string {
    return spelled.replace(/[^/]+/g, (word) =>
      PUBLIC_API_WORDS.has(word.toLowerCase()) ? word : (HIDDEN_GROUPS.get(word) ?? this.of(word)),
    );
  }

  url(url: string): string {
    return url.replace(/[^/*]+/g, (part) => (PUBLIC_URL_PARTS.has(part) ? part : this.of(part)));
  }

  /** Whether this very text has been given a stand-in. */
  hasHidden(text: string): boolean {
    const wrapper = WRAPPERS.find((prefix) => after(text, prefix)) ?? '';
    return this.known.has(text.slice(wrapper.length));
  }

  /** The text with the real name for each stand-in that has been given out. */
  reveal(text: string): string {
    let revealed = text;
    for (const [real, standIn] of this.known)
      if (text.includes(standIn)) revealed = revealed.replaceAll(standIn, () => real);
    return revealed;
  }

  private of(text: string): string {
    if (text === '' || text === '*' || IS_STAND_IN.test(text)) return text;
    return cached(this.known, text, () => this.invent(text));
  }

  /** Keeps the traits that checks go by: a platform's prefix, a colon, upper case, a controller's name, a star, a placeholder. */
  private invent(text: string): string {
    const prefix = text.match(KEPT_PREFIX)?.[0] ?? (text.includes(':') ? 'custom:' : '');
    const label = text.includes('aggregate-to-') ? 'aggregate-to-' : '';
    const suffix = text.endsWith('-controller') ? '-controller' : /controller|operator/.test(text) ? '-operator' : '';
    const stem = `${/[A-Z]/.test(text) ? 'Anon' : 'anon'}-${this.digest(text)}`;
    return prefix + label + stem + suffix + (text.includes('*') ? '*' : '') + (text.match(PLACEHOLDER)?.[0] ?? '');
  }

  private digest(text: string): string {
    const bytes = blake2s(utf8ToBytes(text), { key: this.key, dkLen: LENGTH });
    return Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join('');
  }
}
