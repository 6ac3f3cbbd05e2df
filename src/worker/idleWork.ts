/** After this long without a question, the user is reading. */
const IDLE_MS = 1000;

type Job = (signal: AbortSignal) => Promise<unknown>;

/** Work that may spare the user a wait later. It starts once nothing is asked, and gives way to the next question. */
export class IdleWork {
  private readonly jobs = new Map<string, Job>();
  private timer?: ReturnType<typeof setTimeout>;
  private working?: AbortController;

  /** `isBusy` while a question is under way, whose end must then add a job. */
  constructor(private readonly isBusy: () => boolean) {}

  pause(): void {
    clearTimeout(this.timer);
    this.working?.abort();
  }

  /** The job takes the place of an earlier one with that name. */
  add(name: string, job: Job): void {
    this.pause();
    this.jobs.set(name, job);
    this.timer = setTimeout(() => this.work(), IDLE_MS);
  }

  private async work(): Promise<void> {
    if (this.isBusy()) return;
    this.working = new AbortController();
    const { signal } = this.working;
    for (const [name, job] of this.jobs) {
      // A fault shows when the user really asks.
      await job(signal).catch(() => undefined);
      if (signal.aborted) return;
      this.jobs.delete(name);
    }
  }
}
