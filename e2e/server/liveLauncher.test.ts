import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { findKubernetes } from '../../.ci/tools.mjs';
import { lacksKubernetes } from '../support/available';
import { childrenOf, freePort, isAlive, launch, scratchFile, scratchFolder, until } from '../support/processes';
import { borrowApiServer } from '../support/usedServers';

describe.skipIf(lacksKubernetes())('the launcher and its proxy', () => {
  let server;
  beforeAll(async () => {
    server = await borrowApiServer();
  });
  afterAll(() => server.stop());

  const apiOf = async ({ url, fetch }) =>
    new URL((await (await fetch(`${url}launch.json`)).json()).apiPrefix, url).href;
  const statusOf = async ({ fetch }, api) =>
    (await fetch(`${api}/api/v1/pods`, { headers: { Connection: 'close' } })).status;

  async function endProxy(app) {
    const [proxy] = childrenOf(app.child.pid);
    process.kill(proxy);
    await until(() => !childrenOf(app.child.pid).includes(proxy), 'the proxy to end');
  }

  test.each(['SIGKILL', 'SIGQUIT', 'SIGTERM', 'SIGINT', 'SIGHUP'])(
    'the proxy is started again when it dies, and ends with a launcher that gets %s',
    async (signal) => {
      const app = await launch(['--kubeconfig', server.kubeconfig()], { cwd: scratchFolder() });
      await endProxy(app);
      expect(await statusOf(app, await apiOf(app))).toBe(200);
      const proxies = childrenOf(app.child.pid);
      expect(proxies.map(isAlive)).toEqual([true]);
      await app.stop(signal);
      await until(() => !isAlive(proxies[0]), 'the proxy to end');
    },
  );

  test('so does a kubectl that runs under a wrapper script', async () => {
    const wrapper = scratchFile('kubectl', `#!/bin/sh\n"${join(findKubernetes(), 'kubectl')}" "$@"\nexit $?\n`);
    chmodSync(wrapper, 0o755);
    const env = { PATH: [dirname(wrapper), process.env.PATH].join(delimiter) };
    const app = await launch(['--kubeconfig', server.kubeconfig()], { env });
    const proxies = childrenOf(app.child.pid).flatMap(childrenOf);
    expect(proxies.map(isAlive)).toEqual([true]);
    await app.stop('SIGKILL');
    await until(() => !isAlive(proxies[0]), 'the proxy to end');
  });

  test('a restarted proxy keeps its context, and refuses one that now names another server', async () => {
    const path = server.kubeconfig();
    const app = await launch(['--kubeconfig', path]);
    const api = await apiOf(app);
    const config = JSON.parse(readFileSync(path, 'utf8'));
    const elsewhere = { server: `https://127.0.0.1:${await freePort()}` };
    config.clusters.push({ name: 'other', cluster: elsewhere });
    config.contexts.push({ name: 'other', context: { cluster: 'other', user: 'test' } });
    writeFileSync(path, JSON.stringify({ ...config, 'current-context': 'other' }));
    await endProxy(app);
    expect(await statusOf(app, api)).toBe(200);
    copyFileSync(server.kubeconfig('admin', undefined, { cluster: elsewhere }), path);
    await endProxy(app);
    expect(await statusOf(app, api)).toBe(409);
    await app.stop();
  });

  test('a token that is renewed in the kubeconfig is used without a restart', async () => {
    const path = server.kubeconfig('expired');
    const app = await launch(['--kubeconfig', path]);
    const version = async () => (await app.fetch(`${await apiOf(app)}/version`)).status;
    await until(async () => (await version()) === 401, 'the refusal');
    copyFileSync(server.kubeconfig(), path);
    await until(async () => (await version()) === 200, 'the new token');
    await app.stop();
  });

  test('a later launcher on the same port answers an earlier page only for the same context', async () => {
    const port = ['--port', String(await freePort())];
    const first = await launch([...port, '--kubeconfig', server.kubeconfig()]);
    const api = await apiOf(first);
    await first.stop();
    const watches = ({ headers }) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`${api.replace('http', 'ws')}/api/v1/pods?watch=true`, { headers });
        socket.on('open', () => resolve(!socket.close())).on('error', () => resolve(false));
      });
    const sameName = { cluster: { server: `https://127.0.0.1:${await freePort()}` } };
    for (const [words, expected] of [
      [
        ['--kubeconfig', server.kubeconfig()],
        [200, true],
      ],
      [
        ['--kubeconfig', server.kubeconfig('admin', undefined, { context: 'other' })],
        [409, false],
      ],
      [
        ['--kubeconfig', server.kubeconfig('admin', undefined, sameName)],
        [409, false],
      ],
      [['--demo'], [409, false]],
    ]) {
      const later = await launch([...port, ...words]);
      expect([await statusOf(later, api), await watches(later)]).toEqual(expected);
      await later.stop();
    }
  });
});
