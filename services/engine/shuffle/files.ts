import { posix } from 'node:path';
import type { Disk } from '../../../shared/host/host.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { Batch, Batches, Partitioner } from '../plan.ts';
import { BATCH_RECORDS, encodeRecords } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';
import { partitionCountOf, partitionFunction } from './partitioner.ts';

type Bucket = { fresh: Batch; readonly encoded: Buffer[] };

/**
 * The map outputs of one executor: a file for each task, with its partitions back to back.
 * The driver keeps the offsets. Nothing is synced, since lost output is computed again.
 */
export class ShuffleFiles {
  constructor(
    private readonly disk: Disk,
    private readonly folder: string,
  ) {}

  /** Returns the offset at which each partition ends. */
  async write(taskId: number, pairs: Batches, partitioner: Partitioner): Promise<number[]> {
    const partitions = await encodeByPartition(pairs, partitioner);
    const file = await this.disk.open(this.#pathOf(taskId), 'create');
    await file.write(0, partitions.flat()).finally(() => file.close());
    let offset = 0;
    return partitions.map((chunks) => {
      for (const chunk of chunks) offset += chunk.length;
      return offset;
    });
  }

  async read(taskId: number, start: number, end: number): Promise<Buffer> {
    const path = this.#pathOf(taskId);
    const file = await this.disk.open(path, 'read');
    const bytes = await file.read(start, end - start).finally(() => file.close());
    if (bytes.length < end - start) throw new Error(`${path} ends before byte ${end}`);
    return bytes;
  }

  #pathOf(taskId: number): string {
    return posix.join(this.folder, `task-${taskId}`);
  }
}

async function encodeByPartition(pairs: Batches, partitioner: Partitioner): Promise<Buffer[][]> {
  const partitionOf = partitionFunction(partitioner);
  const buckets = Array.from(
    { length: partitionCountOf(partitioner) },
    (): Bucket => ({ fresh: [], encoded: [] }),
  );
  for await (const batch of pairs) {
    for (const pair of batch) {
      const bucket = buckets[partitionOf(asPair(pair)[0])];
      invariant(bucket, 'a key has no partition');
      if (bucket.fresh.push(pair) === BATCH_RECORDS) encodeFresh(bucket);
    }
  }
  for (const bucket of buckets) if (bucket.fresh.length > 0) encodeFresh(bucket);
  return buckets.map(({ encoded }) => encoded);
}

function encodeFresh(bucket: Bucket): void {
  bucket.encoded.push(encodeRecords(bucket.fresh));
  bucket.fresh = [];
}
