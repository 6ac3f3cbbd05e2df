import { cached } from '../../../model/collections';
import type { KubeObject } from '../../../model/objects';
import { shareParts, sharingNameOf } from '../../slim/sharing';
import { type Item, slimRun } from './slimRun';

// Cloning slimmed objects costs a thread half of what reading them does. So they cross as JSON, in which null stands for
// each part that an object shares with an earlier one.

type Parts = Record<string, unknown>;

const hasParts = (value: unknown): value is Parts => typeof value === 'object' && value !== null;

/** None where a null of its own would be taken for a shared part, or a key for the prototype. */
function withoutShared(own: unknown, like: unknown): unknown {
  if (own === like) return null;
  if (like === undefined) return own;
  if (own === null) return undefined;
  if (!hasParts(own) || !hasParts(like)) return own;
  const rest = (Array.isArray(own) ? [] : {}) as Parts;
  for (const key in own) {
    const part = key === '__proto__' ? undefined : withoutShared(own[key], like[key]);
    if (part === undefined) return undefined;
    rest[key] = part;
  }
  return rest;
}

function withShared(rest: unknown, like: unknown): unknown {
  if (rest === null) return like ?? null;
  if (hasParts(rest) && hasParts(like)) for (const key in rest) rest[key] = withShared(rest[key], like[key]);
  return rest;
}

/** Each item comes after the number of the one whose parts it shares, or after -1. */
export function packRun(run: Uint8Array): string | undefined {
  const items = slimRun(run);
  if (!items) return undefined;
  const lastOf = new Map<string, Map<string | undefined, number>>();
  const packed: unknown[] = [];
  for (const [at, item] of items.entries()) {
    if (Array.isArray(item)) {
      packed.push(-1, item);
      continue;
    }
    const [byName, name] = [cached(lastOf, item.kind, () => new Map()), sharingNameOf(item)];
    const like: number = byName.get(name) ?? byName.get(undefined) ?? -1;
    const rest = withoutShared(item, items[like]);
    packed.push(rest ? like : -1, rest ?? item);
    byName.set(name, at).set(undefined, at);
  }
  return JSON.stringify(packed);
}

export function unpackRun(text: string): Item[] {
  const [packed, items] = [JSON.parse(text) as unknown[], [] as Item[]];
  for (let at = 0; at < packed.length; at += 2) {
    const item = withShared(packed[at + 1], items[packed[at] as number]) as Item;
    if (!Array.isArray(item)) shareParts(item as KubeObject);
    items.push(item);
  }
  return items;
}
