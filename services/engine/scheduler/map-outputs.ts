import { invariant } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import type { Segment } from '../plan.ts';
import type { Executor, Share, Slice, Task } from './types.ts';

type Output = Readonly<{ task: Task; ends: readonly number[] }>;

/** A stage is cut once only, so that output which is computed again fits beside the output that is left. */
type Shuffle = Readonly<{ shares: readonly Share[]; outputs: Map<number, Output> }>;

/** Which executor has which part of each stage's shuffled output. It outlives jobs, so later ones reuse it. */
export class MapOutputs {
  readonly #shuffles = new Map<Stage, Shuffle>();
  readonly #producers = new Map<number, Task>();
  readonly #byExecutor = new Map<Executor, Set<Task>>();

  sharesOf(stage: Stage, cut: () => readonly Share[]): readonly Share[] {
    const shuffle = this.#shuffles.get(stage) ?? { shares: cut(), outputs: new Map() };
    this.#shuffles.set(stage, shuffle);
    return shuffle.shares;
  }

  add(task: Task, ends: readonly number[]): void {
    const { id, stage, index, executor } = task;
    this.#shuffles.get(stage)?.outputs.set(index, { task, ends });
    this.#byExecutor.set(executor, (this.#byExecutor.get(executor) ?? new Set<Task>()).add(task));
    this.#producers.set(id, task);
  }

  has(stage: Stage, index: number): boolean {
    return this.#shuffles.get(stage)?.outputs.has(index) === true;
  }

  /** The tasks whose output is there. */
  on(executor: Executor): Task[] {
    return [...(this.#byExecutor.get(executor) ?? [])];
  }

  /** Returns the tasks whose output was there. */
  dropAllOn(executor: Executor): Task[] {
    const tasks = this.on(executor);
    this.#byExecutor.delete(executor);
    for (const { id, stage, index } of tasks) {
      this.#shuffles.get(stage)?.outputs.delete(index);
      this.#producers.delete(id);
    }
    return tasks;
  }

  /** Undefined once that task's output has been dropped. */
  holderOf(taskId: number): Executor | undefined {
    return this.#producers.get(taskId)?.executor;
  }

  isComplete(stage: Stage): boolean {
    const shuffle = this.#shuffles.get(stage);
    return shuffle ? shuffle.outputs.size === shuffle.shares.length : stage.dataset.partitionCount === 0;
  }

  sizeOf(stage: Stage, partition: number): number {
    return this.sizesByShare(stage, partition).reduce((sum, size) => sum + size, 0);
  }

  sizesByShare(stage: Stage, partition: number): number[] {
    return this.#outputsOf(stage).map(({ ends }) => (ends[partition] ?? 0) - (ends[partition - 1] ?? 0));
  }

  /** In the order of the stage's own tasks, leaving out those that have nothing for this partition. */
  segments(stage: Stage, partition: number, slice: Slice | undefined): Segment[] {
    const all = this.#outputsOf(stage);
    const segments: Segment[] = [];
    for (const { task, ends } of slice?.stage === stage ? all.slice(slice.from, slice.to) : all) {
      const { info, address } = task.executor;
      const start = ends[partition - 1] ?? 0;
      const end = ends[partition] ?? start;
      if (end > start) segments.push({ executorId: info.id, address, taskId: task.id, start, end });
    }
    return segments;
  }

  #outputsOf(stage: Stage): Output[] {
    const { shares = [], outputs } = this.#shuffles.get(stage) ?? {};
    return shares.map((_, index) => {
      const output = outputs?.get(index);
      invariant(output, 'a stage was started before its input was complete');
      return output;
    });
  }
}
