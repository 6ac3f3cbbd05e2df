import type { ViewOptions } from './assumptions';

/** What the launcher tells the page, in launch.json. The file that ships with the app says `auto`. */
export interface Launch {
  mode: 'auto' | 'live' | 'files' | 'demo';
  /** Changes with each start, so that a tab does not restore what an earlier launcher served. */
  id?: string;
  context?: string;
  /** Where this context's API is. A later launcher on the same port answers there only for the same context. */
  apiPrefix?: string;
  namespaces?: string[];
  /** Whether workspace.json holds files that were named on the command line. */
  hasWorkspace?: boolean;
  /** Why the demo is shown instead of a cluster. */
  problem?: string;
  /** Set where several were named, in place of all that is said of one. */
  clusters?: LaunchedCluster[];
  /** Whether the user may open the kubeconfig's other contexts, which `CONTEXTS_PATH` lists. */
  offersContexts?: boolean;
}

export interface LaunchedCluster {
  id: string;
  name: string;
  isLive: boolean;
  options: ViewOptions;
}

/** What the launcher tells of a context once its proxy runs. */
export type Reach = Required<Pick<Launch, 'context' | 'apiPrefix' | 'namespaces'>>;

export const CONTEXTS_PATH = '/contexts.json';
/** With `id` of a cluster that was named, or the `name` of a context that is offered. Asking starts its proxy. */
export const REACH_PATH = '/reach.json';
/** With `id`: that cluster's files, or for a live one the files that go with it. */
export const CLUSTER_PATH = '/cluster.json';
/** A WebSocket that carries any number of requests. */
export const TUNNEL_PATH = '/tunnel';

/** From the page: a GET, or without a path, that it is no longer wanted. */
export interface TunnelRequest {
  id: number;
  path?: string;
  headers?: Record<string, string>;
}

/** From the launcher: the head of a reply, a piece of its body, or its end. */
export type TunnelReply = { id: number } & (
  | { status: number; headers: Record<string, string> }
  | { text: string }
  | { end: 'whole' | 'broken' }
);

/** What the launcher answers in the API server's place. */
export interface Refusal {
  refusal: 'no-secret' | 'other-cluster' | 'login-pending' | 'proxy-down';
  message: string;
}

export const API_PREFIX = '/k8s';
export const HIDING_KEY_PATH = '/hiding-key.json';

/** Sent by the launcher and written into index.html, so that it also holds on any static host. */
export const CONTENT_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect', 'worker'].map((kind) => `${kind}-src 'self'`),
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export const policyTag = (policy: string): string => `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
