import type { ViewOptions } from '../model/assumptions';
import type { Member } from '../model/clusters';

export const REPORT_DATA_ID = 'grantmap-workspace';
export const REPORT_VIEW_ID = 'grantmap-view';
/** A report of several clusters lists them here, and has a workspace for each that was read. */
export const REPORT_CLUSTERS_ID = 'grantmap-clusters';

export const reportDataIdOf = (cluster: string): string => `${REPORT_DATA_ID}-${cluster}`;

export interface ReportedCluster extends Member {
  options: ViewOptions;
}

/** Inside a script element only "<" can end the data early, and JSON can spell it another way. */
const embed = (id: string, json: string) =>
  `<script type="application/json" id="${id}">${json.replaceAll('<', '\\u003c')}</script>\n`;

function withData(app: string, view: string, data: string[]): string {
  const end = app.lastIndexOf('</body>');
  return [app.slice(0, end), embed(REPORT_VIEW_ID, JSON.stringify(view)), ...data, app.slice(end)].join('');
}

/** The single-file app with a workspace, and the view to open it on, written into it. */
export const writeReport = (app: string, workspace: string, view: string): string =>
  withData(app, view, [embed(REPORT_DATA_ID, workspace)]);

/** The ids are numbered anew: one that was made from a path or a context would confirm a guess at it. */
export function writeReportOfClusters(
  app: string,
  clusters: (ReportedCluster & { workspace?: string })[],
  view: string,
): string {
  const numbered = clusters.map((cluster, index) => ({ ...cluster, id: String(index + 1) }));
  return withData(app, view, [
    embed(REPORT_CLUSTERS_ID, JSON.stringify(numbered.map(({ workspace: _, ...cluster }) => cluster))),
    ...numbered.flatMap(({ id, workspace }) => (workspace ? embed(reportDataIdOf(id), workspace) : [])),
  ]);
}
