import { deferred } from './deferred.ts';

/** Steps that undo a start, run once and last to first. `AsyncDisposableStack`, which Node 20 lacks. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];
  readonly #finished = deferred();
  #running: Promise<void> | undefined;

  /** Resolves after the last step, even if some failed. */
  readonly done = this.#finished.promise;

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  /** A failed step does not keep the others from running. The first failure is thrown at the end. */
  run(): Promise<void> {
    this.#running ??= this.#runSteps();
    return this.#running;
  }

  async #runSteps(): Promise<void> {
    const failures: unknown[] = [];
    for (const step of this.#steps.toReversed()) {
      try {
        await step();
      } catch (error) {
        failures.push(error);
      }
    }
    this.#finished.resolve();
    if (failures.length > 0) throw failures[0];
  }
}
