import type { Base } from '../model/objects';
import { isRole, type KubeObject } from '../model/objects';
import type { Ref } from '../model/ref';
import type { Snapshot } from '../model/snapshot';

/** Without a uid, an aggregated role's rules are computed again rather than taken as stored. */
export const unstored = <O extends Base>(object: O): O =>
  object.kind === 'ClusterRole' ? { ...object, metadata: { ...object.metadata, uid: undefined } } : object;

/** A ClusterRole that is removed or relabelled leaves no trace for `rulesOf` to find, so its aggregators are marked. */
export function reaggregated({ objects: before }: Snapshot, objects: KubeObject[], touched: Ref[]): KubeObject[] {
  const names = touched.filter(({ kind }) => kind === 'ClusterRole').map(({ name }) => name);
  const hadLabels =
    names.length > 0 &&
    before.some(({ kind, metadata }) => kind === 'ClusterRole' && metadata.labels && names.includes(metadata.name));
  return hadLabels
    ? objects.map((object) => (isRole(object) && object.aggregationRule ? unstored(object) : object))
    : objects;
}
