import { MutationObserver, useIsMutating, useMutationState } from '@tanstack/react-query';
import type { Remote } from 'comlink';
import type { ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS, partsOf } from '../model/clusters';
import { TOOL_FOLDERS } from '../model/folders';
import type { OwnFile } from '../model/snapshot';
import type { Params } from '../model/view';
import type { Files, Listener, Origin, ReadBeside, Upload } from '../worker/protocol';
import type { Session } from '../worker/session';
import { session, withSession } from './answers';
import { addClusters, addEmpty, closeClusters, settleDemo } from './clusters';
import { noteShown } from './lastShown';
import { remember, rememberAfter } from './memory';
import { queryClient } from './queryClient';
import { beginReading } from './readings';
import { clusterInAddress, clusterMeant, FIRST, isDemo, outdate, shownCluster, update, useStore } from './store';
import { showCluster } from './view';
import { loadInWorker } from './workers';

const { getState } = useStore;

const LOADS = { mutationKey: ['load'] };
const loads = queryClient.getMutationCache();

/** Why the last load failed. What was loaded before is still there. */
export const loadError = (): string | undefined =>
  loads.findAll({ ...LOADS, status: 'error' }).at(-1)?.state.error?.message;

export const useLoadError = (): string | undefined =>
  useMutationState({ filters: { ...LOADS, status: 'error' }, select: ({ state }) => state.error?.message }).at(-1);

export const useIsLoading = (): boolean => useIsMutating(LOADS) > 0;

export function forgetFinishedLoads(): void {
  for (const each of loads.findAll(LOADS)) if (each.state.status !== 'pending') loads.remove(each);
}

/** Loading also starts before any component exists, so this takes an observer rather than a hook. Tells whether it worked. */
function mutate(mutationFn: () => Promise<boolean>): Promise<boolean> {
  forgetFinishedLoads();
  return new MutationObserver(queryClient, { ...LOADS, mutationFn }).mutate().catch(() => false);
}

async function open(id: string, origin: Origin, isChosen: boolean): Promise<boolean> {
  const result = await loadInWorker(id, origin);
  if (!result) return false;
  const { loaded, summary } = result;
  if (origin.type === 'files' && origin.mayBeSeveral && summary.clusters) {
    result.giveUp();
    setApart(origin, summary.clusters, id);
    return true;
  }
  const wasDemo = isDemo();
  result.use();
  settleDemo(wasDemo);
  if (wasDemo && isChosen) showCluster(undefined);
  if (id === FIRST) void noteShown(loaded);
  if (isChosen) void remember(id, loaded);
  return true;
}

/** Files that are plainly of several clusters open as those, in place of the cluster that they were meant for. */
function setApart({ uploads }: Files, indexes: number[], id: string): void {
  const parts = partsOf(uploads).filter((_, index) => indexes.includes(index));
  const ids = addClusters(
    parts.map(({ path, files }) => ({ path, origin: filesOf(files) })),
    clusterMeant(id)?.loaded?.origin.type === 'live' ? [] : [id],
  );
  useStore.setState({ setApart: { uploads, ids } });
  showCluster(ALL_CLUSTERS, '/clusters');
}

/** Opens what the user chose in place of the cluster that is shown, or of the whole demo, and keeps it for a reload. */
export const load = (origin: Origin, id = isDemo() ? FIRST : shownCluster().id): Promise<boolean> =>
  mutate(() => open(id, origin, true));

/** Opens what the page starts with, which a reload finds again as it is. */
export const loadAtStart = (origin: Origin): Promise<boolean> => mutate(() => open(FIRST, origin, false));

/** Opens files as a further cluster, and shows it. If they cannot be read, nothing is added. */
export const openBeside = (uploads: Upload[], mayBeSeveral = true): Promise<boolean> =>
  mutate(async () => {
    const [path = ''] = uploads.length > 1 ? (uploads[0]?.name.split('/') ?? []) : [uploads[0]?.name];
    const id = addEmpty(path);
    const isOpen = await open(id, { ...filesOf(uploads), mayBeSeveral }, true).finally(() => {
      if (clusterMeant(id) && !clusterMeant(id)?.loaded) closeClusters([id]);
    });
    if (clusterMeant(id)) showCluster(id);
    return isOpen;
  });

/** Reads the live cluster, with the baseline and what-if that are open, or else those that wait for it. */
export async function readCluster(typed = shownCluster().reachable?.typed): Promise<boolean> {
  const { id, reachable, loaded } = shownCluster();
  if (!reachable) return false;
  const isRead = await load({ ...reachable, typed, saved: (await loaded?.session.ownFiles()) ?? reachable.saved }, id);
  if (isRead) update(id, { reachable: { ...reachable, typed, saved: undefined } });
  return isRead;
}

export const filesOf = (uploads: Upload[]): Files => ({
  type: 'files',
  uploads,
  defaultNamespace: getState().defaultNamespace,
});

/** A dropped folder's files carry their path. */
export function uploadsOf(files: (File & { path?: string })[]): Upload[] {
  const uploads = files.map((content) => {
    const name = (content.webkitRelativePath || content.path || content.name).replace(/^\.?\//, '');
    return { name, content, found: name.includes('/') };
  });
  const inOrder = uploads
    .filter(({ found, name }) => found && !name.split('/').some((step) => TOOL_FOLDERS.includes(step)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return [...uploads.filter(({ found }) => !found), ...inOrder];
}

const change = (action: (open: Remote<Session>, id: string) => Promise<void>): Promise<boolean> =>
  mutate(async () => {
    if (clusterInAddress() === ALL_CLUSTERS && getState().clusters.length > 1)
      throw new Error('That is for one cluster. Choose the cluster first.');
    const { id, loaded } = shownCluster();
    // A worker that is replaced meanwhile never answers.
    const isMade = Promise.race([action(session(id), id), loaded?.closed]).then(
      () => clusterMeant(id)?.loaded === loaded,
    );
    if (loaded) void rememberAfter(id, loaded, isMade);
    if (!(await isMade) || !loaded) return false;
    if (id === FIRST) void noteShown(loaded);
    outdate(id);
    return true;
  });

/** Reads something beside the cluster, with progress and a way to cancel. */
const changeByReading = (
  part: ReadBeside,
  read: (open: Remote<Session>, onProgress: Listener['onProgress']) => Promise<void>,
) =>
  change((open, id) => {
    const { onProgress, end } = beginReading(id, part, () => void open.cancelReading(part));
    return read(open, onProgress).finally(end);
  });

export const setBaseline = (from?: Upload[] | 'current'): Promise<boolean> =>
  Array.isArray(from)
    ? changeByReading('baseline', (open, onProgress) => open.openBaseline(filesOf(from), onProgress))
    : change((open) => open.setBaseline(from));

export const tryFiles = (uploads: Upload[], options: ViewOptions): Promise<boolean> =>
  change((open) => open.tryFiles(filesOf(uploads), options));

export const undoSteps = (amount?: number): Promise<boolean> => change((open) => open.undoSteps(amount));

export const setOwnFile = (part: OwnFile, file?: File): Promise<boolean> =>
  change((open) => open.setOwnFile(part, file && { name: file.name, content: file }));

export const addIam = (uploads: Upload[]): Promise<boolean> => change((open) => open.addIam(uploads));

export const closeIam = (): Promise<boolean> => change((open) => open.closeIam());

export const tryFix = (params: Params, options: ViewOptions): Promise<boolean> =>
  change(() => withSession(options, (open) => open.tryFix({ name: 'fix', params, options })));

export const openAudit = (uploads: Upload[]): Promise<boolean> =>
  changeByReading('audit', (open, onProgress) => open.openAudit(uploads, onProgress));

export const closeAudit = (): Promise<boolean> => change((open) => open.closeAudit());
