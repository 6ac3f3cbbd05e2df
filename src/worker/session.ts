import { createContext, shownWorkspace, stackedManifests } from '../answers/createContext';
import { hideView } from '../answers/hideLink';
import type { QueryContext } from '../answers/shared/context';
import { demo } from '../ingest/demo/demo';
import { writeSnapshot, writeWorkspace } from '../ingest/snapshotFormat';
import type { ViewOptions } from '../model/assumptions';
import { InputError } from '../model/errors';
import { describeNotice, type Snapshot, type Workspace } from '../model/snapshot';
import type { Link, TableView } from '../model/view';
import { pageOf, prepare, replyTo } from './answering';
import { type LiveSession, now, openLive } from './liveSession';
import type { Attachment, Files, Listener, Origin, Question, TableHandle } from './protocol';

/** A tab's session storage holds about 5 MB, which is about this many objects. */
const MOST_REMEMBERED = 15_000;
/** After this long without a question, the user is reading. */
const IDLE_MS = 500;

/** The readers are fetched only for files. */
async function read({ uploads, defaultNamespace }: Files, listener?: Listener): Promise<Snapshot> {
  const inputs = uploads.map(({ name, content, found }) => ({
    name,
    found,
    size: content.size,
    bytes: async () => new Uint8Array(await content.arrayBuffer()),
  }));
  const { readFiles } = await import('../ingest/files/readFiles');
  return readFiles(inputs, { now: now(), defaultNamespace, onProgress: listener?.onProgress });
}

/** One loaded cluster. It never crosses to the page; answers do. */
export class Session {
  private parts: Partial<Workspace> = {};
  private live?: LiveSession;
  private hidingKey?: string;
  private idle?: ReturnType<typeof setTimeout>;
  private last?: { key: unknown[]; context: QueryContext; busyFor: number };

  async open(
    origin: Origin,
    onProgress: Listener['onProgress'],
    onChange: Listener['onChange'],
    onStatus: Listener['onStatus'],
  ): Promise<void> {
    const listener = { onProgress, onChange, onStatus };
    if (origin.type === 'demo') this.parts = demo(now());
    else if (origin.type === 'files') this.parts = { current: await read(origin, listener) };
    else if (origin.type === 'live') this.live = await openLive(origin, listener, () => this.last?.busyFor ?? 0);
    if (!origin.saved) return;
    const { readWorkspace } = await import('../ingest/savedWorkspace');
    this.parts = { ...this.parts, ...(await readWorkspace(await origin.saved.text(), now())) };
  }

  /** Reads files as a baseline or as manifests; `current` takes the cluster as it is now; nothing removes the part. */
  async attach(part: Attachment, from?: Files | 'current'): Promise<void> {
    const snapshot = from === 'current' ? this.workspace().current : from && (await read(from));
    const unreadable = from !== 'current' && snapshot?.notices.find(({ type }) => type === 'unreadable');
    // A comparison with only some of the files would report the rest as changes.
    if (unreadable) throw new InputError(describeNotice(unreadable));
    this.parts = { ...this.parts, [part]: snapshot };
  }

  /** Applies a proposed change on top of any manifests that are being tried. */
  async addToWhatIf(from: Files): Promise<void> {
    const added = await read(from);
    this.parts = { ...this.parts, manifests: stackedManifests(this.parts.manifests, added) };
  }

  ask(question: Question): unknown {
    const context = this.context(question.options);
    const startedAt = performance.now();
    const reply = replyTo(context, question);
    if (this.last) this.last.busyFor = Math.max(this.last.busyFor, performance.now() - startedAt);
    clearTimeout(this.idle);
    // A live cluster's next change would throw the work away.
    if (!this.live) this.idle = setTimeout(() => prepare(context), IDLE_MS);
    return reply;
  }

  page(handle: TableHandle, view: TableView) {
    return pageOf(this.context(handle.question.options), handle, view);
  }

  setHidingKey(key: string): void {
    this.hidingKey = key;
  }

  /** A view under stand-ins, where names are hidden. */
  hiddenView(link: Link, options: ViewOptions): { link: Link; options: ViewOptions } {
    return hideView(this.context(options), link, options);
  }

  setPaused(paused: boolean): void {
    this.live?.setPaused(paused);
  }

  /** The cluster itself, never a what-if of it. */
  snapshot(options: ViewOptions): Blob {
    return new Blob([writeSnapshot(shownWorkspace(this.workspace(), options, this.hidingKey).current)], {
      type: 'application/json',
    });
  }

  written(options: ViewOptions): string {
    return writeWorkspace(shownWorkspace(this.workspace(), options, this.hidingKey));
  }

  /** What a reload could not get again by itself, unless it is too large to keep. */
  toRemember(): string | undefined {
    const size = Object.values(this.parts).reduce((sum, part) => sum + (part?.objects.length ?? 0), 0);
    return size && size <= MOST_REMEMBERED ? writeWorkspace(this.parts) : undefined;
  }

  private workspace(): Workspace {
    const current = this.live?.snapshot() ?? this.parts.current;
    if (!current) throw new InputError('No cluster is loaded.');
    return { ...this.parts, current };
  }

  private context(options: ViewOptions): QueryContext {
    const workspace = this.workspace();
    const key = [workspace.current, this.parts, JSON.stringify(options)];
    if (!this.last || this.last.key.some((part, index) => part !== key[index]))
      this.last = { key, context: createContext(workspace, options, this.hidingKey), busyFor: 0 };
    return this.last.context;
  }
}
