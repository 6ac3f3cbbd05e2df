import { useIsFetching, useIsMutating } from '@tanstack/react-query';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { Route, Routes, useLocation } from 'react-router';
import { messageOf } from '../../model/errors';
import type { Trial } from '../../model/view';
import { tryOut, useIsLoading } from '../../state/loading';
import { copyText } from '../../state/sharing';
import { useStore } from '../../state/store';
import { useIsDark } from '../../state/theme';
import { useView } from '../../state/view';
import { Empty, Host, Page } from '../../ui/content';
import { Banner, Button, Loading } from '../../ui/controls';
import { AccessPage } from '../AccessPage';
import { ChangesPage } from '../ChangesPage';
import { FindingsPage } from '../FindingsPage';
import { NamespacePage } from '../NamespacePage';
import { NamespacesPage } from '../NamespacesPage';
import { ObjectPage } from '../ObjectPage';
import { OverviewPage } from '../OverviewPage';
import { PathsPage } from '../PathsPage';
import { PlanPage } from '../PlanPage';
import { RestrictPage } from '../RestrictPage';
import { SccsPage } from '../SccsPage';
import { SeedsPage } from '../SeedsPage';
import { SourcesPage } from '../SourcesPage';
import { WorkloadPage } from '../WorkloadPage';
import { Banners } from './Banners';
import { LoadProgress } from './LoadProgress';
import { TopBar } from './TopBar';
import { useFileDrop } from './useFileDrop';

const NoSuchPage = () => (
  <Page title="No such screen">
    <Empty title="This link leads nowhere. Choose a screen above." />
  </Page>
);

const SCREENS = {
  '/': OverviewPage,
  '/namespaces': NamespacesPage,
  '/namespaces/:name': NamespacePage,
  '/workload': WorkloadPage,
  '/restrict': RestrictPage,
  '/plan': PlanPage,
  '/sccs': SccsPage,
  '/seeds': SeedsPage,
  '/access': AccessPage,
  '/object': ObjectPage,
  '/paths': PathsPage,
  '/findings': FindingsPage,
  '/changes': ChangesPage,
  '/sources': SourcesPage,
  '*': NoSuchPage,
};

const Crash = ({ error, resetErrorBoundary }: FallbackProps) => (
  <Banner
    tone="bad"
    text={`This screen failed: ${messageOf(error)}\nThe cluster is still loaded, and the other screens work.`}
  >
    <Button onClick={resetErrorBoundary}>Try again</Button>
  </Banner>
);

function Screen() {
  const { pathname, search } = useLocation();
  const isLoaded = useStore(({ loaded }) => Boolean(loaded));
  const isStarting = useStore((state) => state.isStarting);
  const isLoading = useIsLoading();
  if (!isLoaded) return isLoading ? null : isStarting ? <Loading /> : <SourcesPage />;
  return (
    <ErrorBoundary FallbackComponent={Crash} resetKeys={[pathname, search]}>
      <Routes key={pathname}>
        {Object.entries(SCREENS).map(([path, Component]) => (
          <Route key={path} path={path} element={<Component />} />
        ))}
      </Routes>
    </ErrorBoundary>
  );
}

/** Apart from App, so that a question starting or ending does not draw the screen again. */
const Main = ({ children }: { children: ReactNode }) => (
  <main tabIndex={-1} aria-busy={useIsFetching() + useIsMutating() > 0}>
    {children}
  </main>
);

export function App() {
  const { href, path, go } = useView();
  const host = useMemo(
    () => ({ href, copy: copyText, tryOut: async (trial: Trial) => (await tryOut(trial)) && go({ path: '/changes' }) }),
    [href, go],
  );
  const toast = useStore((state) => state.toast);
  const isDragging = useFileDrop();
  const isDark = useIsDark();
  const shown = useRef(path);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  }, [isDark]);
  useLayoutEffect(() => {
    if (!path) return;
    scrollTo(0, 0);
    // The link or dialog that led here may be gone, and the focus with it.
    if (shown.current !== path && document.activeElement === document.body)
      document.querySelector('main')?.focus({ preventScroll: true });
    shown.current = path;
  }, [path]);
  return (
    <Host value={host}>
      <div className={isDragging ? 'dropping' : undefined}>
        <TopBar />
        <Main>
          <Banners />
          <LoadProgress />
          <Screen />
          <div className="toast" role="status">
            {toast}
          </div>
        </Main>
      </div>
    </Host>
  );
}
