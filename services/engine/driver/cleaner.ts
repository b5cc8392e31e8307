import type { Dataset, Stage } from '../dataset.ts';
import type { JobRunner } from './job-runner.ts';
import type { Keeper } from './keeper.ts';

/** Frees shuffle files and persisted partitions that no RDD leads to any more. The garbage collector tells which. */
export class Cleaner {
  readonly #watched = new WeakSet<Dataset>();

  constructor(
    private readonly keeper: Keeper,
    private runner: JobRunner | undefined,
  ) {}

  watchShuffle(stage: Stage): void {
    const { id } = stage.info;
    this.keeper.afterCollection(stage, () => this.runner?.forgetStage(id));
  }

  watchPersisted(dataset: Dataset): void {
    if (this.#watched.has(dataset)) return;
    this.#watched.add(dataset);
    const { id } = dataset;
    this.keeper.afterCollection(dataset, () => this.runner?.unpersist(id));
  }

  /** A stopped context has nobody left to tell. */
  close(): void {
    this.runner = undefined;
  }
}
