import { useMemo } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { hrefOf, parseView } from '../formats/links';
import type { ViewOptions } from '../model/assumptions';
import { homeOf } from '../model/screens';
import type { Link, Params } from '../model/view';
import { useKeepsHiding } from './hiding';

/** The URL holds every view. This reads and changes it. */
export function useView() {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const keepsHiding = useKeepsHiding();
  return useMemo(() => {
    const {
      link: { params },
      options: linked,
    } = parseView(pathname, new URLSearchParams(search));
    const options: ViewOptions = { ...linked, hideNames: linked.hideNames || keepsHiding };
    const go = (link: Link, under: ViewOptions = options, replace = false) =>
      void navigate(hrefOf(link, under).slice(1), { replace });
    return {
      path: pathname,
      home: homeOf(pathname, params),
      params,
      options,
      /** Names are hidden, but the address is from before that. */
      isAddressBare: keepsHiding && !linked.hideNames,
      go,
      set: (changes: Params, replace = false) =>
        go({ path: pathname, params: { ...params, ...changes } }, options, replace),
      setOptions: (changes: ViewOptions) => go({ path: pathname, params }, { ...options, ...changes }),
      href: (link: Link) => hrefOf(link, options),
    };
  }, [pathname, search, navigate, keepsHiding]);
}
