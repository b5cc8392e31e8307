import { posix } from 'node:path';
import type { Disk } from '../../../shared/host/host.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batches, Partitioner, Segment } from '../plan.ts';
import { ShuffleWriter } from './writer.ts';

/** Reading this much from the page cache costs less than handing the work to another thread. */
const INLINE_READ_BYTES = 32 * 1024;

export type FileRange = Pick<Segment, 'taskId' | 'start' | 'end'>;

/**
 * The map outputs of one executor: a file for each task, with its partitions back to back.
 * The driver keeps the offsets. Nothing is synced, since lost output is computed again.
 */
export class ShuffleFiles {
  constructor(
    private readonly disk: Disk,
    private readonly folder: string,
  ) {}

  /** Returns the offset at which each partition ends. */
  async write(
    taskId: number,
    pairs: Batches,
    partitioner: Partitioner,
    memory: TaskMemory,
  ): Promise<number[]> {
    const writer = new ShuffleWriter(partitioner, memory);
    for await (const batch of pairs) await writer.add(batch);
    const file = await this.disk.open(this.#pathOf(taskId), 'create');
    return writer.finish(file).finally(() => file.close());
  }

  async read(ranges: readonly FileRange[]): Promise<Buffer[]> {
    const pieces: Buffer[] = [];
    for (const range of ranges) pieces.push(await this.#readOne(range));
    return pieces;
  }

  async remove(taskIds: readonly number[]): Promise<void> {
    for (const taskId of taskIds) await this.disk.remove(this.#pathOf(taskId));
  }

  async #readOne({ taskId, start, end }: FileRange): Promise<Buffer> {
    const path = this.#pathOf(taskId);
    const length = end - start;
    const file = await this.disk.open(path, 'read');
    try {
      const bytes =
        length <= INLINE_READ_BYTES ? file.readNow(start, length) : await file.read(start, length);
      if (bytes.length < length) throw new Error(`${path} ends before byte ${end}`);
      return bytes;
    } finally {
      await file.close();
    }
  }

  #pathOf(taskId: number): string {
    return posix.join(this.folder, `task-${taskId}`);
  }
}
