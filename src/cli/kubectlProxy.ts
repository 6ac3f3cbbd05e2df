import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { InputError } from '../model/errors';
import { ALL_KINDS, apiPath, KINDS, PROJECTS_PATH } from '../model/kinds';

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
}

export interface KubectlProxy {
  context: string;
  /** The context's own namespace. */
  namespace: string;
  /** Starts the proxy, again if it has died, and gives its address. */
  base(): Promise<string>;
  stop(): void;
}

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
].map((path) => `^${path.replaceAll('.', '\\.')}$`);

/** RE2 has no lookahead, so "anything but GET" is spelled out. */
const ALL_BUT_GET = '^([^G]|G[^E]|GE[^T]|GET.|GE?$)';

/** Asked first: without a context, kubectl would talk to whatever listens on localhost:8080. */
async function currentContext(flags: string[]): Promise<{ program: string; context: string; namespace: string }> {
  const query = ['config', 'view', '--minify', '-o', 'jsonpath={.contexts[0].context.namespace}/{.contexts[0].name}'];
  for (const program of ['kubectl', 'oc']) {
    try {
      const { stdout } = await promisify(execFile)(program, [...query, ...flags], { timeout: 20_000 });
      const [namespace, ...context] = stdout.trim().split('/');
      return { program, context: context.join('/'), namespace: namespace || 'default' };
    } catch (error) {
      const { code, stderr = '' } = error as { code?: string; stderr?: string };
      if (code === 'ENOENT') continue;
      const cause = stderr
        .trim()
        .split('\n')
        .at(-1)
        ?.replace(/^error: /, '')
        .replace('current-context must exist in order to minify', 'no current context is set');
      throw new InputError(
        `${program} has no cluster to talk to (${cause}). Log in, give --kubeconfig or --context, or open exported files.`,
      );
    }
  }
  throw new InputError(
    'Neither kubectl nor oc is on your PATH. Install one to read a live cluster, or open exported files.',
  );
}

/** Runs `kubectl proxy` on loopback, for GET on the allowed paths only, until this process ends. */
export async function startProxy({ kubeconfig, context }: ClusterOptions): Promise<KubectlProxy> {
  const flags = [...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []), ...(context ? [`--context=${context}`] : [])];
  const { program, ...current } = await currentContext(flags);
  let child: ChildProcess | undefined;
  let address: Promise<string> | undefined;

  function start(): Promise<string> {
    // kubectl proxy does not check Origin, so other pages are kept out by a prefix that they cannot guess.
    const prefix = `/${randomUUID()}`;
    const filters = [
      `--api-prefix=${prefix}/`,
      `--reject-methods=${ALL_BUT_GET}`,
      `--accept-paths=${ACCEPTED_PATHS.join(',')}`,
    ];
    const started = spawn(
      program,
      ['proxy', ...flags, '--address=127.0.0.1', '--port=0', '--append-server-path', ...filters],
      { stdio: ['ignore', 'pipe', 'pipe'] },
    );
    child = started;
    let errors = '';
    started.stderr.on('data', (chunk) => {
      errors = (errors + chunk).slice(-500);
    });
    return new Promise((resolve, reject) => {
      started.stdout.on('data', (chunk) => {
        const port = String(chunk).match(/127\.0\.0\.1:(\d+)/)?.[1];
        if (port) resolve(`http://127.0.0.1:${port}${prefix}`);
      });
      started.on('error', reject).on('close', () => {
        address = undefined;
        reject(new InputError(`${program} proxy stopped: ${errors.trim()}`));
      });
    });
  }

  const stop = () => void child?.kill();
  process.on('exit', stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => process.exit(signal === 'SIGINT' ? 130 : 143));
  const base = () => (address ??= start());
  await base();
  return { ...current, base, stop };
}
