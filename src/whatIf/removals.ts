import { dequal } from 'dequal/lite';
import type { Cluster } from '../apiserver/cluster';
import { allGrants } from '../apiserver/grantLookups';
import { isAdmissionKind } from '../model/admissionObjects';
import type { ChangeSet, ManualStep } from '../model/changeSet';
import { joinEdits } from '../model/changeSet';
import { uniqueBy } from '../model/collections';
import { consultApart } from '../model/gaps';
import { IAM_KINDS, type Iam, isIamKind } from '../model/iam';
import { isBinding, isRole, type KubeObject } from '../model/objects';
import { describeRef, isSameRef, isSubject, parseRefKey, type Ref, ref, refOf } from '../model/ref';
import { listed } from '../model/text';
import type { AppliedChanges } from './applyChanges';
import { applyChanges } from './applyChanges';
import { editsWithout } from './leaving/edits';
import { leaverOf } from './leaving/leaver';
import { asManualStep, stepsOutside } from './leaving/steps';

const isAmong = (removed: Ref[], target: Ref) => removed.some((each) => isSameRef(each, target));

/** An access entry that goes takes its login along. The outputs no longer say what is left, so they go too. */
function iamWithout(iam: Iam, removed: Ref[]): Iam {
  const clouds = iam.clouds.map((access) => {
    const stays = (source: string) => !isAmong(removed, ref(IAM_KINDS[access.cloud].source, source));
    return {
      ...access,
      logins: access.logins.filter(({ credential }) => stays(credential)),
      assignments: access.assignments.filter(({ source }) => stays(source)),
    };
  });
  return dequal(clouds, iam.clouds) ? iam : { name: iam.name, clouds };
}

const iamRemovals = (cluster: Cluster, removed: Ref[]): ManualStep[] =>
  (removed.some(({ kind }) => isIamKind(kind)) ? allGrants(cluster) : []).flatMap(({ source, subject }) => {
    if (!source || !isIamKind(source.kind) || !isAmong(removed, refOf(source))) return [];
    const text = `Remove ${describeRef(subject)} from ${describeRef(refOf(source))} in the cloud’s IAM.`;
    return { text, objects: [refOf(source)] };
  });

/**
 * Deletes some bindings, roles and admission objects, and takes some subjects out of every object that names them. What
 * a subject has from outside the cluster, such as a group at its identity provider, it keeps.
 */
function removalOf(cluster: Cluster, removed: Ref[]): ChangeSet {
  const subjects = removed.filter(isSubject);
  const isRemovable = (object: KubeObject) => isBinding(object) || isRole(object) || isAdmissionKind(object.kind);
  const deleted = removed.flatMap((each) => cluster.find(each) ?? []).filter(isRemovable);
  const outside = subjects
    .flatMap((each) => stepsOutside(cluster, leaverOf(cluster, each)))
    .filter(({ objects: [first] }) => !(first && isIamKind(first.kind) && isAmong(removed, first)));
  return {
    title: `without ${listed(removed.map(describeRef))}`,
    edits: joinEdits([...editsWithout(cluster, subjects), ...deleted.map((before) => ({ before }))]),
    manual: uniqueBy([...iamRemovals(cluster, removed), ...outside.map(asManualStep)], ({ text }) => text),
  };
}

/** The cluster without what some ref keys name. */
export function applyRemovals(start: Cluster, keys: string[]): AppliedChanges {
  const removed = keys.map(parseRefKey);
  const applied = applyChanges(start, consultApart(() => removalOf(start, removed)).value);
  const { snapshot, assumptions } = applied.cluster;
  const iam = snapshot.iam && iamWithout(snapshot.iam, removed);
  return { ...applied, cluster: start.with(iam ? { ...snapshot, iam } : snapshot, { ...assumptions, without: keys }) };
}
