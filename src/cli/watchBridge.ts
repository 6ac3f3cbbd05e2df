import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { WebSocketServer } from 'ws';
import type { ProxyAddress } from './kubectlProxy';

const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 1024 });

const GATHERING_MS = 200;

/** What closely follows an event goes out together, since waking a browser costs more than the event does. */
function gathering(socket: Socket): () => void {
  let isHeld = false;
  function hold(): void {
    isHeld = true;
    socket.cork();
    setTimeout(() => {
      const isBusy = socket.writableLength > 0;
      socket.uncork();
      isHeld = false;
      if (isBusy && !socket.destroyed) hold();
    }, GATHERING_MS);
  }
  return () => isHeld || hold();
}

/**
 * Serves the page's WebSocket from a plain HTTP watch, one event a message. kubectl would pass the WebSocket on, but
 * past the kubeconfig's proxy-url, and some gateways refuse upgrades.
 */
export async function bridgeWatch(
  { listener, prefix }: ProxyAddress,
  path: string,
  request: IncomingMessage,
  socket: Socket,
  head: Buffer,
): Promise<void> {
  const upstream = get({ ...listener, path: prefix + path, agent: false, headers: { Accept: 'application/json' } });
  upstream.on('error', () => socket.destroy());
  socket.on('close', () => upstream.destroy()).on('end', () => upstream.destroy());
  const [events] = (await once(upstream, 'response')) as [IncomingMessage];
  if (events.statusCode !== 200) {
    events.resume();
    socket.end(`HTTP/1.1 ${events.statusCode} Refused\r\nConnection: close\r\n\r\n`);
    return;
  }
  sockets.handleUpgrade(request, socket, head, (page) => {
    page.on('error', () => page.terminate());
    const gather = gathering(socket);
    createInterface({ input: events })
      .on('line', (line) => {
        if (line) page.send(line);
        gather();
      })
      .on('error', () => page.terminate())
      .on('close', () => page.close(1000));
  });
}
