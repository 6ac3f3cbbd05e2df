import type { AuditSummary } from '../model/audit';
import { InputError } from '../model/errors';
import type { Iam } from '../model/iam';
import type { OwnFile, OwnFiles, Progress, WhatIfStep } from '../model/snapshot';
import { describeNotice, type Notice, type Snapshot } from '../model/snapshot';
import { currentTime } from './liveSession';
import type { Files, Listener, Upload } from './protocol';
import { startHelper } from './runHelper';

export const unreadableIn = ({ notices }: Snapshot): Notice[] => notices.filter(({ type }) => type === 'unreadable');

export const inputOf = ({ name, content, found }: Upload) => ({
  name,
  found,
  size: content.size,
  bytes: async () => new Uint8Array(await content.arrayBuffer()),
});

export const readUploadedOwnFile = async (part: OwnFile, upload: Upload): Promise<OwnFiles> =>
  (await import('../sources/ownFiles')).readOwnFile(part, inputOf(upload));

export const readUploadedIam = async (uploads: Upload[]): Promise<Iam> =>
  (await import('../sources/iamFiles')).readIam(uploads.map(inputOf));

const PROGRESS_MS = 200;

/** Each report makes the page paint, which takes time from the reading. A cancel ends the reading at the next. */
function throttled(show?: Listener['onProgress'], signal?: AbortSignal) {
  let shownAt = 0;
  return (progress: Progress): void => {
    signal?.throwIfAborted();
    if (progress.state === 'reading' && Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    show?.(progress);
  };
}

/** The readers are fetched only for files. */
export async function readUploads(
  { uploads, defaultNamespace, mostUnreadable = Number.POSITIVE_INFINITY }: Files,
  {
    onProgress,
    signal,
    mayBeEmpty,
  }: { onProgress?: Listener['onProgress']; signal?: AbortSignal; mayBeEmpty?: boolean } = {},
): Promise<Snapshot> {
  const { readFiles } = await import('../sources/files/readFiles');
  const snapshot = await readFiles(uploads.map(inputOf), {
    now: currentTime(),
    defaultNamespace,
    startHelper,
    mayBeEmpty,
    onProgress: throttled(onProgress, signal),
  });
  const unreadable = unreadableIn(snapshot);
  if (unreadable.length > mostUnreadable) throw new InputError(unreadable.map(describeNotice).join('\n'));
  return snapshot;
}

async function* chunksOf(content: Blob): AsyncIterable<Uint8Array> {
  // Each slice is a task of its own, which lets a cancel and other questions through.
  const size = 1 << 20;
  for (let at = 0; at < content.size; at += size)
    yield new Uint8Array(await content.slice(at, at + size).arrayBuffer());
}

export async function readUploadedAudit(
  uploads: Upload[],
  show: Listener['onProgress'],
  signal: AbortSignal,
): Promise<AuditSummary> {
  const { readAudit } = await import('../sources/audit/readAudit');
  const inputs = uploads.map(({ name, content, found }) => ({
    name,
    found,
    size: content.size,
    chunks: () => chunksOf(content),
  }));
  return readAudit(inputs, { onProgress: throttled(show), signal });
}

/** Each saved change set is a step of its own, and the other files together are one more. */
export async function readUploadedSteps({ uploads, defaultNamespace }: Files): Promise<WhatIfStep[]> {
  const { readSteps } = await import('../sources/whatIfFiles');
  return readSteps(uploads.map(inputOf), { now: currentTime(), defaultNamespace });
}
