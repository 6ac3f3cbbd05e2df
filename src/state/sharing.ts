import { hrefOf } from '../formats/links';
import { writeReport, writeReportOfClusters } from '../formats/report';
import { assumptionsIn, type ViewOptions } from '../model/assumptions';
import { ALL_CLUSTERS } from '../model/clusters';
import { messageOf } from '../model/errors';
import type { Link } from '../model/view';
import { joinedOf } from './across';
import { hiddenView, withSession } from './answers';
import { isReport } from './start';
import { toast, useStore } from './store';

export function download(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(typeof content === 'string' ? new Blob([content]) : content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const fileName = (title: string, extension: string): string =>
  `${
    title
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 60) ?? 'grantmap'
  }.${extension}`;

/** Runs a save or a copy, and shows why if it fails. */
export async function share(action: () => Promise<unknown>, done?: string): Promise<void> {
  try {
    await action();
    if (done) toast(done);
  } catch (error) {
    useStore.setState({ shareError: `That did not work: ${messageOf(error)}` });
  }
}

export const copyText = (text: string | Promise<string>, what: string) =>
  share(async () => navigator.clipboard.writeText(await text), `${what} copied`);

export const saveSnapshot = (options: ViewOptions) =>
  share(async () => {
    download('grantmap-snapshot.json', await withSession(options, (ready) => ready.snapshot(options)));
    const leftOut = await withSession(options, (ready) => ready.leftOutOfSnapshot());
    if (leftOut) toast(leftOut);
  });

/** A report is the app itself, without the data and without what React has drawn. */
function ownSource(): string {
  const page = document.documentElement.cloneNode(true) as HTMLElement;
  for (const extra of page.querySelectorAll('script[type="application/json"], body > :not(#root, noscript, script)'))
    extra.remove();
  page.querySelector('#root')?.replaceChildren();
  page.querySelector('title')?.replaceChildren('Grantmap');
  return `<!doctype html>\n${page.outerHTML}`;
}

async function appSource(): Promise<string> {
  if (isReport) return ownSource();
  const response = await fetch('./report.html');
  if (!response.ok || import.meta.env.DEV)
    throw new Error('report.html is not served beside the app. Reports need the built folder.');
  return response.text();
}

/** Hidden names are hidden in the data and in the view, so the report opens with the switch off. */
export const saveReport = (link: Link, options: ViewOptions) =>
  share(async () => {
    const view = await hiddenView(link, options);
    const workspace = await withSession(options, (ready) => ready.written(options));
    download(
      'grantmap-report.html',
      writeReport(
        await appSource(),
        workspace,
        hrefOf(view.link, { ...view.options, hideNames: false, cluster: undefined }),
      ),
    );
  });

/** One key hides the names of all, so that they still match. A cluster that is not loaded is saved as unknown. */
export const saveReportOfClusters = (link: Link, { hideNames }: ViewOptions) =>
  share(async () => {
    const view = await hiddenView(link, { cluster: ALL_CLUSTERS, hideNames });
    const clusters = joinedOf(useStore.getState().clusters, hideNames).map(async (member) => {
      const { id, name, session, options, problem = session ? undefined : 'It was still being read.' } = member;
      if (problem) return { id, name, problem, options: {} };
      const workspace = await withSession(options, (ready) => ready.written(options));
      return { id, name, workspace, options: assumptionsIn((await hiddenView({ path: '/' }, options)).options) };
    });
    const address = hrefOf(view.link, { cluster: ALL_CLUSTERS });
    download('grantmap-clusters.html', writeReportOfClusters(await appSource(), await Promise.all(clusters), address));
  });
