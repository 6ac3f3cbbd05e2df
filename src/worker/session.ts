import { proxy } from 'comlink';
import type { QueryContext } from '../answers/context';
import type { ViewOptions } from '../model/assumptions';
import { shortNames } from '../model/clusters';
import { present } from '../model/collections';
import { InputError } from '../model/errors';
import type { Subgraph } from '../model/graph';
import type { Iam } from '../model/iam';
import { refusedNamespaces } from '../model/refusedNamespaces';
import type { OwnFile, WhatIfStep, Workspace } from '../model/snapshot';
import { DEMO_FILE_NAME, OWN_FILES, snapshotsOf } from '../model/snapshot';
import type { Link, TableState } from '../model/view';
import { loadEvaluatorFor } from '../plugins/admissionPolicy/evaluator';
import { completes } from '../sources/completes';
import { demo } from '../sources/demo/demo';
import { describeLeftOut, withSettings, writeSnapshot, writeWorkspace } from '../sources/snapshotFormat';
import { shownWorkspace } from '../workspace/createContext';
import { revealLink, revealOptions } from '../workspace/hideOptions';
import { checkIamFits } from '../workspace/withIam';
import {
  answerTo,
  firstReplyTo,
  hasFirstResultAtHand,
  isAnswered,
  learn,
  prepare,
  replyTo,
  tableOf,
  tablePageOf,
  traceOf,
} from './answering';
import { Contexts } from './contexts';
import { IdleWork } from './idleWork';
import { LatestRead } from './latestRead';
import { currentTime, type LiveSession, openLive } from './liveSession';
import { pack } from './packing';
import type { Fields, Files, Listener, Origin, Question, ReadBeside, Summary, Update, Upload } from './protocol';
import {
  readUploadedAudit,
  readUploadedIam,
  readUploadedOwnFile,
  readUploadedSteps,
  readUploads,
  unreadableIn,
} from './readUploads';
import { costsWith, dueAt, type Shown, ShownAnswers, updateOf } from './shownAnswers';
import { inSlices, makeWay } from './slices';

/** A tab's session storage holds about 5 MB, which is about this many objects. */
const MOST_REMEMBERED = 15_000;
/** A table with fewer rows is filtered at once anyway. */
const MANY_ROWS = 1000;
/** A first result gets most of the time, or the whole answer would hold it up. */
const FIRST_SLICE_MS = 80;
/** A change of rights can make a waiting answer due at any time. */
const DUE_CHECK_MS = 100;

/** One loaded cluster. It never crosses to the page; answers do. */
export class Session {
  private parts: Partial<Workspace> = {};
  private live?: LiveSession;
  private readonly readings = { baseline: new LatestRead(), audit: new LatestRead() };
  private readonly asked = new Map<number, AbortController>();
  private readonly shown = new ShownAnswers();
  private readonly idle = new IdleWork(() => !this.live && this.asked.size > 0);
  private readonly contexts = new Contexts(
    () => this.workspace(),
    () => this.parts,
  );
  private files?: Files;

  async open(
    origin: Origin,
    onProgress: Listener['onProgress'],
    onChange: Listener['onChange'],
    onStatus: Listener['onStatus'],
  ): Promise<void> {
    const listener = { onProgress, onChange, onStatus };
    if (origin.type === 'demo') this.parts = demo(currentTime(), origin.id);
    else if (origin.type === 'files') this.parts = { current: await readUploads(origin, { onProgress }) };
    else if (origin.type === 'live') {
      const namespaces = [...(origin.namespaces ?? []), ...(origin.typed ?? [])];
      this.live = await openLive({ ...origin, namespaces }, listener);
    }
    if (origin.type === 'files') this.files = origin;
    if (!origin.saved) return;
    const { readWorkspace } = await import('../sources/savedWorkspace');
    const saved = await readWorkspace(await origin.saved.text(), currentTime());
    this.parts = saved.current ? saved : { ...this.parts, ...saved };
    if (origin.type === 'files' && saved.iam && this.parts.current?.iam) await this.joinIam(this.parts.current.iam);
  }

  /** `current` takes the cluster as it is now, and nothing removes the baseline. */
  setBaseline(from?: 'current'): void {
    this.cancelReading('baseline');
    this.parts = { ...this.parts, baseline: from && this.workspace().current };
  }

  openBaseline(from: Files, onProgress: Listener['onProgress']): Promise<void> {
    // A comparison with only some of the files would report the rest as changes.
    return this.add('baseline', (signal) => readUploads({ ...from, mostUnreadable: 0 }, { onProgress, signal }));
  }

  private async add<P extends ReadBeside>(part: P, read: (signal: AbortSignal) => Promise<Workspace[P]>) {
    const content = await this.readings[part].start(read);
    if (content) this.parts = { ...this.parts, [part]: content };
  }

  cancelReading(part: ReadBeside): void {
    this.readings[part].cancel();
  }

  /** Without a file, removes it. */
  async setOwnFile(part: OwnFile, upload?: Upload): Promise<void> {
    const read = upload && (await readUploadedOwnFile(part, upload));
    this.parts = { ...this.parts, [part]: undefined, ...read };
  }

  async addIam(uploads: Upload[]): Promise<void> {
    checkIamFits(this.workspace().current);
    await this.joinIam(await readUploadedIam(uploads));
  }

  /** The clouds' roles are fetched only with IAM files. */
  private async joinIam(further: Iam): Promise<void> {
    const { joinIam } = await import('../plugins/cloud/resolve');
    this.parts = { ...this.parts, iam: joinIam(this.parts.iam ?? this.parts.current?.iam, further) };
  }

  closeIam(): void {
    const { current } = this.parts;
    this.parts = { ...this.parts, iam: undefined, ...(current?.iam && { current: { ...current, iam: undefined } }) };
  }

  /** Questions are answered in the meantime. */
  openAudit(uploads: Upload[], onProgress: Listener['onProgress']): Promise<void> {
    return this.add('audit', (signal) => readUploadedAudit(uploads, onProgress, signal));
  }

  closeAudit(): void {
    this.cancelReading('audit');
    const { current } = this.parts;
    this.parts = {
      ...this.parts,
      audit: undefined,
      ...(current?.audit && { current: { ...current, audit: undefined } }),
    };
  }

  private setWhatIf(steps: WhatIfStep[]): void {
    this.parts = { ...this.parts, whatIf: steps.length ? steps : undefined };
  }

  /** Adds manifests or saved change sets to the what-if. */
  async tryFiles(from: Files, { without = [] }: ViewOptions): Promise<void> {
    const added = (await readUploadedSteps(from)).map((step) => ({ ...step, removals: without.length }));
    this.setWhatIf([...(this.parts.whatIf ?? []), ...added]);
  }

  /** Adds a fix to the what-if, in place of any that was tried for the same aim. */
  async tryFix(question: Question<'fix'>): Promise<void> {
    const { revealChanges } = await import('../workspace/revealChanges');
    const context = await this.contextFor(question);
    const { hiding } = context;
    const shown = answerTo(context, question).changes();
    const changes = hiding ? revealChanges(shown, hiding, this.contexts.realFor(question).cluster) : shown;
    const [steps, aim] = [this.parts.whatIf ?? [], this.contexts.aimOf(question)];
    const step = { changes, aim, removals: question.options.without?.length };
    const at = steps.findIndex((each) => each.aim === aim);
    this.setWhatIf(at < 0 ? [...steps, step] : steps.with(at, step));
  }

  /** Without an amount, all of them. */
  undoSteps(amount = Number.POSITIVE_INFINITY): void {
    this.setWhatIf(this.parts.whatIf?.slice(0, -amount) ?? []);
  }

  /** The fix as a patch of the manifests that are open. */
  async gitPatch(question: Question<'fix'>): Promise<string> {
    const { patchOfUploads } = await import('./patchUploads');
    return patchOfUploads(answerTo(await this.contextFor(question), question).changes(), this.files);
  }

  /** Whether files hold nothing but a server's admission configuration. */
  async isAdmissionConfig(files: Files): Promise<boolean> {
    const { objects, admissionConfig } = await readUploads(files, { mayBeEmpty: true });
    return Boolean(admissionConfig) && !objects.length;
  }

  async isCompletedBy(files: Files): Promise<boolean> {
    return completes(this.workspace().current, await readUploads(files, { mayBeEmpty: true }));
  }

  summary(): Summary {
    const { current } = this.workspace();
    const admin = current.objects.find(
      ({ kind, metadata }) => kind === 'ClusterRole' && metadata.name === 'cluster-admin',
    );
    const { type, name } = current.source;
    return {
      name,
      shortName: shortNames([type === 'live' ? { context: name } : { path: name }])[0] ?? name,
      clusters: current.notices.find(({ clusters }) => clusters)?.clusters,
      clusterId: admin?.metadata.uid,
      attached: [this.parts.baseline && 'baseline', this.parts.whatIf && 'manifests'].filter(present),
      unreadable: unreadableIn(current).length,
    };
  }

  refusedAmong(namespaces: string[]): string[] {
    return refusedNamespaces(this.workspace().current, namespaces);
  }

  /** The ticket serves to withdraw the question. The hub's are negative. */
  ask(question: Question, ticket: number): Promise<unknown> {
    return this.withTicket(ticket, (signal) => this.reply(question, ticket, signal));
  }

  /** What can be shown until the answer is there, if anything. Unless it is at hand, the answer has had one slice by now. */
  askFirst(question: Question, ticket: number): Promise<Fields | undefined> {
    return this.withTicket(ticket, async (signal) => {
      const context = await this.contextFor(question);
      if (isAnswered(this.contexts.under(question.options), question)) return undefined;
      const { value } = await inSlices(() => firstReplyTo(context, question), signal, FIRST_SLICE_MS);
      if (value) void makeWay();
      return value;
    });
  }

  /**
   * Asks again after a live change, at a pace that follows from what this answer costs. `held` is the ticket of the
   * reply that the asker has, if it wants only what differs from that.
   */
  askAgain(question: Question, ticket: number, held?: number): Promise<Update> {
    return this.withTicket(ticket, async (signal) => {
      const last = this.shown.get(question, this.parts);
      while (this.live && last?.revision === this.parts && Date.now() < dueAt(last, this.live.changes())) {
        await new Promise((wake) => setTimeout(wake, DUE_CHECK_MS));
        signal.throwIfAborted();
      }
      const startedAt = Date.now();
      const reply = await this.reply(question, ticket, signal, last);
      return { ...updateOf(reply, last?.ticket === held ? last?.reply : undefined), startedAt };
    });
  }

  private async withTicket<T>(ticket: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const asking = new AbortController();
    this.asked.set(ticket, asking);
    try {
      return await work(asking.signal);
    } finally {
      this.asked.delete(ticket);
    }
  }

  private async reply(question: Question, ticket: number, signal: AbortSignal, last?: Shown): Promise<Fields> {
    this.idle.pause();
    const context = await this.contextFor(question);
    const { live, parts: revision } = this;
    const [changes, { tookMs }] = [live?.changes(), this.contexts];
    if (!live && hasFirstResultAtHand(context, question)) await makeWay();
    const { value: reply, ms } = await inSlices(() => replyTo(context, question), signal);
    if (changes) {
      const costs = last?.context === context ? last.costs : last ? costsWith(last, tookMs + ms) : [];
      this.shown.set(question, { ticket, context, reply, revision, changes, costs, answeredAt: Date.now() });
    }
    // A cluster that is only part of an answer about all may never be looked at, and a live one soon changes.
    if (ticket > 0)
      this.idle.add('answers', (signal) =>
        learn('whoCan').then(async () => live || inSlices(() => prepare(context), signal)),
      );
    return reply;
  }

  withdraw(ticket: number): void {
    this.asked.get(ticket)?.abort();
  }

  async page(question: Question, field: string, view: TableState) {
    const context = await this.contextShownFor(question);
    const { value, ms } = await inSlices(() => tablePageOf(context, question, field, view));
    if (!this.live && value.total >= MANY_ROWS)
      this.idle.add('filter', (signal) => inSlices(() => tableOf(context, question, field).allWords(), signal));
    const shown = this.shown.get(question, this.parts);
    // A filtered table is filtered again with each update.
    if (shown?.context === context && shown.costs.length)
      shown.costs = shown.costs.with(0, (shown.costs[0] as number) + ms);
    return value;
  }

  /** A worker that holds no cluster joins the answers of those that do. */
  async hub(onArrival: () => void) {
    return proxy(new (await import('./hub')).Hub(onArrival));
  }

  async trace(question: Question, id: string): Promise<Subgraph> {
    const context = await this.contextShownFor(question);
    return (await inSlices(() => traceOf(context, question, id))).value;
  }

  setHidingKey(key: string): void {
    this.contexts.hidingKey = key;
  }

  /** A view under stand-ins, where names are hidden. */
  async hiddenView(link: Link, options: ViewOptions): Promise<{ link: Link; options: ViewOptions }> {
    const { hideView } = await import('../workspace/hideLink');
    await this.loadEvaluator();
    return hideView(this.contexts.under(options), link, options);
  }

  /** A view under real names again. */
  async revealedView(link: Link, options: ViewOptions): Promise<{ link: Link; options: ViewOptions }> {
    await this.loadEvaluator();
    const { hiding } = this.contexts.under(options);
    return hiding ? { link: revealLink(link, hiding), options: revealOptions(options, hiding) } : { link, options };
  }

  setPaused(paused: boolean): void {
    this.live?.setPaused(paused);
  }

  /** The cluster itself, never a what-if of it. */
  async snapshot(options: ViewOptions): Promise<Blob> {
    await this.loadEvaluator();
    const { current, audit } = shownWorkspace(this.workspace(), options, this.contexts.hidingKey);
    return new Blob([writeSnapshot(withSettings(current, options), audit)], {
      type: 'application/json',
    });
  }

  leftOutOfSnapshot(): string | undefined {
    return describeLeftOut(this.parts);
  }

  async written(options: ViewOptions): Promise<string> {
    await this.loadEvaluator();
    return writeWorkspace(shownWorkspace(this.workspace(), options, this.contexts.hidingKey));
  }

  /** All but the cluster, to go with it when it is read again. What the demo brought stays behind. */
  ownFiles(only?: OwnFile[]): Blob | undefined {
    const { current, ...others } = this.parts;
    const isDemos = current?.source.type === 'demo' && this.parts.baseline?.source.type === 'demo';
    const baseline = isDemos ? undefined : this.parts.baseline;
    const demos = OWN_FILES.filter((part) => others[part]?.name === DEMO_FILE_NAME).map((part) => [part, undefined]);
    const all = { ...others, baseline, ...Object.fromEntries(demos) };
    const kept = only ? Object.fromEntries(only.map((part) => [part, all[part]])) : all;
    return Object.values(kept).some(present) ? new Blob([writeWorkspace(kept)]) : undefined;
  }

  /** What a reload could not get again by itself. Where that is large, `packed` gives it. */
  toRemember(): { workspace?: string; isLarge: boolean } {
    const parts = Object.values(this.parts).filter(present);
    const isLarge = snapshotsOf(this.parts).reduce((sum, { objects }) => sum + objects.length, 0) > MOST_REMEMBERED;
    return { isLarge, workspace: parts.length && !isLarge ? writeWorkspace(this.parts) : undefined };
  }

  packed(): Promise<Blob[]> {
    return pack(this.parts);
  }

  /** A live cluster can get its first policy at any time. Without the code, policies' verdicts are unknown. */
  private loadEvaluator(): Promise<void> {
    return loadEvaluatorFor(this.workspace()).catch(() => undefined);
  }

  private workspace(): Workspace {
    const current = this.live?.snapshot() ?? this.parts.current;
    if (!current) throw new InputError('No cluster is loaded.');
    return { ...this.parts, current };
  }

  /** Rows and routes belong to the answer on the screen, though a live cluster may have moved on. */
  private async contextShownFor(question: Question): Promise<QueryContext> {
    return this.shown.get(question, this.parts)?.context ?? this.contextFor(question);
  }

  private async contextFor(question: Question): Promise<QueryContext> {
    await learn(question.name);
    await this.loadEvaluator();
    return this.contexts.for(question);
  }
}
