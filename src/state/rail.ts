import { useLayoutEffect } from 'react';
import { create } from 'zustand';

/** `wantedWidth` is what the screen's graph needs. The user's own choice, `isFolded`, goes before that. */
export const useRail = create<{ wantedWidth: number; isFolded?: boolean }>(() => ({ wantedWidth: 0 }));

/** Folds the rail to icons while the window has less than this beside it. */
export function useWantedWidth(wantedWidth: number): void {
  useLayoutEffect(() => {
    if (!wantedWidth) return;
    useRail.setState({ wantedWidth });
    return () => useRail.setState({ wantedWidth: 0 });
  }, [wantedWidth]);
}
