import { type Query, useIsFetching, useIsMutating } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { type ReactNode, useLayoutEffect, useMemo, useState } from 'react';
import type { Params } from '../model/view';
import { copyText } from '../state/sharing';
import { useStore } from '../state/store';
import { useIsDark } from '../state/theme';
import { useView } from '../state/view';
import { Host } from '../ui/content';
import { Banners } from './Banners';
import { LoadProgress } from './LoadProgress';
import { Rail } from './Rail';
import { Screen } from './Screen';
import { ShownCluster } from './ShownCluster';
import { TopBar } from './TopBar';
import { useClusterOfAddress, useIsAnyOpen } from './useClusters';
import { useFileDrop } from './useFileDrop';
import { useScrolling } from './useScrolling';

/** An answer that follows a live cluster can be read in the meantime. */
const isFirstAsked = ({ state }: Query) => state.data === undefined;

/** The answer to another question stands in its place. */
const replacesShown = ({ observers }: Query) => observers.some((each) => each.getCurrentResult().isPlaceholderData);

/** Apart from App, so that a question starting or ending does not draw the screen again. */
function Main({ children }: { children: ReactNode }) {
  const isLoading = useIsMutating() > 0;
  const isAsking = useIsFetching({ predicate: isFirstAsked }) > 0;
  const isOutdated = useIsFetching({ predicate: replacesShown }) > 0;
  return (
    <main tabIndex={-1} aria-busy={isAsking || isLoading} className={clsx({ outdated: isOutdated || isLoading })}>
      {children}
    </main>
  );
}

export function App() {
  const { href, path, params } = useView();
  const isOpen = useIsAnyOpen();
  useClusterOfAddress();
  const [isRailDrawn, setRailDrawn] = useState(false);
  useLayoutEffect(() => setRailDrawn(false), [path]);
  const host = useMemo(
    () => ({
      href,
      hrefWith: (changes: Params) => href({ path, params: { ...params, ...changes } }),
      copy: copyText,
    }),
    [href, path, params],
  );
  const toast = useStore((state) => state.toast);
  const isDragging = useFileDrop();
  const isDark = useIsDark();
  useScrolling();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  }, [isDark]);
  return (
    <Host value={host}>
      <div className={clsx('shell', { dropping: isDragging })}>
        <button type="button" className="button skip" onClick={() => document.querySelector('main')?.focus()}>
          Skip to content
        </button>
        <Rail isDrawn={isRailDrawn} />
        {isOpen && <TopBar isRailDrawn={isRailDrawn} onDrawRail={() => setRailDrawn(!isRailDrawn)} />}
        <Main>
          <Banners />
          <LoadProgress />
          <ShownCluster>
            <Screen />
          </ShownCluster>
          <div className="toast" role="status">
            {toast}
          </div>
        </Main>
      </div>
    </Host>
  );
}
