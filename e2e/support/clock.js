/** How long a live session rests between heartbeats and between polls, in milliseconds, and how long in tests. */
export const RESTS = { 8000: 700, 30000: 1500 };
/** How long a heartbeat waits for an answer. Only for a server that hangs: a busy machine could miss these too. */
export const DEADLINES = { 5000: 1000, 12000: 2500 };

/**
 * Shortens timers of these lengths until the returned function is called. All others keep theirs, so that no request
 * times out on a busy machine. It is also sent to a page's worker, and so may use nothing outside itself.
 */
export function shortenTimers(lengths) {
  const real = globalThis.setTimeout;
  globalThis.setTimeout = (run, length, ...rest) => real(run, lengths[length] ?? length, ...rest);
  return () => {
    globalThis.setTimeout = real;
  };
}
