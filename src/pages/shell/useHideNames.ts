import { useEffect } from 'react';
import { hrefOf } from '../../formats/links';
import { namespacesInScope } from '../../model/assumptions';
import { hiddenView, useHiddenView } from '../../state/answers';
import { share } from '../../state/sharing';
import { useView } from '../../state/view';

/** Parameters that hold no name, and so mean the same with names hidden or shown. */
const NAMELESS = ['tab', 'form', 'goal', 'preset', 'status', 'level', 'all', 'group', 'format'];

/** Hiding keeps the view. Stand-ins cannot be turned back, so showing names returns to the screen's start. */
export function useHideNames() {
  const { home, path, params, options, go } = useView();
  return (hideNames: boolean) =>
    share(async () => {
      if (hideNames) {
        const hidden = await hiddenView({ path, params }, { ...options, hideNames });
        return go(hidden.link, hidden.options);
      }
      const kept = Object.fromEntries(NAMELESS.map((key) => [key, params[key]]));
      const scope = namespacesInScope(options.scope ?? '').length ? undefined : options.scope;
      go({ path: home, params: kept }, { ...options, hideNames, without: [], scope });
    });
}

/** While names are hidden, one that is typed into a question leaves the address and the form at once. */
export function useHiddenAddress(): void {
  const { path, params, options, go } = useView();
  const hidden = useHiddenView({ path, params }, options);
  useEffect(() => {
    if (!hidden) return;
    const link = { path: hidden.link.path, params: { ...params, ...hidden.link.params } };
    if (hrefOf(link, hidden.options) !== hrefOf({ path, params }, options)) go(link, hidden.options, true);
  }, [hidden, path, params, options, go]);
}
