import type { Link } from '../model/view';
import { tabItem } from './tabStorage';

// An error message can hold anything that a log does. So it stays in its tab, and the address has only a random key.

const MOST_KEPT = 10;

const stored = tabItem<[key: string, text: string][]>('grantmap.pasted');
const texts = new Map(stored.get());

export const pastedText = (key: string | undefined): string | undefined => texts.get(key ?? '');

/** Keeps a text, and gives the view that explains it. */
export function keepPasted(text: string): Link {
  const key = String(crypto.getRandomValues(new Uint32Array(1))[0]);
  texts.set(key, text);
  for (const oldest of texts.keys()) if (texts.size > MOST_KEPT) texts.delete(oldest);
  // The storage is small. What does not fit lasts until the page is reloaded.
  const kept = [...texts];
  while (kept.length && !stored.set(kept)) kept.shift();
  return { path: '/why', params: { paste: key } };
}
