import { clsx } from 'clsx';
import {
  Bot,
  Boxes,
  Database,
  FileText,
  GitCompareArrows,
  KeyRound,
  Layers,
  LayoutDashboard,
  type LucideIcon,
  PanelLeftClose,
  PanelLeftOpen,
  Rocket,
  Route,
  ScrollText,
  Shield,
  ShieldAlert,
  Sprout,
  Tags,
  Users,
  Waypoints,
} from 'lucide-react';
import { useMedia } from '../components/useMedia';
import { ALL_CLUSTERS } from '../model/clusters';
import { groupBy } from '../model/collections';
import { SCREENS } from '../model/screens';
import { useAnswer } from '../state/answers';
import { useRail } from '../state/rail';
import { useStore } from '../state/store';
import { useView } from '../state/view';
import { ClusterCard } from './ClusterCard';
import { Settings } from './Settings';
import { useIsAnyOpen } from './useClusters';

const ICONS: Record<string, LucideIcon> = {
  '/clusters': Layers,
  '/': LayoutDashboard,
  '/findings': ShieldAlert,
  '/changes': GitCompareArrows,
  '/namespaces': Boxes,
  '/sccs': Shield,
  '/plan': Tags,
  '/access': KeyRound,
  '/paths': Route,
  '/review': Users,
  '/subjects': Bot,
  '/roles': FileText,
  '/deployer': Rocket,
  '/usage': ScrollText,
  '/seeds': Sprout,
  '/sources': Database,
};

/** In pixels: the open rail, and what a screen without a graph needs beside it. */
const WIDTH = { rail: 204, screen: 860 };

function Entry({ path, name, note }: { path: string; name: string; note?: string }) {
  const { home, href } = useView();
  const Icon = ICONS[path] ?? FileText;
  return (
    <a
      className="entry"
      href={href({ path, cluster: path === '/clusters' ? ALL_CLUSTERS : undefined })}
      title={name}
      aria-current={path === home ? 'page' : undefined}
    >
      <Icon size={16} aria-hidden />
      <span>{name}</span>
      {note && <small>{note}</small>}
    </a>
  );
}

function Screens() {
  const { home, isAboutAll } = useView();
  const info = useAnswer('clusterInfo').data;
  const amount = useStore(({ clusters }) => clusters.length);
  const has = { ...info, hasSeveral: amount > 1 };
  const offered = Object.entries(SCREENS).filter(([path, { needs }]) => !needs || has[needs] || path === home);
  const topics = groupBy(offered, ([, { topic }]) => topic ?? '');
  return (
    <>
      {[...topics].map(([topic, screens]) => (
        <div key={topic}>
          {topic && <p className="topic">{topic}</p>}
          {screens.map(
            ([path, { menu }]) =>
              menu && (
                <Entry key={path} path={path} name={menu} note={path === '/clusters' ? String(amount) : undefined} />
              ),
          )}
        </div>
      ))}
      <div className="last">
        <Entry path="/sources" name="Data sources" note={isAboutAll ? undefined : info?.unread} />
        <Settings />
      </div>
    </>
  );
}

/** Names every screen. On a phone it is a drawer, which `isDrawn` opens. */
export function Rail({ isDrawn }: { isDrawn: boolean }) {
  const { href } = useView();
  const isOpen = useIsAnyOpen();
  const { wantedWidth, isFolded: choice } = useRail();
  const hasRoom = useMedia(`(min-width: ${WIDTH.rail + Math.max(WIDTH.screen, wantedWidth)}px)`);
  const isFolded = !isDrawn && (choice ?? !hasRoom);
  const [Toggle, toggleName] = isFolded
    ? [PanelLeftOpen, 'Show the screens’ names']
    : [PanelLeftClose, 'Fold to icons'];
  return (
    <nav className={clsx('rail', { folded: isFolded, drawn: isDrawn })} aria-label="Screens">
      <a className="brand" href={href({ path: '/' })}>
        <Waypoints size={26} aria-hidden />
        <span>Grantmap</span>
      </a>
      {isOpen && <ClusterCard />}
      {isOpen && <Screens />}
      <button
        type="button"
        className="entry fold"
        title={toggleName}
        onClick={() => useRail.setState({ isFolded: !isFolded })}
      >
        <Toggle size={16} aria-hidden />
        <span>{toggleName}</span>
      </button>
    </nav>
  );
}
