import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { looksLikeAuditLog } from '../../model/audit';
import { partsOf } from '../../model/clusters';
import { groupBy, sortBy } from '../../model/collections';
import { InputError, messageOf } from '../../model/errors';
import { looksLikeIam } from '../../model/iam';
import type { Notice, Progress, Snapshot } from '../../model/snapshot';
import { losesInput } from '../../model/snapshot';
import { listed } from '../../model/text';
import { archiveOf, expansionMeter, type Meter, otherPackerOf, unpackArchive } from './archives';
import { assemble } from './assemble';
import { FileContent } from './documents';
import { withinDumps } from './dumps';
import { isNamedAsArchive, isNamedAsLog, isNamedAsObjects, mayQuoteObjects } from './fileNames';
import { CutOff, failureIn, hintFor, messageIn, SyntaxFault, startsAsData } from './hints';
import { readJson } from './json';
import { checkSize, LIMITS } from './limits';
import type { Sink } from './listBatches';
import { type Helper, withoutRuns } from './runs/readRuns';
import { readYaml, streamYaml } from './yaml';

export interface Input {
  name: string;
  /** On disk. */
  path?: string;
  size: number;
  bytes(): Promise<Uint8Array>;
  /** Found in a folder rather than named, so it may well be something else. */
  found?: boolean;
  /** Why it is not read, after "It". */
  passedOver?: string;
  /** What was passed over is a folder that may hold anything. */
  isFolder?: boolean;
}

export interface ReadOptions {
  now: string;
  defaultNamespace?: string;
  /** Files without one object of interest are an error, except as a baseline. */
  mayBeEmpty?: boolean;
  /** The files are to be applied, so even a Template that a cluster stores is processed. */
  isWhatIf?: boolean;
  onProgress?: (progress: Progress) => void;
  /** For a long list. */
  startHelper?: () => Helper;
}

const HEAD_BYTES = 65_536;
/** kubectl’s whole answer where it succeeds and there is nothing. */
const NONE_FOUND = /^No resources found\b.*\s*$/;
const TAIL_BYTES = 2048;
const STARTS_AS_JSON = /^\s*(\{\s*("|\}|$)|\[\s*([[{\]]|$))/;

/** The start of an object or list, in YAML or JSON. Logs and manuals quote such lines too. */
const SEEMS_TO_HOLD_OBJECTS = /^[\s\-[{]*["']?(apiVersion|kind)["']?\s*:|^\s*\{\s*"items"\s*:/m;
/** Objects under a key, as in a chart's values, are still meant for a cluster. */
const NESTED_OBJECT = /^[\s-]*["']?(roleRef|apiGroups)["']?\s*:/m;
/** How a plan's YAML says that it is to be applied. */
const APPLIED_SERVER_SIDE = /^# kubectl apply --server-side /m;
const NO_OBJECTS = 'holds no Kubernetes objects: nothing in it has a kind.';
/** A file that is not about Kubernetes objects at all. In a folder, leaving it out loses nothing. */
class OtherContent extends InputError {}

const lossIfNamed = (file: string, cause: string): InputError =>
  isNamedAsObjects(file) || isNamedAsArchive(file) ? new InputError(cause) : new OtherContent(cause);

export function textInput(name: string, text: string): Input {
  const bytes = new TextEncoder().encode(text);
  return { name, size: bytes.length, bytes: async () => bytes };
}

/** Reads files of any supported form, told apart by content. A bad file becomes a notice and the rest loads. */
export async function readFiles(inputs: Input[], options: ReadOptions): Promise<Snapshot> {
  const defaultNamespace = options.defaultNamespace || 'default';
  const contents: FileContent[] = [];
  const notices: Notice[] = [];
  const generated = new Map<unknown, number>();
  const logs: string[] = [];

  async function attempt(file: string, named: boolean, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      // Anything else is a fault of the reader, which must not pass for one of the file.
      if (!(error instanceof InputError)) throw error;
      const type = named ? 'unreadable' : error instanceof OtherContent ? 'skipped' : 'damaged';
      notices.push({ type, file, message: `It ${error.message}` });
    }
  }

  async function read(file: string, bytes: Uint8Array, meter: Meter, depth: number): Promise<void> {
    const archive = archiveOf(bytes);
    const packer = !archive && otherPackerOf(bytes);
    if (packer)
      throw new InputError(
        `is packed with ${packer.program}, which Grantmap does not read. Unpack it with ${packer.unpack}.`,
      );
    if (!archive) {
      const onProgress = (done: number) =>
        options.onProgress?.({ item: file, done, total: bytes.length, state: 'reading' });
      const content = new FileContent(file, defaultNamespace, generated);
      content.isWhatIf = Boolean(options.isWhatIf);
      contents.push(await readText(content, bytes, onProgress, options.startHelper));
      return;
    }
    if (depth >= LIMITS.archiveDepth)
      throw new InputError(`holds archives deeper than the limit of ${LIMITS.archiveDepth}.`);
    const members = await unpackArchive(archive, bytes, meter).catch((error) => {
      throw error instanceof InputError
        ? error
        : new InputError(`is a cut or damaged ${archive.format} file (${messageOf(error)}).`);
    });
    if (!members.length) throw new InputError('is an empty archive, so the command that wrote it may have failed.');
    for (const [inner, same] of sortBy(
      groupBy(members, ({ name }) => name.replace(/^(\.\/)+/, '')),
      ([name]) => name,
    )) {
      const [name, content] = [inner ? `${file}/${inner}` : file, same.at(-1)?.bytes];
      async function readMember(): Promise<void> {
        if (!content) throw lossIfNamed(name, 'is a link in an archive, and was not followed.');
        await read(name, content, meter, depth + 1);
        if (same.length > 1) throw new InputError(`comes ${same.length} times in its archive. Only the last was read.`);
      }
      if (!inner) await readMember();
      else if (isNamedAsLog(name)) logs.push(name);
      else await attempt(name, false, readMember);
    }
  }

  const parts = new Map(
    partsOf(inputs).flatMap(({ path, files }, index) => files.map((input) => [input, { index, path }] as const)),
  );
  for (const input of inputs) {
    const first = contents.length;
    const item = input.found ? 'Files in folders' : input.name;
    options.onProgress?.({ item, done: contents.length, state: 'reading' });
    if (input.found && isNamedAsLog(input.name)) {
      logs.push(input.name);
      continue;
    }
    await attempt(input.name, !input.found, async () => {
      if (input.passedOver)
        throw input.isFolder ? new InputError(input.passedOver) : lossIfNamed(input.name, input.passedOver);
      checkSize(input.size);
      const bytes = await input.bytes().catch((error) => {
        throw new InputError(`cannot be read: ${messageOf(error)}`);
      });
      await read(input.name, bytes, expansionMeter(input.size), 0);
    });
    for (const content of contents.slice(first)) content.part = parts.get(input) ?? content.part;
    if (!input.found) options.onProgress?.({ item, done: contents.at(-1)?.objects.length ?? 0, state: 'done' });
  }
  const names = inputs.map((input) => (input.found ? (input.name.split('/')[0] ?? '') : input.name));
  // A log may quote objects, or have been cut while it was written.
  if (logs.length)
    notices.push({
      type: 'skipped',
      file: listed(logs, 1),
      message: 'Logs are not read for objects. An audit log is opened by itself.',
    });
  const dump = options.isWhatIf ? { contents, problems: notices } : withinDumps(contents, notices);
  return assemble(dump.contents, dump.problems, { ...options, names, defaultNamespace });
}

async function readText(
  content: FileContent,
  bytes: Uint8Array,
  onProgress: (done: number) => void,
  startHelper?: () => Helper,
): Promise<FileContent> {
  const head = legacyHookDecode(bytes.subarray(0, HEAD_BYTES));
  const { file } = content;
  if (bytes.length <= HEAD_BYTES && !/[^\s\0]/.test(head))
    throw lossIfNamed(
      file,
      head.includes('\0') ? 'holds nothing but NUL bytes.' : 'is empty, so the command that wrote it may have failed.',
    );
  if (looksLikeAuditLog(head))
    throw new OtherContent(
      'is an audit log, not a list of objects. Add it as the audit log of a cluster that is open.',
    );
  const isMeant = () =>
    !mayQuoteObjects(file) &&
    !head.startsWith('#!') &&
    (looksLikeIam(head) || SEEMS_TO_HOLD_OBJECTS.test(head.replaceAll('\0', '')));
  const refusal = (cause: string) => (isMeant() ? new InputError(cause) : new OtherContent(cause));
  const refusalByName = (cause: string) => (isMeant() ? new InputError(cause) : lossIfNamed(file, cause));
  // A command can fail after it has written some objects, and its error then reads as one more key.
  const failure =
    failureIn(head) ?? (bytes.length > HEAD_BYTES && failureIn(`…${legacyHookDecode(bytes.subarray(-TAIL_BYTES))}`));
  if (failure) throw refusalByName(failure);
  if (head.includes('\0') && isMeant())
    throw new InputError('is not text, or is UTF-16 without a byte order mark. Save it as UTF-8.');
  if (head.includes('\0')) throw lossIfNamed(file, 'is not text. It may be damaged or encrypted.');
  try {
    const sink: Sink = (value, list) => content.add(value, list);
    if (STARTS_AS_JSON.test(head)) {
      const rest = startHelper ? await withoutRuns(bytes, content, startHelper, onProgress) : bytes;
      readJson(rest, head, sink, (done) => onProgress(bytes.length - rest.length + done));
    } else streamYaml(bytes, sink);
    // Appended without a --- line, one output of aws or gcloud would replace another's keys.
    if (content.iam.length && !STARTS_AS_JSON.test(head)) readYaml(bytes, { refusesRepeatedKeys: true });
    if (APPLIED_SERVER_SIDE.test(head))
      for (const object of content.objects) object.apply = { ...object.apply, isServerSide: true };
    if (content.isKubernetes) return content;
    // It parses, and the kinds that it names are only settings, as in a kustomizeconfig.yaml.
    if (!content.notices.some(losesInput)) throw new OtherContent(NO_OBJECTS);
    throw new SyntaxFault(NO_OBJECTS);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;

    const hint = (error instanceof SyntaxFault || error instanceof OtherContent) && hintFor(head);
    const cause = hint ? `${error.message} ${hint}` : error.message;
    const message = messageIn(head);
    if (message) throw refusalByName(`holds a message instead of objects: ${message}`);
    // Settings of other tools are data at least, and are whole.
    if (!(startsAsData(head) || NONE_FOUND.test(head)) || error instanceof CutOff || isNamedAsArchive(file))
      throw refusalByName(cause);
    throw error instanceof OtherContent && !NESTED_OBJECT.test(head) ? new OtherContent(cause) : refusal(cause);
  }
}
