import { reconcilerOf } from '../../model/controllers';
import type { ManagedBy } from '../../model/managedBy';
import { MANAGING_TOOLS } from '../../model/managedBy';
import { type ApplyState, type Base, type Controller, isBinding, type Keys, templateOf } from '../../model/objects';
import type { PodReferences, PodSpec } from '../../model/pod';
import { isRecord } from '../../model/records';
import type { Ref } from '../../model/ref';
import { LAST_APPLIED_ANNOTATION } from '../../model/wellKnown';
import { detailIn, needsDetail } from './details';
import { refList } from './objectShapes';
import { addDerivedFields } from './podShapes';
import { fieldOf, flag, object, oneOf, type Shape, text, texts } from './shape';

type Raw = Record<string, unknown>;

/** The field by which kubectl tells the items of a list apart. */
const mergeKeyOf = (item: Raw) => ('containerPort' in item ? 'containerPort' : 'name');
const isKeyed = (item: unknown): item is Raw => isRecord(item) && item[mergeKeyOf(item)] !== undefined;
const idOf = (item: Raw) => ({ [mergeKeyOf(item)]: item[mergeKeyOf(item)] as string | number });
const sameKeyed = (items: unknown[], item: Raw) =>
  items.find((other) => fieldOf(other, mergeKeyOf(item)) === item[mergeKeyOf(item)]);

/** Which keys of `kept` are in `given` too. Lists of named items are compared item by item, others are one value. */
function sharedKeys(kept: unknown, given: unknown): Keys {
  if (Array.isArray(kept) && Array.isArray(given) && kept.every(isKeyed)) {
    const items = kept.flatMap((item) => {
      const other = sameKeyed(given, item);
      return other ? [{ item, keys: sharedKeys(item, other) }] : [];
    });
    if (items.length === kept.length && items.every(({ keys }) => keys === true)) return true;
    return items.map(({ item, keys }) => ({ ...(keys === true ? allKeysOf(item) : keys), ...idOf(item) }));
  }
  if (!isRecord(kept) || !isRecord(given)) return true;
  const shared = Object.keys(kept).flatMap((key) =>
    Object.hasOwn(given, key) ? [[key, sharedKeys(kept[key], given[key])] as const] : [],
  );
  const isWhole = shared.length === Object.keys(kept).length && shared.every(([, keys]) => keys === true);
  return isWhole || Object.fromEntries(shared);
}

const allKeysOf = (item: Raw): Record<string, Keys> => Object.fromEntries(Object.keys(item).map((key) => [key, true]));

/** The nulls beside what was kept. Annotations' keys are free text, and so are not kept. */
function nullKeys(kept: unknown, given: unknown): Keys | undefined {
  if (Array.isArray(kept) && Array.isArray(given)) {
    const items = kept.filter(isKeyed).flatMap((item) => {
      const keys = nullKeys(item, sameKeyed(given, item));
      return isRecord(keys) ? [{ ...keys, ...idOf(item) }] : [];
    });
    return items.length ? items : undefined;
  }
  if (!isRecord(kept) || !isRecord(given)) return undefined;
  const entries = Object.keys(given).flatMap((key) => {
    if (key === 'annotations' || key === 'creationTimestamp' || key === 'status') return [];
    const keys = given[key] === null ? true : Object.hasOwn(kept, key) && nullKeys(kept[key], given[key]);
    return keys ? [[key, keys] as const] : [];
  });
  return entries.length ? Object.fromEntries(entries) : undefined;
}

function lastApplied(metadata: Raw): unknown {
  const written = isRecord(metadata.annotations) && metadata.annotations[LAST_APPLIED_ANNOTATION];
  try {
    return typeof written === 'string' ? JSON.parse(written) : undefined;
  } catch {
    return undefined;
  }
}

const keys: Shape<Keys> = (value) => (value === true || typeof value === 'object' ? (value as Keys) : undefined);
const savedState = object<ApplyState>({ last: keys, nulls: keys, isServerSide: flag, isProposal: flag });
const savedManager = object<ManagedBy>({ tool: oneOf(...MANAGING_TOOLS), name: text }, ['tool']);
const savedOrigin = object<Ref>({ kind: text, name: text }, ['kind', 'name']);
const savedReferences = object<PodReferences>({ secrets: texts, configMaps: texts, claims: texts });

const podSpecIn = (kind: string, object: object): unknown =>
  fieldOf(kind === 'Pod' ? object : templateOf(object as Controller), 'spec');

export const isStored = ({ metadata }: Raw): boolean =>
  isRecord(metadata) && Boolean(metadata.uid || metadata.resourceVersion);

/** Adds what a later what-if needs to merge as `kubectl apply` does: key names, never values. */
export function keepApplyState(kept: Base, raw: Raw): void {
  const last = lastApplied(raw.metadata as Raw);
  const lastSpec = isRecord(last) && podSpecIn(kept.kind, last);
  // A derived field goes with the fields that it comes from, so it counts as applied if they were.
  if (isRecord(lastSpec)) addDerivedFields(lastSpec, lastSpec);
  const nulls = !isStored(raw) && nullKeys(kept, raw);
  if (isRecord(last) || nulls)
    kept.apply = { ...(isRecord(last) && { last: sharedKeys(kept, last) }), ...(nulls && { nulls }) };
}

/** Comes after `keepApplyState`, whose keys are those of the object without it. */
export function keepDetail(kept: Base, raw: Raw): void {
  if (!needsDetail(kept, raw)) return;
  const [detail, last] = [detailIn(kept.kind, raw), lastApplied(raw.metadata as Raw)];
  kept.detail = isRecord(last) ? { ...detail, last: sharedKeys(detail, last) } : detail;
}

/** Takes Grantmap's own fields back from a saved snapshot or change set. No other input can set them. */
export function restoreOwnFields(kept: Base, raw: Raw): void {
  if (raw.apply) kept.apply = savedState(raw.apply);
  else if (kept.apply) delete kept.apply;
  const last = keys(fieldOf(raw.detail, 'last'));
  if (isRecord(raw.detail)) kept.detail = { ...detailIn(kept.kind, raw.detail), ...(last && { last }) };
  if (raw.managedBy) kept.managedBy = savedManager(raw.managedBy);
  if (raw.asStored && isBinding(kept)) kept.asStored = refList(raw.asStored);
  if (raw.origin) kept.origin = savedOrigin(raw.origin);
  const [spec, savedSpec] = [podSpecIn(kept.kind, kept) as PodSpec | undefined, podSpecIn(kept.kind, raw)];
  const [holder, saved] = kept.kind === 'ServiceAccount' ? [kept, raw] : [spec, savedSpec];
  const reconciles = text(fieldOf(saved, 'reconciles'));
  if (holder && reconcilerOf({ reconciles })) Object.assign(holder, { reconciles });
  const references = kept.kind === 'Pod' && savedReferences(fieldOf(savedSpec, 'references'));
  if (spec && references) spec.references = references;
}
