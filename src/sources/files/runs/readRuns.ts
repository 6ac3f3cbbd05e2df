import { latin1toString } from '@exodus/bytes/single-byte.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { afterMessages } from '../../../model/turns';
import type { FileContent } from '../documents';
import { startOfList } from '../listBatches';
import { type packRun, unpackRun } from './packing';
import { type Item, slimRun } from './slimRun';

/** A second thread, which answers with `packRun`. */
export interface Helper {
  packRun(run: Uint8Array): Promise<ReturnType<typeof packRun>>;
  stop(): void;
}

/** With fewer runs, a list is read before the helper is up to speed. */
const SIZES = { run: 2_000_000, leastRuns: 25, searched: 65_536 };
/** The helper has its next runs at hand while this thread is busy. */
const AHEAD = 3;

/** Where items seem to begin, about a run apart. Latin-1 keeps the positions of bytes, and ASCII as it is. */
function cutsIn(bytes: Uint8Array, sizes: typeof SIZES) {
  const textAt = (at: number) => latin1toString(bytes.subarray(at, at + sizes.searched));
  const start = startOfList(textAt(0));
  // A saved snapshot's objects are read in another way.
  if (!start || start.list.grantmap) return undefined;
  const cuts = [start.header.length];
  for (let at = start.header.length + sizes.run; at < bytes.length; at += sizes.run) {
    const found = textAt(at).indexOf(`,${start.opening}`);
    if (found >= 0 && at + found >= (cuts.at(-1) as number)) cuts.push(at + found + 1);
  }
  return cuts.length > sizes.leastRuns ? { ...start, cuts } : undefined;
}

/**
 * Reads most items of a long JSON list on two threads, and gives the same JSON without them. This thread works from the
 * start and the helper from the end. Nothing waits for the helper, so one that is slow or fails costs only its share.
 */
export async function withoutRuns(
  bytes: Uint8Array,
  content: FileContent,
  startHelper: () => Helper,
  onProgress: (done: number) => void,
  sizes = SIZES,
): Promise<Uint8Array> {
  const found = cutsIn(bytes, sizes);
  if (!found) return bytes;
  const { cuts, opening, list } = found;
  const header = bytes.subarray(0, cuts[0]);
  const runAt = (at: number) =>
    concatBytes(header, bytes.subarray(cuts[at], (cuts[at + 1] as number) + opening.length));
  const [helper, helped] = [startHelper(), new Map<number, Item[]>()];
  let [next, firstHandedOut] = [0, cuts.length - 1];

  async function handOut(): Promise<void> {
    while (firstHandedOut > next + 1) {
      const at = --firstHandedOut;
      const packed = await helper.packRun(runAt(at));
      if (packed && at >= next) helped.set(at, unpackRun(packed));
    }
  }
  for (let ahead = 0; ahead < AHEAD; ahead++) handOut().catch(() => undefined);

  try {
    for (; next < cuts.length - 1; next++) {
      const items = helped.get(next) ?? slimRun(runAt(next));
      if (!items) break;
      for (const item of items)
        if (Array.isArray(item)) content.add(item[0], list);
        else content.addStored(item);
      helped.delete(next);
      onProgress((next + helped.size) * sizes.run);
      await afterMessages();
    }
  } finally {
    firstHandedOut = 0;
    helper.stop();
  }
  return concatBytes(header, bytes.subarray(cuts[next]));
}
