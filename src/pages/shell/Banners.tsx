import { Undo2, X } from 'lucide-react';
import { describeRef } from '../../model/ref';
import { describeNotice } from '../../model/snapshot';
import { formatNumber, formatTime, listed } from '../../model/text';
import { useAnswer } from '../../state/answers';
import { attach, filesOf, forgetFinishedLoads, load, uploadsOf, useLoadError } from '../../state/loading';
import { useStore } from '../../state/store';
import { useView } from '../../state/view';
import { Banner, Button, FileButton } from '../../ui/controls';
import { ScopeBanner } from '../shared/Scope';
import { useHiddenAddress, useHideNames } from './useHideNames';

function ClusterBanners() {
  const { path, params, options, setOptions, go, href } = useView();
  const hideNames = useHideNames();
  const { data: clusterInfo, error } = useAnswer('clusterInfo');
  const demoReason = useStore((state) => state.demoReason);
  const reachable = useStore((state) => state.reachable);
  const live = useStore((state) => state.live);
  useHiddenAddress();
  if (error)
    return (
      <Banner tone="bad" text={error.message}>
        <Button onClick={() => go({ path, params }, {})}>Reset assumptions</Button>
        <Button onClick={() => attach('baseline').then(() => attach('manifests'))}>Close the comparison</Button>
        {!options.hideNames && <Button onClick={() => setOptions({ hideNames: true })}>Hide names</Button>}
      </Banner>
    );
  if (!clusterInfo) return null;
  const undo = () =>
    options.without?.length ? setOptions({ without: options.without.slice(0, -1) }) : attach('manifests');
  const missing = clusterInfo.missing.length
    ? ` Not in this snapshot: ${listed(clusterInfo.missing.map(describeRef))}.`
    : '';
  return (
    <>
      {demoReason && (
        <Banner tone="info" text={`This is the demo, not your cluster. ${demoReason}`}>
          {reachable && <Button onClick={() => load(reachable)}>Try again</Button>}
          <FileButton onFiles={(files) => load(filesOf(uploadsOf(files)))}>Open files</FileButton>
          <a className="button" href={href({ path: '/sources' })}>
            How to export
          </a>
          <Button icon={X} label="Dismiss" quiet onClick={() => useStore.setState({ demoReason: undefined })} />
        </Banner>
      )}
      {live?.state === 'stale' && (
        <Banner tone="warn" text={`Stale since ${formatTime(live.since)}; trying again. ${live.reason}`} />
      )}
      {live?.state === 'paused' && (
        <Banner tone="info" text={`Paused: this is the cluster as of ${formatTime(live.since)}.`} />
      )}
      {clusterInfo.scope?.inferred && path !== '/sources' && <ScopeBanner inferred={clusterInfo.scope.inferred} />}
      {clusterInfo.problems.length > 0 && path !== '/sources' && (
        <Banner tone="warn" text={clusterInfo.problems.map(describeNotice).join('\n')}>
          <a className="button" href={href({ path: '/sources' })}>
            {clusterInfo.problemCount > clusterInfo.problems.length
              ? `All ${formatNumber(clusterInfo.problemCount)} problems`
              : 'All notices'}
          </a>
        </Banner>
      )}
      {clusterInfo.whatIf && (
        <Banner tone="warn" text={`What if: every screen shows the cluster ${clusterInfo.whatIf}.${missing}`}>
          {path !== '/changes' && (
            <a className="button" href={href({ path: '/changes' })}>
              See the effects
            </a>
          )}
          <Button icon={Undo2} onClick={undo}>
            Undo
          </Button>
        </Banner>
      )}
      {options.hideNames && (
        <Banner tone="info" text="Custom names are replaced by stand-ins, here and in every export.">
          <Button onClick={() => hideNames(false)}>Show names</Button>
        </Banner>
      )}
    </>
  );
}

export function Banners() {
  const loaded = useStore((state) => Boolean(state.loaded));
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
      {loaded && <ClusterBanners />}
    </>
  );
}
