import { estimateBytes } from '../../memory/size.ts';
import { ABSENT, KeyIndex } from '../../records/key-index.ts';
import { columnsOf } from '../../records/keys.ts';
import { noteFirstPlaces, type Placed, PlacedBatcher } from './placed.ts';

/** A value's entry, and its slot once it is sorted. */
const VALUE_BYTES = 12;
/** What a typed array and its holder take, however short. */
const OVERHEAD_BYTES = 250;
/** A key's place, and where its values start. */
const ENTRY_BYTES = 20;

export const NOT_ONE: unique symbol = Symbol('not one value');

/** The values that one input has for each entry. */
export interface ValuesByEntry {
  /** Of one value, on average. */
  readonly valueBytes: number;
  at(entry: number): Iterable<unknown>;
  /** Each entry's only value, or `NOT_ONE`. Most keys have one, and in a loop of its own their cache misses overlap. */
  onlyAt(entries: Int32Array): unknown[];
}

/** The values of each key, from each of some inputs. */
export class Groups {
  readonly index = new KeyIndex();
  /** Where each key was first seen. */
  readonly places: number[] = [];
  readonly sides: readonly Side[];

  constructor(inputCount: number) {
    this.sides = Array.from({ length: inputCount }, () => new Side());
  }

  get rowCount(): number {
    return this.sides.reduce((sum, { rowCount }) => sum + rowCount, 0);
  }

  get sizeBytes(): number {
    const keyBytes = this.index.sizeBytes + this.index.size * ENTRY_BYTES;
    return this.sides.reduce((sum, { sizeBytes }) => sum + sizeBytes, keyBytes);
  }

  enter(keys: readonly unknown[], places: ArrayLike<number>): Int32Array {
    const entries = this.index.enter(keys);
    noteFirstPlaces(this.places, entries, places);
    return entries;
  }

  add(side: number, { records, places }: Placed): void {
    const { keys, values } = columnsOf(records);
    (this.sides[side] as Side).add(this.enter(keys, places), values);
  }

  *contents(): Iterable<readonly [side: number, pairs: Placed]> {
    const output = new PlacedBatcher();
    const keyBytes = this.index.sizeBytes / this.index.size;
    for (const [side, { batches, valueBytes }] of this.sides.entries()) {
      for (const { entries, values } of batches) {
        for (const [row, entry] of entries.entries()) {
          const pair = [this.index.keys[entry], values[row]];
          if (output.add(pair, this.places[entry] as number, keyBytes + valueBytes))
            yield [side, output.take()];
        }
      }
      yield [side, output.take()];
    }
  }
}

/** One input's values, as they came. An array for each key would take several times the memory, and the time. */
export class Side {
  /** Each value beside the entry of its key. */
  readonly batches: Readonly<{ entries: Int32Array; values: readonly unknown[] }>[] = [];
  rowCount = 0;
  sizeBytes = 0;

  get valueBytes(): number {
    return this.sizeBytes / Math.max(this.rowCount, 1);
  }

  add(entries: Int32Array, values: readonly unknown[]): void {
    if (values.length === 0) return;
    this.batches.push({ entries, values });
    this.rowCount += values.length;
    this.sizeBytes += OVERHEAD_BYTES + estimateBytes(values) + values.length * VALUE_BYTES;
  }

  /** A counting sort, which keeps the order of each key's values. */
  sorted(entryCount: number): SortedValues {
    const edges = new Int32Array(entryCount + 1);
    for (const { entries } of this.batches) {
      for (let row = 0; row < entries.length; row++) (edges[entries[row] as number] as number)++;
    }
    for (let entry = 0; entry < entryCount; entry++) (edges[entry + 1] as number) += edges[entry] as number;
    const sorted = new Array<unknown>(this.rowCount);
    for (const { entries, values } of this.batches.toReversed()) {
      for (let row = entries.length - 1; row >= 0; row--)
        sorted[--(edges[entries[row] as number] as number)] = values[row];
    }
    return new SortedValues(sorted, edges, this.valueBytes);
  }
}

export class SortedValues implements ValuesByEntry {
  constructor(
    private readonly values: readonly unknown[],
    private readonly starts: Int32Array,
    readonly valueBytes: number,
  ) {}

  at(entry: number): unknown[] {
    return this.values.slice(this.starts[entry], this.starts[entry + 1]);
  }

  onlyAt(entries: Int32Array): unknown[] {
    const { values, starts } = this;
    const found = new Array<unknown>(entries.length);
    for (let row = 0; row < entries.length; row++) {
      const entry = entries[row] as number;
      const start = entry === ABSENT ? 0 : (starts[entry] as number);
      found[row] = starts[entry + 1] === start + 1 ? values[start] : NOT_ONE;
    }
    return found;
  }
}
