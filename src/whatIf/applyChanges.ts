import { dequal } from 'dequal';
import { isAdmitted } from '../apiserver/chain';
import type { Cluster } from '../apiserver/cluster';
import { namespaceNames } from '../apiserver/namespaces';
import { admitNextPod } from '../apiserver/nextPod';
import type { Workload } from '../apiserver/workloads';
import { workloadAt } from '../apiserver/workloads';
import {
  allEditsOf,
  type ChangeSet,
  type Edit,
  edited,
  editedObject,
  fieldsOf,
  joinEdits,
  targetOf,
} from '../model/changeSet';
import { groupBy, present, unique } from '../model/collections';
import type { FieldChange } from '../model/fields';
import { valueAt, withChanges } from '../model/fields';
import { consultApart } from '../model/gaps';
import { KindList, type KindLists, objectsOf } from '../model/kindList';
import { memoize } from '../model/memoize';
import type { Binding, KubeObject, Pod } from '../model/objects';
import { CONTAINER_LISTS } from '../model/pod';
import { isSameRef, type Ref } from '../model/ref';
import { canonical, isEveryone, namespaceOfGroup } from '../model/subjects';
import { POD_SCC_ANNOTATION } from '../model/wellKnown';
import { attemptWith } from '../plugins/openshift/admission/admit';
import { admissionOf } from '../plugins/openshift/admission/workloadAdmission';
import { syncerOutcome } from '../plugins/openshift/syncer';
import { withLabelOwner } from './apply';
import { asSynced } from './newNamespaces';
import { reaggregated, unstored } from './reaggregate';

export interface AppliedChanges {
  cluster: Cluster;
  /** The change set with each edit as it found its object. */
  changes: ChangeSet;
  /** Objects that are gone or have changed since the change set was made. */
  moved: Ref[];
}

/** With what the server and kubectl add to an edit. */
function asStored({ before, after }: Edit): KubeObject | undefined {
  if (!before || !after) return after;
  const fields = fieldsOf({ before, after });
  const { detail } = before;
  const labels = fields.flatMap(({ path: [, map, key], to }) => (map === 'labels' && to ? String(key) : []));
  const stored = withLabelOwner(unstored(after), labels);
  return detail ? { ...stored, detail: withChanges(detail, fields) } : stored;
}

/** The lists of the kinds that no edit is about stay as they are, with their indexes. */
function listsAfter({ byKind }: Cluster, edits: Edit[]): KindLists {
  const lists = new Map(byKind);
  for (const [kind, own] of groupBy(edits, (edit) => editedObject(edit).kind)) {
    const replaced = new Map(own.map(({ before, after }) => [before, after]));
    const all = [
      ...(byKind.get(kind)?.all ?? []).map((object) => (replaced.has(object) ? replaced.get(object) : object)),
      ...own.map(({ before, after }) => !before && after),
    ].filter(present);
    if (all.length) lists.set(kind, new KindList(all));
    else lists.delete(kind);
  }
  return lists;
}

const replacing = (cluster: Cluster, pairs: [KubeObject, KubeObject][]): Cluster =>
  pairs.length
    ? cluster.with({
        ...cluster.snapshot,
        objects: objectsOf(
          listsAfter(
            cluster,
            pairs.map(([before, after]) => ({ before, after })),
          ),
        ),
      })
    : cluster;

/** The namespaces on which some edits can bear. */
export function namespacesTouched(cluster: Cluster, edits: Edit[]): string[] {
  const places = edits.map(targetOf).map(({ kind, name, namespace }) => (kind === 'Namespace' ? name : namespace));
  return places.includes(undefined) ? namespaceNames(cluster) : unique(places as string[]);
}

/** The namespaces whose accounts an edit to a ClusterRoleBinding's subjects bears on. None where that may be any. */
function namespacesOfSubjects({ before, after }: Edit): string[] | undefined {
  const sides = [before, after].filter(present);
  if (!sides.every((side) => side.kind === 'ClusterRoleBinding')) return undefined;
  const [one, other] = sides as Binding[];
  if (other && !dequal(one?.roleRef, other.roleRef)) return undefined;
  const [old = [], now = []] = [one?.subjects, other?.subjects];
  const onlyIn = (some: Ref[], others: Ref[]) => some.filter((each) => !others.some((twin) => isSameRef(each, twin)));
  const changed = [...onlyIn(old, now), ...onlyIn(now, old)].map(canonical);
  if (changed.some(isEveryone)) return undefined;
  return changed.flatMap(({ kind, name, namespace }) => (kind === 'Group' ? namespaceOfGroup(name) : namespace) ?? []);
}

/** The namespaces whose own accounts some edits can bear on. */
function accountsTouched(cluster: Cluster, edits: Edit[]): string[] {
  const named = edits.map(namespacesOfSubjects);
  const others = namespacesTouched(
    cluster,
    edits.filter((_, at) => !named[at]),
  );
  if (!named.some(present)) return others;
  const touched = new Set([...others, ...named.flatMap((each) => each ?? [])]);
  return namespaceNames(cluster).filter((name) => touched.has(name));
}

/** The namespaces that the label syncer gives another level because of a change. */
export const resyncedBy = (before: Cluster, after: Cluster, edits: Edit[]): string[] =>
  (after.hasSccs ? accountsTouched(after, edits) : []).filter((name) => {
    const { state, level } = syncerOutcome(after, name);
    return state === 'manages' && level !== syncerOutcome(before, name).level;
  });

/** These replace their pods when their template changes. */
export const ROLLING_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'DeploymentConfig'];

/** A pod that is refused replaces none. One that is admitted keeps the place and the sidecars of the old one. */
function nextPods(cluster: Cluster, workload: Workload): [Pod, Pod][] {
  if (isAdmitted(admitNextPod(cluster, workload)) === 'no') return [];
  const admission = admissionOf(cluster, workload);
  const attempt = admission?.state === 'admitted' ? attemptWith(admission.request, admission.scc) : undefined;
  const { metadata, spec } = attempt?.pod ?? workload.template ?? {};
  const annotations = { ...metadata?.annotations, ...(attempt && { [POD_SCC_ANNOTATION]: attempt.scc.metadata.name }) };
  return workload.pods.map((pod) => {
    const lists = CONTAINER_LISTS.filter((list) => list !== 'ephemeralContainers' && pod.spec?.[list]).map((list) => [
      list,
      pod.spec?.[list]?.map((own) => {
        const next = spec?.[list]?.find(({ name }) => name === own.name);
        return next ? { ...own, securityContext: next.securityContext } : own;
      }),
    ]);
    const kept = { ...pod.spec, ephemeralContainers: undefined, securityContext: spec?.securityContext };
    return [
      pod,
      { ...pod, metadata: { ...pod.metadata, annotations }, spec: { ...kept, ...Object.fromEntries(lists) } },
    ];
  });
}

/** What controllers do within seconds: the label syncer follows the grants, and edited workloads get new pods. */
function settled(before: Cluster, after: Cluster, edits: Edit[]): Cluster {
  const namespaces = resyncedBy(before, after, edits).flatMap((name) => after.get('Namespace', name) ?? []);
  const synced = replacing(
    after,
    namespaces.map((each) => [each, asSynced(after, each)]),
  );
  const rolled = edits
    .map(targetOf)
    .filter(({ kind }) => ROLLING_KINDS.includes(kind))
    .flatMap((target) => workloadAt(synced, target) ?? []);
  return replacing(
    synced,
    rolled.flatMap((workload) => nextPods(synced, workload)),
  );
}

const applying = (cluster: Cluster, given: ChangeSet): AppliedChanges =>
  consultApart(() => {
    const moved: Ref[] = [];
    function asFound(edit: Edit): Edit[] {
      const found = cluster.find(targetOf(edit));
      const isKnown = ({ path, from, to }: FieldChange) =>
        [from, to].some((value) => dequal(value ?? [], valueAt(found, path) ?? []));
      if (edit.before && edit.after && !(found && fieldsOf(edit).every(isKnown))) moved.push(targetOf(edit));
      return joinEdits([{ before: found, after: edited(found, edit) }]);
    }
    const changes = {
      ...given,
      edits: given.edits.flatMap(asFound),
      manual: given.manual?.map((step) => ({ ...step, edits: step.edits?.flatMap(asFound) })),
    };
    const edits = joinEdits(allEditsOf(changes));
    const objects = objectsOf(
      listsAfter(
        cluster,
        edits.map((edit) => ({ before: edit.before, after: asStored(edit) })),
      ),
    );
    const leaves = changes.manual?.flatMap((step) => step.leaves ?? []) ?? [];
    const { snapshot, assumptions } = cluster;
    const after = cluster.with(
      { ...snapshot, objects: reaggregated(snapshot, objects, edits.map(targetOf)) },
      leaves.length ? { ...assumptions, left: [...(assumptions.left ?? []), ...leaves] } : assumptions,
    );
    const last = settled(cluster, after, edits);
    // A cluster shares results only with the one that it directly follows.
    return { cluster: last === after ? last : cluster.with(last.snapshot, last.assumptions), changes, moved };
  }).value;

const latestOn = memoize((_: Cluster): { edits?: Edit[]; applied?: AppliedChanges } => ({}));

/** The cluster once a change set is made, its manual steps included. */
export function applyChanges(cluster: Cluster, given: ChangeSet): AppliedChanges {
  if (given.manual?.length) return applying(cluster, given);
  // A fix is tried while it is worked out, and again when it is checked. The second time finds its results there.
  const latest = latestOn(cluster);
  if (!latest.applied || !dequal(latest.edits, given.edits))
    [latest.edits, latest.applied] = [given.edits, applying(cluster, given)];
  return { ...latest.applied, changes: { ...given, edits: latest.applied.changes.edits } };
}
