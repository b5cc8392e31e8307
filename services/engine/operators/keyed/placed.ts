import type { Batch } from '../../plan.ts';
import { BATCH_BYTES, BATCH_RECORDS } from '../../records/codec.ts';

/** Records, each with the position in the operator's input that gives it its turn in the output. */
export type Placed = Readonly<{ records: Batch; places: ArrayLike<number> }>;

/** Gathers records whose sizes are known into bounded batches. */
export class PlacedBatcher {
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

/** Extends a table's list of where each key was first seen, by the keys that were new in a batch. */
export function noteFirstPlaces(firstPlaces: number[], entries: Int32Array, places: ArrayLike<number>): void {
  for (let row = 0; row < entries.length; row++) {
    if (entries[row] === firstPlaces.length) firstPlaces.push(places[row] as number);
  }
}
