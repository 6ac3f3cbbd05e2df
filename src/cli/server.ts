import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import sirv from 'sirv';
import { InputError, messageOf } from '../model/errors';
import { CONTENT_POLICY, type Refusal, TUNNEL_PATH } from '../model/launch';
import type { KubectlProxy } from './kubectlProxy';
import { createSecret } from './launchSecret';
import { createRelay } from './relay';
import { serveTunnel } from './tunnel';

interface Site {
  folder: string;
  /** JSON documents by path, served beside the app. */
  documents: Map<string, (query: URLSearchParams) => Promise<string>>;
  /** Those that have been started so far. */
  proxies: KubectlProxy[];
  /** Where one context is served: the one that a path without an identity means. */
  proxy?: KubectlProxy;
}

const HEADERS = {
  'Content-Security-Policy': `${CONTENT_POLICY}; frame-ancestors 'none'`,
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

const LOCKED_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Grantmap</title>
<main>
<h1>Open the address that Grantmap printed</h1>
<p>It is in the terminal in which Grantmap runs, and holds a secret that changes with each start.
After that, this link works in this browser.</p>
<p>If someone sent you this link, start Grantmap yourself, and put the part from # on after your own address.</p>
</main>
`;

const LOCKED: Refusal = {
  refusal: 'no-secret',
  message:
    'Grantmap has a new secret at each start, and this browser lacks it. Open the address that it printed in the terminal.',
};

const wantsPage = ({ headers }: IncomingMessage) => headers.accept?.includes('text/html');

/** Host stops DNS rebinding. Origin stops other pages, whose WebSockets no browser rule holds back. */
function isOwn({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`);
}

function reply(response: ServerResponse, status: number, text: string, type = 'text/plain'): void {
  if (!response.headersSent) response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` });
  response.end(text);
}

/** Serves the app on loopback, with the proxy under /k8s, and gives its address with the secret. */
export async function listen({ folder, documents, proxies, proxy }: Site, port: number): Promise<string> {
  const files = sirv(folder);
  const relay = createRelay(proxies, proxy);
  const secret = createSecret();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { isAllowed, url, cookie } = secret.check(request);
    request.url = url;
    if (!isOwn(request) || (request.method !== 'GET' && (request.method !== 'HEAD' || relay.takes(request))))
      return reply(response, 403, 'Forbidden');
    // The app's code is public, and a tab of an earlier launch still needs it to show what it holds.
    if (url.startsWith('/assets/') && !cookie) return files(request, response);
    if (!isAllowed && wantsPage(request)) return reply(response, 403, LOCKED_PAGE, 'text/html');
    if (!isAllowed) return reply(response, 403, JSON.stringify(LOCKED), 'application/json');
    if (cookie) response.setHeader('Set-Cookie', cookie);
    // The browser keeps the view after the #, and so a link that is copied later holds no secret.
    if (cookie && wantsPage(request))
      return void response.writeHead(303, { Location: `http://${request.headers.host}${url}` }).end();
    const [path = '', query] = url.split('?');
    const document = documents.get(path);
    if (document) reply(response, 200, await document(new URLSearchParams(query)), 'application/json');
    else if (relay.takes(request)) await relay.pass(request, response);
    else files(request, response);
  }

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    answer(request, response).catch((error) => reply(response, 500, messageOf(error)));
  });
  server.on('upgrade', async (request, socket: Socket, head) => {
    socket.on('error', () => socket.destroy());
    try {
      const { isAllowed, url } = secret.check(request);
      request.url = url;
      if (isAllowed && url === TUNNEL_PATH && isOwn(request)) serveTunnel(request, socket, head);
      else if (isAllowed && relay.takes(request) && isOwn(request)) await relay.watch(request, socket, head);
      else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    } catch {
      socket.destroy();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(`Port ${port} cannot be used (${error.code}). Choose another with --port.`);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret.query}`;
}
