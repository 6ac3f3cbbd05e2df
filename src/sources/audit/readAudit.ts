import type { AuditSummary, LogFault } from '../../model/audit';
import { describeLoss } from '../../model/auditLosses';
import { unique } from '../../model/collections';
import { InputError, messageOf } from '../../model/errors';
import type { Progress } from '../../model/snapshot';
import { listed } from '../../model/text';
import { megabytes } from '../files/limits';
import { noteLoss, type Splitter, splitterFor } from './entries';
import { readEntry } from './forms';
import { AUDIT_LIMITS } from './limits';
import { textOf } from './logText';
import { type Page, pageOf, stemOf, type Taken, withoutNextPage } from './pages';
import { Tally } from './tally';

export interface LogInput {
  name: string;
  size: number;
  /** None for a link that was not followed. */
  chunks?(): AsyncIterable<Uint8Array>;
  /** Found in a folder rather than named, so it may well be something else. */
  found?: boolean;
}

interface Options {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

const HEAD_CHARACTERS = 1_000_000;
const NO_EVENTS = 'holds no audit events. docs/audit-logs.md lists the forms that are read.';
const OTHER_FORM =
  'holds audit events in a form that is not read. Export them as JSON: --format json, or --output json. docs/audit-logs.md lists the forms.';

/** Real logs have a few bad lines, such as events that a provider truncated. Beyond this share the log is no evidence. */
const MOST_BAD = 0.1;
const LOG_NAME = /audit[^/\\]*\.(log|jsonl)(\.[\d-]+)?(\.gz)?$/i;
const LEAST_GZIP_BYTES = 20;

/** What one file gave. */
interface Reading extends LogInput {
  fault: LogFault;
  /** The last of each form. */
  pages: Map<string, Page>;
  events: number;
  /** Lines or entries. */
  understood: number;
  mentionsEvents: boolean;
  /** It holds what a failed download or a crash leaves behind. */
  isSpoilt: boolean;
}

async function readOne(input: LogInput, chunks: AsyncIterable<Uint8Array>, tally: Tally): Promise<Reading> {
  const [add, before] = [tally.add.bind(tally), tally.events];
  const [fault, pages]: [LogFault, Reading['pages']] = [{ file: input.name, badLines: 0, lines: [] }, new Map()];
  let [head, understood, splitter] = ['', 0, undefined as Splitter | undefined];
  function take(entry: unknown, taken: Taken): boolean {
    const page = pageOf(entry, taken);
    if (page) pages.set(page.list, page);
    const isRead = readEntry(entry, add);
    if (isRead) understood++;
    return isRead;
  }
  const begin = () => {
    const chosen = splitterFor(head)(take, fault);
    chosen.write(head);
    return chosen;
  };
  for await (const text of textOf(chunks, (cause) => noteLoss(fault, cause))) {
    if (splitter) splitter.write(text);
    else head += text;
    if (head.length >= HEAD_CHARACTERS) splitter ??= begin();
  }
  (splitter ?? begin()).end();
  const mentionsEvents = /\b(auditID|AuditId|protoPayload)\b/.test(head);
  return {
    ...input,
    fault,
    pages,
    events: tally.events - before,
    understood,
    mentionsEvents,
    isSpoilt: /^(\0{8}|[Ee]rror\b|$)/.test(head),
  };
}

/** Notes what only all files together tell. A folder's other files are no loss, whatever state they are in. */
function faultsOf(readings: Reading[]): LogFault[] {
  const series = new Set(readings.flatMap(({ name, events }) => (events ? stemOf(name) : [])));
  const unfinished = withoutNextPage(readings);
  return readings.flatMap((reading) => {
    const { name, size, found, chunks, fault, events, understood, mentionsEvents, isSpoilt } = reading;
    const isPacked = name.endsWith('.gz');
    const isLog =
      !found ||
      mentionsEvents ||
      series.has(stemOf(name)) ||
      LOG_NAME.test(name) ||
      (isSpoilt && /\.(log|jsonl)(\.gz)?$/.test(name)) ||
      (isPacked && fault.end === 'early');
    if (!chunks) noteLoss(fault, 'link');
    else if (!isLog) return { file: name, badLines: fault.badLines, lines: fault.lines, end: 'no-events' };
    if (isPacked && size < LEAST_GZIP_BYTES) noteLoss(fault, 'cut');
    if (unfinished.has(reading)) noteLoss(fault, 'page');
    if (fault.badLines > Math.max(events ? 1 : 0, (fault.badLines + understood) * MOST_BAD))
      noteLoss(fault, 'bad-lines');
    if (!events && fault.end !== 'early') fault.end = 'no-events';
    return fault.badLines || fault.end ? fault : [];
  });
}

function whyEmpty(name: string, readings: Reading[]): string {
  const lost = readings.find(({ fault }) => fault.end === 'early' && fault.cause !== 'bad-lines');
  if (lost) return `${lost.name}: It ${describeLoss(lost.fault)}. No audit event could be read.`;
  const other = readings.find(({ mentionsEvents }) => mentionsEvents);
  if (!other) return `${name}: It ${NO_EVENTS}`;
  const [line] = other.fault.lines;
  return `${other.name}: It ${OTHER_FORM}${line ? ` Line ${line} is the first that is not understood.` : ''}`;
}

/** Streams logs of any supported form into one summary. */
export async function readAudit(inputs: LogInput[], { onProgress, signal }: Options = {}): Promise<AuditSummary> {
  const name = listed(unique(inputs.map((input) => (input.found ? (input.name.split('/')[0] ?? '') : input.name))));
  const large = inputs.find(({ size }) => size > AUDIT_LIMITS.fileBytes);
  if (large)
    throw new InputError(`${large.name}: It is larger than the limit of ${megabytes(AUDIT_LIMITS.fileBytes)}.`);
  const [tally, readings] = [new Tally(), [] as Reading[]];
  const progress: Progress = {
    item: name,
    done: 0,
    total: inputs.reduce((sum, { size }) => sum + size, 0),
    state: 'reading',
  };
  async function* watched(input: LogInput) {
    try {
      for await (const chunk of input.chunks?.() ?? []) {
        yield chunk;
        progress.done += chunk.length;
        onProgress?.(progress);
        signal?.throwIfAborted();
      }
    } catch (error) {
      throw signal?.aborted ? error : new InputError(`cannot be read: ${messageOf(error)}`);
    }
  }
  for (const input of inputs)
    readings.push(
      await readOne(input, watched(input), tally).catch((error) => {
        throw error instanceof InputError ? new InputError(`${input.name}: It ${error.message}`) : error;
      }),
    );
  const [summary, faults] = [tally.summary(), faultsOf(readings)];
  if (!tally.events) throw new InputError(whyEmpty(name, readings));
  // Every right would seem unused.
  if (!summary.callers.length)
    throw new InputError(
      `${name}: No event in it has an authorizer’s verdict, so it cannot show which permissions were used.`,
    );
  return { name, ...summary, faults };
}
