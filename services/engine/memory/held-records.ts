import type { Batch, Batches } from '../plan.ts';
import { decodeBatch, encodeBatch } from '../records/codec.ts';
import { estimateBytes } from './size.ts';
import type { Extent, SpillFile } from './spill-file.ts';
import type { Lease, TaskMemory } from './task-memory.ts';

/** Records that can be read again and again, without waiting: from memory as far as they fit, then from disk. */
export class HeldRecords implements Iterable<unknown> {
  readonly #lease: Lease;
  #inMemory: Batch[] = [];
  #heldBytes = 0;
  #overflow: Readonly<{ file: SpillFile; extents: Extent[] }> | undefined;

  static async of(input: Batches, memory: TaskMemory): Promise<HeldRecords> {
    const records = new HeldRecords(memory);
    for await (const batch of input) await records.#add(batch);
    return records;
  }

  private constructor(private readonly memory: TaskMemory) {
    this.#lease = memory.lease();
  }

  *[Symbol.iterator](): IterableIterator<unknown> {
    for (const batch of this.#inMemory) yield* batch;
    if (!this.#overflow) return;
    const { file, extents } = this.#overflow;
    for (const extent of extents) yield* decodeBatch(file.readNow(extent));
  }

  async release(): Promise<void> {
    this.#inMemory = [];
    this.#lease.resize(0);
    await this.#overflow?.file.close();
  }

  async #add(batch: Batch): Promise<void> {
    if (!this.#overflow) {
      this.#heldBytes += estimateBytes(batch);
      if (this.#lease.resize(this.#heldBytes)) return void this.#inMemory.push(batch);
      this.#overflow = { file: await this.memory.spillFile(), extents: [] };
    }
    this.#overflow.extents.push(await this.#overflow.file.append(encodeBatch(batch)));
  }
}
