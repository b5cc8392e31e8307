// Operators that read several partitions, without regard to keys.
import { HeldRecords } from '../memory/held-records.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batch, Batches } from '../plan.ts';
import { inBatches } from '../records/codec.ts';

export async function* concat(inputs: readonly Batches[]): Batches {
  for (const input of inputs) yield* input;
}

export async function* zip(left: Batches, right: Batches): Batches {
  const rights = right[Symbol.asyncIterator]();
  let unpaired: Batch = [];
  const canPair = async (count: number): Promise<boolean> => {
    while (unpaired.length < count) {
      const next = await rights.next();
      if (next.done) return false;
      unpaired = unpaired.concat(next.value);
    }
    return true;
  };
  try {
    for await (const batch of left) {
      if (!(await canPair(batch.length))) throw unequalLengths();
      const partners = unpaired.splice(0, batch.length);
      yield batch.map((record, index) => [record, partners[index]]);
    }
    if (await canPair(1)) throw unequalLengths();
  } finally {
    await rights.return?.();
  }
}

function unequalLengths(): RangeError {
  return new RangeError('zip needs RDDs that have as many records in each partition');
}

export async function* cartesian(left: Batches, right: Batches, memory: TaskMemory): Batches {
  const rights = await HeldRecords.of(right, memory);
  function* pairsOf(batch: Batch): Iterable<unknown> {
    for (const record of batch) for (const partner of rights) yield [record, partner];
  }
  try {
    for await (const batch of left) yield* inBatches(pairsOf(batch));
  } finally {
    await rights.release();
  }
}
