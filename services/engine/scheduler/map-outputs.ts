import { invariant } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import type { Segment } from '../plan.ts';
import type { Executor, Share, Slice, Task } from './types.ts';

/** It names its stage by id, so that a stage which no RDD leads to any more can be collected. */
export type Output = Readonly<{
  taskId: number;
  stageId: number;
  index: number;
  executor: Executor;
  ends: readonly number[];
}>;

/** A stage is cut once only, so that output which is computed again fits beside the output that is left. */
type Shuffle = Readonly<{ shares: readonly Share[]; outputs: Map<number, Output> }>;

/** Which executor has which part of each stage's shuffled output. It outlives jobs, so later ones reuse it. */
export class MapOutputs {
  readonly #byStageId = new Map<number, Shuffle>();
  readonly #byTaskId = new Map<number, Output>();
  readonly #byExecutor = new Map<Executor, Set<Output>>();

  sharesOf({ info }: Stage, cut: () => readonly Share[]): readonly Share[] {
    return this.#byStageId.getOrInsertComputed(info.id, () => ({ shares: cut(), outputs: new Map() })).shares;
  }

  add({ id: taskId, stage, index, executor }: Task, ends: readonly number[]): void {
    const output = { taskId, stageId: stage.info.id, index, executor, ends };
    this.#byStageId.get(output.stageId)?.outputs.set(index, output);
    this.#byExecutor.getOrInsert(executor, new Set()).add(output);
    this.#byTaskId.set(taskId, output);
  }

  has({ info }: Stage, index: number): boolean {
    return this.#byStageId.get(info.id)?.outputs.has(index) === true;
  }

  on(executor: Executor): Output[] {
    return [...(this.#byExecutor.get(executor) ?? [])];
  }

  /** Returns what was there. */
  dropAllOn(executor: Executor): Output[] {
    const dropped = this.on(executor);
    for (const output of dropped) this.#drop(output);
    this.#byExecutor.delete(executor);
    return dropped;
  }

  /** Returns what the stage had. */
  dropStage(stageId: number): Output[] {
    const dropped = [...(this.#byStageId.get(stageId)?.outputs.values() ?? [])];
    for (const output of dropped) this.#drop(output);
    this.#byStageId.delete(stageId);
    return dropped;
  }

  /** Undefined once that task's output has been dropped. */
  holderOf(taskId: number): Executor | undefined {
    return this.#byTaskId.get(taskId)?.executor;
  }

  isComplete({ info, dataset }: Stage): boolean {
    const shuffle = this.#byStageId.get(info.id);
    return shuffle ? shuffle.outputs.size === shuffle.shares.length : dataset.partitionCount === 0;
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
    for (const { taskId, executor, ends } of slice?.stage === stage ? all.slice(slice.from, slice.to) : all) {
      const { info, address } = executor;
      const start = ends[partition - 1] ?? 0;
      const end = ends[partition] ?? start;
      if (end > start) segments.push({ executorId: info.id, address, taskId, start, end });
    }
    return segments;
  }

  #drop(output: Output): void {
    this.#byStageId.get(output.stageId)?.outputs.delete(output.index);
    this.#byExecutor.get(output.executor)?.delete(output);
    this.#byTaskId.delete(output.taskId);
  }

  #outputsOf({ info }: Stage): Output[] {
    const { shares = [], outputs } = this.#byStageId.get(info.id) ?? {};
    return shares.map((_, index) => {
      const output = outputs?.get(index);
      invariant(output, 'a stage was started before its input was complete');
      return output;
    });
  }
}
