import type { AdmissionObjectsByKind } from './admissionObjects';
import type { Detail } from './detail';
import type { GardenObjectsByKind } from './gardenObjects';
import type { ManagedBy } from './managedBy';
import type { Labels, PodSpec, PodTemplate, SeLinuxOptions } from './pod';
import type { Ref } from './ref';

/** Kubernetes objects, cut down to the fields that answers need. Each is still a valid subset of its kind. */
export interface Metadata {
  name: string;
  namespace?: string;
  /** Kept where it tells a stored object from a manifest, and where Gardener derives names from it. */
  uid?: string;
  generation?: number;
  labels?: Labels;
  annotations?: Labels;
  deletionTimestamp?: string;
  finalizers?: string[];
  ownerReferences?: Owner[];
  managedFields?: FieldOwner[];
}

export interface Owner {
  kind: string;
  name: string;
  controller?: boolean;
}

export interface FieldOwner {
  manager: string;
  fieldsV1?: { 'f:metadata'?: { 'f:labels'?: Record<string, object> } };
}

/** Some of an object's keys, without their values. `true` stands for a key with all below it; list items go by name. */
export type Keys = true | Keys[] | { [key: string]: Keys | string | number };

/** What `kubectl apply` needs beside the values. */
export interface ApplyState {
  /** Of a stored object: the keys that its last apply set. */
  last?: Keys;
  /** Of a manifest: the keys that it sets to null. */
  nulls?: Keys;
  /** Of a manifest whose file says to apply it on the server's side, which removes nothing that others set. */
  isServerSide?: boolean;
  /** Only in reports of formats 1 and 2, which held a proposed change as whole objects. */
  isProposal?: boolean;
}

export interface Base<K extends string = string> {
  apiVersion: string;
  kind: K;
  metadata: Metadata;
  /** Grantmap's own: the ClusterServiceVersion or Template that it was made from. */
  origin?: Ref;
  /** Grantmap's own. */
  apply?: ApplyState;
  /** Grantmap's own. */
  managedBy?: ManagedBy;
  /** Grantmap's own. */
  detail?: Detail;
}

export interface Rule {
  verbs?: string[];
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
  nonResourceURLs?: string[];
}

export interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface Selector {
  matchLabels?: Labels;
  matchExpressions?: Requirement[];
}

export interface Condition {
  type: string;
  status?: string;
  reason?: string;
}

export interface Namespace extends Base<'Namespace'> {
  /** Grantmap's own: a what-if creates it, and it has what OpenShift's controllers would give it. */
  isPredicted?: boolean;
  status?: { phase?: string };
}

export interface ServiceAccount extends Base<'ServiceAccount'> {
  automountServiceAccountToken?: boolean;
  /** Kept only on the accounts that bootstrap a gardenlet. */
  secrets?: { name?: string }[];
  /** Grantmap's own: the well-known controller whose account usually has this name. */
  reconciles?: string;
}

export interface Role extends Base<'Role' | 'ClusterRole'> {
  rules?: Rule[];
  aggregationRule?: { clusterRoleSelectors?: Selector[] };
}

export interface Binding extends Base<'RoleBinding' | 'ClusterRoleBinding'> {
  roleRef: { kind: string; name: string };
  /** An account's namespace is always filled in. */
  subjects?: Ref[];
  /** Grantmap's own: the subjects that are stored otherwise than `subjects` has them. */
  asStored?: Ref[];
}

export interface Pod extends Base<'Pod'> {
  spec?: PodSpec;
  status?: { phase?: string };
}

export const CONTROLLER_KINDS = [
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'CronJob',
  'ReplicationController',
  'DeploymentConfig',
] as const;
export type ControllerKind = (typeof CONTROLLER_KINDS)[number];

export interface Controller extends Base<ControllerKind> {
  spec?: {
    replicas?: number;
    selector?: Selector;
    template?: PodTemplate;
    jobTemplate?: { spec?: { template?: PodTemplate } };
  };
  status?: { replicas?: number; currentNumberScheduled?: number; conditions?: Condition[] };
}

/** An object of any other kind that holds a pod template, wherever that kind keeps it. */
export interface CustomWorkload extends Base {
  spec: { template: PodTemplate };
}

export interface IdRange {
  min?: number;
  max?: number;
}

export interface GroupStrategy {
  type?: string;
  ranges?: IdRange[];
}

export interface Scc extends Base<'SecurityContextConstraints'> {
  priority?: number;
  /** Grantmap's own, where names are hidden: admission breaks ties by the real name. */
  nameOrder?: number;
  defaultAllowPrivilegeEscalation?: boolean;
  readOnlyRootFilesystem?: boolean;
  forbiddenSysctls?: string[];
  allowedFlexVolumes?: { driver?: string }[];
  userNamespaceLevel?: string;
  fsGroup?: GroupStrategy;
  supplementalGroups?: GroupStrategy;
  users?: string[];
  groups?: string[];
  allowPrivilegedContainer?: boolean;
  allowHostDirVolumePlugin?: boolean;
  allowHostIPC?: boolean;
  allowHostNetwork?: boolean;
  allowHostPID?: boolean;
  allowHostPorts?: boolean;
  allowPrivilegeEscalation?: boolean;
  allowedCapabilities?: string[];
  defaultAddCapabilities?: string[];
  requiredDropCapabilities?: string[];
  allowedUnsafeSysctls?: string[];
  volumes?: string[];
  seccompProfiles?: string[];
  seLinuxContext?: { type?: string; seLinuxOptions?: SeLinuxOptions };
  runAsUser?: { type?: string; uid?: number; uidRangeMin?: number; uidRangeMax?: number };
}

export interface Group extends Base<'Group'> {
  users?: string[];
}

/** The only ConfigMap that is read, reduced to its version line. */
export interface GardenerInfo extends Base<'ConfigMap'> {
  data?: { gardenerAPIServer?: string };
}

type Amounts = Record<string, string | number>;

/** Read only for what it fills into a pod before admission policies judge that. */
export interface LimitRange extends Base<'LimitRange'> {
  spec?: { limits?: { type?: string; min?: Amounts; max?: Amounts; default?: Amounts; defaultRequest?: Amounts }[] };
}

export interface ObjectsByKind extends Record<ControllerKind, Controller>, GardenObjectsByKind, AdmissionObjectsByKind {
  Namespace: Namespace;
  ServiceAccount: ServiceAccount;
  Role: Role;
  ClusterRole: Role;
  RoleBinding: Binding;
  ClusterRoleBinding: Binding;
  Pod: Pod;
  LimitRange: LimitRange;
  SecurityContextConstraints: Scc;
  Group: Group;
  CSIDriver: Base<'CSIDriver'>;
  ConfigMap: GardenerInfo;
}

export type Kind = keyof ObjectsByKind;
export type KubeObject = ObjectsByKind[Kind];

export const templateOf = ({ spec }: Controller): PodTemplate | undefined =>
  spec?.template ?? spec?.jobTemplate?.spec?.template;

export const isBinding = (object: Base): object is Binding =>
  object.kind === 'RoleBinding' || object.kind === 'ClusterRoleBinding';

export const isRole = (object: KubeObject): object is Role => object.kind === 'Role' || object.kind === 'ClusterRole';

/** Whether a controller's status says that it has pods. */
export function reportsPods(object: KubeObject | undefined): boolean {
  const { replicas, currentNumberScheduled } = (object as Controller | undefined)?.status ?? {};
  return Boolean(replicas ?? currentNumberScheduled);
}
