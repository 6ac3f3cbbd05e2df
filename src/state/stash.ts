import { createStore, del, get, keys, set } from 'idb-keyval';

/**
 * IndexedDB has room, but all tabs share it and it outlives them. So each entry has an id and a cipher key of its own,
 * which only its tab's session storage holds.
 */
export interface Receipt {
  id: string;
  key: JsonWebKey;
}

const entries = createStore('grantmap', 'workspaces');
const CIPHER = { name: 'AES-GCM', length: 256 };
/** A key is used for one entry, so the nonce need only differ between its parts. */
const forPart = (index: number) => ({ ...CIPHER, iv: Uint32Array.of(index, 0, 0) });
/** A tab that the browser has put to sleep holds no lock, and may still come back. */
const KEPT_FOR_MS = 7 * 24 * 3600 * 1000;

const releases = new Map<string, () => Promise<unknown>>();

/** A duplicated tab has the same receipt, so an entry stays while any tab holds its lock. */
function hold(id: string): void {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const held = navigator.locks.request(id, { mode: 'shared' }, () => released);
  releases.set(id, () => {
    release();
    return held;
  });
}

const deleteUnlessHeld = (id: string) =>
  navigator.locks.request(id, { ifAvailable: true }, (lock) => lock && del(id, entries));

export async function discard({ id }: Receipt): Promise<void> {
  await releases.get(id)?.();
  releases.delete(id);
  await deleteUnlessHeld(id);
}

export async function stash(parts: Blob[]): Promise<Receipt> {
  for (const id of await keys<string>(entries))
    if (Number.parseInt(id, 10) < Date.now() - KEPT_FOR_MS) await deleteUnlessHeld(id);
  const id = `${Date.now()}-${crypto.randomUUID()}`;
  const key = await crypto.subtle.generateKey(CIPHER, true, ['encrypt']);
  const sealed = parts.map(async (part, index) => crypto.subtle.encrypt(forPart(index), key, await part.arrayBuffer()));
  await set(id, await Promise.all(sealed), entries);
  hold(id);
  return { id, key: { ...(await crypto.subtle.exportKey('jwk', key)), key_ops: ['decrypt'] } };
}

export async function unstash({ id, key }: Receipt): Promise<ArrayBuffer[] | undefined> {
  hold(id);
  const sealed = await get<ArrayBuffer | ArrayBuffer[]>(id, entries);
  const opener = await crypto.subtle.importKey('jwk', key, CIPHER, false, ['decrypt']);
  // Release 0.1 stored a single part.
  return sealed && Promise.all([sealed].flat().map((part, at) => crypto.subtle.decrypt(forPart(at), opener, part)));
}
