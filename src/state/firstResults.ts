import { useId, useLayoutEffect } from 'react';
import { create } from 'zustand';
import type { Excerpt } from '../model/firstResults';

const useShown = create<Record<string, Excerpt | undefined>>(() => ({}));

/** Tells the page that what a component shows is a first result, in the same frame. */
export function useSayIfFirst(shown: unknown): void {
  const [id, excerpt] = [useId(), (shown as { excerpt?: Excerpt } | undefined)?.excerpt];
  useLayoutEffect(() => {
    if (!excerpt) return undefined;
    useShown.setState({ [id]: excerpt });
    return () => useShown.setState(({ [id]: _, ...others }) => others, true);
  }, [id, excerpt]);
}

/** Set while anything on the screen is a first result. */
export const useExcerptShown = (): Excerpt | undefined => useShown((all) => Object.values(all)[0]);
