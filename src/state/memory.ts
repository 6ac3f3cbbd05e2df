import { useStore } from './store';

/** Opened files stay in the tab's session storage, slimmed, so that reload works. It ends with the tab. */
let key: string | undefined;

export interface Memory {
  workspace: string;
  /** Whether the workspace holds the cluster itself, rather than additions to a live one. */
  isWhole: boolean;
}

export function recall(launchId = ''): Memory | undefined {
  key = `grantmap.workspace.${launchId}`;
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

export async function remember(): Promise<void> {
  const { loaded } = useStore.getState();
  if (!key || !loaded) return;
  const workspace = await loaded.session.toRemember();
  try {
    sessionStorage.removeItem(key);
    if (workspace) sessionStorage.setItem(key, JSON.stringify({ workspace, isWhole: loaded.origin.type !== 'live' }));
  } catch {
    // Storage is full or off: a reload then starts afresh.
  }
}
