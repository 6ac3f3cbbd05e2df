import { Server } from 'lucide-react';
import { escapeControls } from '../model/text';
import { useAnswer } from '../state/answers';
import { useView } from '../state/view';

/** Says which cluster is open, at the top of the rail. */
export function ClusterCard() {
  const { href } = useView();
  const info = useAnswer('clusterInfo').data;
  const name = escapeControls(info?.source.name ?? 'Cluster');
  return (
    <a className="cluster" href={href({ path: '/sources' })} title={name}>
      <Server size={16} aria-hidden />
      <span>
        <strong>{name}</strong>
        <small>{escapeControls(info?.about ?? '')}</small>
      </span>
    </a>
  );
}
