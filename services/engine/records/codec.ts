// Records as bytes: a sequence of frames, each a 4-byte length and one batch.
// A batch is a 4-byte length, its count and layout in MessagePack, and then its columns' bytes.
import { Packr } from 'msgpackr';
import { totalLength } from '../../../shared/util/buffers.ts';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import { invariant } from '../../../shared/util/errors.ts';
import { RecordGauge } from '../memory/gauge.ts';
import type { Batch, Batches, Pair } from '../plan.ts';
import { type Column, ColumnReader, ColumnWriter } from './columns.ts';

/** Large enough to spread the cost of a hand-over, and small enough to die young in the heap. */
export const BATCH_RECORDS = 4096;
/** A batch also ends with the record that takes it past about this much of the heap. */
export const BATCH_BYTES = 1024 * 1024;
const HEADER_BYTES = 4;

const packr = new Packr({ moreTypes: true, useBigIntExtension: true, copyBuffers: true });

/** Throws for a record that would not read back as it is. */
export function encodeBatch(batch: Batch): Buffer {
  return Buffer.concat(batchParts(batch));
}

export function decodeBatch(encoded: Buffer): Batch {
  const layoutEnd = HEADER_BYTES + encoded.readUInt32BE();
  const [count, column]: [number, Column] = packr.unpack(encoded.subarray(HEADER_BYTES, layoutEnd));
  return new ColumnReader(encoded.subarray(layoutEnd)).read(column, count);
}

export function encodeValue(value: unknown): Buffer {
  return encodeBatch([value]);
}

export function decodeValue(encoded: Buffer): unknown {
  return decodeBatch(encoded)[0];
}

/** Results may be joined end to end. */
export function encodeRecords(records: readonly unknown[]): Buffer {
  return Buffer.concat([...inBatches(records)].flatMap((batch) => withLength(batchParts(batch))));
}

/** The same in parts, for pairs that only carry a key and a value. That saves a costly look at each array. */
export function encodePairs(pairs: readonly Pair[]): Buffer[] {
  return [...inBatches(pairs)].flatMap((batch) => {
    const writer = new ColumnWriter();
    return withLength(partsOf(batch.length, writer.tuples(batch, 2), writer));
  });
}

function batchParts(batch: Batch): Buffer[] {
  const writer = new ColumnWriter();
  return partsOf(batch.length, writer.write(batch), writer);
}

function partsOf(count: number, column: Column, { parts }: ColumnWriter): Buffer[] {
  return [...withLength([packr.pack([count, column])]), ...parts];
}

function withLength(parts: readonly Buffer[]): Buffer[] {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(totalLength(parts));
  return [header, ...parts];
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

export function* inBatches<T>(records: Iterable<T>): Iterable<T[]> {
  const batcher = new Batcher<T>();
  for (const record of records) if (batcher.add(record)) yield batcher.take();
  const rest = batcher.take();
  if (rest.length > 0) yield rest;
}

/** Gathers records into batches that are bounded in count and in bytes. */
export class Batcher<T = unknown> {
  readonly #gauge = new RecordGauge();
  #batch: T[] = [];
  #sizeBytes = 0;
  #nextLookAt = 1;

  /** Returns whether the batch is now full. Small enough for V8 to inline into every loop. */
  add(record: T): boolean {
    return this.#batch.push(record) >= this.#nextLookAt && this.#isFullWith(record);
  }

  take(): T[] {
    const batch = this.#batch;
    this.#batch = [];
    this.#sizeBytes = 0;
    this.#nextLookAt = 1;
    return batch;
  }

  #isFullWith(record: T): boolean {
    const { length } = this.#batch;
    this.#sizeBytes += this.#gauge.measure(record) * this.#gauge.stride;
    this.#nextLookAt = Math.min(length + this.#gauge.stride, BATCH_RECORDS);
    return length >= BATCH_RECORDS || this.#sizeBytes >= BATCH_BYTES;
  }
}

export async function gather(batches: Batches): Promise<unknown[]> {
  const records: unknown[] = [];
  for await (const batch of batches) for (const record of batch) records.push(record);
  return records;
}
