import { RecordGauge } from '../memory/gauge.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batches, Pair } from '../plan.ts';
import { BATCH_RECORDS, inBatches } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';
import { byKey } from '../records/order.ts';
import { sortedRows } from '../records/sorted-rows.ts';
import { SortedRuns } from './sorted-runs.ts';

/** Sorts as much as fits in memory at a time, and merges. It is stable, so spilling never changes the result. */
export async function* sort(input: Batches, ascending: boolean, memory: TaskMemory): Batches {
  const lease = memory.lease();
  const runs = new SortedRuns(memory, ascending);
  let held = new HeldPairs();
  try {
    for await (const batch of input) {
      for (const record of batch) held.add(asPair(record));
      if (lease.resize(held.sizeBytes)) continue;
      await runs.add(held.sorted(ascending));
      held = new HeldPairs();
      lease.resize(0);
    }
    if (runs.isEmpty) return yield* held.sorted(ascending);
    await runs.add(held.sorted(ascending));
    held = new HeldPairs();
    lease.resize(0);
    yield* runs.merged(lease);
  } finally {
    lease.resize(0);
    await runs.close();
  }
}

/** The pairs' own arrays are let go, which spares the collector, and pays for the room that sorting takes. */
class HeldPairs {
  sizeBytes = 0;
  readonly #gauge = new RecordGauge();
  readonly #keys: unknown[] = [];
  readonly #values: unknown[] = [];

  add(pair: Pair): void {
    this.#keys.push(pair[0]);
    this.#values.push(pair[1]);
    this.sizeBytes += this.#gauge.weigh(pair);
  }

  *sorted(ascending: boolean): Iterable<Pair[]> {
    const rows = sortedRows(this.#keys, ascending);
    for (let start = 0; start < rows.length; start += BATCH_RECORDS) {
      const some = rows.subarray(start, start + BATCH_RECORDS);
      const [keys, values] = [itemsAt(this.#keys, some), itemsAt(this.#values, some)];
      yield* inBatches(keys.map((key, index): Pair => [key, values[index]]));
    }
  }
}

/** Nearly each of these reads misses the cache. In a loop that does nothing else, the CPU waits for many at once. */
function itemsAt(items: readonly unknown[], rows: Uint32Array): unknown[] {
  const picked = new Array<unknown>(rows.length);
  for (let index = 0; index < rows.length; index++) picked[index] = items[rows[index] as number];
  return picked;
}

/** Sorts only when enough candidates have gathered, and lets in none that is behind the last one kept. */
export async function* top(input: Batches, count: number, ascending: boolean): Batches {
  const compare = byKey(ascending);
  let candidates: Pair[] = [];
  let cutOff: Pair | undefined;
  for await (const batch of input) {
    for (const pair of batch.map(asPair)) if (!cutOff || compare(pair, cutOff) < 0) candidates.push(pair);
    if (candidates.length < 2 * count) continue;
    candidates = candidates.sort(compare).slice(0, count);
    cutOff = candidates.at(-1);
  }
  yield* inBatches(candidates.sort(compare).slice(0, count));
}
