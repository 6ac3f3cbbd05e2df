import { useEffect } from 'react';
import { hrefOf } from '../formats/links';
import { revealedView, useHiddenView } from '../state/answers';
import { useKeepsHiding } from '../state/hiding';
import { share } from '../state/sharing';
import { useView } from '../state/view';

/** Both ways keep the view. */
export function useHideNames() {
  const { home, path, params, options, go } = useView();
  return (hideNames: boolean) =>
    share(async () => {
      // At once, since a large cluster takes seconds to get its stand-ins. The address follows, in `useHiddenAddress`.
      if (hideNames) return void useKeepsHiding.setState(true);
      // Under options that give no answers, the switch must still work.
      const revealed = await revealedView({ path, params }, options).catch(() => ({ link: { path: home }, options }));
      useKeepsHiding.setState(false);
      go(revealed.link, { ...revealed.options, hideNames });
    });
}

/** While names are hidden, one that is typed, or comes with an earlier address, leaves the address and the form at once. */
export function useHiddenAddress(): void {
  const { home, path, params, options, isAddressBare, go } = useView();
  const { data: hidden, isError } = useHiddenView({ path, params }, options);
  const isHiddenByAddress = options.hideNames && !isAddressBare;
  useEffect(() => {
    if (isHiddenByAddress) useKeepsHiding.setState(true);
  }, [isHiddenByAddress]);
  useEffect(() => {
    if (isError && isAddressBare) go({ path: home }, { hideNames: true }, true);
    if (!hidden) return;
    // An earlier address can hold real names in parameters that no question declares, such as a filter.
    const link = isAddressBare ? hidden.link : { path: hidden.link.path, params: { ...params, ...hidden.link.params } };
    if (isAddressBare || hrefOf(link, hidden.options) !== hrefOf({ path, params }, options))
      go(link, hidden.options, true);
  }, [hidden, isError, isAddressBare, home, path, params, options, go]);
}
