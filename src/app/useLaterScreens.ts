import { useEffect } from 'react';
import { create } from 'zustand';

const useFetched = create<{ later?: typeof import('./laterScreens'); hasFailed?: boolean }>(() => ({}));

/**
 * The other screens come in one piece, so that all of them work once the network or the launcher has gone.
 * React.lazy would hold up each first visit behind its fallback, even with the code at hand.
 */
export function useLaterScreens(isWanted: boolean) {
  useEffect(() => {
    if (!isWanted) return;
    import('./laterScreens').then(
      // A graph measures its text.
      (later) => later.fontLoaded.then(() => useFetched.setState({ later })),
      () => useFetched.setState({ hasFailed: true }),
    );
  }, [isWanted]);
  return useFetched();
}
