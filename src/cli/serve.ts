import { randomUUID } from 'node:crypto';
import { hrefOf } from '../formats/links';
import { ALL_CLUSTERS } from '../model/clusters';
import { InputError, messageOf } from '../model/errors';
import type { Launch } from '../model/launch';
import { HIDING_KEY_PATH } from '../model/launch';
import { noticesOf, type Workspace } from '../model/snapshot';
import { serverVersion } from '../sources/live/api';
import { writeWorkspace } from '../sources/snapshotFormat';
import { clustersOf, refuseWithout, spread } from '../terminal/clusterOptions';
import type { GivenOptions, SourceOptions } from '../terminal/options';
import { givesFiles } from '../terminal/options';
import { print, printNotices, warn } from '../terminal/print';
import { APP_FOLDER } from './appFolder';
import { storedHidingKey } from './hidingKey';
import { type KubectlProxy, startProxy } from './kubectlProxy';
import { loadExtras, loadWorkspace } from './load';
import { connectionTo } from './login';
import { openBrowser } from './openBrowser';
import { clusterDocuments, launchedOf, reachOf } from './servedClusters';
import { listen } from './server';

interface Served {
  launch: Launch;
  workspace?: Partial<Workspace>;
  proxy?: KubectlProxy;
}

async function oneCluster(options: SourceOptions): Promise<Served> {
  const workspace = await (givesFiles(options) ? loadWorkspace : loadExtras)(options);
  const launch: Launch = {
    mode: givesFiles(options) ? 'files' : 'demo',
    hasWorkspace: Object.keys(workspace).length > 0,
  };
  if (givesFiles(options) || options.demo) return { launch, workspace };
  try {
    const proxy = await startProxy(options);
    // Whoever names a context may have chosen it for its few rights.
    const offersContexts = !options.context;
    return { launch: { ...launch, mode: 'live', ...reachOf(proxy, options), offersContexts }, workspace, proxy };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${error.message}\nShowing the demo instead.`);
    return { launch: { ...launch, problem: error.message }, workspace };
  }
}

/** Whether each -f and -k is plainly a cluster of its own, and nothing else was given that is about one cluster. */
function arePlainlyApart({ file = [], kustomize = [] }: GivenOptions, { current, ...others }: Partial<Workspace>) {
  const amount = current?.notices.find(({ clusters }) => clusters)?.clusters?.length;
  const isOfOne = others.baseline || others.iam || others.audit || file.includes('-');
  return !isOfOne && amount === file.length + kustomize.length;
}

export async function serve(given: GivenOptions & { port: number; open: boolean }): Promise<void> {
  const named = clustersOf(given);
  const one = named.length > 1 ? undefined : await oneCluster(named[0].options);
  const isApart = one && arePlainlyApart(given, one.workspace ?? {});
  if (isApart) warn('These files are of different clusters, so each is opened by itself.');
  const clusters = isApart ? spread(given) : one ? [] : named;
  refuseWithout(clusters);
  const served: Served = one && !isApart ? one : { launch: { mode: 'files', clusters: clusters.map(launchedOf) } };
  const { launch, workspace = {}, proxy } = served;
  printNotices(given.hideNames ? [] : noticesOf(workspace));
  const [told, written] = [JSON.stringify({ id: randomUUID(), ...launch }), writeWorkspace(workspace)];
  const proxies = proxy ? [proxy] : [];
  const offer = proxy && launch.offersContexts ? { program: proxy.program, kubeconfig: given.kubeconfig } : undefined;
  const documents = new Map([
    ...clusterDocuments(clusters, proxies, offer),
    ['/launch.json', async () => told],
    ['/workspace.json', async () => written],
    [HIDING_KEY_PATH, async () => JSON.stringify(await storedHidingKey())],
  ]);
  const entrance = await listen({ folder: APP_FOLDER, documents, proxies, proxy }, given.port);
  const view = clusters.length
    ? hrefOf({ path: '/clusters' }, { cluster: ALL_CLUSTERS, hideNames: given.hideNames })
    : hrefOf({ path: '/' }, named[0].options);
  const address = entrance + view.replace(/^#\/$/, '');
  print(`${address}\n`);
  warn('Grantmap is running. Keep that address to yourself: it lets anyone on this machine in. Stop it with Ctrl-C.');
  // The page shows the same message, but the terminal is where people log in again.
  const checked =
    proxy &&
    connectionTo(proxy)
      .then(serverVersion)
      .catch((error) => warn(messageOf(error)));
  // A browser would cover the plugin's prompt.
  if (proxy?.plugin) await checked;
  if (given.open)
    await openBrowser(address).catch(() => warn('No browser could be opened; open the address yourself.'));
}
