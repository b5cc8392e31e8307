const CALLS_AT_ONCE = 64;

/** `Promise.all` over a list that may be far too long to put to the NameNode at once. */
export async function mapInWaves<T, R>(
  items: readonly T[],
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  while (results.length < items.length) {
    const first = results.length;
    const wave = items.slice(first, first + CALLS_AT_ONCE).map((item, offset) => work(item, first + offset));
    results.push(...(await Promise.all(wave)));
  }
  return results;
}
