import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { CUSTOM_KINDS, customPath } from '../model/customKinds';
import { InputError } from '../model/errors';
import { ALL_KINDS, apiPath, KINDS, PROJECTS_PATH } from '../model/kinds';
import type { KubeContext } from '../terminal/kubeContext';
import { flagsOf, readContext } from '../terminal/kubeContext';
import type { ContextOptions } from '../terminal/options';
import { spawnUntilExit } from './childProcess';
import { privateFolder } from './privateFolder';

export type { ContextOptions as ClusterOptions };

export interface ProxyAddress {
  /** As node:http takes it. */
  listener: { socketPath: string } | { host: string; port: number };
  /** Goes before every path. */
  prefix: string;
}

export interface KubectlProxy extends KubeContext {
  /** Starts the proxy, again if it has ended, and gives its address. */
  address(): Promise<ProxyAddress>;
  /** When the login plugin last wrote to the terminal. */
  promptedAt(): number;
  stop(): void;
}

/** The kubeconfig was rewritten, and the context's name now stands for something else. */
export class ContextChanged extends InputError {}

const NAME = '[a-z0-9-]+';

/** Exactly what the app reads. kubectl splits this flag at commas, so no pattern may hold one. */
const ACCEPTED_PATHS = [
  '/version',
  '/api',
  '/apis',
  PROJECTS_PATH,
  `${apiPath('Namespace')}/${NAME}`,
  ...ALL_KINDS.flatMap((kind) => [
    apiPath(kind),
    ...(KINDS[kind].namespaced && !KINDS[kind].only ? [apiPath(kind, NAME)] : []),
  ]),
  ...CUSTOM_KINDS.flatMap((kind) => [undefined, NAME].map((place) => customPath({ ...kind, version: NAME }, place))),
].map((path) => `^${path.replaceAll('.', '\\.')}$`);

/** RE2 has no lookahead, so "anything but GET" is spelled out. */
const ALL_BUT_GET = '^([^G]|G[^E]|GE[^T]|GET.|GE?$)';

/** kubectl logs each failed request, which Grantmap explains itself. Plugins log in the same form, from other files. */
const REQUEST_LOG =
  /(?:[IWE]\d{4} [\d:.]+ +\d+ (?:proxy_server|upgradeaware|transport|reverseproxy|log)\.go:\d+\]|[\d/]{10} [\d:]{8} (?:http|httputil): |[\d/]{10} [\d:]{8} suppressing panic).*\n/g;

/** Of all proxies together, whose sockets lie in one folder. */
let starts = 0;

/** Runs `kubectl proxy` out of other users' reach, for GET on the allowed paths only, until this process ends. */
export async function startProxy(options: ContextOptions): Promise<KubectlProxy> {
  const current = await readContext(options);
  // By the time of a restart, another context may be the current one.
  const pinned = { ...options, context: current.context };
  let running: Promise<ProxyAddress> | undefined;
  let end: (() => void) | undefined;
  let promptedAt = 0;
  const folder = privateFolder();

  async function start(): Promise<ProxyAddress> {
    const isRestart = Boolean(end);
    if (isRestart && (await readContext(pinned)).identity !== current.identity)
      throw new ContextChanged('The context now names another server or user. Start Grantmap again to read that one.');
    // Node cannot connect to a unix socket on Windows. There, a prefix that others cannot guess guards the port.
    const socketPath = process.platform === 'win32' ? undefined : join(folder, `${++starts}.sock`);
    const prefix = `/${randomUUID()}`;
    const { child, stop } = spawnUntilExit(current.program, [
      'proxy',
      ...flagsOf(pinned),
      ...(socketPath ? [`--unix-socket=${socketPath}`] : ['--address=127.0.0.1', '--port=0']),
      '--append-server-path',
      `--api-prefix=${prefix}/`,
      `--reject-methods=${ALL_BUT_GET}`,
      `--accept-paths=${ACCEPTED_PATHS.join(',')}`,
    ]);
    end = stop;
    let isServing = false;
    let errors = '';
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      if (!isServing) errors = (errors + chunk).slice(-500);
      // Passed on as it comes, because a prompt ends in no newline.
      const spoken = isServing && current.plugin && chunk.replace(REQUEST_LOG, '');
      if (!spoken) return;
      promptedAt = Date.now();
      process.stderr.write(spoken);
    });
    return new Promise((resolve, reject) => {
      child.stdout?.on('data', (chunk) => {
        const port = String(chunk).match(/127\.0\.0\.1:(\d+)/)?.[1];
        if (!(socketPath ? String(chunk).includes(socketPath) : port)) return;
        isServing = true;
        resolve({ listener: socketPath ? { socketPath } : { host: '127.0.0.1', port: Number(port) }, prefix });
      });
      child
        .on('error', reject)
        .on('exit', () => {
          if (isServing && end === stop) running = undefined;
        })
        .on('close', () => reject(new InputError(`${current.program} proxy stopped: ${errors.trim()}`)));
    });
  }

  function address(): Promise<ProxyAddress> {
    running ??= start().catch((error) => {
      running = undefined;
      throw error;
    });
    return running;
  }

  function stop(): void {
    end?.();
    end = () => {};
    running = undefined;
  }

  await address();
  return { ...current, address, promptedAt: () => promptedAt, stop };
}
