import { useQuery } from '@tanstack/react-query';
import { createEndpoint, transfer } from 'comlink';
import { useMemo } from 'react';
import { HIDDEN_PROBLEM, hiddenClusterName } from '../model/clusters';
import { cached } from '../model/collections';
import { formatTime } from '../model/text';
import type { Params } from '../model/view';
import type { AcrossName, Joined, ReplyAcross } from '../worker/protocol';
import { keepingEarlier } from './answers';
import { hidingKey } from './hidingKey';
import { hub } from './hub';
import { type Loaded, type OpenCluster, useStore } from './store';
import { useView } from './view';

/** Why nothing is known of a cluster now. What it was before an outage must not count as what it is. */
export function problemOf({ problem, live }: OpenCluster, hideNames?: boolean): string | undefined {
  const reason = live?.state === 'stale' ? `Out of date since ${formatTime(live.since)}. ${live.reason}` : problem;
  return reason && hideNames ? HIDDEN_PROBLEM : reason;
}

export const joinedOf = (clusters: OpenCluster[], hideNames?: boolean): Joined[] =>
  clusters.map((cluster, index) => {
    const { id, loaded, options } = cluster;
    const revision = Math.max(cluster.revision, cluster.liveRevision ?? 0);
    const name = hideNames ? hiddenClusterName(index) : cluster.name;
    const problem = problemOf(cluster, hideNames);
    // The same options as its own screens ask with, so that they find this work done.
    const own = { ...options, cluster: id, hideNames, without: [], clusterName: name };
    return { id, name, problem, session: loaded?.key, revision, options: own };
  });

const connections = new Map<number, Promise<void>>();

/** Parts go from worker to worker, and never through the page. */
const connect = ({ key, session }: Loaded) =>
  cached(connections, key, async () => {
    const port = await session[createEndpoint]();
    await (await hub()).connect(key, transfer(port, [port]));
  });

/** An answer about all open clusters, or `only` some. It comes at once, and again as each cluster's part arrives. */
export function useAnswerAcross<Q extends AcrossName>(name: Q, params: Params = {}, only?: string[]) {
  const { options } = useView();
  const [clusters, arrivals] = [useStore((state) => state.clusters), useStore((state) => state.arrivals)];
  const members = useMemo(() => joinedOf(clusters, options.hideNames), [clusters, options.hideNames]);
  return useQuery({
    queryKey: [name, params, members, arrivals, only],
    async queryFn() {
      const key = options.hideNames ? await hidingKey() : undefined;
      const loads = clusters.flatMap(({ loaded }) => loaded ?? []);
      await Promise.all(loads.map(connect));
      return (await hub()).ask({ name, params, options }, members, key, only) as Promise<ReplyAcross<Q>>;
    },
    ...keepingEarlier(options),
    gcTime: 0,
  });
}
