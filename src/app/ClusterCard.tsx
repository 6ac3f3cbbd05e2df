import { ChevronsUpDown, Layers, Server } from 'lucide-react';
import { useClusterChoices } from '../components/clusterChoices';
import { ALL_CLUSTERS } from '../model/clusters';
import { routeOf, SCREENS } from '../model/screens';
import { count, escapeControls } from '../model/text';
import { useAnswer } from '../state/answers';
import { clusterMeant } from '../state/store';
import { useView } from '../state/view';
import { MenuOf } from '../ui/overlays';

const Words = ({ name, about = '' }: { name: string; about?: string }) => (
  <span>
    <strong>{escapeControls(name)}</strong>
    <small>{escapeControls(about)}</small>
  </span>
);

/** Says which cluster is shown, at the top of the rail. Where several are open, it switches between them. */
export function ClusterCard() {
  const { href, go, path, params, options, isAboutAll } = useView();
  const info = useAnswer('clusterInfo').data;
  const choices = useClusterChoices();
  if (choices.length < 2) {
    const name = info?.source.name ?? 'Cluster';
    return (
      <a className="cluster" href={href({ path: '/sources' })} title={escapeControls(name)}>
        <Server size={16} aria-hidden />
        <Words name={name} about={info?.about} />
      </a>
    );
  }
  const unknown = choices.filter(({ problem }) => problem).length;
  const ofAll = unknown ? `${unknown} of ${choices.length} not read` : count(choices.length, 'cluster');
  const shown = choices.find(({ id }) => id === clusterMeant(options.cluster)?.id);
  const [Icon, name, about] = isAboutAll
    ? [Layers, 'All clusters', ofAll]
    : [Server, shown?.name ?? 'Choose a cluster', shown?.state ?? info?.about];
  const ofScreen = SCREENS[routeOf(path)]?.across ? { path, params } : { path: '/clusters' };
  const items = [
    { name: 'All clusters', hint: ofAll, run: () => go({ ...ofScreen, cluster: ALL_CLUSTERS }) },
    ...choices.map(({ name: own, state, link }) => ({ name: escapeControls(own), hint: state, run: () => go(link) })),
  ];
  const trigger = (
    <button type="button" className="cluster" title={`Switch cluster: ${escapeControls(name)}`}>
      <Icon size={16} aria-hidden />
      <Words name={name} about={about} />
      <ChevronsUpDown size={14} aria-hidden />
    </button>
  );
  return <MenuOf trigger={trigger} items={items} isBeside />;
}
