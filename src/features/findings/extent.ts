import { dequal } from 'dequal/lite';
import type { Permission } from '../../apiserver/permissions';
import { permissionKey } from '../../apiserver/permissions';
import { cached, unique } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { memoize } from '../../model/memoize';
import { words } from '../../model/text';

/**
 * How far a finding reaches, as permissions. It has widened when it holds one that its earlier extent does not cover.
 * Whatever else can widen, such as a role's holders, is written as a permission too: see `fact`.
 */
export type Extent = Permission[];

/** With a namespace, it is covered by the same fact without one. */
export const fact = (path: string, namespace?: string): Permission => ({ verb: '', path: `:${path}`, namespace });

const orAny = <T>(own: T, any: T): T[] => (own === any ? [own] : [own, any]);

/** The permission itself, and each form of it that a wildcard or a wider scope makes. */
function* coveringForms(permission: Permission): Iterable<Permission> {
  const { group, resource, subresource, name, path } = permission;
  const targets =
    path !== undefined
      ? orAny(path, permission.verb ? '*' : path).map((each) => ({ path: each }))
      : orAny(group, '*').flatMap((inGroup) =>
          [{ resource, subresource }, { resource: '*', subresource }, { resource: '*' }].flatMap((spelled) =>
            orAny(name, undefined).map((named) => ({ ...spelled, group: inGroup, name: named })),
          ),
        );
  for (const namespace of orAny(permission.namespace, undefined))
    for (const target of targets) for (const verb of orAny(permission.verb, '*')) yield { ...target, verb, namespace };
}

function isWithin(extent: Extent, holds: (permission: Permission) => boolean): boolean {
  return extent.every((each) => holds(each) || [...coveringForms(each)].some(holds));
}

export function isWiderThan(extent: Extent, earlier: Extent): boolean {
  if (dequal(extent, earlier)) return false;
  const keys = new Set(earlier.map(permissionKey));
  return !isWithin(extent, (each) => keys.has(permissionKey(each)));
}

// An id holds its extent, so that a policy file's entry can tell a narrower grant from a wider one. Each target takes
// ten characters: eight of its digest, and two for a bit set of its verbs.

const VERBS = ['*', ...words('get list watch create update patch delete deletecollection')];
const [HASH_LENGTH, TOKEN_LENGTH] = [8, 10];
/** Past this, the id holds only a digest, and so any change ends an acceptance. */
const MOST_TARGETS = 100;

const hashes = new Map<string, string>();

/** A role's permissions are the same objects in each of its findings. */
const targetOf = memoize((permission: Permission): { hash: string; bit: number } => {
  const index = VERBS.indexOf(permission.verb);
  const key = permissionKey(index < 0 ? permission : { ...permission, verb: '' });
  const hash = cached(hashes, key, () => Number.parseInt(digestOf(key), 16).toString(36).padStart(HASH_LENGTH, '0'));
  return { hash, bit: 1 << (index < 0 ? VERBS.length : index) };
});

const digestOfExtent = (extent: Extent) => `_${digestOf(unique(extent.map(permissionKey)).sort().join('\n'))}`;

export function encodeExtent(extent: Extent): string {
  const verbs = new Map<string, number>();
  for (const permission of extent) {
    const { hash, bit } = targetOf(permission);
    verbs.set(hash, (verbs.get(hash) ?? 0) | bit);
    if (verbs.size > MOST_TARGETS) return digestOfExtent(extent);
  }
  return Array.from(verbs, ([hash, bits]) => hash + bits.toString(32).padStart(2, '0'))
    .sort()
    .join('');
}

export function isWithinEncoded(extent: Extent, encoded: string): boolean {
  if (encoded.length % TOKEN_LENGTH) return encoded === digestOfExtent(extent);
  const verbs = new Map<string, number>();
  for (let at = 0; at < encoded.length; at += TOKEN_LENGTH)
    verbs.set(
      encoded.slice(at, at + HASH_LENGTH),
      Number.parseInt(encoded.slice(at + HASH_LENGTH, at + TOKEN_LENGTH), 32),
    );
  return isWithin(extent, (each) => {
    const { hash, bit } = targetOf(each);
    return Boolean((verbs.get(hash) ?? 0) & bit);
  });
}
