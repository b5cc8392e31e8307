// Operators that go by a record's place or key, in one pass over a partition.
import type { Batch, Batches, Progression } from '../plan.ts';
import { BATCH_RECORDS, decodeValue, gather } from '../records/codec.ts';
import { asPair, sameKey } from '../records/keys.ts';

export function* range({ start, step, count }: Progression): Iterable<Batch> {
  for (let done = 0; done < count; done += BATCH_RECORDS) {
    const length = Math.min(count - done, BATCH_RECORDS);
    yield Array.from({ length }, (_, offset) => start + (done + offset) * step);
  }
}

/** Stops reading as soon as it has enough. */
export async function* limit(input: Batches, count: number): Batches {
  let left = count;
  for await (const batch of input) {
    const kept = batch.slice(0, left);
    left -= kept.length;
    yield kept;
    if (left === 0) return;
  }
}

export async function* count(input: Batches, partition: number): Batches {
  let total = 0;
  for await (const batch of input) total += batch.length;
  yield [[partition, total]];
}

export async function* glom(input: Batches): Batches {
  yield [await gather(input)];
}

export async function* number(input: Batches, start: number, stride: number): Batches {
  let seen = 0;
  for await (const batch of input) yield batch.map((record) => [record, start + stride * seen++]);
}

/** Each partition starts with another target, so that short ones don't all fill the first. */
export async function* deal(input: Batches, partition: number, partitionCount: number): Batches {
  let turn = partition;
  for await (const batch of input) yield batch.map((record) => [turn++ % partitionCount, record]);
}

export async function* lookup(input: Batches, encodedKey: Buffer): Batches {
  const wanted = decodeValue(encodedKey);
  for await (const batch of input) yield batch.filter((record) => sameKey(asPair(record)[0], wanted));
}
