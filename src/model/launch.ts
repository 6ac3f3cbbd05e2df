/** What the launcher tells the page, in launch.json. The file that ships with the app says `auto`. */
export interface Launch {
  mode: 'auto' | 'live' | 'files' | 'demo';
  /** Changes with each start, so that a tab does not restore what an earlier launcher served. */
  id?: string;
  context?: string;
  namespaces?: string[];
  /** Why the demo is shown instead of a cluster. */
  problem?: string;
}

export const API_PREFIX = '/k8s';
