// Records as bytes: a sequence of frames, each a 4-byte length and one batch in MessagePack.
import { Packr } from 'msgpackr';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { Batch, Batches } from '../plan.ts';
import { exact } from './exact.ts';

/** Large enough to spread the cost of a hand-over, and small enough to die young in the heap. */
export const BATCH_RECORDS = 4096;
const HEADER_BYTES = 4;

const packr = new Packr({ moreTypes: true, useBigIntExtension: true, copyBuffers: true });

/** Throws for a record that would not read back as it is. */
export function encodeBatch(batch: Batch): Buffer {
  return packr.pack(batch.map((record) => exact(record)));
}

export function decodeBatch(encoded: Buffer): Batch {
  return packr.unpack(encoded);
}

export function encodeValue(value: unknown): Buffer {
  return encodeBatch([value]);
}

export function decodeValue(encoded: Buffer): unknown {
  return decodeBatch(encoded)[0];
}

/** Results may be joined end to end. */
export function encodeRecords(records: readonly unknown[]): Buffer {
  const parts: Buffer[] = [];
  for (const batch of inBatches(records)) {
    const body = encodeBatch(batch);
    const header = Buffer.allocUnsafe(HEADER_BYTES);
    header.writeUInt32BE(body.length);
    parts.push(header, body);
  }
  return Buffer.concat(parts);
}

/** The chunks may be cut anywhere. */
export async function* decodeRecords(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Batches {
  const queue = new ByteQueue();
  let bodyBytes: number | undefined;
  for await (const chunk of chunks) {
    queue.push(chunk);
    while (queue.length >= (bodyBytes ?? HEADER_BYTES)) {
      if (bodyBytes === undefined) {
        bodyBytes = queue.take(HEADER_BYTES).readUInt32BE();
      } else {
        yield decodeBatch(queue.take(bodyBytes));
        bodyBytes = undefined;
      }
    }
  }
  invariant(bodyBytes === undefined && queue.length === 0, 'encoded records end in the middle of a batch');
}

export function* inBatches(records: Iterable<unknown>): Iterable<Batch> {
  let batch: Batch = [];
  for (const record of records) {
    if (batch.push(record) < BATCH_RECORDS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export async function gather(batches: Batches): Promise<unknown[]> {
  const records: unknown[] = [];
  for await (const batch of batches) for (const record of batch) records.push(record);
  return records;
}
