import { estimateBytes } from '../../memory/size.ts';
import { KeyIndex } from '../../records/key-index.ts';
import type { Columns } from '../../records/keys.ts';
import type { Totalling } from '../aggregators.ts';
import { noteFirstPlaces, type Placed, PlacedBatcher } from './placed.ts';

/** A total's slot and its place, in arrays that have room to grow, and a number that is no small integer. */
const ENTRY_BYTES = 40;
const SCALE_BYTES = 24;
/** V8 leaves room for 16 more items when it grows an array. */
const LIST_SLACK_BYTES = 128;

export type Adding = Pick<Totalling, 'create' | 'add'>;

/** A running total for each key. */
export class Totals {
  readonly #index: KeyIndex;
  readonly #totals: unknown[] = [];
  readonly #places: number[] = [];
  readonly #scales = new Scales();

  /** `keep` gives what to hold on to of a key or a value. */
  constructor(private readonly keep: (value: unknown) => unknown) {
    this.#index = new KeyIndex(keep);
  }

  get rowCount(): number {
    return this.#index.size;
  }

  get sizeBytes(): number {
    return this.#index.sizeBytes + this.rowCount * ENTRY_BYTES + this.#scales.sizeBytes;
  }

  /** Without `places`, a key's place is its entry. */
  add({ keys, values }: Columns, { create, add }: Adding, places?: ArrayLike<number>): void {
    const totals = this.#totals;
    const entries = this.#index.enter(keys);
    noteFirstPlaces(this.#places, entries, places ?? entries);
    for (let row = 0; row < entries.length; row++) {
      const entry = entries[row] as number;
      const value = typeof values[row] === 'number' ? values[row] : this.keep(values[row]);
      const isNew = entry === totals.length;
      const total = isNew ? create(value) : add(totals[entry], value);
      if (isNew) totals.push(total);
      else totals[entry] = total;
      if (typeof total !== 'number' && total !== null) this.#scales.weigh(entry, total);
    }
  }

  /** Each key with its total, in the order first seen. */
  *pairs(): Iterable<Placed> {
    const { keys } = this.#index;
    const keyBytes = this.#index.sizeBytes / keys.length;
    const output = new PlacedBatcher();
    for (let entry = 0; entry < keys.length; entry++) {
      const pair = [keys[entry], this.#totals[entry]];
      const sizeBytes = keyBytes + this.#scales.bytesOf(entry);
      if (output.add(pair, this.#places[entry] as number, sizeBytes)) yield output.take();
    }
    yield output.take();
  }
}

/** Keeps track of totals that may grow. Each is weighed again before its count of values has grown by half. */
class Scales {
  sizeBytes = 0;
  readonly #valueCounts: number[] = [];
  readonly #weights: number[] = [];

  bytesOf(entry: number): number {
    return entry < this.#weights.length ? (this.#weights[entry] as number) : 0;
  }

  weigh(entry: number, total: unknown): void {
    while (this.#weights.length <= entry) {
      this.#weights.push(0);
      this.#valueCounts.push(0);
      this.sizeBytes += SCALE_BYTES;
    }
    const count = (this.#valueCounts[entry] as number) + 1;
    this.#valueCounts[entry] = count;
    if (!isRound(count)) return;
    const isList = count > 1 && Array.isArray(total) && total.length >= count;
    const weight = estimateBytes(total) + (isList ? LIST_SLACK_BYTES : 0);
    this.sizeBytes += weight - this.bytesOf(entry);
    this.#weights[entry] = weight;
  }
}

/** True of 1, 2, 3, 4, 6, 8, 12, 16 and so on: the numbers whose bits after the first two are all 0. */
function isRound(count: number): boolean {
  return (count & -count) > count >>> 2;
}
