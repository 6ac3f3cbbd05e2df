import type { ComponentType } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { OverviewPage } from '../features/overview/OverviewPage';
import { messageOf } from '../model/errors';
import { SCREENS } from '../model/screens';
import { useIsLoading } from '../state/loading';
import { useStore } from '../state/store';
import { useCluster, useView } from '../state/view';
import { Empty } from '../ui/content';
import { Banner, Button, Loading } from '../ui/controls';
import { Page } from '../ui/page';
import { UnreadCluster, WhichCluster } from './OtherCluster';
import { useIsAnyOpen } from './useClusters';
import { useLaterScreens } from './useLaterScreens';

const NoSuchPage = () => (
  <Page title="No such screen">
    <Empty title="This link leads nowhere. Choose a screen from the menu." />
  </Page>
);

const NotFetched = () => (
  <Banner tone="bad" text="This screen’s code could not be fetched. Check that Grantmap is still running.">
    <Button onClick={() => location.reload()}>Reload</Button>
  </Banner>
);

const Crash = ({ error, resetErrorBoundary }: FallbackProps) => (
  <Banner
    tone="bad"
    text={`This screen failed: ${messageOf(error)}\nThe cluster is still loaded, and the other screens work.`}
  >
    <Button onClick={resetErrorBoundary}>Try again</Button>
  </Banner>
);

export function Screen() {
  const { pathname, search } = useLocation();
  const { isAddressBare, isAboutAll, options, href } = useView();
  const isLoaded = useCluster(({ loaded }) => Boolean(loaded));
  const isAnyOpen = useIsAnyOpen();
  const isStarting = useStore((state) => state.isStarting);
  const isLoading = useIsLoading();
  const { later, hasFailed } = useLaterScreens(!isStarting || pathname !== '/');
  const Awaited = hasFailed ? NotFetched : Loading;
  if (!isLoaded && isAnyOpen && !isAboutAll) return isStarting ? null : <UnreadCluster />;
  if (!isLoaded && !isAnyOpen) {
    const Sources = (!isStarting && later?.PAGES.SourcesPage) || Awaited;
    return isLoading ? null : <Sources />;
  }
  // A screen would show the real names in its address.
  if (isAddressBare) return <Loading />;
  if (isAboutAll && pathname === '/') return <Navigate replace to={href({ path: '/clusters' }).slice(1)} />;
  const pages: Record<string, ComponentType> = { OverviewPage, ...later?.PAGES };
  const Unknown = later ? NoSuchPage : Awaited;
  return (
    <ErrorBoundary FallbackComponent={Crash} resetKeys={[pathname, search]}>
      <Routes key={`${options.cluster} ${pathname}`}>
        {Object.entries(SCREENS).map(([path, { page, across }]) => {
          const name = isAboutAll ? across : page;
          const Component = name ? (pages[name] ?? Awaited) : WhichCluster;
          return <Route key={path} path={path} element={<Component />} />;
        })}
        <Route path="*" element={<Unknown />} />
      </Routes>
    </ErrorBoundary>
  );
}
