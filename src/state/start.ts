import {
  REPORT_CLUSTERS_ID,
  REPORT_DATA_ID,
  REPORT_VIEW_ID,
  type ReportedCluster,
  reportDataIdOf,
} from '../formats/report';
import { firstOf } from '../model/collections';
import { API_PREFIX, type Launch } from '../model/launch';
import type { Live } from '../worker/protocol';
import { launchedCluster, reportedCluster, restore } from './clusters';
import { announceDifference } from './lastShown';
import { forgetFinishedLoads, loadAtStart, loadError } from './loading';
import { forget, type Recalled, recall, setOwner } from './memory';
import { clusterMeant, FIRST, update, useStore } from './store';

async function jsonAt<T>(url: string): Promise<T | undefined> {
  const response = await fetch(url, { cache: 'no-store' }).catch(() => undefined);
  return response?.ok ? response.json().catch(() => undefined) : undefined;
}

/** Without a launcher: the dev server has the API under /k8s, and `kubectl proxy --www` at the root. Both are on loopback. */
async function findApi(): Promise<string | undefined> {
  if (!['localhost', '127.0.0.1', '[::1]'].includes(location.hostname)) return undefined;
  const prefixes = location.pathname.startsWith('/static/') ? ['', API_PREFIX] : [API_PREFIX];
  const replies = await Promise.all(
    prefixes.map((prefix) => fetch(`${prefix}/version`, { cache: 'no-store' }).catch(() => undefined)),
  );
  // An error from the proxy or the server still shows that a cluster is meant; loading then explains it.
  const isApi = (reply?: Response) =>
    reply && reply.status !== 404 && (reply.status === 500 || reply.headers.get('Content-Type')?.includes('json'));
  return firstOf(prefixes.entries(), ([index, prefix]) => (isApi(replies[index]) ? prefix : undefined));
}

async function showDemo(demoReason: string | undefined, saved?: Blob): Promise<void> {
  if (await loadAtStart({ type: 'demo', saved })) update(FIRST, { demoReason });
}

/** Where it was lost nothing is opened, because any other cluster could pass for it. */
async function reopen({ saved, isDemo }: Recalled, demoReason?: string): Promise<void> {
  if (isDemo) await showDemo(demoReason, saved);
  else if (saved) await loadAtStart({ type: 'saved', saved });
  else forget(FIRST);
}

async function startLive(reachable: Live): Promise<void> {
  if (await loadAtStart(reachable)) return update(FIRST, { reachable: { ...reachable, saved: undefined } });
  // Files that were dropped meanwhile have taken its place.
  if (clusterMeant(FIRST)?.readings.length) return;
  const problem = loadError() ?? 'You cancelled reading the cluster.';
  if (useStore.getState().clusters.length === 1) return showDemo(problem);
  forgetFinishedLoads();
  update(FIRST, { problem, find: async () => reachable });
}

async function startServed(): Promise<void> {
  const launch = (await jsonAt<Launch>('./launch.json')) ?? { mode: 'auto' };
  setOwner(launch.id);
  useStore.setState({ hasLauncher: Boolean(launch.id), offersContexts: launch.offersContexts });
  restore(launch.clusters?.map(launchedCluster) ?? useStore.getState().clusters);
  if (!clusterMeant(FIRST)) return;
  const prefix = launch.mode === 'live' ? launch.apiPrefix : launch.mode === 'auto' ? await findApi() : undefined;
  const memory = await recall(FIRST);
  const saved = memory
    ? memory.saved
    : launch.hasWorkspace
      ? await (await fetch('./workspace.json')).blob()
      : undefined;
  const reachable: Live | undefined =
    prefix === undefined
      ? undefined
      : {
          type: 'live',
          base: location.origin + prefix,
          name: launch.context ?? location.host,
          namespaces: launch.namespaces,
          typed: memory?.typed,
          saved: memory?.isWhole ? undefined : saved,
        };
  update(FIRST, { reachable });
  const unconnected = launch.problem ?? (launch.mode === 'auto' ? 'No cluster is connected to this page.' : undefined);
  if (memory?.isWhole) await reopen(memory, reachable ? undefined : unconnected);
  else if (launch.mode === 'files') await loadAtStart({ type: 'saved', saved });
  else if (reachable) await startLive(reachable);
  else await showDemo(unconnected, saved);
}

const embedded = (id: string) => document.getElementById(id)?.textContent;

export const isReport = Boolean(embedded(REPORT_VIEW_ID));

async function startReport(): Promise<void> {
  const listed: ReportedCluster[] = JSON.parse(embedded(REPORT_CLUSTERS_ID) ?? '[]');
  const parts = listed.map(({ id }) => embedded(reportDataIdOf(id)));
  const data = embedded(REPORT_DATA_ID) ?? '';
  // A newer report may be saved over this one.
  setOwner(`${location.pathname}.${parts.reduce((sum, each) => sum + (each?.length ?? 0), data.length)}`);
  const several = listed.map(({ id, name, options, problem }, index) =>
    reportedCluster(id, { name, options, problem }, parts[index]),
  );
  restore(several.length ? several : useStore.getState().clusters);
  if (!clusterMeant(FIRST)) return;
  const memory = await recall(FIRST);
  await (memory ? reopen(memory) : loadAtStart({ type: 'saved', saved: new Blob([data]) }));
}

/** Decides what to show first. Only this page's own origin is ever asked, never an address from a link. */
export async function start(): Promise<void> {
  if (isReport && location.hash.length < 3)
    history.replaceState(null, '', String(JSON.parse(embedded(REPORT_VIEW_ID) ?? '""')).replace(/^#?/, '#'));
  try {
    await (isReport ? startReport() : startServed());
    await announceDifference();
  } finally {
    useStore.setState({ isStarting: false });
  }
}
