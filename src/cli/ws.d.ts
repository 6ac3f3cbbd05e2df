/** The part of ws that is used; the package brings no types. */
declare module 'ws' {
  import type { IncomingMessage } from 'node:http';
  import type { Socket } from 'node:net';

  interface WebSocket {
    send(text: string): void;
    close(code: number): void;
    terminate(): void;
    on(event: 'error' | 'close', listener: () => void): void;
    on(event: 'message', listener: (message: Buffer) => void): void;
  }

  export class WebSocketServer {
    constructor(options: { noServer: true; clientTracking: boolean; maxPayload: number });
    handleUpgrade(request: IncomingMessage, socket: Socket, head: Buffer, accept: (socket: WebSocket) => void): void;
  }
}
