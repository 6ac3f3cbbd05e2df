import { cached } from '../model/collections';
import { ofKind } from '../model/kindList';
import { isLevel, PSA_LABELS, PSA_PREFIX } from '../model/level';
import { type ManagedBy, managedByProject, projectBehind } from '../model/managedBy';
import { memoizeEach } from '../model/memoize';
import { ObjectMap } from '../model/objectMap';
import type { KubeObject } from '../model/objects';
import { ref } from '../model/ref';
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
  /** By field. The parts that objects share stay shared, as the engine works out each of them once. */
  private readonly parts = new Map<string, Map<unknown, unknown>>();

  constructor(private readonly standIns: StandIns) {}

  object<O extends { kind: string; detail?: unknown }>({ detail: _, ...object }: O): O {
    return this.fields(object) as O;
  }

  /** A pod finds a Deployment whose ReplicaSet was not read by that ReplicaSet's name, which must so keep its two parts. */
  podOfUnreadReplicaSet(pod: KubeObject, hash: string): KubeObject {
    const hidden = this.object(pod);
    const deployment = pod.metadata.ownerReferences?.[0]?.name.slice(0, -hash.length - 1) ?? '';
    const name = `${this.standIns.name(deployment)}-${this.value(hash)}`;
    hidden.metadata.ownerReferences = hidden.metadata.ownerReferences?.map((each, at) =>
      at ? each : { ...each, name },
    );
    return hidden;
  }

  private fields(record: Tree): Tree {
    const hidden = { ...record };
    for (const field of Object.keys(record)) {
      const part = record[field];
      // No two objects share their metadata.
      hidden[field] =
        typeof part === 'object' && field !== 'metadata' ? this.shared(part, field) : this.walk(part, field);
    }
    return hidden;
  }

  private shared(part: unknown, field: string): unknown {
    const hidden = cached(this.parts, field, () => new Map());
    return cached(hidden, part, () => this.walk(part, field));
  }

  walk(value: unknown, field: string): unknown {
    if (typeof value === 'string') return VOCABULARY.has(field) ? value : this.text(value, field);
    if (Array.isArray(value)) return value.map((each) => this.walk(each, field));
    if (field === 'sysctls' && value !== true) return { name: (value as Tree).name };
    if (typeof value !== 'object' || value === null || field === 'os' || field === 'serviceAccountToken') return value;
    const project = field === 'managedBy' && projectBehind(value as ManagedBy);
    if (project) return managedByProject(this.standIns.name(project));
    if (field === 'f:labels')
      return Object.fromEntries(Object.entries(value).map(([key]) => [`f:${this.labelKey(key.slice(2))}`, {}]));
    if (field === 'paramKind')
      return Object.fromEntries(
        Object.entries(value).map(([key, text]) => [key, text === true || this.text(text, key)]),
      );
    if (field === 'seLinuxOptions')
      return Object.fromEntries(Object.entries(value).map(([key, text]) => [key, this.value(text)]));
    if (field === 'labels' || field === 'matchLabels' || field === 'annotations') {
      const isFixed = (key: string) =>
        field === 'annotations' && !KEYED_BY_NAME.some((prefix) => key.startsWith(prefix));
      return Object.fromEntries(
        Object.entries(value).map(([key, text]) => [
          isFixed(key) ? key : this.labelKey(key),
          key === known.PROJECT_LABEL && text !== true ? this.text(text, '') : this.value(text),
        ]),
      );
    }
    return this.fields(value as Tree);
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

  private text(text: string, field: string): string {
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
    return standIns.name(text);
  }
}

/** What an object's hidden form depends on besides itself: an SCC's place among the names, or a pod's template hash. */
type Basis = number | string | undefined;

function basesAmong(objects: KubeObject[]): (object: KubeObject) => Basis {
  const sccNames = ofKind(objects, 'SecurityContextConstraints')
    .map(({ metadata }) => metadata.name)
    .sort();
  const replicaSets = new ObjectMap(ofKind(objects, 'ReplicaSet'));
  return ({ kind, metadata: { name, namespace, labels, ownerReferences } }) => {
    if (kind === 'SecurityContextConstraints') return sccNames.indexOf(name);
    const [hash, owner] = [labels?.[known.TEMPLATE_HASH_LABEL], ownerReferences?.[0]];
    const isNamedByHash = hash && owner?.kind === 'ReplicaSet' && owner.name.endsWith(`-${hash}`);
    return isNamedByHash && !replicaSets.get(ref(owner.kind, owner.name, namespace)) ? hash : undefined;
  };
}

/** From one state of a live cluster to the next, most objects stay. A further Seed can change a name in any of them. */
const hiddenBefore = memoizeEach(
  (_: StandIns, __: number) => new WeakMap<KubeObject, { hidden: KubeObject; basis: Basis }>(),
);

/** An object that was hidden before gives the same object again, so that what was worked out about it still holds. */
export function hideObjects(objects: KubeObject[], standIns: StandIns): KubeObject[] {
  for (const { kind, metadata } of objects)
    if (kind === 'Seed' || kind === 'ManagedSeed' || kind === 'Gardenlet') standIns.addSeed(metadata.name);
  const [hider, basisOf] = [new ObjectHider(standIns), basesAmong(objects)];
  const earlier = hiddenBefore(standIns, standIns.tokenCount);
  return objects.map((object) => {
    const [last, basis] = [earlier.get(object), basisOf(object)];
    if (last && last.basis === basis) return last.hidden;
    const hidden =
      typeof basis === 'string'
        ? hider.podOfUnreadReplicaSet(object, basis)
        : hider.object(basis === undefined ? object : { nameOrder: basis, ...object });
    earlier.set(object, { hidden, basis });
    return hidden;
  });
}
