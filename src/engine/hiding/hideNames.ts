import { isKind } from '../../model/kinds';
import { isLevel, PSA_PREFIX } from '../../model/level';
import type { KubeObject } from '../../model/objects';
import type { Snapshot } from '../../model/snapshot';
import { after } from '../../model/text';
import * as known from '../../model/wellKnown';
import { Cluster } from '../cluster';
import type { Aliases } from './aliases';
import { publicNames } from './publicNames';

const SORTS: Record<string, string> = {
  Namespace: 'namespace',
  ServiceAccount: 'account',
  User: 'user',
  Group: 'group',
  Role: 'role',
  ClusterRole: 'role',
  RoleBinding: 'binding',
  ClusterRoleBinding: 'binding',
  SecurityContextConstraints: 'scc',
  Seed: 'site',
  ManagedSeed: 'site',
  Shoot: 'shoot',
  Pod: 'pod',
};
const sortOf = (kind: unknown) =>
  typeof kind === 'string' && Object.hasOwn(SORTS, kind) ? (SORTS[kind] as string) : 'workload';

/** Fields that hold words of the API rather than names. Every other text is replaced, so a new field is hidden by default. */
const VOCABULARY = new Set([
  'apiVersion',
  'type',
  'operator',
  'phase',
  'status',
  'reason',
  'procMount',
  'add',
  'drop',
  'allowedCapabilities',
  'defaultAddCapabilities',
  'requiredDropCapabilities',
  'allowedUnsafeSysctls',
  'volumes',
  'os',
  'version',
  'gardenerAPIServer',
  'deletionTimestamp',
]);
const FIELD_SORTS: Record<string, string> = {
  namespace: 'namespace',
  users: 'user',
  groups: 'group',
  seedName: 'site',
  serviceAccountName: 'account',
  serviceAccount: 'account',
  nodeName: 'node',
  apiGroups: 'api',
  manager: 'manager',
  path: 'path',
  host: 'host',
  uid: 'uid',
};
const PROFILE = /^(runtime\/default|docker\/default|unconfined|\*|)$/;
const PLAIN_VALUE = /^(true|false|latest|v1\.\d+|rbac-defaults|Reconcile|EnsureExists|\d+[/-]\d+)$/;
const KEYED_BY_NAME = [
  known.APPARMOR_ANNOTATION_PREFIX,
  known.SECCOMP_ANNOTATION_PREFIX,
  known.SEED_LABEL_PREFIX,
  known.OLD_SEED_LABEL_PREFIX,
];

type Tree = Record<string, unknown>;

class Hider {
  constructor(private readonly aliases: Aliases) {}

  /** Keeps what decides whether a rule matches: wildcards, the subresource and upper case. */
  resource(spelled: string): string {
    const [plural = '', ...rest] = spelled.split('/');
    const alias = this.aliases.isKept(plural.toLowerCase())
      ? plural
      : this.aliases.of(plural, /[A-Z]/.test(plural) ? 'Resource' : 'resource');
    return [alias, ...rest.map((each) => this.aliases.of(each, 'subresource'))].join('/');
  }

  private url(url: string): string {
    if (this.aliases.isKept(url)) return url;
    return url.replace(/[^/*]+/g, (segment) =>
      this.aliases.isKept(`/${segment}`) ? segment : this.aliases.of(segment, 'url'),
    );
  }

  private labelKey(key: string): string {
    if (key.startsWith(PSA_PREFIX) || /^rbac\.authorization\.k8s\.io\/aggregate-to-(admin|edit|view)$/.test(key))
      return key;
    const prefix = KEYED_BY_NAME.find((each) => key.startsWith(each));
    if (prefix) return prefix + this.aliases.of(key.slice(prefix.length), 'name');
    return `${key.includes('aggregate-to-') ? 'aggregate-to-' : ''}${this.aliases.of(key, 'label')}`;
  }

  private value(text: string): string {
    if (PLAIN_VALUE.test(text) || PROFILE.test(text) || isLevel(text)) return text;
    const profile = after(text, 'localhost/');
    return profile === undefined ? this.aliases.of(text, 'value') : `localhost/${this.aliases.of(profile, 'profile')}`;
  }

  private text(text: string, field: string, parent: Tree, kind: unknown): string {
    if (field === 'kind')
      return isKind(text) || text === 'User' || text === 'Node' ? text : this.aliases.of(text, 'Kind');
    if (field === 'verbs')
      return this.aliases.isKept(text.toLowerCase())
        ? text
        : this.aliases.of(text, /[A-Z]/.test(text) ? 'Verb' : 'verb');
    if (field === 'resources') return this.resource(text);
    if (field === 'nonResourceURLs') return this.url(text);
    if (field === 'key') return this.labelKey(text);
    if (field === 'values' || field === 'seccompProfiles') return this.value(text);
    return this.aliases.of(text, field === 'name' ? sortOf(parent.kind ?? kind) : (FIELD_SORTS[field] ?? 'name'));
  }

  walk(value: unknown, field: string, parent: Tree, kind: unknown): unknown {
    if (typeof value === 'string') return VOCABULARY.has(field) ? value : this.text(value, field, parent, kind);
    if (Array.isArray(value)) return value.map((each) => this.walk(each, field, parent, kind));
    if (field === 'sysctls') return { name: (value as Tree).name };
    if (typeof value !== 'object' || value === null || field === 'os' || field === 'fieldsV1') return value;
    const entries = Object.entries(value);
    if (field === 'labels' || field === 'matchLabels' || field === 'annotations') {
      const isFixed = (key: string) =>
        field === 'annotations' && !KEYED_BY_NAME.some((prefix) => key.startsWith(prefix));
      return Object.fromEntries(
        entries.map(([key, text]) => [isFixed(key) ? key : this.labelKey(key), this.value(text)]),
      );
    }
    const owner = field === 'metadata' ? kind : undefined;
    return Object.fromEntries(
      entries.map(([key, each]) => [
        key,
        this.walk(each, key, value as Tree, key === 'metadata' ? (value as Tree).kind : owner),
      ]),
    );
  }
}

/** The same cluster under other names. Two snapshots that share `aliases` can still be compared. */
export function hideNames(snapshot: Snapshot, aliases: Aliases): Snapshot {
  for (const name of publicNames(new Cluster(snapshot))) aliases.keep(name);
  // An object's own kind gives the best stand-in, so objects come before references to them.
  const order = [
    'Seed',
    'Namespace',
    'ServiceAccount',
    'SecurityContextConstraints',
    'Deployment',
    'Shoot',
    'ClusterRole',
    'Role',
  ];
  for (const kind of order) {
    for (const { metadata } of snapshot.objects.filter((object) => object.kind === kind))
      aliases.of(metadata.name, sortOf(kind));
  }
  for (const { metadata } of snapshot.objects) {
    // A pod finds its Deployment by the name of its ReplicaSet.
    const [hash, owner] = [metadata.labels?.[known.TEMPLATE_HASH_LABEL], metadata.ownerReferences?.[0]?.name];
    if (!hash || !owner?.endsWith(`-${hash}`)) continue;
    aliases.derive(hash, aliases.next('revision'));
    aliases.derive(
      owner,
      `${aliases.of(owner.slice(0, -hash.length - 1), 'workload')}-${PLAIN_VALUE.test(hash) ? hash : aliases.of(hash, 'value')}`,
    );
  }
  const hider = new Hider(aliases);
  const coverage = Object.entries(snapshot.coverage).map(([kind, { state, reason, namespaces }]) => [
    kind,
    {
      state,
      reason: state === 'failed' ? 'refused by the server' : state === 'missing' ? reason : undefined,
      namespaces: namespaces?.map((name) => aliases.of(name, 'namespace')),
    },
  ]);
  return {
    source: {
      ...snapshot.source,
      name: 'Cluster (names hidden)',
      serverVersion: snapshot.source.serverVersion?.match(/^v?\d+\.\d+\.\d+/)?.[0],
    },
    objects: snapshot.objects.map((object) => hider.walk(object, '', {}, object.kind) as KubeObject),
    coverage: Object.fromEntries(coverage),
    resources: snapshot.resources?.map(({ group = '', plural, namespaced, shortNames, subresources }) => ({
      group: aliases.of(group, 'api'),
      plural: hider.resource(plural),
      namespaced,
      subresources: subresources?.map((each) => aliases.of(each, 'subresource')),
      shortNames: aliases.isKept(group) || !group ? shortNames : undefined,
    })),
    notices: snapshot.notices.map(({ type }) => ({ type, message: 'Hidden, as it may hold names.' })),
  };
}
