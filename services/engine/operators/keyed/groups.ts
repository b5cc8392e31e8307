import { estimateBytes } from '../../memory/size.ts';
import { KeyIndex } from '../../records/key-index.ts';
import { asPair } from '../../records/keys.ts';
import { Batcher, type Placed } from './placed.ts';

/** A value's owner, and its slot once it is sorted. */
const VALUE_BYTES = 24;
/** A key's place, and where its values start. */
const ENTRY_BYTES = 20;

/** The values that one input has for each entry. */
export interface ValuesByEntry {
  /** Of one value, on average. */
  readonly valueBytes: number;
  at(entry: number): Iterable<unknown>;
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
    return this.sides.reduce((sum, { values }) => sum + values.length, 0);
  }

  get sizeBytes(): number {
    const keyBytes = this.index.sizeBytes + this.index.size * ENTRY_BYTES;
    return this.sides.reduce((sum, { sizeBytes }) => sum + sizeBytes, keyBytes);
  }

  enter(key: unknown, place: number): number {
    const entry = this.index.enter(key);
    if (entry === this.places.length) this.places.push(place);
    return entry;
  }

  add(side: number, { records, places }: Placed): void {
    const target = this.sides[side] as Side;
    const { owners, values } = target;
    const start = values.length;
    for (let index = 0; index < records.length; index++) {
      const pair = asPair(records[index]);
      owners.push(this.enter(pair[0], places[index] as number));
      values.push(pair[1]);
    }
    target.sizeBytes += estimateBytes(values.slice(start)) + records.length * VALUE_BYTES;
  }

  *contents(): Iterable<readonly [side: number, pairs: Placed]> {
    const output = new Batcher();
    const keyBytes = this.index.sizeBytes / this.index.size;
    for (const [side, { owners, values, valueBytes }] of this.sides.entries()) {
      for (let row = 0; row < values.length; row++) {
        const entry = owners[row] as number;
        const pair = [this.index.keys[entry], values[row]];
        if (output.add(pair, this.places[entry] as number, keyBytes + valueBytes))
          yield [side, output.take()];
      }
      yield [side, output.take()];
    }
  }
}

/** One input's values, as they came. An array for each key would take several times the memory, and the time. */
export class Side {
  readonly values: unknown[] = [];
  /** The entry of each value's key. */
  readonly owners: number[] = [];
  sizeBytes = 0;

  get valueBytes(): number {
    return this.sizeBytes / Math.max(this.values.length, 1);
  }

  /** A counting sort, which keeps the order of each key's values. */
  sorted(entryCount: number): SortedValues {
    const { values, owners } = this;
    const edges = new Int32Array(entryCount + 1);
    for (const entry of owners) (edges[entry] as number)++;
    for (let entry = 0; entry < entryCount; entry++) (edges[entry + 1] as number) += edges[entry] as number;
    const sorted = values.slice();
    for (let row = values.length - 1; row >= 0; row--)
      sorted[--(edges[owners[row] as number] as number)] = values[row];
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
}
