import { InputError, messageOf } from '../../model/errors';
import { isRecord } from '../slim/shape';

/** The way to the API server, through a proxy. The caller supplies the transports. */
export interface Connection {
  base: string;
  fetch: typeof fetch;
  sleep(milliseconds: number): Promise<void>;
}

export type Failure = 'proxy-down' | 'server-down' | 'unauthorized' | 'forbidden' | 'not-found' | 'expired' | 'other';

export class ApiError extends InputError {
  constructor(
    readonly failure: Failure,
    message: string,
  ) {
    super(message);
  }

  /** Whether every other request would fail too. */
  get isFatal(): boolean {
    return this.failure === 'proxy-down' || this.failure === 'server-down' || this.failure === 'unauthorized';
  }
}

const THROTTLE_RETRIES = 6;
const LONGEST_WAIT_SECONDS = 30;
const TIMEOUT_MS = 90_000;

export async function get<T>(
  connection: Connection,
  path: string,
  query: Record<string, string> = {},
  accept = 'application/json',
): Promise<T> {
  // The server pretty-prints for browsers, which doubles the bytes.
  const url = `${connection.base}${path}?${new URLSearchParams({ pretty: 'false', ...query })}`;
  for (let attempt = 0; ; attempt++) {
    const { response, body } = await request(connection, url, accept);
    if (response.status === 429 && attempt < THROTTLE_RETRIES) {
      await connection.sleep(1000 * Math.min(Number(response.headers.get('Retry-After')) || 1, LONGEST_WAIT_SECONDS));
      continue;
    }
    const json = response.headers.get('Content-Type')?.includes('json') ? JSON.parse(body) : undefined;
    if (response.ok && isRecord(json)) return json as T;
    throw failureOf(response.status, isRecord(json) ? String(json.message) : undefined, body.trim().slice(0, 200));
  }
}

async function request({ fetch }: Connection, url: string, accept: string) {
  try {
    const response = await fetch(url, {
      headers: { Accept: accept },
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, body: await response.text() };
  } catch (error) {
    throw new ApiError(
      'proxy-down',
      `The proxy does not answer (${messageOf(error)}). Start grantmap or kubectl proxy again.`,
    );
  }
}

/** The API server explains itself in a JSON Status; the proxy's own errors are plain text. */
function failureOf(status: number, serverMessage: string | undefined, body: string): ApiError {
  if (status === 401) {
    return new ApiError(
      'unauthorized',
      'The API server refused your credentials; the token has probably expired. Log in again (oc login, or your provider’s command), then start Grantmap again.',
    );
  }
  if (status === 403) return new ApiError('forbidden', serverMessage ?? 'forbidden by the proxy’s path filter');
  if (status === 404 || status < 300) return new ApiError('not-found', 'not served by this cluster');
  if (status === 410) return new ApiError('expired', 'the list changed too much while it was read');
  if (status >= 500 && serverMessage === undefined && status !== 503) {
    return new ApiError(
      'server-down',
      `The API server cannot be reached (${body}). Check your network or VPN, and that kubectl cluster-info works.`,
    );
  }
  return new ApiError('other', `HTTP ${status}: ${serverMessage ?? body}`);
}
