import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProxyServer } from 'httpxy';
import { messageOf } from '../model/errors';
import { API_PREFIX, type Refusal } from '../model/launch';
import { failedWith, failureOf } from '../sources/live/failures';
import { ContextChanged, type KubectlProxy } from './kubectlProxy';
import { loginOf } from './login';
import { bridgeWatch } from './watchBridge';

const API_URL = new RegExp(`^${API_PREFIX}(?:/@(\\w+))?(/.*)$`);
/** A plugin that needs nobody's help has mostly finished by then. */
const LOGIN_GRACE_MS = 3000;

const OTHER_CLUSTER =
  'Grantmap was started again for another cluster or context, and this page belongs to the earlier one. Reload it to see what is served now.';

export const apiPrefixOf = ({ identity }: KubectlProxy): string => `${API_PREFIX}/@${identity}`;

function refuse(response: ServerResponse, refusal: Refusal['refusal'], message: string): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(refusal === 'other-cluster' ? 409 : 503, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ refusal, message } satisfies Refusal));
}

/** The page asks for the version before all else, and for nothing else while that fails. So logins are handled here. */
async function passVersion(proxy: KubectlProxy, response: ServerResponse): Promise<void> {
  const login = loginOf(proxy);
  const asked = login.askVersion();
  if (!(await Promise.race([asked, sleep(LOGIN_GRACE_MS)])) && login.isPending) {
    const message = `A new login is needed. The login plugin ${proxy.plugin} is waiting for you: see the terminal in which Grantmap runs.`;
    return refuse(response, 'login-pending', message);
  }
  const { status, type, body } = await asked;
  // kubectl reads the kubeconfig once, so only a new proxy would use the token of a new login.
  if (!proxy.plugin && failedWith(failureOf(status, undefined, body), 'unauthorized', 'login-failed')) proxy.stop();
  response.writeHead(status, { 'Content-Type': type }).end(body);
}

/** Passes the page's requests on to kubectl, unless they are meant for the cluster of an earlier launcher. */
export function createRelay(proxies: KubectlProxy[], only?: KubectlProxy) {
  const forwarder = createProxyServer({ headers: { host: 'localhost' } });
  // A quiet watch has no body for minutes, and its head must not wait for one.
  forwarder.on('proxyRes', (_, { url }, response) => {
    if (url?.includes('watch=true')) setImmediate(() => response.flushHeaders());
  });

  function routeOf({ url = '' }: IncomingMessage): { to: KubectlProxy; path: string } | 'other-cluster' | undefined {
    const [, identity, path] = url.match(API_URL) ?? [];
    const proxy = identity ? proxies.find((each) => each.identity === identity) : only;
    if (identity && !proxy) return 'other-cluster';
    return proxy && path ? { to: proxy, path } : undefined;
  }

  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = routeOf(request);
    if (typeof route !== 'object') return refuse(response, 'other-cluster', OTHER_CLUSTER);
    try {
      if (route.path.split('?')[0] === '/version') return await passVersion(route.to, response);
      const { listener, prefix } = await route.to.address();
      request.url = prefix + route.path;
      // They hold this launch's secret and whatever other pages on this host have set.
      delete request.headers.cookie;
      await forwarder.web(request, response, { target: listener });
    } catch (error) {
      if (error instanceof ContextChanged) refuse(response, 'other-cluster', error.message);
      else refuse(response, 'proxy-down', `kubectl proxy: ${messageOf(error)}`);
    }
  }

  async function watch(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const route = routeOf(request);
    if (typeof route !== 'object') socket.end('HTTP/1.1 409 Conflict\r\nConnection: close\r\n\r\n');
    else await bridgeWatch(await route.to.address(), route.path, request, socket, head);
  }

  return { takes: (request: IncomingMessage) => Boolean(routeOf(request)), pass, watch };
}
