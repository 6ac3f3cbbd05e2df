export const REPORT_DATA_ID = 'grantmap-workspace';
export const REPORT_VIEW_ID = 'grantmap-view';

/** Inside a script element only "<" can end the data early, and JSON can spell it another way. */
const embed = (id: string, json: string) =>
  `<script type="application/json" id="${id}">${json.replaceAll('<', '\\u003c')}</script>`;

/** The single-file app with a workspace, and the view to open it on, written into it. */
export function writeReport(app: string, workspace: string, view: string): string {
  const end = app.lastIndexOf('</body>');
  return `${app.slice(0, end)}${embed(REPORT_VIEW_ID, JSON.stringify(view))}\n${embed(REPORT_DATA_ID, workspace)}\n${app.slice(end)}`;
}
