import { type ClientRequest, get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { WebSocketServer } from 'ws';
import { API_PREFIX, type TunnelReply, type TunnelRequest } from '../model/launch';

const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 16_384 });

const PASSED = { on: ['accept', 'if-none-match'], back: ['content-type', 'etag', 'retry-after'] };

const only = (names: string[], headers: Record<string, unknown> = {}): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (typeof headers[name] === 'string' ? [[name, headers[name]]] : [])));

/**
 * A browser has six connections and some 250 WebSockets for all clusters together, so one that hangs would hold up the
 * others. Each therefore sends its requests through one socket. They go to the launcher's own port, with the page's own
 * cookie, and so pass every check that they would have passed without it.
 */
export function serveTunnel(request: IncomingMessage, socket: Socket, head: Buffer): void {
  const { host, cookie = '' } = request.headers;
  sockets.handleUpgrade(request, socket, head, (page) => {
    const underWay = new Map<number, ClientRequest>();
    const send = (reply: TunnelReply) => underWay.has(reply.id) && page.send(JSON.stringify(reply));
    function end(id: number, how: 'whole' | 'broken'): void {
      send({ id, end: how });
      const upstream = underWay.get(id);
      underWay.delete(id);
      upstream?.destroy();
    }
    function take({ id, path, headers }: TunnelRequest): void {
      if (!path?.startsWith(`${API_PREFIX}/`) || underWay.has(id)) {
        end(id, 'broken');
        return;
      }
      const to = { host: socket.localAddress, port: socket.localPort, path, agent: false };
      const upstream = get({ ...to, headers: { ...only(PASSED.on, headers), host, cookie } }, (response) => {
        send({ id, status: response.statusCode ?? 502, headers: only(PASSED.back, response.headers) });
        response
          .setEncoding('utf8')
          .on('data', (text: string) => send({ id, text }))
          .on('error', () => end(id, 'broken'))
          .on('end', () => end(id, 'whole'));
      });
      underWay.set(
        id,
        upstream.on('error', () => end(id, 'broken')),
      );
    }
    page.on('message', (message) => {
      try {
        take(JSON.parse(String(message)));
      } catch {
        page.terminate();
      }
    });
    page.on('error', () => page.terminate());
    page.on('close', () => {
      for (const id of underWay.keys()) end(id, 'broken');
    });
  });
}
