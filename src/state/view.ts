import { useMemo } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { hrefOf, LENS_PARAMS, lensOf } from '../formats/links';
import type { Lens } from '../model/assumptions';
import type { Link, Params } from '../model/view';

/** The URL holds every view. This reads and changes it. */
export function useView() {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  return useMemo(() => {
    const query = new URLSearchParams(search);
    const lens = lensOf(query);
    const params: Params = Object.fromEntries([...query].filter(([key]) => !LENS_PARAMS.includes(key)));
    const go = (link: Link, under: Lens = lens, replace = false) =>
      void navigate(hrefOf(link, under).slice(1), { replace });
    return {
      path: pathname,
      /** The screen that this one belongs to, which needs no name. */
      home: pathname.replace(/^\/object$/, '/access').replace(/^(\/[^/]*).*/, '$1'),
      params,
      lens,
      go,
      set: (changes: Params, replace = false) =>
        go({ path: pathname, params: { ...params, ...changes } }, lens, replace),
      setLens: (changes: Lens) => go({ path: pathname, params }, { ...lens, ...changes }),
      href: (link: Link) => hrefOf(link, lens),
    };
  }, [pathname, search, navigate]);
}
