import { present } from '../../../model/collections';
import type { IdRange, Namespace } from '../../../model/objects';
import { GROUP_RANGE_ANNOTATION, MCS_ANNOTATION, UID_RANGE_ANNOTATION } from '../../../model/wellKnown';

export type Ids = Required<IdRange>;

/** The ids and SELinux level that OpenShift gave a namespace. */
export interface Allocation {
  uids: Ids;
  groups: Ids[];
  mcs: string;
  /** The namespace is a manifest, and gets its own when it is created. */
  isExample: boolean;
}

const EXAMPLE = { uids: '1000990000/10000', mcs: 's0:c31,c30' };

/** START/SIZE or START-END. */
function parseRange(text: string): Ids | undefined {
  const [, start, sign, other] = text.match(/^\s*(\d+)([/-])\s*(\d+)/) ?? [];
  if (!sign) return undefined;
  const min = Number(start);
  const max = sign === '/' ? min + Number(other) - 1 : Number(other);
  return max < 2 ** 32 ? { min, max } : undefined;
}

/** A namespace's allocation, or why admission cannot use it and so refuses every pod. */
export function allocationOf(namespace: Namespace | undefined): Allocation | { error: string } {
  const { uid, annotations = {} } = namespace?.metadata ?? {};
  const example = uid ? undefined : EXAMPLE;
  const uidText = annotations[UID_RANGE_ANNOTATION] ?? example?.uids;
  const mcs = annotations[MCS_ANNOTATION] ?? example?.mcs;
  if (!uidText || !mcs)
    return { error: `the namespace lacks the annotation ${uidText ? MCS_ANNOTATION : UID_RANGE_ANNOTATION}` };
  const uids = parseRange(uidText);
  const blocks = (annotations[GROUP_RANGE_ANNOTATION] ?? uidText).split(',');
  const groups = blocks.map(parseRange);
  if (!uids || !groups.every(present))
    return {
      error: `the namespace’s annotation ${uids ? GROUP_RANGE_ANNOTATION : UID_RANGE_ANNOTATION} cannot be parsed`,
    };
  return { uids, groups, mcs, isExample: !annotations[UID_RANGE_ANNOTATION] };
}

export const HIGHEST_ID = 2 ** 31 - 1;

const startsValid = (ids: Ids | undefined) =>
  ids !== undefined && ids.min > 0 && ids.min <= Math.min(ids.max, HIGHEST_ID);

/** Whether the ids that are filled in from it are valid, within their ranges, and not root's. */
export const isOrdinary = ({ uids, groups }: Allocation): boolean => startsValid(uids) && startsValid(groups[0]);

export const isWithin = (id: number, ranges: Ids[]): boolean => ranges.some(({ min, max }) => id >= min && id <= max);

export const describeRanges = (ranges: Ids[]): string =>
  ranges.map(({ min, max }) => (min === max ? `${min}` : `${min} to ${max}`)).join(' or ');
