import type { Link } from '../model/view';
import { joinedOf } from '../state/across';
import { useStore } from '../state/store';
import { useView } from '../state/view';

/** What was selected in one cluster means nothing in another. */
const OF_ONE_CLUSTER = ['fix', 'option', 'cell', 'selected', 'page'];

/** The open clusters, each with a link to this screen in it. */
export function useClusterChoices() {
  const { path, params, options } = useView();
  const clusters = useStore((state) => state.clusters);
  // A plan's address holds the labels that it found, for its undo.
  const kept = Object.entries(path === '/plan' ? {} : params).filter(([key]) => !OF_ONE_CLUSTER.includes(key));
  const screen: Link = path === '/clusters' ? { path: '/' } : { path, params: Object.fromEntries(kept) };
  return joinedOf(clusters, options.hideNames).map(({ id, name, problem, session }, index) => ({
    id,
    name,
    problem,
    state: problem ? 'Could not be read' : session || clusters[index]?.isDormant ? undefined : 'Reading…',
    link: { ...screen, cluster: id },
  }));
}
