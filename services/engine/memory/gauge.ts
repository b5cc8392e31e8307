import { estimateBytes } from './size.ts';

/** A prime, so that it seldom falls in step with a pattern in the records. */
const MAX_STRIDE = 17;
/** What the records between two measured ones may add up to, going by the largest so far. */
const STRIDE_BYTES = 64 * 1024;
const SLOT_BYTES = 8;

/** Weighs a stream of records cheaply: it measures every one of large records, and only some of small ones. */
export class RecordGauge {
  #stride = MAX_STRIDE;
  #untilNext = 0;
  #lastBytes = 0;

  weigh(record: unknown): number {
    if (this.#untilNext-- > 0) return this.#lastBytes;
    this.#lastBytes = SLOT_BYTES + estimateBytes(record);
    this.#stride = Math.min(this.#stride, Math.ceil(STRIDE_BYTES / this.#lastBytes));
    this.#untilNext = this.#stride - 1;
    return this.#lastBytes;
  }
}
