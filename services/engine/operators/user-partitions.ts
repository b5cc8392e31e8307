// Operators that hand whole partitions to a user's function, which may be asynchronous.
import { types } from 'node:util';
import { HeldRecords } from '../memory/held-records.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batches } from '../plan.ts';
import { Batcher, inBatches } from '../records/codec.ts';
import { typeName } from '../records/exact.ts';

type PartitionFunction = (...inputs: Iterable<unknown>[]) => unknown;

/** A plain `for` loop can't wait for the network, so the inputs are read to their ends before `f` starts. */
export async function* mapPartitions(
  inputs: readonly Batches[],
  f: PartitionFunction,
  memory: TaskMemory,
): Batches {
  const held: HeldRecords[] = [];
  try {
    for (const input of inputs) held.push(await HeldRecords.of(input, memory));
    yield* batchesOf(await f(...held.map((records) => records[Symbol.iterator]())));
  } finally {
    await Promise.all(held.map((records) => records.release()));
  }
}

export function foreachPartition(
  inputs: readonly Batches[],
  f: PartitionFunction,
  memory: TaskMemory,
): Batches {
  const visit: PartitionFunction = async (...partitions) => {
    await f(...partitions);
    return [];
  };
  return mapPartitions(inputs, visit, memory);
}

export async function* foreach(input: Batches, f: (record: unknown) => unknown): Batches {
  for await (const batch of input) {
    for (const record of batch) {
      const result = f(record);
      if (types.isPromise(result)) await result;
    }
    yield [];
  }
}

async function* batchesOf(result: unknown): Batches {
  if (typeof result === 'object' && result !== null) {
    if (Symbol.iterator in result) return yield* inBatches(result as Iterable<unknown>);
    if (Symbol.asyncIterator in result) return yield* asTheyCome(result as AsyncIterable<unknown>);
  }
  throw new TypeError(
    `mapPartitions' function must return an array or another iterable, but returned ${typeName(result)}`,
  );
}

async function* asTheyCome(records: AsyncIterable<unknown>): Batches {
  const batcher = new Batcher();
  for await (const record of records) if (batcher.add(record)) yield batcher.take();
  yield batcher.take();
}
