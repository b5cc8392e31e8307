import { invariant } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import { Stragglers } from './stragglers.ts';
import type { TaskQueue } from './task-queue.ts';
import type { Job, Share, Task } from './types.ts';

/** The work on one stage, from when its input is first complete until it is finished or no job needs it any more. */
export class StageRun {
  readonly results = new Map<number, readonly Buffer[]>();
  readonly stragglers = new Stragglers();
  /** The jobs that fail if this stage does. */
  jobs: ReadonlySet<Job> = new Set();
  /** Goes up each time that the stage starts, or resumes after its input was recomputed. */
  attempt = 0;
  /** When the wait for an executor near the data began. */
  waitingSinceMs = 0;
  /** Of the task that last succeeded. */
  latestDurationMs = Number.POSITIVE_INFINITY;
  /** By the index of their share. Speculation gives a share a second task. */
  readonly #running = new Map<number, Set<Task>>();
  readonly #failures = new Map<number, number>();
  readonly #attemptsThatLostInput = new Set<number>();

  constructor(
    readonly stage: Stage,
    readonly shares: readonly Share[],
    readonly queue: TaskQueue,
  ) {}

  get tasksLeft(): number {
    return this.queue.size + this.#running.size;
  }

  get hasFailures(): boolean {
    return this.#failures.size > 0;
  }

  get runningTasks(): Task[] {
    return [...this.#running.values()].flatMap((tasks) => [...tasks]);
  }

  /** The running tasks that have no twin. */
  get loneTasks(): Task[] {
    return [...this.#running.values()].flatMap((tasks) => (tasks.size === 1 ? [...tasks] : []));
  }

  shareAt(index: number): Share {
    const share = this.shares[index];
    invariant(share, 'a task has no share');
    return share;
  }

  isRunning(task: Task): boolean {
    return this.#running.get(task.index)?.has(task) === true;
  }

  launched(task: Task): void {
    this.#running.getOrInsert(task.index, new Set()).add(task);
  }

  /** Returns its twins, which are no longer wanted. */
  succeeded(task: Task, durationMs: number): Task[] {
    const twins = [...(this.#running.get(task.index) ?? [])].filter((other) => other !== task);
    this.#running.delete(task.index);
    this.latestDurationMs = durationMs;
    this.stragglers.noteSuccess(durationMs);
    return twins;
  }

  /** Its share waits for a core again, unless a twin is still at it. */
  requeue(task: Task): void {
    const tasks = this.#running.get(task.index);
    tasks?.delete(task);
    if (tasks?.size) return;
    this.#running.delete(task.index);
    this.queue.add(task.index);
  }

  /** Returns how often the task's share has failed now. */
  countFailure({ index }: Task): number {
    const failures = (this.#failures.get(index) ?? 0) + 1;
    this.#failures.set(index, failures);
    return failures;
  }

  /** Returns how many attempts have lost input now. All tasks of one attempt count as one. */
  countLostInput({ attempt }: Task): number {
    return this.#attemptsThatLostInput.add(attempt).size;
  }
}
