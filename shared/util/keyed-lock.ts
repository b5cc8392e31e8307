/** Runs the tasks of each key one at a time, in the order in which they came. */
export class KeyedLock<Key> {
  readonly #lastInLine = new Map<Key, Promise<void>>();

  run<T>(key: Key, task: () => Promise<T>): Promise<T> {
    const result = (this.#lastInLine.get(key) ?? Promise.resolve()).then(task);
    const leave = (): void => {
      if (this.#lastInLine.get(key) === done) this.#lastInLine.delete(key);
    };
    const done = result.then(leave, leave);
    this.#lastInLine.set(key, done);
    return result;
  }
}
