import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { pod } from '../../src/testing/objects';
import { lacksKubernetes } from '../support/available';
import { startGateway } from '../support/gateway';
import { childrenOf, launch, run, runningGrantmap, scratchFolder } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

const PATHS = ['', 'index.html', 'launch.json', 'workspace.json', 'hiding-key.json', 'k8s/version', 'k8s/api/v1/pods'];

describe.skipIf(lacksKubernetes())('the secret of a launch', () => {
  let server;
  let gateway;
  let app;
  let other;
  beforeAll(async () => {
    server = await borrowApiServer();
    await server.apply(pod('default/web'));
    gateway = await startGateway(server);
    [app, other] = await Promise.all([launch(['--kubeconfig', gateway.kubeconfig()]), launch(['--demo'])]);
  });
  afterAll(async () => {
    await Promise.all([app.stop(), other.stop()]);
    gateway.stop();
    await server.stop();
  });

  const tokenOf = ({ address }) => new URL(address).searchParams.get('token');
  const opens = (query, headers) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${app.url.replace('http', 'ws')}k8s/api/v1/pods?watch=true${query}`, { headers });
      socket.on('message', () => resolve(!socket.close())).on('error', () => resolve(false));
    });
  const commandOf = (id) => run('ps', ['-ww', '-o', 'args=', '-p', String(id)]).stdout;
  const socketOf = ({ child }) => commandOf(childrenOf(child.pid)[0]).match(/--unix-socket=(\S+)/)?.[1];

  test.each(PATHS)('/%s takes the token or the cookie, and nothing else', async (path) => {
    const status = async (query, headers) => (await fetch(app.url + path + query, { headers })).status;
    const name = app.headers.Cookie.split('=')[0];
    expect([await status(`?token=${tokenOf(app)}`), await status('', app.headers)]).toEqual([200, 200]);
    expect([
      await status(''),
      await status('?token='),
      await status(`?token=${tokenOf(app).slice(0, -1)}`),
      await status(`?token=${tokenOf(other)}`),
      await status('', other.headers),
      await status('', { Cookie: `${name}=${tokenOf(other)}` }),
      await status('', { Cookie: `${name}=%` }),
    ]).toEqual(Array(7).fill(403));
  });

  test('so does a watch', async () => {
    expect([
      await opens(`&token=${tokenOf(app)}`),
      await opens('', app.headers),
      await opens(''),
      await opens(`&token=${tokenOf(other)}`, other.headers),
    ]).toEqual([true, true, false, false]);
  });

  test('a page trades the token for a cookie of its port', async () => {
    expect(app.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
    const { status, headers } = await fetch(app.address, { headers: { Accept: 'text/html' }, redirect: 'manual' });
    expect([status, headers.get('Location'), headers.get('Set-Cookie')]).toEqual([
      303,
      app.url,
      `grantmap-${new URL(app.url).port}=${tokenOf(app)}; Path=/; HttpOnly; SameSite=Lax`,
    ]);
  });

  test('it never reaches the API server', async () => {
    const seen = [];
    gateway.faultFor = (url, { headers }) => void seen.push(JSON.stringify([url, headers]));
    await app.fetch(`${app.url}k8s/api/v1/pods?token=${tokenOf(app)}&limit=1`);
    await opens(`&token=${tokenOf(app)}`, app.headers);
    expect(seen).toEqual([expect.stringContaining('/pods?limit=1"'), expect.stringContaining('/pods?watch=true"')]);
    expect(seen.join()).not.toContain(tokenOf(app));
  });

  test('kubectl listens in a private folder that goes with the launcher, even under a long TMPDIR', async () => {
    const TMPDIR = join(scratchFolder(), 'long'.repeat(30));
    mkdirSync(TMPDIR);
    const own = await launch(['--kubeconfig', server.kubeconfig()], { env: { TMPDIR } });
    const socket = socketOf(own);
    expect([statSync(socket).isSocket(), statSync(dirname(socket)).mode & 0o777]).toEqual([true, 0o700]);
    expect((await own.fetch(`${own.url}k8s/version`)).status).toBe(200);
    await own.stop();
    expect(existsSync(dirname(socket))).toBe(false);
  });

  test('so it does for a command', async () => {
    let socket;
    const command = runningGrantmap(['snapshot', '--kubeconfig', gateway.kubeconfig()]);
    gateway.faultFor = () => {
      socket ??= socketOf(command);
    };
    const { status, stdout } = await command.ended;
    expect([status, stdout.includes('"web"'), socket, existsSync(dirname(socket))]).toEqual([
      0,
      true,
      expect.stringMatching(/\.sock$/),
      false,
    ]);
  });
});
