import { assumptionsIn } from '../model/assumptions';
import { InputError } from '../model/errors';
import { CLUSTER_PATH, CONTEXTS_PATH, type LaunchedCluster, REACH_PATH, type Reach } from '../model/launch';
import { noticesOf } from '../model/snapshot';
import { takingTurns } from '../model/turns';
import { writeWorkspace } from '../sources/snapshotFormat';
import type { NamedCluster } from '../terminal/clusterOptions';
import { contextNames } from '../terminal/kubeContext';
import { givesFiles, type SourceOptions } from '../terminal/options';
import { aboutCluster, printNotices, warn } from '../terminal/print';
import { type KubectlProxy, startProxy } from './kubectlProxy';
import { fallbackNamespaces, loadExtras, loadWorkspace } from './load';
import { apiPrefixOf } from './relay';

export const reachOf = (proxy: KubectlProxy, options: SourceOptions): Reach => ({
  context: proxy.context,
  apiPrefix: apiPrefixOf(proxy),
  namespaces: fallbackNamespaces(proxy, options),
});

export const launchedOf = ({ id, name, options }: NamedCluster): LaunchedCluster => ({
  id,
  name,
  isLive: !givesFiles(options),
  options: assumptionsIn(options),
});

/** What fails is not kept, so that the page's Retry tries it again. */
function keepingSuccess<T>(make: () => Promise<T>, results: Map<string, Promise<T>>, key: string): Promise<T> {
  const result = results.get(key) ?? make();
  results.set(key, result);
  result.catch(() => results.delete(key));
  return result;
}

/** The contexts that the user may choose in the page, where the command named none. */
export interface Offer {
  program: string;
  kubeconfig?: string;
}

/** Reads each cluster's files, and starts its proxy, only when the page asks for that cluster. */
export function clusterDocuments(clusters: NamedCluster[], proxies: KubectlProxy[], offer?: Offer) {
  const [reaches, workspaces] = [new Map<string, Promise<Reach>>(), new Map<string, Promise<string>>()];
  const inTurn = takingTurns(1);
  const offered = async (): Promise<string[]> => (offer ? contextNames(offer.program, offer) : []);

  function named(query: URLSearchParams): NamedCluster {
    const cluster = clusters.find(({ id }) => id === query.get('id'));
    if (!cluster) throw new InputError('Grantmap was started again without this cluster.');
    return cluster;
  }

  async function chosen(context: string): Promise<NamedCluster> {
    if (!(await offered()).includes(context))
      throw new InputError(`Grantmap does not offer the context ${context}. Start it again with that context.`);
    return { id: `context ${context}`, name: context, options: { context, kubeconfig: offer?.kubeconfig } };
  }

  async function reach(query: URLSearchParams): Promise<string> {
    const context = query.get('name');
    const { id, options } = context === null ? named(query) : await chosen(context);
    if (givesFiles(options)) throw new InputError('This cluster is not a live one.');
    const start = async () => {
      const proxy = await startProxy(options);
      proxies.push(proxy);
      if (context !== null) warn(`Reading the context ${context} too, as chosen in the page.`);
      return reachOf(proxy, options);
    };
    return JSON.stringify(await keepingSuccess(start, reaches, id));
  }

  async function workspace(query: URLSearchParams): Promise<string> {
    const { id, name, options } = named(query);
    const read = async () => {
      const parts = await (givesFiles(options) ? loadWorkspace : loadExtras)(options);
      aboutCluster.run(name, printNotices, options.hideNames ? [] : noticesOf(parts));
      return writeWorkspace(parts);
    };
    return keepingSuccess(() => (givesFiles(options) ? inTurn(read) : read()), workspaces, id);
  }

  return [
    [CONTEXTS_PATH, async () => JSON.stringify(await offered())],
    [REACH_PATH, reach],
    [CLUSTER_PATH, workspace],
  ] as const;
}
