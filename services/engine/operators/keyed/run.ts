import { Heap } from 'heap-js';
import { RecordGauge } from '../../memory/gauge.ts';
import type { Extent, SpillFile } from '../../memory/spill-file.ts';
import { decodeBatch, encodeBatch } from '../../records/codec.ts';
import { type Placed, PlacedBatcher } from './placed.ts';

/** Small, since a block of each of many runs is in memory at once. */
const BLOCK_BYTES = 128 * 1024;
const PLACE_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** The places, and after them the records. */
type Block = Extent & Readonly<{ recordCount: number; firstPlace: number }>;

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
    // In a block of its own, a large record is read only when its turn has come.
    if (sizeBytes >= BLOCK_BYTES) this.#endBlock();
    if (this.#batcher.add(record, place, sizeBytes)) this.#endBlock();
  }

  addAll({ records, places }: Placed): Promise<void> {
    for (let index = 0; index < records.length; index++) this.add(records[index], places[index] as number);
    return this.flush();
  }

  /** Writes the blocks that are full. */
  async flush(): Promise<void> {
    for (const { records, places } of this.#unwritten.splice(0)) {
      const bytes = Buffer.concat([new Uint8Array(new Float64Array(places).buffer), encodeBatch(records)]);
      this.#blocks.push({
        ...(await this.file.append(bytes)),
        recordCount: records.length,
        firstPlace: places[0] as number,
      });
    }
  }

  async finish(): Promise<void> {
    this.#endBlock();
    await this.flush();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Placed> {
    for (const index of this.#blocks.keys()) yield await this.read(index);
  }

  async read(blockIndex: number): Promise<Placed> {
    const block = this.#blocks[blockIndex] as Block;
    return decode(await this.file.read(block), block);
  }

  *readNow(): Iterable<Placed> {
    for (const block of this.#blocks) yield decode(this.file.readNow(block), block);
  }

  /** Infinite past the last block. */
  firstPlaceOf(blockIndex: number): number {
    return this.#blocks[blockIndex]?.firstPlace ?? Number.POSITIVE_INFINITY;
  }

  #endBlock(): void {
    const block = this.#batcher.take();
    if (block.records.length > 0) this.#unwritten.push(block);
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
  for (const run of runs) cursors.push(new Cursor(run));
  const output = new PlacedBatcher();
  for (let first = cursors.peek(); first && Number.isFinite(first.place); first = cursors.peek()) {
    if (!first.hasBlock) await first.readBlock();
    // Sizes don't count here: a batch ends with the first block that does.
    const isFull = output.add(first.record, first.place, 0);
    first.advance();
    cursors.replace(first);
    if (isFull || !first.hasBlock) yield output.take();
  }
}

/** Reads a block only when its first record is due, or there would be a large record of every run in memory. */
class Cursor {
  place: number;
  #block: Placed | undefined;
  #blocksRead = 0;
  #index = 0;

  constructor(private readonly run: Run) {
    this.place = run.firstPlaceOf(0);
  }

  get hasBlock(): boolean {
    return this.#block !== undefined;
  }

  get record(): unknown {
    return this.#block?.records[this.#index];
  }

  async readBlock(): Promise<void> {
    this.#block = await this.run.read(this.#blocksRead++);
    this.#index = 0;
  }

  advance(): void {
    const next = this.#block?.places[++this.#index];
    if (next === undefined) this.#block = undefined;
    this.place = next ?? this.run.firstPlaceOf(this.#blocksRead);
  }
}
