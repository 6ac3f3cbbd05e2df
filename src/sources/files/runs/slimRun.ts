import { KINDS } from '../../../model/kinds';
import type { KubeObject } from '../../../model/objects';
import { isRecord } from '../../../model/records';
import { isStored } from '../../slim/applyState';
import { fieldOf, ShapeError } from '../../slim/shape';
import { kindOf, slim, typeOfItem } from '../../slim/slim';
import { decodeInSteps, withoutBatchedItems } from '../listBatches';

/** An item of a list: slimmed where that is all there is to do, and otherwise as it was, in an array of its own. */
export type Item = KubeObject | [raw: unknown];

function slimIfPlain(raw: unknown, list: Record<string, unknown> | undefined): KubeObject | undefined {
  if (!isRecord(raw) || !isStored(raw) || raw.sops || raw.items !== undefined) return undefined;
  const { kindName = '', apiVersion } = typeOfItem(raw, list);
  const kind = kindOf(kindName, apiVersion);
  if (!kind || (KINDS[kind].namespaced && !fieldOf(raw.metadata, 'namespace'))) return undefined;
  try {
    return slim(kind, apiVersion, raw, '');
  } catch (error) {
    if (error instanceof ShapeError) return undefined;
    throw error;
  }
}

/** A run is a list's header, some items, and the first key of the next. It gives none if it was cut within an item. */
export function slimRun(run: Uint8Array): Item[] | undefined {
  const items: Item[] = [];
  const [, ...rest] = withoutBatchedItems(decodeInSteps(run), (batch, list) => {
    for (const raw of batch as unknown[]) items.push(slimIfPlain(raw, list) ?? [raw]);
  });
  return /^\s*\{\s*"\w+"$/.test(rest.join('')) ? items : undefined;
}
