import { MutationObserver, useIsMutating, useMutationState } from '@tanstack/react-query';
import { proxy, wrap } from 'comlink';
import type { LiveStatus, Progress } from '../model/snapshot';
import type { Trial } from '../model/view';
import type { Attachment, Files, Origin, Upload } from '../worker/protocol';
import type { Session } from '../worker/session';
import ClusterWorker from '../worker/worker?worker';
import { queryClient, session } from './answers';
import { remember } from './memory';
import { outdate, useStore } from './store';

const { getState, setState } = useStore;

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

function showProgress(update: Progress): void {
  const { reading } = getState();
  if (!reading) return;
  const known = reading.progress.some(({ item }) => item === update.item);
  const progress = known
    ? reading.progress.map((each) => (each.item === update.item ? update : each))
    : [...reading.progress, update];
  setState({ reading: { ...reading, progress } });
}

/** Loads in a new worker, so that a failure or a cancel leaves what was loaded untouched. */
async function open(origin: Origin): Promise<boolean> {
  getState().reading?.cancel();
  const worker = new ClusterWorker();
  const remote = wrap<Session>(worker);
  let live: LiveStatus | undefined;
  const onStatus = (status: LiveStatus) => {
    live = status;
    if (getState().loaded?.session === remote) setState({ live });
  };
  const giveUp = () => {
    worker.terminate();
    setState({ reading: undefined });
  };
  const isDone = await new Promise<boolean>((resolve, reject) => {
    const cancel = () => {
      giveUp();
      resolve(false);
    };
    setState({ reading: { progress: [], cancel } });
    worker.onerror = ({ message }) =>
      reject(new Error(`The background worker stopped: ${message ?? 'it could not start'}.`));
    remote.open(origin, proxy(showProgress), proxy(outdate), proxy(onStatus)).then(() => resolve(true), reject);
  }).catch((error) => {
    giveUp();
    throw error;
  });
  if (!isDone) return false;
  getState().loaded?.close();
  setState(({ revision }) => ({
    loaded: { session: remote, origin, close: () => worker.terminate() },
    revision: revision + 1,
    reading: undefined,
    live,
    demoReason: undefined,
  }));
  if (origin.type !== 'demo') void remember();
  return true;
}

export const load = (origin: Origin): Promise<boolean> => mutate(() => open(origin));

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
    .filter(({ found, name }) => found && !name.includes('/.'))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return [...uploads.filter(({ found }) => !found), ...inOrder];
}

export async function addFiles(uploads: Upload[]): Promise<boolean> {
  const { loaded } = getState();
  if (!loaded) return load(filesOf(uploads));
  const earlier =
    loaded.origin.type === 'files'
      ? loaded.origin.uploads
      : [{ name: 'The loaded cluster', content: await loaded.session.snapshot({}) }];
  return load(filesOf([...earlier, ...uploads]));
}

export const attach = (part: Attachment, from?: Upload[] | 'current'): Promise<boolean> =>
  mutate(async () => {
    await session().attach(part, Array.isArray(from) ? filesOf(from) : from);
    outdate();
    await remember();
    return true;
  });

export const tryOut = ({ name, manifests }: Trial): Promise<boolean> =>
  mutate(async () => {
    await session().addToWhatIf(filesOf([{ name, content: new Blob([manifests]), found: false }]));
    outdate();
    await remember();
    return true;
  });
