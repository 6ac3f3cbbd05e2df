import { ALL_KINDS, groupOf, isKind, KINDS, RBAC_KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { likelyWord } from '../../model/similar';
import { RBAC_GROUP } from '../../model/wellKnown';
import { isRecord, ShapeError } from '../slim/shape';
import { kindOf } from '../slim/slim';

// Unknown kinds and fields are dropped on reading. A misspelt one must not go the same silent way.

const KINDS_BY_WORD = new Map(
  ALL_KINDS.filter((kind) => !KINDS[kind].only).flatMap((kind): [string, Kind][] => [
    [kind.toLowerCase(), kind],
    [KINDS[kind].plural, kind],
  ]),
);

/** For a kind that is not read: the one that was meant, if no server would know it as it is written. */
export function misspeltKind(written: string, apiVersion: unknown): { kind: Kind; error: ShapeError } | undefined {
  if (typeof apiVersion !== 'string') return undefined;
  const group = groupOf(apiVersion);
  // RBAC has four kinds and no more. In other groups a similar word may be a kind of its own, as Node is to Pod.
  const kind = KINDS_BY_WORD.get(written.toLowerCase()) ?? (group === RBAC_GROUP && likelyWord(written, RBAC_KINDS));
  if (!kind || !isKind(kind)) return undefined;
  if (kindOf(kind, apiVersion))
    return { kind, error: new ShapeError(`its kind is written “${written}”, most likely for ${kind}`) };
  const own = KINDS[kind];
  return apiVersion === 'v1' || (own.group && likelyWord(group, [own.group]))
    ? { kind, error: new ShapeError(`its apiVersion is written “${apiVersion}”, most likely for ${own.apiVersion}`) }
    : undefined;
}

const BINDING_FIELDS = ['subjects', 'roleRef'];
const FIELDS: Partial<Record<Kind, string[]>> = {
  Role: ['rules'],
  ClusterRole: ['rules', 'aggregationRule'],
  RoleBinding: BINDING_FIELDS,
  ClusterRoleBinding: BINDING_FIELDS,
};

/** Throws where a role or binding would seem to grant nothing, only because a field's name has a slip. */
export function checkFieldNames(kind: Kind, raw: Record<string, unknown>): void {
  for (const field of FIELDS[kind] ?? []) {
    const written = !(field in raw) && likelyWord(field, Object.keys(raw));
    if (written && (Array.isArray(raw[written]) || isRecord(raw[written])))
      throw new ShapeError(`it has the unknown field “${written}”, most likely for ${field}`);
  }
}
