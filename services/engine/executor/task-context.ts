import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Segment } from '../plan.ts';
import type { Persistence, Storing } from '../storage/persistence.ts';
import type { LoadedPlan } from './loaded-plan.ts';

/** What one attempt at one partition has to work with. */
export interface TaskContext {
  readonly taskId: number;
  readonly plan: LoadedPlan;
  readonly hdfs: HdfsClient;
  readonly memory: TaskMemory;
  readonly persistence: Persistence;
  /** The partitions that it has set out to persist. */
  readonly stored: Storing[];
  fetch(segments: readonly Segment[]): AsyncIterable<Buffer>;
  /** Awaited between batches. It lets the executor serve its peers, and throws once the task is cancelled. */
  breathe(): Promise<void>;
}
