/** Steps that undo a start, run once and last to first. Unlike a bare stack, it has every caller wait for them. */
export class Teardown {
  readonly #steps = new AsyncDisposableStack();
  readonly #finished = Promise.withResolvers<void>();
  #running: Promise<void> | undefined;

  /** Resolves after the last step, even if some failed. */
  readonly done = this.#finished.promise;

  add(step: () => unknown): void {
    this.#steps.defer(async () => void (await step()));
  }

  /** A failed step does not keep the others from running. */
  run(): Promise<void> {
    this.#running ??= this.#steps.disposeAsync().finally(this.#finished.resolve);
    return this.#running;
  }
}
