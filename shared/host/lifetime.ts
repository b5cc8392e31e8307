/** Something that a process holds, and that the operating system would take back when it dies. */
export type Release = () => unknown;

/** The span of one process. Once it has ended, none of that process's code runs again. */
export class Lifetime {
  readonly #held = new Set<Release>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #ended: Promise<void> | undefined;
  #alive = true;
  /** While it is paused: the callbacks that have come due. */
  #postponed: (() => void)[] | undefined;

  get alive(): boolean {
    return this.#alive;
  }

  get paused(): boolean {
    return this.#postponed !== undefined;
  }

  pause(): void {
    this.#postponed ??= [];
  }

  resume(): void {
    const due = this.#postponed ?? [];
    this.#postponed = undefined;
    for (const action of due) action();
  }

  /** Returns a function to call when the process has let go by itself. */
  hold(release: Release): () => void {
    this.#held.add(release);
    return () => this.#held.delete(release);
  }

  /** A callback that waits out a pause, and does nothing after the end. */
  guard<Args extends unknown[]>(action: (...args: Args) => void): (...args: Args) => void {
    const guarded = (...args: Args): void => {
      if (!this.#alive) return;
      if (this.#postponed) this.#postponed.push(() => guarded(...args));
      else action(...args);
    };
    return guarded;
  }

  /** A promise that never settles after the end. */
  watch<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => promise.then(this.guard(resolve), this.guard(reject)));
  }

  /** Starts an operation that the end has to wait for, or else it could overwrite the work of the next process. */
  perform<T>(start: () => Promise<T>): Promise<T> {
    if (!this.#alive) return new Promise(() => {});
    const operation = start();
    const done = (): boolean => this.#inFlight.delete(operation);
    this.#inFlight.add(operation);
    operation.then(done, done);
    return this.watch(operation);
  }

  /** Takes effect at once. Resolves when everything has been given back. */
  end(): Promise<void> {
    this.#alive = false;
    this.#ended ??= this.#releaseAll();
    return this.#ended;
  }

  async #releaseAll(): Promise<void> {
    // An operation in flight may yet acquire something, so go round until nothing is left.
    while (this.#held.size > 0 || this.#inFlight.size > 0) {
      const releases = [...this.#held];
      this.#held.clear();
      await Promise.allSettled([...releases.map(async (release) => release()), ...this.#inFlight]);
    }
  }
}
