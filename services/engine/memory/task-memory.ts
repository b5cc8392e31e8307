import { posix } from 'node:path';
import type { Disk } from '../../../shared/host/host.ts';
import type { MemoryBudget } from './budget.ts';
import { SpillFile } from './spill-file.ts';

/** The memory of one table or buffer. */
export interface Lease {
  /** Shrinking always succeeds. If growing fails, the holder must spill. */
  resize(bytes: number): boolean;
}

/** One task's part of the budget, and its spill files. All of it goes when the task ends, however it ends. */
export class TaskMemory {
  #heldBytes = 0;
  #spillsStarted = 0;
  readonly #spills: SpillFile[] = [];

  constructor(
    private readonly budget: MemoryBudget,
    private readonly disk: Disk,
    private readonly folder: string,
    private readonly taskId: number,
  ) {
    budget.runningTasks++;
  }

  get spilledBytes(): number {
    return this.#spills.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  }

  lease(): Lease {
    let leasedBytes = 0;
    return {
      resize: (bytes) => {
        const change = bytes - leasedBytes;
        if (change <= 0) this.budget.executionBytes += change;
        else if (!this.budget.takeForTask(change, this.#heldBytes)) return false;
        this.#heldBytes += change;
        leasedBytes = bytes;
        return true;
      },
    };
  }

  async spillFile(): Promise<SpillFile> {
    const name = `spill-${this.taskId}-${this.#spillsStarted++}`;
    const spill = await SpillFile.create(this.disk, posix.join(this.folder, name));
    this.#spills.push(spill);
    return spill;
  }

  async close(): Promise<void> {
    this.budget.executionBytes -= this.#heldBytes;
    this.budget.runningTasks--;
    await Promise.all(this.#spills.map((spill) => spill.close()));
  }
}
