import { X } from 'lucide-react';
import { ScopeBanner } from '../components/Scope';
import { formatTime } from '../model/text';
import { openFiles } from '../state/adding';
import { useAnswer } from '../state/answers';
import { closeClusters } from '../state/clusters';
import {
  forgetFinishedLoads,
  openBeside,
  readCluster,
  setBaseline,
  undoSteps,
  uploadsOf,
  useLoadError,
} from '../state/loading';
import { FIRST, update, useStore } from '../state/store';
import { useCluster, useView } from '../state/view';
import { Banner, Button, FileButton } from '../ui/controls';
import { Behind } from './Behind';
import { MemoryBanners } from './MemoryBanners';
import { useHiddenAddress, useHideNames } from './useHideNames';
import { WhatIfBanner } from './WhatIfBanner';

function ClusterBanners() {
  const { path, params, options, setOptions, go, href } = useView();
  const hideNames = useHideNames();
  const { data: clusterInfo, error } = useAnswer('clusterInfo');
  const demoReason = useCluster((cluster) => cluster.demoReason);
  const reachable = useCluster((cluster) => cluster.reachable);
  const live = useCluster((cluster) => cluster.live);
  if (error)
    return (
      <Banner tone="bad" text={error.message}>
        <Button onClick={() => go({ path, params }, { hideNames: options.hideNames })}>Reset assumptions</Button>
        <Button onClick={() => setBaseline().then(() => undoSteps())}>Close the comparison</Button>
        {options.hideNames ? (
          <Button onClick={() => hideNames(false)}>Show names</Button>
        ) : (
          <Button onClick={() => setOptions({ hideNames: true })}>Hide names</Button>
        )}
      </Banner>
    );
  if (!clusterInfo) return null;
  return (
    <>
      {demoReason && (
        <Banner tone="info" text={`This is the demo, not your cluster. ${demoReason}`}>
          {reachable && <Button onClick={() => readCluster()}>Try again</Button>}
          <FileButton onFiles={(files) => openFiles(uploadsOf(files))}>Open files</FileButton>
          <a className="button" href={href({ path: '/sources' })}>
            How to export
          </a>
          <Button icon={X} label="Dismiss" quiet onClick={() => update(FIRST, { demoReason: undefined })} />
        </Banner>
      )}
      {live && <Behind />}
      {live?.state === 'stale' && (
        <Banner tone="warn" text={`Stale since ${formatTime(live.since)}; trying again. ${live.reason}`} />
      )}
      {live?.state === 'paused' && (
        <Banner tone="info" text={`Paused: this is the cluster as of ${formatTime(live.since)}.`} />
      )}
      {clusterInfo.scope?.inferred && !clusterInfo.scope.isSample && path !== '/sources' && (
        <ScopeBanner inferred={clusterInfo.scope.inferred} />
      )}
      {clusterInfo.fault && path !== '/sources' && (
        <Banner tone="warn" text={clusterInfo.fault}>
          <a className="button" href={href({ path: '/sources' })}>
            See Data sources
          </a>
        </Banner>
      )}
      <WhatIfBanner info={clusterInfo} />
      <HidingBanner />
    </>
  );
}

function HidingBanner() {
  const hideNames = useHideNames();
  if (!useView().options.hideNames) return null;
  return (
    <Banner tone="info" text="Custom names are replaced by stand-ins, here and in every export.">
      <Button onClick={() => hideNames(false)}>Show names</Button>
    </Banner>
  );
}

function SetApartBanner() {
  const setApart = useStore((state) => state.setApart);
  if (!setApart) return null;
  const merge = () => {
    closeClusters(setApart.ids);
    // A cluster that was open beside them stays.
    const isAnyLeft = useStore.getState().clusters.some(({ loaded, find }) => loaded || find);
    return (isAnyLeft ? openBeside : openFiles)(setApart.uploads, false);
  };
  return (
    <Banner
      tone="info"
      text={`These files are of ${setApart.ids.length} different clusters, so each was opened by itself.`}
    >
      <Button onClick={merge}>Open them as one instead</Button>
      <Button icon={X} label="Dismiss" quiet onClick={() => useStore.setState({ setApart: undefined })} />
    </Banner>
  );
}

export function Banners() {
  const loaded = useCluster((cluster) => Boolean(cluster.loaded));
  const isStarting = useStore((state) => state.isStarting);
  const isAwaited = useCluster(({ find, problem }) => Boolean(find && !problem));
  // Only a loaded cluster can turn the stand-ins in the address back into names.
  const canShowNames = loaded || !(isStarting || isAwaited);
  const { isAboutAll } = useView();
  useHiddenAddress();
  const shareError = useStore((state) => state.shareError);
  const error = useLoadError();
  return (
    <>
      {error && (
        <Banner tone="bad" text={`${error}${loaded ? '\nWhat was loaded is unchanged.' : ''}`}>
          <Button icon={X} label="Dismiss the error" quiet onClick={forgetFinishedLoads} />
        </Banner>
      )}
      {shareError && (
        <Banner tone="bad" text={shareError}>
          <Button icon={X} label="Dismiss" quiet onClick={() => useStore.setState({ shareError: undefined })} />
        </Banner>
      )}
      <SetApartBanner />
      {!isAboutAll && <MemoryBanners />}
      {loaded && !isAboutAll ? <ClusterBanners /> : canShowNames && <HidingBanner />}
    </>
  );
}
