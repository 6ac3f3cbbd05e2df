import { dequal } from 'dequal/lite';
import type { Cluster } from '../../../apiserver/cluster';
import { type Tree, WITHHELD } from '../../../model/detail';
import { KINDS } from '../../../model/kinds';
import { type Controller, isBinding, isRole, type KubeObject, templateOf } from '../../../model/objects';
import type { Labels } from '../../../model/pod';
import { LAST_APPLIED_ANNOTATION, RBAC_GROUP } from '../../../model/wellKnown';
import { type Dict, isDict } from '../cel/values';
import { NOT_KEPT, partly, SET_LATER, toValue, treeOf } from './data';
import { CONTROLLER_DEFAULTS, defaultPod, defaultPodSpec, defaultStrategies, fillIn, pruned } from './defaults';
import { podCreation } from './pods';
import { ANYONE, namespaceIn, namespaceValue, objectOf, type PolicyRequest, SERVER_METADATA } from './request';

// The requests by which `kubectl apply` and `kubectl label` write an object.

function workloadFields(kind: string, { metadata, spec: given }: Tree): Tree {
  const spec = pruned(treeOf(given));
  if (kind === 'Pod') defaultPod(spec);
  else {
    fillIn(spec, CONTROLLER_DEFAULTS[kind] ?? {});
    defaultStrategies(kind, spec);
    const template = treeOf(templateOf({ spec } as Controller));
    fillIn(template, { metadata: {} });
    const own = treeOf(template.metadata);
    own.creationTimestamp = SET_LATER;
    if (kind === 'Job') own.labels = partly(treeOf(own.labels), SET_LATER);
    defaultPodSpec(treeOf(template.spec));
  }
  return { metadata: pruned(treeOf(metadata)), spec, status: SET_LATER };
}

/** RBAC's kinds are kept whole, but for their metadata. */
function rbacFields(object: KubeObject): Tree | undefined {
  if (isRole(object))
    return { rules: null, ...pruned({ rules: object.rules, aggregationRule: object.aggregationRule }) };
  if (!isBinding(object)) return undefined;
  const subjects = object.subjects?.map((each) =>
    each.kind === 'ServiceAccount' ? each : { ...each, apiGroup: RBAC_GROUP },
  );
  return pruned({ roleRef: { ...object.roleRef, apiGroup: RBAC_GROUP }, subjects });
}

function valueOfObject(object: KubeObject): Dict {
  if (object.kind === 'Namespace') return namespaceValue(object);
  const { kind, apiVersion } = object;
  const { name, namespace } = object.metadata;
  const detail = kind === 'ServiceAccount' ? undefined : object.detail;
  if (detail) {
    const fields = workloadFields(kind, detail);
    return objectOf(kind, { ...fields, metadata: { ...SERVER_METADATA, ...treeOf(fields.metadata), name, namespace } });
  }
  const [metadata, whole] = [partly({ name, namespace }, NOT_KEPT), rbacFields(object)];
  if (whole) return objectOf(kind, { ...whole, metadata });
  if (object.kind !== 'ServiceAccount') return toValue(partly({ apiVersion, kind, metadata }, NOT_KEPT)) as Dict;
  const { automountServiceAccountToken } = object;
  return objectOf(kind, { metadata, automountServiceAccountToken, secrets: NOT_KEPT, imagePullSecrets: NOT_KEPT });
}

/** kubectl adds this annotation to all that it applies. */
function asApplied(object: Dict): Dict {
  const metadata = object.metadata as Dict;
  const { annotations } = metadata;
  if (isDict(annotations) || (!annotations && 'uid' in metadata))
    metadata.annotations = { ...(annotations as Dict | undefined), [LAST_APPLIED_ANNOTATION]: toValue(WITHHELD) };
  return object;
}

/** None where nothing that was kept changes, since kubectl then may send nothing. */
export function applying(
  cluster: Cluster,
  object: KubeObject,
  stored: KubeObject | undefined,
): PolicyRequest | undefined {
  const { name, namespace } = object.metadata;
  if (object.kind === 'Pod' && !stored) {
    const creation = podCreation(cluster, namespace ?? '', object, { mayBeFilledIn: cluster.hasSccs });
    return { ...creation, object: asApplied(creation.object) };
  }
  const value = asApplied(valueOfObject(object));
  if (stored && dequal(value, asApplied(valueOfObject(stored)))) return undefined;
  return {
    operation: stored ? 'UPDATE' : 'CREATE',
    kind: object.kind,
    namespace,
    name,
    object: value,
    oldObject: stored && valueOfObject(stored),
    namespaceObject: KINDS[object.kind].namespaced ? namespaceIn(cluster, namespace ?? '') : undefined,
    userInfo: ANYONE,
  };
}

export const labelling = (cluster: Cluster, name: string, labels?: Labels): PolicyRequest => ({
  operation: 'UPDATE',
  kind: 'Namespace',
  name,
  object: namespaceIn(cluster, name, labels),
  oldObject: namespaceIn(cluster, name),
  userInfo: ANYONE,
});
