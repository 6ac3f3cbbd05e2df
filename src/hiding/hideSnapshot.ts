import type { ChangeSet, Edit } from '../model/changeSet';
import { groupOf } from '../model/kinds';
import { isLevel, PSA_LABELS, PSA_PREFIX } from '../model/level';
import type { CustomWorkload, KubeObject, Requirement } from '../model/objects';
import type { ApiResource, KindCoverage, Notice, Snapshot } from '../model/snapshot';
import { HIDDEN_SOURCE_NAME, sharedFields } from '../model/snapshot';
import { after } from '../model/text';
import * as known from '../model/wellKnown';
import { versionSign } from '../plugins/cloud/distribution';
import { isDeclarativeManager } from '../plugins/openshift/labelOwners';
import { hideAdmissionConfig } from './hideAdmissionConfig';
import { hideAudit } from './hideAudit';
import { hideManifestList } from './hideManifestList';
import { hidePolicyTerms } from './hidePolicyTerms';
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

const NOTICE_WORDS: Record<Notice['type'], string> = {
  unreadable: 'A file could not be read.',
  damaged: 'A file could not be read.',
  conflict: 'The files are of two clusters.',
  unrendered: 'A kustomization or chart is not rendered.',
  uninterpreted: 'An object may lead to rights or pods that are unknown.',
  refused: 'The API server would refuse an object.',
  malformed: 'A malformed object is left out.',
  unlisted: 'A custom kind was not listed.',
  duplicate: 'An object came twice.',
  note: 'Something was dropped or assumed on reading.',
  skipped: 'A file or entry bears on no answer.',
};

type Tree = Record<string, unknown>;

class ObjectHider {
  /** A pod finds a Deployment whose ReplicaSet was not read by that ReplicaSet's name. */
  private readonly replicaSets = new Map<string, string>();

  constructor(
    private readonly standIns: StandIns,
    objects: KubeObject[],
  ) {
    for (const { metadata } of objects) {
      const [hash, owner] = [metadata.labels?.[known.TEMPLATE_HASH_LABEL], metadata.ownerReferences?.[0]?.name];
      if (hash && owner?.endsWith(`-${hash}`))
        this.replicaSets.set(owner, `${standIns.name(owner.slice(0, -hash.length - 1))}-${this.value(hash)}`);
    }
  }

  walk(value: unknown, field: string, parent: Tree, kind: unknown): unknown {
    if (typeof value === 'string') return VOCABULARY.has(field) ? value : this.text(value, field, parent.kind ?? kind);
    if (Array.isArray(value)) return value.map((each) => this.walk(each, field, parent, kind));
    if (field === 'sysctls' && value !== true) return { name: (value as Tree).name };
    if (typeof value !== 'object' || value === null || field === 'os' || field === 'serviceAccountToken') return value;
    const entries = Object.entries(value);
    if (field === 'f:labels')
      return Object.fromEntries(entries.map(([key]) => [`f:${this.labelKey(key.slice(2))}`, {}]));
    if (field === 'paramKind')
      return Object.fromEntries(entries.map(([key, text]) => [key, text === true || this.text(text, key, undefined)]));
    if (field === 'seLinuxOptions') return Object.fromEntries(entries.map(([key, text]) => [key, this.value(text)]));
    if (field === 'labels' || field === 'matchLabels' || field === 'annotations') {
      const isFixed = (key: string) =>
        field === 'annotations' && !KEYED_BY_NAME.some((prefix) => key.startsWith(prefix));
      return Object.fromEntries(
        entries.map(([key, text]) => [
          isFixed(key) ? key : this.labelKey(key),
          key === known.PROJECT_LABEL && text !== true ? this.text(text, '', '') : this.value(text),
        ]),
      );
    }
    return Object.fromEntries(
      entries.map(([key, each]) => [
        key,
        this.walk(each, key, value as Tree, key === 'metadata' ? (value as Tree).kind : undefined),
      ]),
    );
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
    return (field === 'name' && kind === 'ReplicaSet' && this.replicaSets.get(text)) || standIns.name(text);
  }
}

/** Grantmap's own reasons name no object. A server's name the user. */
const hideCoverage = (
  { state, reason, namespaces, inferred, isOutage }: KindCoverage,
  standIns: StandIns,
): KindCoverage => ({
  state,
  reason:
    state === 'failed'
      ? `${isOutage ? 'not delivered' : 'refused'} by the server`
      : state === 'partial'
        ? undefined
        : reason,
  namespaces: namespaces?.map((name) => standIns.name(name)),
  inferred,
  isOutage,
});

const hideResources = (resources: ApiResource[] | undefined, standIns: StandIns) =>
  resources?.map(({ group = '', plural, kind, namespaced, shortNames, subresources }) => ({
    group: standIns.apiWord(group),
    plural: standIns.apiWord(plural),
    kind: kind && standIns.kindIn(group, kind),
    namespaced,
    subresources: subresources?.map((each) => standIns.apiWord(each)),
    shortNames: standIns.apiWord(`${group}/${plural}`) === `${group}/${plural}` ? shortNames : undefined,
  }));

/** The same cluster under other names. Snapshots that are hidden with one key can still be compared. */
export function hideSnapshot(snapshot: Snapshot, standIns: StandIns): Snapshot {
  const { source, objects, coverage, notices } = snapshot;
  for (const { kind, metadata } of objects)
    if (kind === 'Seed' || kind === 'ManagedSeed' || kind === 'Gardenlet') standIns.addSeed(metadata.name);
  const hider = new ObjectHider(standIns, objects);
  const sccNames = objects
    .flatMap(({ kind, metadata }) => (kind === 'SecurityContextConstraints' ? metadata.name : []))
    .sort();
  const ranked = (object: KubeObject) =>
    object.kind === 'SecurityContextConstraints'
      ? { nameOrder: sccNames.indexOf(object.metadata.name), ...object }
      : object;
  return {
    source: {
      ...source,
      name: HIDDEN_SOURCE_NAME,
      serverVersion: source.serverVersion?.match(/^v?\d+\.\d+\.\d+/)?.[0].concat(versionSign(source.serverVersion)),
      hiddenWith: source.hiddenWith ?? standIns.keyId,
      ...(source.whatIf && { whatIf: 'with changes whose names are hidden' }),
    },
    objects: objects.map(({ detail: _, ...object }) => hider.walk(ranked(object), '', {}, object.kind) as KubeObject),
    customWorkloads: snapshot.customWorkloads?.map((each) => ({
      ...(hider.walk(each, '', {}, each.kind) as CustomWorkload),
      apiVersion: `${standIns.apiWord(groupOf(each.apiVersion))}/v1`,
    })),
    customPolicies: snapshot.customPolicies?.map((each) => hidePolicyTerms(each, standIns)),
    fields: sharedFields(snapshot).filter((set) => set !== 'policyInputs'),
    assumptions: snapshot.assumptions,
    audit: snapshot.audit && hideAudit(snapshot.audit, standIns),
    coverage: Object.fromEntries(
      Object.entries(coverage).map(([kind, each]) => [kind, hideCoverage(each, standIns)]),
    ) as Snapshot['coverage'],
    ...(snapshot.admissionConfig && { admissionConfig: hideAdmissionConfig(snapshot.admissionConfig, standIns) }),
    resources: hideResources(snapshot.resources, standIns),
    customResources: hideResources(snapshot.customResources, standIns),
    listed: snapshot.listed && hideManifestList(snapshot.listed, standIns),
    notices: notices.map(({ type, kind, namespace, digest, installer }) => ({
      type,
      installer,
      digest,
      kind,
      namespace: namespace && standIns.name(namespace),
      message: `${NOTICE_WORDS[type]} The details are hidden, as they may hold names.`,
    })),
  };
}

export const hideRequirement = (requirement: Requirement, standIns: StandIns): Requirement =>
  new ObjectHider(standIns, []).walk(requirement, '', {}, undefined) as Requirement;

/** Its words can hold any name, so they give way to general ones. */
export function hideChanges({ edits, manual }: ChangeSet, standIns: StandIns): ChangeSet {
  const hider = new ObjectHider(standIns, []);
  const hide = (object: KubeObject | undefined) =>
    object && (hider.walk({ ...object, detail: undefined }, '', {}, object.kind) as KubeObject);
  const hideEdit = ({ before, after }: Edit): Edit => ({ before: hide(before), after: hide(after) });
  return {
    title: 'A proposed change',
    edits: edits.map(hideEdit),
    manual: manual?.map((step) => ({
      text: 'A step whose words are hidden, as they may hold names.',
      objects: step.objects.map((each) => standIns.ref(each)),
      edits: step.edits?.map(hideEdit),
      leaves: step.leaves?.map(({ user, group }) => ({ user: standIns.name(user), group: standIns.name(group) })),
    })),
  };
}
