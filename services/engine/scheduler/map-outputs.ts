import { invariant } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import type { Segment } from '../plan.ts';
import type { Executor, Task } from './types.ts';

type Output = Readonly<{ task: Task; ends: readonly number[] }>;

/** Which executor has which part of each stage's shuffled output. It outlives jobs, so later ones reuse it. */
export class MapOutputs {
  readonly #byStage = new Map<Stage, Map<number, Output>>();
  readonly #producers = new Map<number, Task>();
  readonly #byExecutor = new Map<Executor, Set<Task>>();

  add(task: Task, ends: readonly number[]): void {
    const { id, stage, partition, executor } = task;
    this.#byStage.set(stage, (this.#byStage.get(stage) ?? new Map()).set(partition, { task, ends }));
    this.#byExecutor.set(executor, (this.#byExecutor.get(executor) ?? new Set<Task>()).add(task));
    this.#producers.set(id, task);
  }

  /** Returns the tasks whose output was there. */
  dropAllOn(executor: Executor): Task[] {
    const tasks = [...(this.#byExecutor.get(executor) ?? [])];
    this.#byExecutor.delete(executor);
    for (const { id, stage, partition } of tasks) {
      this.#byStage.get(stage)?.delete(partition);
      this.#producers.delete(id);
    }
    return tasks;
  }

  /** Undefined once that task's output has been dropped. */
  holderOf(taskId: number): Executor | undefined {
    return this.#producers.get(taskId)?.executor;
  }

  isComplete(stage: Stage): boolean {
    return (this.#byStage.get(stage)?.size ?? 0) === stage.dataset.partitionCount;
  }

  missing(stage: Stage): number[] {
    const outputs = this.#byStage.get(stage);
    return [...Array(stage.dataset.partitionCount).keys()].filter((partition) => !outputs?.has(partition));
  }

  /** In the order of the stage's own partitions, leaving out those that have nothing for this one. */
  segments(stage: Stage, partition: number): Segment[] {
    const outputs = this.#byStage.get(stage);
    const segments: Segment[] = [];
    for (let source = 0; source < stage.dataset.partitionCount; source++) {
      const output = outputs?.get(source);
      invariant(output, 'a task was launched before its input was complete');
      const { id: taskId, executor } = output.task;
      const start = output.ends[partition - 1] ?? 0;
      const end = output.ends[partition] ?? start;
      if (end > start)
        segments.push({ executorId: executor.info.id, address: executor.address, taskId, start, end });
    }
    return segments;
  }
}
