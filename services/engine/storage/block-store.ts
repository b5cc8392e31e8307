import { posix } from 'node:path';
import type { Host } from '../../../shared/host/host.ts';
import type { Evictor, MemoryBudget } from '../memory/budget.ts';
import { type Extent, SpillFile } from '../memory/spill-file.ts';
import type { BlockId } from '../plan.ts';
import type { Storage } from './level.ts';

/** One persisted partition: encoded records, in pieces that are each in memory or in the block's file. */
type Block = {
  readonly id: BlockId;
  mayUseDisk: boolean;
  readonly pieces: (Buffer | Extent)[];
  /** What it takes of the budget. */
  memoryBytes: number;
  file?: Promise<SpillFile>;
  readers: number;
};

/** Either the block is stored, or these are its first pieces, and the rest are still in the input. */
export type Admission = Readonly<{ isStored: true } | { isStored: false; taken: Buffer[] }>;

/** The persisted partitions on one executor. When memory is short, the one that was used longest ago goes. */
export class BlockStore implements Evictor {
  /** Least recently used first. */
  readonly #blocks = new Map<string, Block>();
  #fileCount = 0;

  constructor(
    private readonly host: Host,
    private readonly folder: string,
    private readonly budget: MemoryBudget,
    private readonly onDropped: (id: BlockId) => void,
  ) {}

  has(id: BlockId): boolean {
    return this.#blocks.has(keyOf(id));
  }

  async add(id: BlockId, storage: Storage, pieces: AsyncIterator<Buffer>): Promise<Admission> {
    const block: Block = { id, mayUseDisk: storage.disk, pieces: [], memoryBytes: 0, readers: 0 };
    try {
      for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
        block.pieces.push(next.value);
        if (storage.memory && !block.file && this.#makeRoom(block, next.value.length)) continue;
        if (!storage.disk) return { isStored: false, taken: block.pieces.filter(Buffer.isBuffer) };
        await this.#moveToDisk(block);
      }
      // Another task may have been quicker.
      if (!this.has(id)) this.#blocks.set(keyOf(id), block);
      return { isStored: true };
    } finally {
      if (this.#blocks.get(keyOf(id)) !== block) this.#release(block);
    }
  }

  /** The block is safe from eviction while it is read. */
  async *read(id: BlockId, first = 0): AsyncIterable<Buffer> {
    const block = this.#blocks.get(keyOf(id));
    if (!block) throw new Error(`Partition ${id.partition} of RDD ${id.datasetId} is no longer stored`);
    this.#blocks.delete(keyOf(id));
    this.#blocks.set(keyOf(id), block);
    block.readers++;
    try {
      for (let index = first; index < block.pieces.length; index++) {
        const piece = block.pieces[index] as Buffer | Extent;
        yield Buffer.isBuffer(piece) ? piece : await (await this.#fileOf(block)).read(piece);
      }
    } finally {
      block.readers--;
      if (this.#blocks.get(keyOf(id)) !== block) this.#release(block);
    }
  }

  /** Evicts nothing unless that frees enough. */
  evict(bytes: number, sparedDatasetId?: number): void {
    const victims: Block[] = [];
    let freedBytes = 0;
    for (const block of this.#blocks.values()) {
      if (freedBytes >= bytes) break;
      if (block.memoryBytes === 0 || block.readers > 0 || block.id.datasetId === sparedDatasetId) continue;
      victims.push(block);
      freedBytes += block.memoryBytes;
    }
    if (freedBytes < bytes) return;
    for (const block of victims) {
      if (block.mayUseDisk) this.#moveToDisk(block).catch(() => this.#drop(block));
      else this.#drop(block);
    }
  }

  /** Returns whether it was there. */
  discard(id: BlockId): boolean {
    const block = this.#blocks.get(keyOf(id));
    if (block) this.#drop(block);
    return block !== undefined;
  }

  pinDataset(datasetId: number): void {
    for (const block of this.#blocks.values()) if (block.id.datasetId === datasetId) block.mayUseDisk = true;
  }

  dropDataset(datasetId: number): void {
    for (const block of this.#blocks.values()) if (block.id.datasetId === datasetId) this.#drop(block);
  }

  /** A dataset's partitions never push each other out: each pass would evict the ones that the next reads first. */
  #makeRoom(block: Block, bytes: number): boolean {
    if (bytes > this.budget.freeBytes) this.evict(bytes - this.budget.freeBytes, block.id.datasetId);
    if (bytes > this.budget.freeBytes) return false;
    this.budget.storageBytes += bytes;
    block.memoryBytes += bytes;
    return true;
  }

  /** The budget is free at once, since whoever needs it can't wait. Each piece stays readable throughout. */
  async #moveToDisk(block: Block): Promise<void> {
    this.#freeMemory(block);
    const file = await this.#fileOf(block);
    for (let index = block.pieces.length - 1; index >= 0; index--) {
      const piece = block.pieces[index];
      if (!Buffer.isBuffer(piece)) break;
      block.pieces[index] = await file.append(piece);
    }
  }

  #fileOf(block: Block): Promise<SpillFile> {
    block.file ??= SpillFile.create(this.host.disk, posix.join(this.folder, `block-${this.#fileCount++}`));
    return block.file;
  }

  #drop(block: Block): void {
    if (this.#blocks.get(keyOf(block.id)) !== block) return;
    this.#blocks.delete(keyOf(block.id));
    this.#release(block);
    this.onDropped(block.id);
  }

  #release(block: Block): void {
    this.#freeMemory(block);
    if (block.readers > 0) return;
    block.file
      ?.then((file) => file.close())
      .catch((err) => this.host.log.warn({ err }, 'could not close a block'));
  }

  #freeMemory(block: Block): void {
    this.budget.storageBytes -= block.memoryBytes;
    block.memoryBytes = 0;
  }
}

function keyOf({ datasetId, partition }: BlockId): string {
  return `${datasetId}/${partition}`;
}
