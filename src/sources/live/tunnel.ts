import { TUNNEL_PATH, type TunnelReply, type TunnelRequest } from '../../model/launch';
import type { WatchSocket } from './watchSocket';

const WITHOUT_BODY = [204, 205, 304];

/** Gives a `fetch` whose requests all share one WebSocket to the launcher. `cli/tunnel.ts` says why. */
export function tunnelledFetch(origin: string): typeof fetch {
  const receivers = new Map<number, (reply: TunnelReply) => void>();
  let [opened, lastId]: [Promise<WebSocket> | undefined, number] = [undefined, 0];

  function connect(): Promise<WebSocket> {
    const socket = new WebSocket(origin.replace(/^http/, 'ws') + TUNNEL_PATH);
    socket.onmessage = ({ data }) => {
      const reply: TunnelReply = JSON.parse(data);
      receivers.get(reply.id)?.(reply);
    };
    socket.onclose = () => {
      opened = undefined;
      for (const [id, receive] of receivers) receive({ id, end: 'broken' });
    };
    return new Promise((resolve) => {
      socket.onopen = () => resolve(socket);
    });
  }

  function send(request: TunnelRequest): void {
    opened ??= connect();
    void opened.then((socket) => socket.send(JSON.stringify(request)));
  }

  return (url, { headers, signal } = {}) =>
    new Promise((resolve, reject) => {
      const [id, encoder] = [++lastId, new TextEncoder()];
      let body: ReadableStreamDefaultController | undefined;
      const stream = new ReadableStream({
        start(controller) {
          body = controller;
        },
        cancel: withdraw,
      });
      function fail(error: Error): void {
        receivers.delete(id);
        body?.error(error);
        reject(error);
      }
      function withdraw(): void {
        if (!receivers.has(id)) return;
        send({ id });
        fail(new Error('withdrawn'));
      }
      receivers.set(id, (reply) => {
        if ('status' in reply) resolve(new Response(WITHOUT_BODY.includes(reply.status) ? null : stream, reply));
        else if ('text' in reply) body?.enqueue(encoder.encode(reply.text));
        else if (reply.end === 'broken') fail(new Error('Grantmap’s launcher cannot be reached'));
        else if (receivers.delete(id)) body?.close();
      });
      signal?.addEventListener('abort', withdraw);
      const { pathname, search } = new URL(String(url));
      send({ id, path: pathname + search, headers: Object.fromEntries(new Headers(headers)) });
    });
}

/** A watch over such a `fetch`, with one event a message, as a watch's own socket gives them. */
export function watchOver(fetching: typeof fetch, url: string): WatchSocket {
  const abort = new AbortController();
  const socket: WatchSocket = {
    onopen: null,
    onmessage: null,
    onerror: null,
    onclose: null,
    close: () => abort.abort(),
  };
  async function follow(): Promise<void> {
    const { ok, body } = await fetching(url, { headers: { Accept: 'application/json' }, signal: abort.signal });
    if (!ok || !body) throw new Error('refused');
    socket.onopen?.();
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ''; ; ) {
      const { done, value = '\n' } = await reader.read();
      const lines = (rest + value).split('\n');
      rest = lines.pop() ?? '';
      for (const data of lines) if (data) socket.onmessage?.({ data });
      if (done) return;
    }
  }
  follow().then(
    () => socket.onclose?.({ code: 1000 }),
    () => socket.onerror?.(),
  );
  return socket;
}
