import { Menu as MenuIcon, Pause, Play, Search, Share2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { session } from '../state/answers';
import { saveReport, saveReportOfClusters, saveSnapshot, share } from '../state/sharing';
import { useStore } from '../state/store';
import { useCluster, useView } from '../state/view';
import { Button } from '../ui/controls';
import { Menu } from '../ui/overlays';
import { useLaterScreens } from './useLaterScreens';
import { followLink } from './useScrolling';

const LINK_COPIED = 'Link copied. It opens this view, but holds none of your files. To pass those on, save a report.';

function GlobalSearch() {
  const { href } = useView();
  const [isOpen, setOpen] = useState(false);
  const { later } = useLaterScreens(isOpen);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping =
        event.target instanceof Element && event.target.closest('input:not([type=checkbox]), textarea, select');
      if (!(event.key === 'k' && (event.ctrlKey || event.metaKey)) && !(event.key === '/' && !isTyping)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <>
      <button type="button" className="search" onClick={() => setOpen(true)} aria-keyshortcuts="/ Control+K">
        <Search size={15} aria-hidden />
        <span>Search, or paste an error message</span>
        <kbd aria-hidden>/</kbd>
      </button>
      {isOpen && later && (
        <later.SearchDialog
          title="Find any object"
          onClose={() => setOpen(false)}
          onPick={(_, link) => followLink(href(link))}
          onExplain={(link) => followLink(href(link))}
        />
      )}
    </>
  );
}

function LiveState() {
  const state = useCluster(({ live }) => live?.state);
  if (!state) return null;
  const isPaused = state === 'paused';
  return (
    <>
      <span className={`badge live ${{ live: 'good', paused: 'muted', stale: 'warn' }[state]}`}>{state}</span>
      <Button
        icon={isPaused ? Play : Pause}
        label={isPaused ? 'Resume updates' : 'Pause updates'}
        quiet
        onClick={() => session().setPaused(!isPaused)}
      />
    </>
  );
}

function ShareMenu() {
  const { path, params, options, isAboutAll } = useView();
  const amount = useStore(({ clusters }) => clusters.length);
  const link = {
    name: 'Copy link to this view',
    run: () => share(() => navigator.clipboard.writeText(location.href), LINK_COPIED),
  };
  const ofAll = {
    name: `Save report of all ${amount} clusters`,
    hint: 'Every screen of each, in one file that opens offline',
    run: () => saveReportOfClusters({ path, params }, options),
  };
  const ofOne = [
    {
      name: 'Save report',
      hint: 'Every screen, in one file that opens offline',
      run: () => saveReport({ path, params }, options),
    },
    {
      name: 'Save snapshot',
      hint: 'The cluster as it is now, to compare with later',
      run: () => saveSnapshot(options),
    },
  ];
  return <Menu label="Share" icon={Share2} items={[link, ...(isAboutAll && amount > 1 ? [ofAll] : ofOne)]} />;
}

export function TopBar({ isRailDrawn, onDrawRail }: { isRailDrawn: boolean; onDrawRail(): void }) {
  const { isAboutAll } = useView();
  const isOfOne = useCluster(({ loaded }) => Boolean(loaded)) && !isAboutAll;
  return (
    <header className="top">
      <span className="drawer">
        <Button icon={MenuIcon} label="Screens" aria-expanded={isRailDrawn} onClick={onDrawRail} />
      </span>
      {isOfOne ? <GlobalSearch /> : <span className="grow" />}
      {isOfOne && <LiveState />}
      <ShareMenu />
    </header>
  );
}
