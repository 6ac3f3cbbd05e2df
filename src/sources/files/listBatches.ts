import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { isRecord } from '../../model/records';

/** Takes a document, or items of `list` while that is still being read. */
export type Sink = (value: unknown, list?: Record<string, unknown>) => void;

/** The end of a list's header, and how its first item begins: up to its first key. */
const ITEMS = /"items"\s*:\s*\[(?=(\s*\{\s*"\w+"))/;
/** Longer than any one object: etcd stores 1.5 MB. */
const LONGEST_BATCH = 4_000_000;

const STEP = 100_000;

export function* decodeInSteps(bytes: Uint8Array, onProgress?: (done: number) => void): IterableIterator<string> {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
  for (let at = 0; at < bytes.length; at += STEP) {
    onProgress?.(at);
    yield decoder.decode(bytes.subarray(at, at + STEP), { stream: true });
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text before a list's first item, the list without items, and how an item begins. */
export function startOfList(head: string) {
  const found = ITEMS.exec(head);
  const header = found ? head.slice(0, found.index + found[0].length) : '';
  const list = parsed(`${header}]}`);
  return isRecord(list) ? { header, list, opening: found?.[1] ?? '' } : undefined;
}

/**
 * Hands over a list's items a batch at a time, and passes on the same JSON without them. Objects that die young cost
 * the garbage collector little, so this is faster than one parse of the whole, in a fraction of the memory.
 * A batch is cut where an item seems to begin. Only a cut between items leaves text that parses.
 */
export function* withoutBatchedItems(chunks: IterableIterator<string>, sink: Sink): Iterable<string> {
  let pending: string = chunks.next().value ?? '';
  const { header = '', list, opening } = startOfList(pending) ?? {};
  yield header;
  pending = pending.slice(header.length);
  while (list && pending.length < LONGEST_BATCH) {
    const end = pending.lastIndexOf(`,${opening}`);
    const items = end > 0 && parsed(`[${pending.slice(0, end)}]`);
    if (Array.isArray(items)) {
      // Items without a kind need their list's, which may come after them.
      if (!(list.kind && list.apiVersion) && !items.every((item) => isRecord(item) && item.kind)) break;
      sink(items, list);
      pending = pending.slice(end + 1);
    }
    const next = chunks.next();
    if (next.done) break;
    pending += next.value;
  }
  yield pending;
  yield* chunks;
}
