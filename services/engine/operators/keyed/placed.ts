import type { Batch } from '../../plan.ts';
import { BATCH_RECORDS } from '../../records/codec.ts';

const BATCH_BYTES = 1024 * 1024;

/** Records, each with the position in the operator's input that gives it its turn in the output. */
export type Placed = Readonly<{ records: Batch; places: ArrayLike<number> }>;

/** Gathers records into batches of a bounded size. */
export class Batcher {
  #records: Batch = [];
  #places: number[] = [];
  #sizeBytes = 0;

  constructor(private readonly limitBytes = BATCH_BYTES) {}

  /** Says whether the batch is full now. */
  add(record: unknown, place: number, sizeBytes: number): boolean {
    this.#places.push(place);
    this.#sizeBytes += sizeBytes;
    return this.#records.push(record) === BATCH_RECORDS || this.#sizeBytes >= this.limitBytes;
  }

  take(): Placed {
    const batch = { records: this.#records, places: this.#places };
    this.#records = [];
    this.#places = [];
    this.#sizeBytes = 0;
    return batch;
  }
}
