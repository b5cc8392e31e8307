import type { Batches, KeySample } from '../plan.ts';
import { gather, inBatches } from '../records/codec.ts';
import { asPair, KeyTable } from '../records/keys.ts';
import { compareKeys } from '../records/order.ts';

type Total = [key: unknown, value: unknown];

export async function* combine(input: Batches, merge: (a: unknown, b: unknown) => unknown): Batches {
  const byKey = new KeyTable<Total>();
  const totals: Total[] = [];
  const add = (record: unknown): void => {
    const pair = asPair(record);
    const total = byKey.get(pair[0]);
    if (total) {
      total[1] = merge(total[1], pair[1]);
    } else {
      const first: Total = [pair[0], pair[1]];
      byKey.set(pair[0], first);
      totals.push(first);
    }
  };
  for await (const batch of input) batch.forEach(add);
  yield* inBatches(totals);
}

export async function* sort(input: Batches, ascending: boolean): Batches {
  const pairs = (await gather(input)).map(asPair);
  const direction = ascending ? 1 : -1;
  yield* inBatches(pairs.sort((a, b) => direction * compareKeys(a[0], b[0])));
}

/** Stops reading as soon as it has enough. */
export async function* limit(input: Batches, count: number): Batches {
  let left = count;
  for await (const batch of input) {
    yield batch.slice(0, left);
    left -= batch.length;
    if (left <= 0) return;
  }
}

export async function* count(input: Batches): Batches {
  let total = 0;
  for await (const batch of input) total += batch.length;
  yield [total];
}

/** Reservoir sampling. Its dice depend on the partition alone, so a job is partitioned alike on every run. */
export async function* sampleKeys(input: Batches, size: number, partition: number): Batches {
  const keys: unknown[] = [];
  let recordCount = 0;
  let dice = partition + 1;
  for await (const batch of input) {
    for (const record of batch) {
      dice = (dice * 48_271) % 0x7fff_ffff;
      const place = recordCount < size ? recordCount : dice % (recordCount + 1);
      if (place < size) keys[place] = asPair(record)[0];
      recordCount++;
    }
  }
  yield [{ recordCount, keys } satisfies KeySample];
}
