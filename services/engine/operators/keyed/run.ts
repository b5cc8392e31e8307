import { Heap } from 'heap-js';
import { RecordGauge } from '../../memory/gauge.ts';
import type { Extent, SpillFile } from '../../memory/spill-file.ts';
import { decodeBatch, encodeBatch } from '../../records/codec.ts';
import { type Placed, PlacedBatcher } from './placed.ts';

/** Small, since a block of each of many runs is in memory at once. */
const BLOCK_BYTES = 128 * 1024;
const PLACE_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** The places, and after them the records. */
type Block = Extent & Readonly<{ recordCount: number }>;

/** Placed records in a spill file, which several runs share. They can be read again and again. */
export class Run implements AsyncIterable<Placed> {
  readonly #batcher = new PlacedBatcher(BLOCK_BYTES);
  readonly #gauge = new RecordGauge();
  readonly #unwritten: Placed[] = [];
  readonly #blocks: Block[] = [];
  #sizeBytes = 0;
  #recordCount = 0;

  constructor(private readonly file: SpillFile) {}

  /** What one record takes in memory, on average. */
  get recordBytes(): number {
    return this.#sizeBytes / Math.max(this.#recordCount, 1);
  }

  add(record: unknown, place: number): void {
    const sizeBytes = this.#gauge.weigh(record);
    this.#sizeBytes += sizeBytes;
    this.#recordCount++;
    if (this.#batcher.add(record, place, sizeBytes)) this.#unwritten.push(this.#batcher.take());
  }

  addAll({ records, places }: Placed): Promise<void> {
    for (let index = 0; index < records.length; index++) this.add(records[index], places[index] as number);
    return this.flush();
  }

  /** Writes the blocks that are full. */
  async flush(): Promise<void> {
    for (const { records, places } of this.#unwritten.splice(0)) {
      const bytes = Buffer.concat([new Uint8Array(new Float64Array(places).buffer), encodeBatch(records)]);
      this.#blocks.push({ ...(await this.file.append(bytes)), recordCount: records.length });
    }
  }

  async finish(): Promise<void> {
    const last = this.#batcher.take();
    if (last.records.length > 0) this.#unwritten.push(last);
    await this.flush();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Placed> {
    for (const block of this.#blocks) yield decode(await this.file.read(block), block);
  }

  *readNow(): Iterable<Placed> {
    for (const block of this.#blocks) yield decode(this.file.readNow(block), block);
  }
}

function decode(bytes: Buffer, { recordCount }: Block): Placed {
  const records = decodeBatch(bytes.subarray(recordCount * PLACE_BYTES));
  // A copy, since doubles must lie at a multiple of their size.
  const places = new Float64Array(new Uint8Array(bytes.subarray(0, recordCount * PLACE_BYTES)).buffer);
  return { records, places };
}

/** The runs' records by their places, which ascend within each run. Equal places must be in the same run. */
export async function* merged(runs: readonly Run[]): AsyncIterable<Placed> {
  const cursors = new Heap<Cursor>((a, b) => a.place - b.place);
  const resume = async (blocks: AsyncIterator<Placed>): Promise<void> => {
    const next = await blocks.next();
    if (!next.done) cursors.push(new Cursor(next.value, blocks));
  };
  for (const run of runs) await resume(run[Symbol.asyncIterator]());
  const output = new PlacedBatcher();
  for (let first = cursors.peek(); first; first = cursors.peek()) {
    // Sizes don't count here: a batch ends with the first block that does.
    const isFull = output.add(first.record, first.place, 0);
    if (first.advance()) {
      cursors.replace(first);
      if (isFull) yield output.take();
    } else {
      cursors.pop();
      yield output.take();
      await resume(first.laterBlocks);
    }
  }
}

class Cursor {
  place: number;
  #index = 0;

  constructor(
    private readonly block: Placed,
    readonly laterBlocks: AsyncIterator<Placed>,
  ) {
    this.place = block.places[0] as number;
  }

  get record(): unknown {
    return this.block.records[this.#index];
  }

  /** False at the block's end. */
  advance(): boolean {
    if (++this.#index === this.block.places.length) return false;
    this.place = this.block.places[this.#index] as number;
    return true;
  }
}
