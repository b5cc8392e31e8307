import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Operator, Partitioner, Step, Transform } from '../plan.ts';
import { type Place, withinPayloadLimit } from '../protocol.ts';
import { encodeRecords } from '../records/codec.ts';
import type { Partitions, Stage } from '../scheduler/types.ts';
import type { EngineSettings } from '../settings.ts';
import { partitionCountOf } from '../shuffle/partitioner.ts';

/** An RDD whose partitions are known: where each gets its input, and what is then done with it. */
export type Dataset = Readonly<{ partitions: Partitions; operator: Operator }>;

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
  /** A stage that shuffles the dataset's pairs. Its functions and their variables are captured now. */
  stage(name: string, dataset: Dataset, partitioner: Partitioner): Stage;
  /** Runs a job, and returns the records of all partitions, or of `only` some, in order. */
  run(name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]>;
}

export function reading(partitions: Partitions): Dataset {
  return { partitions, operator: { kind: 'read' } };
}

export function transformed({ partitions, operator }: Dataset, transform: Transform): Dataset {
  return { partitions, operator: { ...transform, from: operator } };
}

/** Joins the run of steps that the dataset ends in, if it does. */
export function withStep(dataset: Dataset, step: Step): Dataset {
  const { partitions, operator } = dataset;
  if (operator.kind !== 'steps') return transformed(dataset, { kind: 'steps', steps: [step] });
  return { partitions, operator: { ...operator, steps: [...operator.steps, step] } };
}

/** The same pairs, each in the partition that its key belongs to. This is where one stage ends. */
export function shuffled(engine: Engine, name: string, pairs: Dataset, partitioner: Partitioner): Dataset {
  const stage = engine.stage(name, pairs, partitioner);
  return reading({
    count: partitionCountOf(partitioner),
    parents: [stage],
    inputOf: (partition, findSegments) => ({ kind: 'shuffle', segments: findSegments(stage, partition) }),
    preferredHosts: () => [],
  });
}

/** Takes a snapshot, so the caller may go on to change the records. */
export function sliced(records: readonly unknown[], count: number): Dataset {
  const edge = (index: number): number => Math.floor((index * records.length) / count);
  const slices = Array.from({ length: count }, (_, index) => {
    const encoded = encodeRecords(records.slice(edge(index), edge(index + 1)));
    return withinPayloadLimit(encoded, 'A slice of parallelize', 'Ask for more slices.');
  });
  return reading({
    count,
    parents: [],
    inputOf: (partition) => ({ kind: 'records', encoded: itemAt(slices, partition) }),
    preferredHosts: () => [],
  });
}

export function itemAt<T>(items: readonly T[], partition: number): T {
  const item = items[partition];
  if (item === undefined) throw new RangeError(`There is no partition ${partition}`);
  return item;
}
