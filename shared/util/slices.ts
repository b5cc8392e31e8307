import type { Clock } from '../host/host.ts';

/** Visits the first slice of the items now, and each further one in a turn of its own. */
export function forEachInSlices<T>(
  clock: Clock,
  items: Iterable<T>,
  visit: (item: T) => void,
  sliceSize = 2000,
): void {
  const iterator = items[Symbol.iterator]();
  const runSlice = (): void => {
    for (let visited = 0; visited < sliceSize; visited++) {
      const next = iterator.next();
      if (next.done) return;
      visit(next.value);
    }
    clock.defer(runSlice);
  };
  runSlice();
}
