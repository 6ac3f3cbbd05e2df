import { cached } from '../model/collections';
import { isLevel, PSA_LABELS, PSA_PREFIX } from '../model/level';
import { type ManagedBy, managedByProject, projectBehind } from '../model/managedBy';
import { memoizeEach } from '../model/memoize';
import type { KubeObject, Scc } from '../model/objects';
import { isRecord } from '../model/records';
import { after } from '../model/text';
import * as known from '../model/wellKnown';
import { isDeclarativeManager } from '../plugins/openshift/labelOwners';
import type { StandIns } from './standIns';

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
  'forbiddenSysctls',
  'userNamespaceLevel',
  'mountPath',
  'mountPropagation',
  'volumes',
  'os',
  'version',
  'gardenerAPIServer',
  'deletionTimestamp',
  'clientCertificateExpirationTimestamp',
  'bootstrap',
  'tool',
  'reconciles',
  'operations',
  'scope',
  'failurePolicy',
  'matchPolicy',
  'reinvocationPolicy',
  'validationActions',
  'parameterNotFoundAction',
  known.NODE_OS_LABEL,
  known.NODE_ARCH_LABEL,
]);
const API_VERSION = /^v\d+((alpha|beta)\d+)?$/;
const PROFILE = /^(runtime\/default|docker\/default|unconfined|\*|)$/;
const PLAIN_VALUE =
  /^(true|false|latest|v1\.\d+|rbac-defaults|managed|renew-kubeconfig|Reconcile|EnsureExists|[01]|\d+[/-]\d+(,\d+[/-]\d+)*|s\d+(:c\d+(,c\d+)*)?)$/;
const KEYED_BY_NAME = [
  known.APPARMOR_ANNOTATION_PREFIX,
  known.SECCOMP_ANNOTATION_PREFIX,
  known.SEED_LABEL_PREFIX,
  known.OLD_SEED_LABEL_PREFIX,
];

type Tree = Record<string, unknown>;

/** Puts stand-ins in the place of the names in an object. */
export class ObjectHider {
  /** A pod finds a Deployment whose ReplicaSet was not read by that ReplicaSet's name. */
  private readonly replicaSets = new Map<string, string>();
  /** By field. The parts that objects share stay shared, as the engine works out each of them once. */
  private readonly parts = new Map<string, Map<unknown, unknown>>();

  constructor(
    private readonly standIns: StandIns,
    objects: KubeObject[] = [],
  ) {
    for (const { metadata } of objects) {
      const [hash, owner] = [metadata.labels?.[known.TEMPLATE_HASH_LABEL], metadata.ownerReferences?.[0]?.name];
      if (hash && owner && !this.replicaSets.has(owner) && owner.endsWith(`-${hash}`))
        this.replicaSets.set(owner, `${standIns.name(owner.slice(0, -hash.length - 1))}-${this.value(hash)}`);
    }
  }

  object<O extends { kind: string; detail?: unknown }>({ detail: _, ...object }: O): O {
    return this.fields(object, object.kind) as O;
  }

  /** `kind` is that of the object which the record names. */
  private fields(record: Tree, kind: unknown): Tree {
    const hidden = { ...record };
    for (const field of Object.keys(record)) {
      const part = record[field];
      if (field === 'metadata' && isRecord(part)) hidden[field] = this.fields(part, record.kind);
      else hidden[field] = typeof part === 'object' ? this.shared(part, field) : this.walk(part, field, kind);
    }
    return hidden;
  }

  private shared(part: unknown, field: string): unknown {
    const hidden = cached(this.parts, field, () => new Map());
    return cached(hidden, part, () => this.walk(part, field));
  }

  replicaSetName(name: string): string {
    return this.replicaSets.get(name) ?? this.standIns.name(name);
  }

  walk(value: unknown, field: string, kind?: unknown): unknown {
    if (typeof value === 'string') return VOCABULARY.has(field) ? value : this.text(value, field, kind);
    if (Array.isArray(value)) return value.map((each) => this.walk(each, field));
    if (field === 'sysctls' && value !== true) return { name: (value as Tree).name };
    if (typeof value !== 'object' || value === null || field === 'os' || field === 'serviceAccountToken') return value;
    const project = field === 'managedBy' && projectBehind(value as ManagedBy);
    if (project) return managedByProject(this.standIns.name(project));
    if (field === 'f:labels')
      return Object.fromEntries(Object.entries(value).map(([key]) => [`f:${this.labelKey(key.slice(2))}`, {}]));
    if (field === 'paramKind')
      return Object.fromEntries(
        Object.entries(value).map(([key, text]) => [key, text === true || this.text(text, key, undefined)]),
      );
    if (field === 'seLinuxOptions')
      return Object.fromEntries(Object.entries(value).map(([key, text]) => [key, this.value(text)]));
    if (field === 'labels' || field === 'matchLabels' || field === 'annotations') {
      const isFixed = (key: string) =>
        field === 'annotations' && !KEYED_BY_NAME.some((prefix) => key.startsWith(prefix));
      return Object.fromEntries(
        Object.entries(value).map(([key, text]) => [
          isFixed(key) ? key : this.labelKey(key),
          key === known.PROJECT_LABEL && text !== true ? this.text(text, '', '') : this.value(text),
        ]),
      );
    }
    return this.fields(value as Tree, (value as Tree).kind);
  }

  private labelKey(key: string): string {
    if (PSA_LABELS.includes(key) || key === known.RUN_LEVEL_LABEL || key === known.NAMESPACE_NAME_LABEL) return key;
    const prefix = [...KEYED_BY_NAME, PSA_PREFIX].find((each) => key.startsWith(each));
    return prefix ? prefix + this.standIns.name(key.slice(prefix.length)) : this.standIns.name(key);
  }

  private value(text: string): string {
    // Among the keys of the last apply, a value is just `true`.
    if (typeof text !== 'string') return text;
    if (PLAIN_VALUE.test(text) || PROFILE.test(text) || isLevel(text)) return text;
    const profile = after(text, 'localhost/');
    return profile === undefined ? this.standIns.name(text) : `localhost/${this.standIns.name(profile)}`;
  }

  private text(text: string, field: string, kind: unknown): string {
    const { standIns } = this;
    if (field === 'kind') return standIns.kind(text);
    if (field === 'verbs' || field === 'apiGroups' || field === 'resources') return standIns.apiWord(text);
    if (field === 'apiVersion' || field === 'apiVersions')
      return text.replace(/[^/]+/g, (word) => (API_VERSION.test(word) ? word : standIns.apiWord(word)));
    if (field === 'expression') return standIns.name(text.trim());
    if (field === 'nonResourceURLs') return standIns.url(text);
    if (field === 'key') return this.labelKey(text);
    if (field === 'values' || field === 'seccompProfiles') return this.value(text);
    if (field === 'manager' && isDeclarativeManager(text))
      return standIns.name(text).replace(/(-operator)?$/, '-operator');
    return field === 'name' && kind === 'ReplicaSet' ? this.replicaSetName(text) : standIns.name(text);
  }
}

/** From one state of a live cluster to the next, most objects stay. A further Seed can change a name in any of them. */
const hiddenBefore = memoizeEach((_: StandIns, __: number) => new WeakMap<KubeObject, KubeObject>());

/** An object that was hidden before gives the same object again, so that what was worked out about it still holds. */
export function hideObjects(objects: KubeObject[], standIns: StandIns): KubeObject[] {
  const sccNames: string[] = [];
  for (const { kind, metadata } of objects)
    if (kind === 'Seed' || kind === 'ManagedSeed' || kind === 'Gardenlet') standIns.addSeed(metadata.name);
    else if (kind === 'SecurityContextConstraints') sccNames.push(metadata.name);
  sccNames.sort();
  const [hider, earlier] = [new ObjectHider(standIns, objects), hiddenBefore(standIns, standIns.seedCount)];
  const ranked = (object: KubeObject) =>
    object.kind === 'SecurityContextConstraints'
      ? { nameOrder: sccNames.indexOf(object.metadata.name), ...object }
      : object;
  // These two depend on other objects.
  const isOutdated = (object: KubeObject, hidden: KubeObject) =>
    object.kind === 'ReplicaSet'
      ? hidden.metadata.name !== hider.replicaSetName(object.metadata.name)
      : object.kind === 'SecurityContextConstraints' && (hidden as Scc).nameOrder !== (ranked(object) as Scc).nameOrder;
  return objects.map((object) => {
    let hidden = earlier.get(object);
    if (!hidden || isOutdated(object, hidden)) {
      hidden = hider.object(ranked(object));
      earlier.set(object, hidden);
    }
    return hidden;
  });
}
