import type { Batches, Pair } from '../plan.ts';
import { BATCH_RECORDS, gather, inBatches } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';
import { compareKeys } from '../records/order.ts';

export async function* sort(input: Batches, ascending: boolean): Batches {
  yield* inBatches((await gather(input)).map(asPair).sort(byKey(ascending)));
}

/** Sorts only when enough candidates have gathered, and lets in none that is behind the last one kept. */
export async function* top(input: Batches, count: number, ascending: boolean): Batches {
  const compare = byKey(ascending);
  let candidates: Pair[] = [];
  let cutOff: Pair | undefined;
  for await (const batch of input) {
    for (const pair of batch.map(asPair)) if (!cutOff || compare(pair, cutOff) < 0) candidates.push(pair);
    if (candidates.length < 2 * count + BATCH_RECORDS) continue;
    candidates = candidates.sort(compare).slice(0, count);
    cutOff = candidates.at(-1);
  }
  yield* inBatches(candidates.sort(compare).slice(0, count));
}

export function byKey(ascending: boolean): (a: Pair, b: Pair) => number {
  return ascending ? (a, b) => compareKeys(a[0], b[0]) : (a, b) => compareKeys(b[0], a[0]);
}
