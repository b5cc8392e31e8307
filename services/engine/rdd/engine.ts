import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Dataset, Stage } from '../dataset.ts';
import type { Partitioner } from '../plan.ts';
import type { Place } from '../protocol.ts';
import type { EngineSettings } from '../settings.ts';

/** What an API needs of the driver at any time. */
export interface Session {
  readonly checkpoints: Checkpointer;
  /** Runs one of the user's actions. The context does not finish stopping before it has settled. */
  perform<T>(action: (engine: Engine) => Promise<T>): Promise<T>;
  /** Frees what executors have stored of the dataset. */
  unpersist(dataset: Dataset): void;
  randomSeed(): number;
}

/** What one action works with. Its jobs are cancelled together. */
export interface Engine {
  readonly hdfs: HdfsClient;
  readonly settings: EngineSettings;
  /** Says where input lies, so that executors start near it. */
  expectRead(places: readonly Place[], sizeBytes: number): void;
  /** A file name that nobody else uses. */
  uniqueName(): string;
  nextDatasetId(): number;
  /** A stage that shuffles the dataset's pairs. Its functions and their variables are captured now. */
  stage(name: string, dataset: Dataset, partitioner?: Partitioner): Stage;
  /** Runs a job, and returns the records of all partitions, or of `only` some ascending ones, in order. */
  run(name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]>;
}

export interface Checkpointer {
  /** The context's own folder for reliable checkpoints, once the user has said where. */
  readonly root: string | undefined;
  /** Without a root, the checkpoint is a local one. */
  request(dataset: Dataset, root: string | undefined): void;
  writtenFor(dataset: Dataset): Readonly<{ folder: string | undefined }> | undefined;
}
