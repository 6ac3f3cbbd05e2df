import type { Receipt } from './stash';
import { clusterMeant, FIRST, type Loaded, update } from './store';
import { tabItem } from './tabStorage';

/** What the user opened in this tab, slimmed, for after a reload. Earlier releases wrote `workspace` and `isWhole`. */
interface Memory {
  workspace?: string;
  /** For a workspace that is too large for session storage. */
  receipt?: Receipt;
  /** Whether the workspace holds the cluster itself, rather than additions to a live one. */
  isWhole: boolean;
  isDemo?: boolean;
  /** The namespaces that were typed for a live cluster. */
  typed?: string[];
}

export type Recalled = Memory & { saved?: Blob };

let owner = '';
const latest = new Map<string, object>();

/** Tells apart the launchers and reports that one tab can visit. */
export function setOwner(name = ''): void {
  owner = name;
}

export const ownItem = <T>(name: string) => tabItem<T>(`grantmap.${name}.${owner}`);

const itemOf = (id: string) => ownItem<Memory>(id === FIRST ? 'workspace' : `workspace-${id}`);

/** Set while a change is read or stored, to the start of the page that makes it. */
const changingSince = (id: string) => ownItem<number>(`changing-${id}`);

const stashing = () => import('./stash');

async function savedIn({ workspace, receipt }: Memory): Promise<Blob | undefined> {
  if (!receipt) return workspace ? new Blob([workspace]) : undefined;
  const packed = await (await stashing()).unstash(receipt);
  const unpacked = (part: ArrayBuffer) =>
    new Response(new Blob([part]).stream().pipeThrough(new DecompressionStream('gzip'))).blob();
  return packed && new Blob(await Promise.all(packed.map(unpacked)));
}

/** Without `saved`, a whole workspace was lost. */
export async function recall(id: string): Promise<Recalled | undefined> {
  const memory = itemOf(id).get();
  return memory && { ...memory, saved: await savedIn(memory).catch(() => undefined) };
}

const discard = (receipt: Receipt | undefined) =>
  receipt &&
  void stashing()
    .then((stash) => stash.discard(receipt))
    .catch(() => {});

export function forget(id: string): void {
  discard(itemOf(id).get()?.receipt);
  itemOf(id).set(undefined);
  changingSince(id).set(undefined);
}

const memoryOf = ({ origin }: Loaded): Memory => ({
  isWhole: origin.type !== 'live',
  isDemo: origin.type === 'demo',
  typed: origin.type === 'live' ? origin.typed : undefined,
});

/** What was stored before stays until this has taken its place. */
async function store(id: string, loaded: Loaded, isLatest: () => boolean): Promise<boolean> {
  function replaceBy(stored: Pick<Memory, 'workspace' | 'receipt'>): boolean {
    const earlier = itemOf(id).get()?.receipt;
    const isStored = isLatest() && itemOf(id).set({ ...memoryOf(loaded), ...stored });
    discard(isStored ? earlier : stored.receipt);
    return isStored;
  }
  const { workspace, isLarge } = await loaded.session.toRemember();
  if (!isLarge && replaceBy({ workspace })) return true;
  return isLatest() && replaceBy({ receipt: await (await stashing()).stash(await loaded.session.packed()) });
}

async function keep(id: string, loaded: Loaded): Promise<void> {
  const turn = {};
  latest.set(id, turn);
  const isLatest = () => latest.get(id) === turn && clusterMeant(id)?.loaded === loaded;
  update(id, { keeping: 'pending' });
  const isKept = await store(id, loaded, isLatest).catch(() => false);
  if (isLatest()) update(id, { keeping: isKept ? 'kept' : 'failed' });
}

/** From here on, a reload finds this cluster or that it was lost, and never the one before. */
export function remember(id: string, loaded: Loaded): Promise<void> {
  forget(id);
  itemOf(id).set(memoryOf(loaded));
  return keep(id, loaded);
}

const changesUnderWay = new WeakMap<Loaded, number>();

/** Stores the cluster again after a change that tells whether it was made. A reload before then can tell that it lost one. */
export async function rememberAfter(id: string, loaded: Loaded, change: Promise<boolean>): Promise<void> {
  const count = (more: number) => changesUnderWay.set(loaded, (changesUnderWay.get(loaded) ?? 0) + more).get(loaded);
  count(1);
  changingSince(id).set(performance.timeOrigin);
  if (await change.catch(() => false)) await keep(id, loaded);
  const { loaded: now, keeping } = clusterMeant(id) ?? {};
  if (!count(-1) && now === loaded && keeping !== 'failed') changingSince(id).set(undefined);
}

/** Whether the page before this one ended amid a change. It tells that once. */
export function hasLostChange(id: string): boolean {
  const since = changingSince(id).get();
  changingSince(id).set(undefined);
  return Boolean(since && since !== performance.timeOrigin);
}
