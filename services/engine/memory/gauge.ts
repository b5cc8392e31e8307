import { estimateBytes } from './size.ts';

/** A prime, so that it seldom falls in step with a pattern in the records. */
const MAX_STRIDE = 17;
/** What the records between two measured ones may add up to, going by the largest so far. */
const STRIDE_BYTES = 64 * 1024;
const SLOT_BYTES = 8;

/** Weighs a stream of records cheaply: it measures every one of large records, and only some of small ones. */
export class RecordGauge {
  /** How many records the last measured one stands for. */
  stride = MAX_STRIDE;
  #untilNext = 0;
  #lastBytes = 0;

  weigh(record: unknown): number {
    if (this.#untilNext-- > 0) return this.#lastBytes;
    this.#lastBytes = this.measure(record);
    this.#untilNext = this.stride - 1;
    return this.#lastBytes;
  }

  /** For a caller that counts the strides itself. */
  measure(record: unknown): number {
    const sizeBytes = SLOT_BYTES + estimateBytes(record);
    this.stride = Math.min(this.stride, Math.ceil(STRIDE_BYTES / sizeBytes));
    return sizeBytes;
  }
}
