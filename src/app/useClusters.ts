import { useEffect } from 'react';
import { assumptionsIn } from '../model/assumptions';
import { keepAssumptions, wake } from '../state/clusters';
import { clusterInAddress, clusterMeant, FIRST, useStore } from '../state/store';
import { useView } from '../state/view';

/** Several clusters keep their frame while none of them is loaded. */
export const useIsAnyOpen = (): boolean =>
  useStore(({ clusters }) => clusters.length > 1 || clusters.some(({ loaded, find }) => loaded || find));

/** Loads the cluster that the address means, and notes what the address says about it. */
export function useClusterOfAddress(): void {
  const { path, params, options, isAboutAll, go } = useView();
  const amount = useStore(({ clusters }) => clusters.length);
  useEffect(() => {
    wake(options.cluster);
    const cluster = isAboutAll ? undefined : clusterMeant(options.cluster);
    // An address that is being left may speak of a cluster that has just been closed.
    if (amount < 2 || !cluster || clusterInAddress() !== options.cluster) return;
    if ((options.cluster ?? FIRST) === cluster.id) return keepAssumptions(options);
    // A typed name gives way to the id, which outlasts a rename and gives no name away.
    go({ path, params }, { ...options, ...cluster.options, ...assumptionsIn(options), cluster: cluster.id }, true);
  }, [path, params, options, isAboutAll, go, amount]);
}
