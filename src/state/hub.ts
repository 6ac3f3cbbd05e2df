import { proxy, type Remote, wrap } from 'comlink';
import ClusterWorker from '../clusterWorker?worker';
import type { Hub } from '../worker/hub';
import type { Session } from '../worker/session';
import { useStore } from './store';

let started: Promise<Remote<Hub>> | undefined;

const onArrival = () => useStore.setState(({ arrivals }) => ({ arrivals: arrivals + 1 }));

/** The worker that joins the answers of all clusters. A page with one cluster never starts it. */
export const hub = (): Promise<Remote<Hub>> =>
  (started ??= wrap<Session>(new ClusterWorker()).hub(proxy(onArrival)) as Promise<Remote<Hub>>);
