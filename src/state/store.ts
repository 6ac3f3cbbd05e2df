import type { Remote } from 'comlink';
import { create } from 'zustand';
import type { LiveStatus, Progress } from '../model/snapshot';
import type { Origin } from '../worker/protocol';
import type { Session } from '../worker/session';

export interface Loaded {
  session: Remote<Session>;
  origin: Origin;
  close(): void;
}

interface State {
  loaded?: Loaded;
  /** Rises whenever answers go out of date. */
  revision: number;
  isStarting: boolean;
  /** Of the cluster that is being read. */
  reading?: { progress: Progress[]; cancel(): void };
  hasLauncher?: boolean;
  live?: LiveStatus;
  /** Why the last save or copy failed. */
  shareError?: string;
  /** Why the demo is shown instead of a cluster. */
  demoReason?: string;
  /** The live cluster that this page can reach, if any. */
  reachable?: Origin;
  defaultNamespace: string;
  toast?: string;
}

export const useStore = create<State>(() => ({ revision: 0, isStarting: true, defaultNamespace: 'default' }));

export const outdate = () => useStore.setState(({ revision }) => ({ revision: revision + 1 }));

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string): void {
  clearTimeout(toastTimer);
  useStore.setState({ toast: text });
  toastTimer = setTimeout(() => useStore.setState({ toast: undefined }), 4000);
}
