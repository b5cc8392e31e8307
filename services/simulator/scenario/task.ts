/** What a held step is using, by names such as `pipeline1`. A fault can aim at them. */
export type Parts = Readonly<Record<string, string | undefined>>;

/** The course of one step, which may outlast its turn. */
export class Task {
  readonly #held = Promise.withResolvers<void>();
  readonly #released = Promise.withResolvers<void>();
  /** Resolves if the step has come to its `hold`. */
  readonly held = this.#held.promise;
  parts: Parts = {};

  hold(parts: Parts): Promise<void> {
    this.parts = parts;
    this.#held.resolve();
    return this.#released.promise;
  }

  release(): void {
    this.#released.resolve();
  }
}
