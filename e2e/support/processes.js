import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findKubernetes } from '../../.ci/tools.mjs';
import { inRepository } from './available.js';

export const GRANTMAP = inRepository('dist/cli/grantmap.js');

const root = mkdtempSync(join(tmpdir(), 'grantmap-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});
// This is how Vitest ends a worker.
process.once('SIGTERM', () => process.exit(143));

export const scratchFolder = () => mkdtempSync(join(root, 'case-'));

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content));
  return path;
}

/** Tests never see the developer's own kubeconfig or key. */
const environment = (more) => ({
  ...process.env,
  PATH: [findKubernetes(), process.env.PATH].filter(Boolean).join(delimiter),
  KUBECONFIG: join(root, 'none'),
  XDG_CONFIG_HOME: join(root, 'config'),
  XDG_STATE_HOME: join(root, 'state'),
  TMPDIR: root,
  KUBECACHEDIR: join(root, 'cache'),
  // Node parses these at every start, which takes longer than the start itself.
  NODE_EXTRA_CA_CERTS: undefined,
  // Kubernetes' programs spend much of a short life collecting garbage, and waking threads that find no free core.
  GOGC: '400',
  GOMAXPROCS: '1',
  ...more,
});

export const run = (program, words, { env, ...options } = {}) =>
  spawnSync(program, words, { encoding: 'utf8', maxBuffer: 2 ** 30, env: environment(env), ...options });

export const grantmap = (words, options) => run(process.execPath, [GRANTMAP, ...words], options);

export function start(program, words, { env, ...options } = {}) {
  const child = spawn(program, words, { env: environment(env), stdio: ['ignore', 'pipe', 'ignore'], ...options });
  children.add(child);
  const ended = once(child, 'exit');
  const stop = async (signal) => {
    child.kill(signal);
    await ended;
    children.delete(child);
  };
  return { child, stop };
}

/** Like `run`, but this process goes on meanwhile: it may be serving the program, or answering its prompts. */
export function running(program, words, options) {
  const { child, stop } = start(program, words, { stdio: 'pipe', ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (chunk) => (output[name] += chunk));
  return { child, stop, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export const runningGrantmap = (words, options) => running(process.execPath, [GRANTMAP, ...words], options);

export const childrenOf = (id) =>
  run('pgrep', ['-P', String(id)])
    .stdout.split('\n')
    .filter(Boolean)
    .map(Number);

export const isAlive = (id) => /^[^Z]/.test(run('ps', ['-o', 'stat=', '-p', String(id)]).stdout);

/** Starts a server and waits for it to print its loopback address. */
export async function serving(program, words, options) {
  const started = start(program, words, options);
  let printed = '';
  let errors = '';
  started.child.stderr?.on('data', (chunk) => (errors += chunk));
  const port = await new Promise((resolve, reject) => {
    started.child.stdout.on('data', (chunk) => {
      printed += chunk;
      const found = printed.match(/127\.0\.0\.1:\D*(\d+)/)?.[1];
      if (found) resolve(found);
    });
    started.child.on('exit', () => reject(new Error(`${program} ended without serving: ${printed}`)));
  });
  return { ...started, printed: () => printed, errors: () => errors, url: `http://127.0.0.1:${port}/` };
}

/** A launcher that has been started, with its printed `address`, and a `fetch` and `headers` that carry its cookie. */
export async function admitted(app) {
  // A test may later put the result in place of the global one.
  const { fetch } = globalThis;
  const address = app.printed().trim();
  const reply = await fetch(address, { method: 'HEAD', headers: { Connection: 'close' } });
  const headers = { Cookie: reply.headers.get('Set-Cookie').split(';')[0] };
  return {
    ...app,
    address,
    headers,
    fetch: (url, init) => fetch(url, { ...init, headers: { ...headers, ...init?.headers } }),
  };
}

export const launch = async (words, options) =>
  admitted(await serving(process.execPath, [GRANTMAP, '--no-open', ...words], options));

/** Gives a page's browser the cookie, as opening the printed address in another tab does. */
export const letIn = (page, app) => page.request.head(app.address);

/** Below the ports that the system hands out, and apart from other workers', so that nobody takes one meanwhile. */
let nextPort = 10_100 + (process.pid % 100) * 200;

export async function freePort() {
  const port = nextPort++;
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await new Promise((closed) => server.close(closed));
  return port;
}

export async function until(condition, what) {
  for (let attempt = 0; attempt < 1200; attempt++) {
    if (await condition()) return;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
