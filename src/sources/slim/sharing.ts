import { isRole, type Kind, type KubeObject } from '../../model/objects';

type Parts = Record<string, unknown>;

function sizeOf(record: object): number {
  let size = 0;
  for (const _ in record) size++;
  return size;
}

/** Tells whether the two are equal. Where they are not, it puts each equal part of `like` in the place of its own. */
function adoptEqualParts(own: unknown, like: unknown): boolean {
  if (own === like) return true;
  if (typeof own !== 'object' || typeof like !== 'object' || !own || !like) return false;
  if (Array.isArray(own) !== Array.isArray(like)) return false;
  if (Array.isArray(own)) {
    const items = like as unknown[];
    let isEqual = own.length === items.length;
    for (let at = 0; at < own.length && at < items.length; at++)
      if (adoptEqualParts(own[at], items[at])) own[at] = items[at];
      else isEqual = false;
    return isEqual;
  }
  let [isEqual, size] = [true, 0];
  for (const key in own) {
    const part = key === '__proto__' ? undefined : (like as Parts)[key];
    if (part !== undefined && adoptEqualParts((own as Parts)[key], part)) (own as Parts)[key] = part;
    else isEqual = false;
    size++;
  }
  return isEqual && size === sizeOf(like);
}

const MOST_NAMES = 10_000;

/** Replicas go by their owner's name. */
export const sharingNameOf = ({ kind, metadata }: KubeObject): string =>
  (kind === 'Pod' && metadata.ownerReferences?.[0]?.name) || metadata.name;

/** The last object of a kind, and the last of each name. */
const seen = new Map<Kind, { last: KubeObject; byName: Map<string, KubeObject> }>();

/**
 * Replicas repeat each other, charts and project templates repeat objects across namespaces, and two snapshots are mostly
 * the same. So an object takes its parts from the likeliest earlier one, and nothing may change them afterwards. That saves
 * memory, and the engine works out each list of rules once.
 */
export function shareParts(object: KubeObject): void {
  const { kind, metadata } = object;
  const name = sharingNameOf(object);
  const known = seen.get(kind) ?? { last: object, byName: new Map() };
  const { last, byName } = known;
  if (metadata.namespace && metadata.namespace === last.metadata.namespace)
    metadata.namespace = last.metadata.namespace;
  // An explanation finds the role that a rule comes from by the rule's identity.
  adoptEqualParts(object, byName.get(name) ?? (isRole(object) ? undefined : last));
  if (byName.size >= MOST_NAMES) byName.clear();
  byName.set(name, object);
  known.last = object;
  seen.set(kind, known);
}
