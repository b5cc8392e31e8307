import { isWithin } from '../../../shared/hdfs/path.ts';

/**
 * Runs tasks side by side, with the same outcome as one after the other: two tasks do not overlap if a path of
 * one lies within a path of the other, and they are reported in the order of their starts. Takes one call at a time.
 */
export class OrderedTasks {
  readonly #running = new Set<readonly string[]>();
  #oneEnded: PromiseWithResolvers<void> = Promise.withResolvers<void>();
  #reported: Promise<void> = Promise.resolve();

  constructor(
    private readonly limit: number,
    private readonly report: (error: unknown) => void,
  ) {}

  /** Resolves once the task has started. `inTurn` runs after it has ended, just before any failure is reported. */
  async start(paths: readonly string[], task: () => Promise<void>, inTurn?: () => void): Promise<void> {
    await this.#until(() => this.#running.size < this.limit && paths.every((path) => this.#isFree(path)));
    this.#running.add(paths);
    const work = task().finally(() => {
      this.#running.delete(paths);
      this.#oneEnded.resolve();
    });
    this.#reported = Promise.allSettled([this.#reported, work]).then(() => {
      inTurn?.();
      return work.catch(this.report);
    });
  }

  /** Does the work now, and reports its failure in its turn. */
  async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#reported = this.#reported.then(() => this.report(error));
    }
  }

  /** Resolves when no task is working on, above or below this path. */
  idle(path: string): Promise<void> {
    return this.#until(() => this.#isFree(path));
  }

  /** Resolves when every task so far has ended and been reported. */
  settled(): Promise<void> {
    return this.#reported;
  }

  #isFree(path: string): boolean {
    for (const paths of this.#running) {
      if (paths.some((taken) => isWithin(taken, path) || isWithin(path, taken))) return false;
    }
    return true;
  }

  async #until(condition: () => boolean): Promise<void> {
    while (!condition()) {
      this.#oneEnded = Promise.withResolvers<void>();
      await this.#oneEnded.promise;
    }
  }
}
