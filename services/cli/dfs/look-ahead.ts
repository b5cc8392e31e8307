import { mayReject } from '../../../shared/util/promises.ts';

const DEPTH = 32;

/** Gives each item with the outcome of `prepare`, which is already under way for the next few. */
export function* lookAhead<T, R>(
  items: Iterable<T>,
  prepare: (item: T) => Promise<R>,
): Iterable<[T, Promise<R>]> {
  const window: [T, Promise<R>][] = [];
  for (const item of items) {
    window.push([item, mayReject(prepare(item))]);
    yield* window.splice(0, window.length - DEPTH);
  }
  yield* window;
}
