import { areSame } from '../model/kindList';
import type { Snapshot, Workspace } from '../model/snapshot';
import { type Stretch, workspaceStretches } from '../sources/snapshotFormat';

/** Written and compressed a piece at a time, so that questions are answered in between. */
function compress(stretch: Stretch): Promise<Blob> {
  const pieces = stretch.pieces[Symbol.iterator]();
  const written = new ReadableStream<BufferSource>({
    async pull(controller) {
      await new Promise((wake) => setTimeout(wake));
      const { done, value } = pieces.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  return new Response(written.pipeThrough(new CompressionStream('gzip'))).blob();
}

const packed = new WeakMap<Snapshot, { madeOf: Snapshot[]; blob: Promise<Blob> }>();

/** A large cluster takes seconds, and stays as it is through each step of a what-if. */
function compressOnce(stretch: Stretch): Promise<Blob> {
  const { madeOf = [] } = stretch;
  const [snapshot] = madeOf;
  if (!snapshot) return compress(stretch);
  const known = packed.get(snapshot);
  const blob = known && areSame(known.madeOf, madeOf) ? known.blob : compress(stretch);
  packed.set(snapshot, { madeOf, blob });
  return blob;
}

/** A written workspace, in stretches that are compressed each by itself. */
export const pack = (workspace: Partial<Workspace>): Promise<Blob[]> =>
  Promise.all(workspaceStretches(workspace).map(compressOnce));
