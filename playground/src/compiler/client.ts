// Hands the newest text to the compiler's worker, and replaces a worker that takes too long.

import type { Job, Outcome } from "./messages";

/** How long a job may go on once a newer one waits. */
const PATIENCE_MS = 1500;
const LIMIT_SECONDS = 30;

export class CompilerClient {
  #worker: Worker | undefined;
  #isBusy = false;
  #waiting: Job | undefined;
  #timers: number[] = [];

  constructor(private readonly onOutcome: (outcome: Outcome) => void) {}

  submit(job: Job): void {
    if (!this.#isBusy) this.#start(job);
    else {
      if (!this.#waiting) this.#timers.push(window.setTimeout(() => this.#abandon(""), PATIENCE_MS));
      this.#waiting = job;
    }
  }

  #start(job: Job): void {
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Outcome>) => this.#finish(data);
    this.#worker.onerror = () => this.#abandon("The compiler could not run.");
    this.#worker.postMessage(job);
    this.#isBusy = true;
    const tooLong = `Compiling took more than ${LIMIT_SECONDS} seconds, and was stopped.`;
    this.#timers.push(window.setTimeout(() => this.#abandon(tooLong), LIMIT_SECONDS * 1000));
  }

  #abandon(fault: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish({ diagnostics: [], fault });
  }

  /** An outcome is shown only if no newer job waits. */
  #finish(outcome: Outcome): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    const next = this.#waiting;
    [this.#isBusy, this.#waiting] = [false, undefined];
    if (next) this.#start(next);
    else this.onOutcome(outcome);
  }
}
