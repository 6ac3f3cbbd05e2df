import { PSA_PREFIX } from '../../model/level';
import type * as Kube from '../../model/objects';
import type { Ref } from '../../model/ref';
import * as known from '../../model/wellKnown';
import { ADMISSION_SHAPES } from './admissionShapes';
import { conditions, metadata, only, ownerReferences, selector } from './commonShapes';
import { GARDEN_SHAPES } from './gardenShapes';
import { podAnnotations, podSpec, podTemplate, seLinuxShape } from './podShapes';
import { evenIfEmpty, flag, keepIf, list, number, object, record, type Shape, text, texts, unlessEmpty } from './shape';

const phase = object<{ phase?: string }>({ phase: text });

const ownedLabels = record(
  () => ({}),
  (key) => key.startsWith(`f:${PSA_PREFIX}`),
);
const labelOwner = keepIf(
  object<Kube.FieldOwner>({
    manager: text,
    fieldsV1: unlessEmpty(object({ 'f:metadata': unlessEmpty(object({ 'f:labels': ownedLabels })) })),
  }),
  (owner) => owner.manager && owner.fieldsV1,
);

const rbacMetadata = {
  labels: only(known.BOOTSTRAP_LABEL, known.ADDON_MODE_LABEL),
  annotations: only(known.DEPRECATION_ANNOTATION, ...known.PLATFORM_ANNOTATIONS),
};

export const rules = list(
  object<Kube.Rule>({ verbs: texts, apiGroups: texts, resources: texts, resourceNames: texts, nonResourceURLs: texts }),
);

export const refList = list(object<Ref>({ kind: text, name: text, namespace: text }, ['kind', 'name']));

const binding = object<Kube.Binding>(
  {
    metadata: metadata(rbacMetadata),
    roleRef: object({ kind: text, name: text }, ['kind', 'name']),
    subjects: refList,
  },
  ['roleRef'],
);

const controllerWith = (fields: { selector?: typeof selector }) =>
  object<Kube.Controller>({
    metadata: metadata({ ownerReferences }),
    spec: object({
      ...fields,
      replicas: number,
      template: podTemplate,
      jobTemplate: object({ spec: object({ template: podTemplate }) }),
    }),
    status: unlessEmpty(
      object({ replicas: number, currentNumberScheduled: number, conditions: conditions('Complete', 'Failed') }),
    ),
  });

const controller = controllerWith({});
/** A what-if needs the selector where that cannot be changed. */
const selectingController = controllerWith({ selector });

const groupStrategy = object<Kube.GroupStrategy>({ type: text, ranges: list(object({ min: number, max: number })) });

const amounts = record((value) => (typeof value === 'number' ? value : text(value)));

const ACCOUNT = { metadata: metadata(), automountServiceAccountToken: flag };
const account = object<Kube.ServiceAccount>(ACCOUNT);
const bootstrapAccount = object<Kube.ServiceAccount>({ ...ACCOUNT, secrets: list(object({ name: text })) });
const isBootstrapAccount = (value: unknown) =>
  String((value as Partial<Kube.Base>).metadata?.name).startsWith(known.BOOTSTRAP_ACCOUNT_PREFIX);

export const OBJECT_SHAPES: { [K in Kube.Kind]: Shape<Kube.ObjectsByKind[K]> } = {
  Namespace: object<Kube.Namespace>({
    metadata: metadata({
      uid: text,
      // Any label can be what a policy or a review selects. One only repeats the name.
      labels: evenIfEmpty(record(text, (key) => key !== known.NAMESPACE_NAME_LABEL)),
      annotations: only(
        known.UID_RANGE_ANNOTATION,
        known.GROUP_RANGE_ANNOTATION,
        known.MCS_ANNOTATION,
        known.SYNCED_LEVEL_ANNOTATION,
      ),
      managedFields: list(labelOwner),
    }),
    status: phase,
    isPredicted: flag,
  }),
  ServiceAccount: (value) => (isBootstrapAccount(value) ? bootstrapAccount : account)(value),
  Role: object<Kube.Role>({ metadata: metadata(rbacMetadata), rules }),
  ClusterRole: object<Kube.Role>({
    // Any label can be what an aggregation rule selects.
    metadata: metadata({ ...rbacMetadata, uid: text, labels: evenIfEmpty(record(text)) }),
    rules,
    aggregationRule: object({ clusterRoleSelectors: list(selector) }),
  }),
  RoleBinding: binding,
  ClusterRoleBinding: binding,
  Pod: object<Kube.Pod>({
    metadata: metadata({ labels: only(known.TEMPLATE_HASH_LABEL), annotations: podAnnotations, ownerReferences }),
    spec: podSpec,
    status: phase,
  }),
  LimitRange: object<Kube.LimitRange>({
    metadata: metadata(),
    spec: object({
      limits: list(object({ type: text, min: amounts, max: amounts, default: amounts, defaultRequest: amounts })),
    }),
  }),
  Deployment: selectingController,
  ReplicaSet: controller,
  StatefulSet: selectingController,
  DaemonSet: selectingController,
  Job: controller,
  CronJob: controller,
  ReplicationController: controller,
  DeploymentConfig: controller,
  SecurityContextConstraints: object<Kube.Scc>({
    metadata: metadata({ uid: text }),
    priority: number,
    nameOrder: number,
    defaultAllowPrivilegeEscalation: flag,
    readOnlyRootFilesystem: flag,
    forbiddenSysctls: texts,
    allowedFlexVolumes: list(object({ driver: text })),
    userNamespaceLevel: text,
    fsGroup: groupStrategy,
    supplementalGroups: groupStrategy,
    users: texts,
    groups: texts,
    allowPrivilegedContainer: flag,
    allowHostDirVolumePlugin: flag,
    allowHostIPC: flag,
    allowHostNetwork: flag,
    allowHostPID: flag,
    allowHostPorts: flag,
    allowPrivilegeEscalation: flag,
    allowedCapabilities: texts,
    defaultAddCapabilities: texts,
    requiredDropCapabilities: texts,
    allowedUnsafeSysctls: texts,
    volumes: texts,
    seccompProfiles: texts,
    seLinuxContext: object({ type: text, seLinuxOptions: seLinuxShape }),
    runAsUser: object({ type: text, uid: number, uidRangeMin: number, uidRangeMax: number }),
  }),
  Group: object<Kube.Group>({ metadata: metadata(), users: texts }),
  CSIDriver: object<Kube.Base<'CSIDriver'>>({ metadata: metadata({ labels: only(known.CSI_PROFILE_LABEL) }) }),
  ...GARDEN_SHAPES,
  ...ADMISSION_SHAPES,
  ConfigMap: object<Kube.GardenerInfo>({
    metadata: metadata(),
    data: object({ gardenerAPIServer: (value: unknown) => text(value)?.match(/^version:.*$/m)?.[0] }),
  }),
};
