import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Dataset, Stage } from '../dataset.ts';
import type { Partitioner } from '../plan.ts';
import type { Place } from '../protocol.ts';
import type { EngineSettings } from '../settings.ts';

/** What an API needs of the driver. */
export interface Engine {
  readonly hdfs: HdfsClient;
  readonly settings: EngineSettings;
  /** Runs one of the user's actions. The context does not finish stopping before it has settled. */
  perform<T>(action: () => Promise<T>): Promise<T>;
  /** Says where input lies, so that executors start near it. */
  expectRead(places: readonly Place[], sizeBytes: number): void;
  /** A file name that nobody else uses. */
  uniqueName(): string;
  randomSeed(): number;
  nextDatasetId(): number;
  /** A stage that shuffles the dataset's pairs. Its functions and their variables are captured now. */
  stage(name: string, dataset: Dataset, partitioner: Partitioner): Stage;
  /** Runs a job, and returns the records of all partitions, or of `only` some, in order. */
  run(name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]>;
}
