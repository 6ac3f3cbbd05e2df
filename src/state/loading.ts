import { proxy, wrap } from 'comlink';
import { messageOf } from '../model/errors';
import type { LiveStatus, Progress } from '../model/snapshot';
import type { Attachment, Files, Origin, Upload } from '../worker/protocol';
import type { Session } from '../worker/session';
import ClusterWorker from '../worker/worker?worker';
import { remember } from './memory';
import { outdate, useStore } from './store';

const { getState, setState } = useStore;

function showProgress(update: Progress): void {
  const { loading } = getState();
  if (!loading) return;
  const known = loading.progress.some(({ item }) => item === update.item);
  setState({
    loading: {
      ...loading,
      progress: known
        ? loading.progress.map((each) => (each.item === update.item ? update : each))
        : [...loading.progress, update],
    },
  });
}

/** Loads in a new worker, so that a failure or a cancel leaves what was loaded untouched. Tells whether it worked. */
export async function load(origin: Origin): Promise<boolean> {
  getState().loading?.cancel();
  const worker = new ClusterWorker();
  const session = wrap<Session>(worker);
  const isCurrent = () => getState().loaded?.session === session;
  let live: LiveStatus | undefined;
  const onStatus = (status: LiveStatus) => {
    live = status;
    if (isCurrent()) setState({ live });
  };
  try {
    const isDone = await new Promise<boolean>((resolve, reject) => {
      const cancel = () => {
        worker.terminate();
        setState({ loading: undefined });
        resolve(false);
      };
      setState({ error: undefined, loading: { progress: [], cancel } });
      worker.onerror = ({ message }) =>
        reject(new Error(`The background worker stopped: ${message ?? 'it could not start'}.`));
      session.open(origin, proxy(showProgress), proxy(outdate), proxy(onStatus)).then(() => resolve(true), reject);
    });
    if (!isDone) return false;
  } catch (error) {
    worker.terminate();
    setState({ loading: undefined, error: messageOf(error) });
    return false;
  }
  getState().loaded?.close();
  setState(({ revision }) => ({
    loaded: { session, origin, close: () => worker.terminate() },
    revision: revision + 1,
    loading: undefined,
    live,
    demoReason: undefined,
  }));
  if (origin.type !== 'demo') void remember();
  return true;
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

export async function attach(part: Attachment, from?: Upload[] | 'current'): Promise<void> {
  try {
    setState({ error: undefined });
    await getState().loaded?.session.attach(part, Array.isArray(from) ? filesOf(from) : from);
    outdate();
    await remember();
  } catch (error) {
    setState({ error: messageOf(error) });
  }
}
