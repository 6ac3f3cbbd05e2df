import { afterMessages } from '../model/turns';

/** Reads one thing at a time, so that the last choice wins. */
export class LatestRead {
  private reading?: AbortController;

  /** Gives nothing, and no error, if it was cancelled or another has begun since. */
  async start<T>(read: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    this.cancel();
    this.reading = new AbortController();
    const { signal } = this.reading;
    // Not every reader lets a cancel in while it works.
    const [result] = await Promise.allSettled([read(signal).finally(afterMessages)]);
    if (signal.aborted) return undefined;
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  }

  cancel(): void {
    this.reading?.abort();
  }
}
