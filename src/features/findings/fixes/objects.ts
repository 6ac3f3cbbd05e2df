import type { Cluster } from '../../../apiserver/cluster';
import type { Fix } from '../../../model/changeSet';
import { unique } from '../../../model/collections';
import { type FieldPath, withValue } from '../../../model/fields';
import { isBinding, type KubeObject } from '../../../model/objects';
import type { Ref } from '../../../model/ref';
import { describeRef, isSameRef, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { RUN_LEVEL_LABEL } from '../../../model/wellKnown';
import { seedLabelPrefix, seedLabels } from '../../../plugins/gardener/seedLabels';
import type { Finding } from '../check';
import { holderAt, removal } from './grants';

// Fixes that delete an object, or set some of its fields.

const objectAt = (cluster: Cluster, { objects: [target] }: Finding) => target && cluster.find(target);

export function deletion(cluster: Cluster, finding: Finding): Fix[] {
  const before = objectAt(cluster, finding);
  return before
    ? [{ id: 'delete', title: `Delete ${describeRef(refOf(before))}`, make: () => ({ edits: [{ before }] }) }]
    : [];
}

function setting(
  before: KubeObject | undefined,
  title: (name: string) => string,
  values: [FieldPath, unknown][],
  text?: string,
): Fix[] {
  if (!before) return [];
  const after = values.reduce((object, [path, value]) => withValue(object, path, value), before);
  return [{ id: 'set', title: title(describeRef(refOf(before))), make: () => ({ text, edits: [{ before, after }] }) }];
}

export const runLevelFixes = (cluster: Cluster, finding: Finding): Fix[] =>
  setting(objectAt(cluster, finding), (name) => `Remove the label ${RUN_LEVEL_LABEL} from ${name}`, [
    [['metadata', 'labels', RUN_LEVEL_LABEL], undefined],
  ]);

export const priorityFixes = (cluster: Cluster, finding: Finding): Fix[] =>
  setting(objectAt(cluster, finding), (name) => `Remove the priority of ${name}`, [[['priority'], undefined]]);

export function seedLabelFixes(cluster: Cluster, finding: Finding): Fix[] {
  const [before, prefix] = [objectAt(cluster, finding), seedLabelPrefix(cluster)];
  const { missing = [], stale = [] } =
    seedLabels(cluster).find(({ object }) => before && isSameRef(object, refOf(before))) ?? {};
  const labels = [...missing, ...stale].map((seed): [FieldPath, unknown] => [
    ['metadata', 'labels', prefix + seed],
    missing.includes(seed) ? 'true' : undefined,
  ]);
  return setting(
    before,
    (name) => `Bring the Seed labels of ${name} up to date`,
    labels,
    'The API server recomputes these labels on every update, so they stay correct even after an undo.',
  );
}

/** Either the grant goes, or the syncer is made to see it, which loosens the label. */
export function blindSpotFixes(cluster: Cluster, { key, objects: [namespace, source] }: Finding): Fix[] {
  const holder = holderAt(cluster, source);
  if (!holder) return [];
  if (!isBinding(holder)) {
    const allowed = unique([...(holder.allowedCapabilities ?? []), ...(holder.defaultAddCapabilities ?? [])]);
    return key
      ? setting(holder, (name) => `Add the default capabilities of ${name} to allowedCapabilities`, [
          [['allowedCapabilities'], allowed],
        ])
      : [];
  }
  const isUnseen = (subject: Ref) => subject.kind === 'User' && canonical(subject).namespace === namespace?.name;
  const respelled = holder.subjects?.map((each) => (isUnseen(each) ? canonical(each) : each));
  return [
    ...setting(holder, (name) => `Name the account in ${name} as a ServiceAccount`, [[['subjects'], respelled]]),
    ...removal([holder], (holder.subjects ?? []).filter(isUnseen)),
  ].reverse();
}
