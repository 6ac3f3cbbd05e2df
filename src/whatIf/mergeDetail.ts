import type { Detail } from '../model/detail';
import type { Base, Keys } from '../model/objects';
import { threeWayMerge } from './threeWayMerge';

/** An object's detail after an apply. Where the stored one was not kept, neither is what stays of it. */
export function mergedDetail(stored: Base, manifest: Base, lastOfObject: Keys | undefined): Detail | undefined {
  if (stored.kind === 'ServiceAccount') return manifest.detail ?? (lastOfObject === true ? undefined : stored.detail);
  const [old, given] = [stored.detail, manifest.detail];
  if (!old || !given) return undefined;
  const [{ last = lastOfObject === true || undefined, ...before }, { last: _, ...after }] = [old, given];
  const declared = { ...after, metadata: { annotations: {}, ...after.metadata } };
  return threeWayMerge(before, declared, { last, nulls: undefined }, { isStrategic: true, onKept() {} }) as Detail;
}
