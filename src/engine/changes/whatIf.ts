import { ObjectMap } from '../../model/objectMap';
import { isBinding, isRole, type KubeObject } from '../../model/objects';
import { isSubject, parseRefKey, type Ref, refKey, refOf } from '../../model/ref';
import type { Snapshot } from '../../model/snapshot';
import { losesInput } from '../../model/snapshot';
import { canonical, group, user } from '../../model/subjects';

/** Without a uid, an aggregated role's rules are computed again rather than taken as stored. */
const unstored = (object: KubeObject): KubeObject =>
  object.kind === 'ClusterRole' ? { ...object, metadata: { ...object.metadata, uid: undefined } } : object;

/** As `kubectl apply` leaves it: a Namespace keeps the labels and annotations that the manifest does not name. */
function applied(manifest: KubeObject, stored: KubeObject | undefined): KubeObject {
  if (manifest.kind !== 'Namespace' || stored?.kind !== 'Namespace') return unstored(manifest);
  const { labels, annotations } = manifest.metadata;
  const owner = {
    manager: 'kubectl',
    fieldsV1: {
      'f:metadata': { 'f:labels': Object.fromEntries(Object.keys(labels ?? {}).map((key) => [`f:${key}`, {}])) },
    },
  };
  const metadata = {
    ...stored.metadata,
    labels: { ...stored.metadata.labels, ...labels },
    annotations: { ...stored.metadata.annotations, ...annotations },
    managedFields: [...(stored.metadata.managedFields ?? []), owner],
  };
  return { ...stored, metadata };
}

/** The snapshot with manifests applied on top of it. */
export function withManifests(
  snapshot: Snapshot,
  { objects: manifests, notices, customResources = [], lacksAdmissionFields }: Snapshot,
): Snapshot {
  const objects = new ObjectMap(snapshot.objects);
  for (const manifest of manifests) objects.put(applied(manifest, objects.put(manifest)));
  return {
    ...snapshot,
    objects: reaggregated(snapshot, objects.values(), manifests.map(refOf)),
    customResources: [...customResources, ...(snapshot.customResources ?? [])],
    lacksAdmissionFields: snapshot.lacksAdmissionFields || lacksAdmissionFields,
    // What the manifests lost is lacking in the result too.
    notices: [...snapshot.notices, ...notices.filter(losesInput)],
  };
}

/** A ClusterRole that is removed or relabelled leaves no trace for `rulesOf` to find, so its aggregators are marked. */
function reaggregated({ objects: before }: Snapshot, objects: KubeObject[], touched: Ref[]): KubeObject[] {
  const names = touched.filter(({ kind }) => kind === 'ClusterRole').map(({ name }) => name);
  const hadLabels = before.some(
    ({ kind, metadata }) => kind === 'ClusterRole' && metadata.labels && names.includes(metadata.name),
  );
  return hadLabels
    ? objects.map((object) => (isRole(object) && object.aggregationRule ? unstored(object) : object))
    : objects;
}

/** The snapshot without some bindings and roles, and with some subjects taken out of every binding, SCC and Group. */
export function without(snapshot: Snapshot, keys: string[]): Snapshot {
  if (!keys.length) return snapshot;
  const refs = keys.map(parseRefKey);
  const subjects = new Set(refs.filter(isSubject).map((each) => refKey(canonical(each))));
  const objects = new Set(refs.filter((each) => !isSubject(each)).map(refKey));
  const stays = (subject: Ref) => !subjects.has(refKey(canonical(subject)));
  const users = (names?: string[]) => names?.filter((name) => stays(user(name)));
  const left = snapshot.objects.flatMap((object): KubeObject | [] => {
    if ((isBinding(object) || isRole(object)) && objects.has(refKey(refOf(object)))) return [];
    if (!subjects.size) return object;
    if (isBinding(object) && object.subjects && !object.subjects.every(stays))
      return { ...object, subjects: object.subjects.filter(stays) };
    if (object.kind === 'Group') return { ...object, users: users(object.users) };
    if (object.kind !== 'SecurityContextConstraints') return object;
    return { ...object, users: users(object.users), groups: object.groups?.filter((name) => stays(group(name))) };
  });
  return { ...snapshot, objects: reaggregated(snapshot, left, refs) };
}
