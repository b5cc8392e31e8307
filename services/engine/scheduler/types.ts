import type { Address } from '../../../shared/host/host.ts';
import type { Stage } from '../dataset.ts';
import type { EngineEvent, ExecutorInfo } from '../events.ts';
import type { BlockId, Recipe } from '../plan.ts';

/** A wish for some partitions of a stage, which belongs to this job alone. */
export type Job = Readonly<{ stage: Stage; partitions: readonly number[] }>;

export type Executor = Readonly<{ info: ExecutorInfo; address: Address }>;

/** What one task computes: some neighbouring partitions, or a slice of one. */
export type Share = Readonly<{ partitions: readonly [number, ...number[]]; slice?: Slice }>;

/** Only what these tasks of an earlier stage have shuffled, up to but without `to`. */
export type Slice = Readonly<{ stage: Stage; from: number; to: number }>;

/** One attempt at one share. Its id is never used again. */
export type Task = Readonly<{
  id: number;
  stage: Stage;
  /** Of its share, among the stage's. */
  index: number;
  /** The first of its share. */
  partition: number;
  executor: Executor;
  /** The attempt at the stage that launched it. */
  attempt: number;
  startedMs: number;
}>;

export type Launch = Readonly<{ task: Task; recipe: Recipe }>;

export type Success = Readonly<{ durationMs: number; updates?: Buffer }> &
  /** `ends` is the offset at which each partition ends in the task's shuffle file. */
  (
    | Readonly<{ kind: 'shuffled'; ends: readonly number[] }>
    | Readonly<{ kind: 'returned'; encoded: readonly Buffer[] }>
  );

export type Outcome =
  | Success
  | Readonly<{ kind: 'failed'; reason: string }>
  /** The task was given back unstarted, because one before it in its hand took long. */
  | Readonly<{ kind: 'declined' }>
  /** A persisted partition was not where its recipe said. */
  | Readonly<{ kind: 'misled'; reason: string }>
  /** The output of the task with id `sourceTaskId` could not be read. */
  | Readonly<{ kind: 'fetchFailed'; sourceTaskId: number; reason: string }>;

export type SchedulerEvent =
  | Readonly<{ kind: 'jobSubmitted'; job: Job }>
  | Readonly<{ kind: 'jobCancelled'; job: Job; reason: string }>
  | Readonly<{ kind: 'executorAdded'; executor: Executor }>
  | Readonly<{ kind: 'executorLost'; executor: Executor; reason: string }>
  | Readonly<{ kind: 'executorReleased'; executor: Executor }>
  | Readonly<{ kind: 'taskEnded'; task: Task; outcome: Outcome }>
  | Readonly<{ kind: 'blockChanged'; block: BlockId; executor: Executor; isHeld: boolean }>
  | Readonly<{ kind: 'unpersisted'; datasetId: number }>
  /** No job can ever need its output again. */
  | Readonly<{ kind: 'stageForgotten'; stageId: number }>
  | Readonly<{ kind: 'alarm' }>;

export type Effect =
  /** A hand is what one core gets at once, and runs in order. */
  | Readonly<{ kind: 'launch'; executor: Executor; hand: readonly Launch[] }>
  /** The task keeps its core until it has ended. */
  | Readonly<{ kind: 'cancel'; task: Task }>
  /** Nobody will read the shuffle files of these tasks. */
  | Readonly<{ kind: 'removeOutputs'; executor: Executor; taskIds: number[] }>
  /** What an accepted task added to accumulators. */
  | Readonly<{ kind: 'accumulate'; task: Task; updates: Buffer }>
  /** `encoded` has the records of all of the job's partitions, in their order. */
  | Readonly<{ kind: 'finishJob'; job: Job; encoded: readonly Buffer[] }>
  | Readonly<{ kind: 'failJob'; job: Job; reason: string }>
  /** Replaces the alarm that was set before. */
  | Readonly<{ kind: 'setAlarm'; atMs: number }>
  | Readonly<{ kind: 'announce'; event: EngineEvent }>;

export type Limits = Readonly<{
  /** How long a stage holds tasks back for an executor near their data. */
  localityWaitMs: number;
  maxTaskFailures: number;
  /** How many attempts at a stage may end in lost input. */
  maxStageAttempts: number;
  speculation?: Speculation;
  adaptation?: Adaptation;
}>;

/** Once a `quantile` of a stage's tasks is done, one that takes `multiplier` times their median gets a twin. */
export type Speculation = Readonly<{ quantile: number; multiplier: number; minRuntimeMs: number }>;

export type Adaptation = Readonly<{
  /** The most cores that the application may come to have. */
  cores: number;
  advisoryBytes: number;
  /** A partition is skewed when it is larger than the threshold, and so many times larger than the median. */
  skewThresholdBytes: number;
  skewFactor: number;
}>;
