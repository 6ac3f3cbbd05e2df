import { controllerOfAccount } from '../../model/controllers';
import { ALL_KINDS, groupOf, isKind, KINDS, RBAC_KINDS } from '../../model/kinds';
import {
  type Binding,
  isBinding,
  type Kind,
  type KubeObject,
  type Pod,
  type ServiceAccount,
} from '../../model/objects';
import { isRecord } from '../../model/records';
import { isSubject } from '../../model/ref';
import type { Notice } from '../../model/snapshot';
import { RBAC_GROUP } from '../../model/wellKnown';
import { keepApplyState, keepDetail, restoreOwnFields } from './applyState';
import { managedByOf } from './managedBy';
import { OBJECT_SHAPES } from './objectShapes';
import { fromOpenShiftPolicy } from './openshiftPolicy';
import { podReferencesOf } from './podReferences';
import { ShapeError } from './shape';
import { shareParts } from './sharing';

/** Groups that served a kind before its present one. OpenShift 3 kept everything in the core group. */
const FORMER_GROUPS: Partial<Record<Kind, string[]>> = {
  ...Object.fromEntries(RBAC_KINDS.map((kind) => [kind, ['', 'authorization.openshift.io']])),
  Deployment: ['extensions'],
  ReplicaSet: ['extensions'],
  DaemonSet: ['extensions'],
  SecurityContextConstraints: [''],
  DeploymentConfig: [''],
  Group: [''],
};

/** Those that a change set can edit, less the pods and revisions that make up most of a cluster. */
const EDITED_KINDS = new Set<Kind>(ALL_KINDS.filter((kind) => kind !== 'Pod' && kind !== 'ReplicaSet'));

/** The kind, if Grantmap reads it. Another API's kind of the same name is not ours. */
export function kindOf(kind: string, apiVersion: unknown): Kind | undefined {
  if (!isKind(kind)) return undefined;
  // Too many APIs have a Project for one without an apiVersion to be Gardener's.
  if (kind === 'Project' && !apiVersion) return undefined;
  if (typeof apiVersion !== 'string' || apiVersion === KINDS[kind].apiVersion) return kind;
  const group = groupOf(apiVersion);
  return group === KINDS[kind].group || FORMER_GROUPS[kind]?.includes(group) ? kind : undefined;
}

export const itemKindOf = (list: Record<string, unknown>): string =>
  typeof list.kind === 'string' ? list.kind.replace(/List$/, '') : '';

/** The server leaves both out of the items of a typed list. */
export const typeOfItem = (raw: Record<string, unknown>, list: Record<string, unknown> | undefined) => ({
  kindName: typeof raw.kind === 'string' ? raw.kind : list && itemKindOf(list),
  apiVersion: raw.apiVersion ?? (raw.kind ? undefined : list?.apiVersion),
});

/** Cuts an object down to what answers need. Throws a ShapeError where the API server would refuse it. */
export function slim(
  kind: Kind,
  apiVersion: unknown,
  raw: Record<string, unknown>,
  defaultNamespace: string,
  hasOwnFields = false,
): KubeObject | undefined {
  const { namespaced, only, group } = KINDS[kind];
  if (!isRecord(raw.metadata)) throw new ShapeError('has no metadata');
  if (only && (raw.metadata.name !== only.name || raw.metadata.namespace !== only.namespace)) return undefined;
  const isOpenShiftPolicy =
    group === RBAC_GROUP && typeof apiVersion === 'string' && !apiVersion.startsWith(RBAC_GROUP);
  const object = OBJECT_SHAPES[kind](isOpenShiftPolicy ? fromOpenShiftPolicy(kind, raw) : raw) as KubeObject;
  object.apiVersion = KINDS[kind].apiVersion;
  object.kind = kind;
  if (namespaced) object.metadata.namespace ||= defaultNamespace;
  else if ('namespace' in object.metadata) delete object.metadata.namespace;
  if (object.metadata.namespace?.includes('/')) throw new ShapeError('metadata.namespace must not hold a slash');
  if (!only) keepApplyState(object, raw);
  if (object.kind === 'ServiceAccount') addReconciler(object);
  if (hasOwnFields) restoreOwnFields(object, raw);
  else keepDetail(object, raw);
  const managedBy = !hasOwnFields && EDITED_KINDS.has(kind) && managedByOf(raw.metadata);
  if (managedBy) object.managedBy = managedBy;
  if (!hasOwnFields && object.kind === 'Pod') addReferences(object, raw);
  if (isBinding(object)) completeBinding(object);
  shareParts(object);
  return object;
}

function addReconciler(account: ServiceAccount): void {
  const id = controllerOfAccount(account.metadata.name);
  if (id) account.reconciles = id;
}

function addReferences(pod: Pod, raw: Record<string, unknown>): void {
  const references = podReferencesOf(pod, raw.spec);
  if (pod.spec && references) pod.spec.references = references;
}

function completeBinding(binding: Binding): void {
  const { kind, metadata, roleRef, subjects = [] } = binding;
  if (roleRef.kind !== 'ClusterRole' && (roleRef.kind !== 'Role' || kind !== 'RoleBinding')) {
    throw new ShapeError(`roleRef.kind cannot be ${roleRef.kind} in a ${kind}`);
  }
  for (const subject of subjects) {
    if (!isSubject(subject)) throw new ShapeError(`has a subject of the unknown kind ${subject.kind}`);
    if ((subject.kind === 'ServiceAccount') !== Boolean(subject.namespace))
      binding.asStored = [...(binding.asStored ?? []), { ...subject }];
    if (subject.kind === 'ServiceAccount') {
      subject.namespace ||= metadata.namespace;
      if (!subject.namespace) throw new ShapeError(`names ServiceAccount ${subject.name} without a namespace`);
    } else if ('namespace' in subject) delete subject.namespace;
  }
}

/** The notice for an object that `slim` refused. */
export function leftOut(
  kind: string,
  raw: Record<string, unknown>,
  error: ShapeError,
  defaultNamespace?: string,
): Notice {
  const metadata: Record<string, unknown> = isRecord(raw.metadata) ? raw.metadata : {};
  const { name, namespace = defaultNamespace } = metadata;
  const place = kind === 'Namespace' ? name : isKind(kind) && KINDS[kind].namespaced && namespace;
  return {
    type: 'malformed',
    ...(isKind(kind) && { kind }),
    ...(typeof place === 'string' && { namespace: place }),
    message: `${kind}${typeof name === 'string' ? ` ${name}` : ''} is left out: ${error.describe()}.`,
  };
}
