import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hrefOf, parseView } from '../formats/links';
import { writeReport, writeReportOfClusters } from '../formats/report';
import { assumptionsIn } from '../model/assumptions';
import { ALL_CLUSTERS } from '../model/clusters';
import { writeWorkspace } from '../sources/snapshotFormat';
import { type NamedCluster, refuseWithout } from '../terminal/clusterOptions';
import type { SourceOptions } from '../terminal/options';
import { print, warn } from '../terminal/print';
import { shownWorkspace } from '../workspace/createContext';
import { hideView } from '../workspace/hideLink';
import { APP_FOLDER } from './appFolder';
import { contextOf, keyFor, loadWorkspace } from './load';
import { withEach } from './several';

const appSource = () => readFile(join(APP_FOLDER, 'report.html'), 'utf8');

/** A cluster and a view of it, both with their names hidden where that is asked for. */
async function written(options: SourceOptions, address: string) {
  const workspace = await loadWorkspace(options, true);
  const { pathname, searchParams } = new URL(address.replace(/^.*?#/, ''), 'view:/');
  const { link, options: linked } = parseView(pathname, searchParams);
  const all = { ...linked, ...options, without: [...(linked.without ?? []), ...(options.without ?? [])] };
  // This also refuses a bad assumption now, rather than in the reader's browser.
  const view = hideView(await contextOf(workspace, all), link, all);
  return {
    workspace: writeWorkspace(shownWorkspace(workspace, all, await keyFor(all))),
    link: view.link,
    options: { ...view.options, hideNames: false, cluster: undefined },
  };
}

export async function printReport(source: SourceOptions, address = ''): Promise<void> {
  const { workspace, link, options } = await written(source, address);
  print(writeReport(await appSource(), workspace, hrefOf(link, options)));
}

export async function printReportOfClusters(clusters: NamedCluster[], address = '/clusters'): Promise<void> {
  refuseWithout(clusters);
  const members = await withEach(clusters, (options) => written(options, address));
  for (const { name, problem } of members) if (problem) warn(`${name} is in the report as unknown. ${problem}`);
  const link = members.find(({ part }) => part)?.part?.link ?? { path: '/clusters' };
  const saved = members.map(({ part, ...member }) => ({
    ...member,
    workspace: part?.workspace,
    options: assumptionsIn(part?.options ?? {}),
  }));
  print(writeReportOfClusters(await appSource(), saved, hrefOf(link, { cluster: ALL_CLUSTERS })));
}
