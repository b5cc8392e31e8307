import { estimateBytes } from '../../memory/size.ts';
import type { Extent, SpillFile } from '../../memory/spill-file.ts';
import type { Lease, TaskMemory } from '../../memory/task-memory.ts';
import type { Batch, Batches } from '../../plan.ts';
import { decodeBatch, encodeBatch } from '../../records/codec.ts';
import { type Columns, columnsOf } from '../../records/keys.ts';

/** Keys and values apart, since the pairs themselves would be most of what the garbage collector has to move. */
type Held = Columns & Readonly<{ sizeBytes: number }>;

/** Pairs that can be read ahead, to count them, before they are read for good. */
export class Backlog {
  count = 0;
  readonly #unread: AsyncIterator<Batch>;
  readonly #lease: Lease;
  #heldBytes = 0;
  readonly #inMemory: Held[] = [];
  #overflow: Readonly<{ file: SpillFile; extents: Extent[] }> | undefined;

  constructor(
    input: Batches,
    private readonly memory: TaskMemory,
  ) {
    this.#unread = input[Symbol.asyncIterator]();
    this.#lease = memory.lease();
  }

  /** False at the input's end. */
  async readAhead(): Promise<boolean> {
    const next = await this.#unread.next();
    if (next.done) return false;
    const batch = next.value;
    this.count += batch.length;
    if (!this.#overflow && this.#hold(batch)) return true;
    this.#overflow ??= { file: await this.memory.spillFile(), extents: [] };
    this.#overflow.extents.push(await this.#overflow.file.append(encodeBatch(batch)));
    return true;
  }

  /** All the pairs, once. */
  async *pairs(): Batches {
    this.#inMemory.reverse();
    for (let columns = this.#inMemory.pop(); columns; columns = this.#inMemory.pop()) {
      const { keys, values, sizeBytes } = columns;
      this.#heldBytes -= sizeBytes;
      this.#lease.resize(this.#heldBytes);
      yield keys.map((key, index) => [key, values[index]]);
    }
    if (this.#overflow) {
      const { file, extents } = this.#overflow;
      for (const extent of extents) yield decodeBatch(await file.read(extent));
      await file.close();
    }
    yield* { [Symbol.asyncIterator]: () => this.#unread };
  }

  async close(): Promise<void> {
    this.#lease.resize(0);
    await this.#unread.return?.();
  }

  #hold(batch: Batch): boolean {
    const { keys, values } = columnsOf(batch);
    const sizeBytes = estimateBytes(keys) + estimateBytes(values);
    if (!this.#lease.resize(this.#heldBytes + sizeBytes)) return false;
    this.#heldBytes += sizeBytes;
    this.#inMemory.push({ keys, values, sizeBytes });
    return true;
  }
}
