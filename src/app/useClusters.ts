import { useEffect } from 'react';
import { keepAssumptions, wake } from '../state/clusters';
import { useStore } from '../state/store';
import { useView } from '../state/view';

/** Several clusters keep their frame while none of them is loaded. */
export const useIsAnyOpen = (): boolean =>
  useStore(({ clusters }) => clusters.length > 1 || clusters.some(({ loaded, find }) => loaded || find));

/** Loads the cluster that the address means, and notes what the address says about it. */
export function useClusterOfAddress(): void {
  const { options } = useView();
  const amount = useStore(({ clusters }) => clusters.length);
  useEffect(() => {
    wake(options.cluster);
    if (amount > 1) keepAssumptions(options);
  }, [options, amount]);
}
