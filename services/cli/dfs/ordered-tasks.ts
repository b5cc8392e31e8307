import { type Deferred, deferred } from '../../../shared/util/deferred.ts';

/**
 * Runs tasks side by side, with the same outcome as one after the other: tasks that share a key do not overlap,
 * and failures are reported in the order in which their tasks were started. Takes one call at a time.
 */
export class OrderedTasks {
  readonly #running = new Set<string>();
  #oneEnded: Deferred<void> = deferred();
  #reported: Promise<void> = Promise.resolve();

  constructor(
    private readonly limit: number,
    private readonly report: (error: unknown) => void,
  ) {}

  /** Resolves once the task has started. */
  async start(key: string, task: () => Promise<void>): Promise<void> {
    await this.#until(() => !this.#running.has(key) && this.#running.size < this.limit);
    this.#running.add(key);
    const work = task().finally(() => {
      this.#running.delete(key);
      this.#oneEnded.resolve();
    });
    const earlier = this.#reported;
    this.#reported = Promise.allSettled([earlier, work]).then(() => work.catch(this.report));
  }

  /** Reports a failure in its turn. */
  fail(error: unknown): void {
    this.#reported = this.#reported.then(() => this.report(error));
  }

  /** Resolves when no task with this key is running. */
  idle(key: string): Promise<void> {
    return this.#until(() => !this.#running.has(key));
  }

  /** Resolves when every task so far has ended and been reported. */
  settled(): Promise<void> {
    return this.#reported;
  }

  async #until(condition: () => boolean): Promise<void> {
    while (!condition()) {
      this.#oneEnded = deferred();
      await this.#oneEnded.promise;
    }
  }
}
