import { forEachConcurrently } from '../../../shared/util/concurrently.ts';

const CALLS_AT_ONCE = 64;

/** `Promise.all` over a list that may be far too long to put to the NameNode at once. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  await forEachConcurrently([...items.entries()], CALLS_AT_ONCE, async ([index, item]) => {
    results[index] = await work(item, index);
  });
  return results;
}
