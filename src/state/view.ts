import { useMemo } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { hrefOf, parseView } from '../formats/links';
import type { ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS } from '../model/clusters';
import { homeOf } from '../model/screens';
import type { Link, Params } from '../model/view';
import { useKeepsHiding } from './hiding';
import { asKept, clusterInAddress, clusterMeant, type OpenCluster, useStore } from './store';

/** A link into another cluster brings that cluster's assumptions, and none of this one's. */
function addressOf(link: Link, options: ViewOptions): string {
  const { cluster } = link;
  if (!cluster || cluster === options.cluster) return hrefOf(link, options);
  const own = cluster === ALL_CLUSTERS ? {} : clusterMeant(cluster)?.options;
  // A scope names namespaces.
  if (options.hideNames && own?.scope) return hrefOf(link, { cluster: asKept(cluster), hideNames: true });
  return hrefOf(link, { ...own, cluster, hideNames: options.hideNames });
}

function viewInAddress() {
  const [path, query] = location.hash.slice(1).split('?');
  return parseView(path || '/', new URLSearchParams(query));
}

/** Keeps the screen. Without an id, it shows the first cluster. */
export function showCluster(cluster: string | undefined, path?: string): void {
  const { link, options } = viewInAddress();
  if (cluster !== clusterInAddress() || path)
    location.hash = hrefOf({ path: path ?? link.path }, { cluster, hideNames: options.hideNames });
}

/** Shows the one cluster that is left, with its own assumptions and none of one that was closed. */
export function showLastCluster(): void {
  const { link, options } = viewInAddress();
  location.hash = hrefOf({ path: link.path }, { ...clusterMeant(undefined)?.options, hideNames: options.hideNames });
}

/** Something about the cluster that the address shows. None where that is not open. */
export function useCluster<T>(select: (cluster: OpenCluster) => T): T | undefined {
  const { cluster: id } = useView().options;
  return useStore(({ clusters }) => {
    const cluster = clusterMeant(id, clusters);
    return cluster && select(cluster);
  });
}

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
    const options: ViewOptions = {
      ...linked,
      hideNames: linked.hideNames || keepsHiding,
      ...(pathname === '/clusters' && { cluster: ALL_CLUSTERS }),
    };
    const go = (link: Link, under: ViewOptions = options, replace = false) =>
      void navigate(addressOf(link, { cluster: clusterInAddress(), ...under }).slice(1), { replace });
    return {
      path: pathname,
      home: homeOf(pathname, params),
      params,
      options,
      isAboutAll: options.cluster === ALL_CLUSTERS,
      /** Names are hidden, but the address is from before that. */
      isAddressBare: keepsHiding && !linked.hideNames,
      go,
      /** As `go`, after a wait. Whoever has gone to another screen meanwhile stays there, and only `under` applies. */
      goOn(link: Link, under?: ViewOptions) {
        const now = viewInAddress();
        const wanted = { ...(under ?? now.options), hideNames: now.options.hideNames || keepsHiding };
        if (now.link.path === pathname) go(link, wanted);
        else if (under) go(now.link, wanted, true);
      },
      set: (changes: Params, replace = false) =>
        go({ path: pathname, params: { ...params, ...changes } }, options, replace),
      setOptions: (changes: ViewOptions) => go({ path: pathname, params }, { ...options, ...changes }),
      href: (link: Link) => addressOf(link, options),
    };
  }, [pathname, search, navigate, keepsHiding]);
}
