import type { Cluster } from '../apiserver/cluster';
import type { Side } from '../model/assumptions';
import type { Gap } from '../model/gaps';
import { count } from '../model/text';
import { describeSource, type QueryContext } from './context';

/** What the cluster, with any what-if, is compared with. Every answer that compares takes it from here. */
export interface Pair {
  against: Side;
  before: Cluster;
  /** `before` in words that follow "against" or "compared with". */
  description: string;
}

/** A changed object that another of its name replaced is in no comparison, so a gate cannot pass it. */
export function shadowedGaps({ cluster, baseline }: QueryContext): Gap[] {
  const shadowed = baseline
    ? cluster.snapshot.notices.filter(
        ({ type, digest, isOnBothSides }) => type === 'duplicate' && digest && !isOnBothSides,
      )
    : [];
  const reason = `${count(shadowed.length, 'changed object is', 'changed objects are')} replaced by one of the same name in a later file; check one environment at a time`;
  return shadowed.length ? [{ kind: 'ClusterRoleBinding', state: 'incomplete', cause: 'lost', reason }] : [];
}

export function pairOf({ cluster, baseline, whatIf, against }: QueryContext): Pair | undefined {
  // Nobody opened the demo's own baseline, so it gives way to a what-if.
  const isDemos = [cluster, baseline].every((each) => each?.snapshot.source.type === 'demo');
  const preferred = against ?? (isDemos ? 'cluster' : 'baseline');
  if (baseline && (!whatIf || preferred === 'baseline')) {
    const counted = whatIf ? ', counting both the what-if and what changed since' : '';
    const description = `the earlier snapshot ${describeSource({ ...baseline.snapshot.source, serverVersion: undefined })}${counted}`;
    return { against: 'baseline', before: baseline, description };
  }
  const description = `the cluster without the what-if${baseline ? ', leaving the earlier snapshot aside' : ''}`;
  return whatIf && { against: 'cluster', before: whatIf.original, description };
}
