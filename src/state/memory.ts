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
}

async function keep(id: string, { session, origin }: Loaded, isLatest: () => boolean): Promise<boolean> {
  const item = itemOf(id);
  const memory: Memory = {
    isWhole: origin.type !== 'live',
    isDemo: origin.type === 'demo',
    typed: origin.type === 'live' ? origin.typed : undefined,
  };
  // From here on, a reload finds this workspace or that it was lost, and never the one before.
  forget(id);
  if (!item.set(memory)) return false;
  const { workspace, isLarge } = await session.toRemember();
  if (!isLatest()) return false;
  if (!isLarge && item.set({ ...memory, workspace })) return true;
  item.set(memory);
  const receipt = await (await stashing()).stash(await session.packed());
  if (isLatest()) return item.set({ ...memory, receipt });
  discard(receipt);
  return false;
}

export async function remember(id: string, loaded: Loaded): Promise<void> {
  const turn = {};
  latest.set(id, turn);
  const isLatest = () => latest.get(id) === turn && clusterMeant(id)?.loaded === loaded;
  update(id, { keeping: 'pending' });
  const isKept = await keep(id, loaded, isLatest).catch(() => false);
  if (isLatest()) update(id, { keeping: isKept ? 'kept' : 'failed' });
}
