import { JobCancelledError } from '../errors.ts';

/** Work that several actions need, done by the first to ask. A failure is not remembered. */
export class Once<T> {
  #result: Promise<T> | undefined;

  get(work: () => T | Promise<T>): Promise<T> {
    // The action that started the work may be cancelled, which is no reason for the others to fail.
    if (this.#result)
      return this.#result.catch((error) =>
        error instanceof JobCancelledError ? this.get(work) : Promise.reject(error),
      );
    // Starting from a promise keeps a long lineage off the call stack.
    this.#result = Promise.resolve()
      .then(work)
      .catch((error) => {
        this.#result = undefined;
        throw error;
      });
    return this.#result;
  }
}
