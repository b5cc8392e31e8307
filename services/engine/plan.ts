// What the driver asks of executors. Every API, RDDs included, compiles to these few forms.
import type { Address } from '../../shared/host/host.ts';
import type { Storage } from './storage/level.ts';

/** Records move between operators some at a time. A batch belongs to whoever receives it. */
export type Batch = unknown[];
export type Batches = AsyncIterable<Batch>;
export type Pair = readonly [key: unknown, value: unknown];

/** Works on one record at a time. A run of steps is fused into one loop. */
export type Step =
  | { readonly kind: 'map' | 'filter' | 'keyBy' | 'mapValues'; f(record: unknown): unknown }
  | { readonly kind: 'flatMap' | 'flatMapValues'; f(record: unknown): Iterable<unknown> }
  /** `asKey` makes a pair whose key is the record. */
  | { readonly kind: 'keys' | 'values' | 'asKey' };

/** How values add up to a total. */
export type Aggregator =
  | { readonly kind: 'reduce'; merge(a: unknown, b: unknown): unknown }
  | (Adding & { readonly kind: 'fold'; readonly encodedZero: Buffer })
  | (Adding & { readonly kind: 'combine'; create(value: unknown): unknown })
  | { readonly kind: 'first' | 'count' | 'sum' | 'list' | 'stats' };

type Adding = { add(total: unknown, value: unknown): unknown; merge(a: unknown, b: unknown): unknown };

/** `partial` comes before a shuffle, and may give a key several totals. `final` merges those. `whole` is both. */
export type Phase = 'partial' | 'final' | 'whole';

/** What becomes of the values that the inputs have for one key. */
export type Meeting =
  | 'groupByKey'
  | 'cogroup'
  | 'join'
  | 'leftOuterJoin'
  | 'rightOuterJoin'
  | 'fullOuterJoin'
  | 'subtractByKey'
  | 'intersection';

/** Works on whole partitions. */
export type Transform =
  | { readonly kind: 'mapPartitions' | 'foreachPartition'; f(...inputs: Iterable<unknown>[]): unknown }
  | { readonly kind: 'mapPartitionsWithIndex'; f(index: number, input: Iterable<unknown>): unknown }
  | { readonly kind: 'foreach'; f(record: unknown): unknown }
  | { readonly kind: 'concat' | 'zip' | 'cartesian' | 'glom' }
  /** Pairs the records with numbers that go up by `stride`, from each partition's own start. */
  | { readonly kind: 'number'; readonly starts: readonly number[]; readonly stride: number }
  /** Keys the records with each of so many partitions in turn. */
  | { readonly kind: 'deal'; readonly partitionCount: number }
  /** Keeps the records whose random number is at least `from` and below `to`. */
  | { readonly kind: 'bernoulli'; readonly from: number; readonly to: number; readonly seed: number }
  /** Repeats each record a random number of times. */
  | { readonly kind: 'poisson'; readonly mean: number; readonly seed: number }
  /** Keeps the records at these ascending positions of each partition. */
  | { readonly kind: 'pick'; readonly positions: readonly (readonly number[])[] }
  /** Keeps the pairs that have this key. */
  | { readonly kind: 'lookup'; readonly encodedKey: Buffer }
  | { readonly kind: 'limit'; readonly count: number }
  /** Leaves a total for each key. */
  | { readonly kind: 'combine'; readonly aggregator: Aggregator; readonly phase: Phase }
  | { readonly kind: 'meet'; readonly meeting: Meeting }
  /** Orders pairs by key. Equal keys keep their order. */
  | { readonly kind: 'sort'; readonly ascending: boolean }
  /** The first pairs that `sort` would give. */
  | { readonly kind: 'top'; readonly count: number; readonly ascending: boolean }
  /** Gives the total of all records, or nothing if there are none. */
  | { readonly kind: 'aggregate'; readonly aggregator: Aggregator }
  /** Gives one pair: the partition, and the number of its records. */
  | { readonly kind: 'count' }
  /** Gives one `KeySample` of the pairs. */
  | { readonly kind: 'sampleKeys'; readonly size: number }
  /** Writes a new file in the folder, and gives a `SavedFile`. */
  | { readonly kind: 'save'; readonly format: 'text' | 'gzip' | 'records'; readonly folder: string };

export type Operator = Step | Transform;

export type SavedFile = Readonly<{ partition: number; path: string; isEmpty: boolean }>;

export type KeySample = Readonly<{ recordCount: number; keys: readonly unknown[] }>;

/** Spark's `Partitioner`. Equal keys must get the same partition, from 0 up to `numPartitions - 1`. */
export interface CustomPartitioner<K = unknown> {
  readonly numPartitions: number;
  getPartition(key: K): number;
}

export type Partitioner =
  | Readonly<{ kind: 'hash'; partitionCount: number }>
  /** `bounds` ascend, and each is the greatest key of its range. */
  | Readonly<{ kind: 'range'; bounds: readonly unknown[]; ascending: boolean }>
  | Readonly<{ kind: 'custom'; partitionCount: number; custom: CustomPartitioner }>;

/** The same for all tasks of a stage. With a partitioner the output is shuffled; without, the driver gets it. */
export type StagePlan = Readonly<{
  operators: readonly (readonly [datasetId: number, operator: Operator])[];
  partitioner?: Partitioner;
}>;

/** The lines that start after `start`, up to and including `end`. The first line belongs to the first split. */
export type Split = Readonly<{ path: string; start: number; end: number }>;

export type Peer = Readonly<{ executorId: string; address: Address }>;

/** Part of the shuffle file that one task left on its executor. */
export type Segment = Peer & Readonly<{ taskId: number; start: number; end: number }>;

export type BlockId = Readonly<{ datasetId: number; partition: number }>;

export type Progression = Readonly<{ start: number; step: number; count: number }>;

/** How to compute one partition. It is plain data, and names the plan's operators by their datasets' ids. */
export type Recipe =
  | Readonly<{ kind: 'text'; split: Split; maxRecordBytes: number }>
  /** A pair of its URL and its text for each file. */
  | Readonly<{ kind: 'wholeTexts'; paths: readonly string[]; maxRecordBytes: number }>
  | Readonly<{ kind: 'records'; encoded: Buffer }>
  | Readonly<{ kind: 'range'; numbers: Progression }>
  | Readonly<{ kind: 'shuffle'; segments: readonly Segment[] }>
  /** A checkpoint's file. */
  | Readonly<{ kind: 'saved'; path: string }>
  /** A persisted partition. The task's own executor may have a copy too. */
  | Readonly<{ kind: 'stored'; block: BlockId; holder: Peer }>
  /** One that nobody has. `home` is the task's executor. */
  | Readonly<{
      kind: 'storing';
      block: BlockId;
      storage: Storage;
      home: Peer;
      copyTo: readonly Peer[];
      input: Recipe;
    }>
  /** One that can't be computed again. */
  | Readonly<{ kind: 'lost'; reason: string }>
  /** Several partitions, one after the other. */
  | Readonly<{ kind: 'sequence'; inputs: readonly Recipe[] }>
  /** The first operator takes the inputs, and each other one the output of the one before. */
  | Readonly<{ kind: 'derived'; partition: number; operators: readonly number[]; inputs: readonly Recipe[] }>;
