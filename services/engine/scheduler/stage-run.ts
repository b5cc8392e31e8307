import type { Stage } from '../dataset.ts';
import type { TaskQueue } from './task-queue.ts';
import type { Job, Task } from './types.ts';

/** The work on one stage, from when a job first needs it until it is finished or no job needs it any more. */
export class StageRun {
  /** Each with the attempt that launched it. */
  readonly running = new Map<Task, number>();
  readonly results = new Map<number, readonly Buffer[]>();
  /** The jobs that fail if this stage does. */
  readonly jobs = new Set<Job>();
  /** Goes up each time that the stage starts, or resumes after its input was recomputed. */
  attempt = 0;
  /** When the wait for an executor near the data began. */
  waitingSinceMs = 0;
  readonly #failures = new Map<number, number>();
  readonly #attemptsThatLostInput = new Set<number>();

  constructor(
    readonly stage: Stage,
    readonly queue: TaskQueue,
  ) {}

  get tasksLeft(): number {
    return this.queue.size + this.running.size;
  }

  /** Returns how often the partition has failed now. */
  countFailure(partition: number): number {
    const failures = (this.#failures.get(partition) ?? 0) + 1;
    this.#failures.set(partition, failures);
    return failures;
  }

  /** Returns how many attempts have lost input now. All tasks of one attempt count as one. */
  countLostInput(attempt: number): number {
    return this.#attemptsThatLostInput.add(attempt).size;
  }
}
