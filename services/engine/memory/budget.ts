import type { EngineSettings } from '../settings.ts';

/** For the program itself, and the batches on their way between operators. */
const RESERVED_MB = 32;

/** Holds memory that can be taken back: the cached partitions. */
export interface Evictor {
  /** Gives back at least so much, if it has that. */
  evict(bytes: number): void;
}

/** An executor's one budget. Execution and storage each use what the other leaves, and execution can evict. */
export class MemoryBudget {
  executionBytes = 0;
  storageBytes = 0;
  runningTasks = 0;
  evictor: Evictor | undefined;

  /** Storage up to `protectedBytes` is never evicted for execution. */
  constructor(
    readonly totalBytes: number,
    private readonly protectedBytes: number,
  ) {}

  get freeBytes(): number {
    return this.totalBytes - this.executionBytes - this.storageBytes;
  }

  /** Grants all or nothing. No task gets more than an even share of what execution can have. */
  takeForTask(bytes: number, heldBytes: number): boolean {
    const reachBytes = this.totalBytes - Math.min(this.storageBytes, this.protectedBytes);
    if (heldBytes + bytes > reachBytes / this.runningTasks || this.executionBytes + bytes > reachBytes)
      return false;
    if (bytes > this.freeBytes) this.evictor?.evict(bytes - this.freeBytes);
    if (bytes > this.freeBytes) return false;
    this.executionBytes += bytes;
    return true;
  }
}

export function budgetOf({
  executorMemoryMb,
  memoryFraction,
  storageFraction,
}: EngineSettings): MemoryBudget {
  const totalBytes = Math.max(executorMemoryMb - RESERVED_MB, 1) * memoryFraction * 2 ** 20;
  return new MemoryBudget(totalBytes, totalBytes * storageFraction);
}
