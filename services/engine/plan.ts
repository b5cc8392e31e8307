// What the driver asks of executors. Every API, RDDs included, compiles to these few forms.
import type { Address } from '../../shared/host/host.ts';

/** Records move between operators some at a time. A batch belongs to whoever receives it. */
export type Batch = unknown[];
export type Batches = AsyncIterable<Batch>;
export type Pair = readonly [key: unknown, value: unknown];

/** Works on one record at a time. A run of steps is fused into one loop. */
export type Step =
  | { readonly kind: 'map'; f(record: unknown): unknown }
  | { readonly kind: 'filter'; f(record: unknown): unknown }
  | { readonly kind: 'flatMap'; f(record: unknown): Iterable<unknown> }
  | { readonly kind: 'keyBy'; f(record: unknown): unknown }
  | { readonly kind: 'values' };

/** Works on a whole partition. */
export type Transform =
  | { readonly kind: 'steps'; readonly steps: readonly Step[] }
  /** Leaves one pair for each key. */
  | { readonly kind: 'combine'; merge(a: unknown, b: unknown): unknown }
  /** Orders pairs by key. Equal keys keep their order. */
  | { readonly kind: 'sort'; readonly ascending: boolean }
  | { readonly kind: 'limit'; readonly count: number }
  /** Gives one number. */
  | { readonly kind: 'count' }
  /** Gives one `KeySample` of the pairs. */
  | { readonly kind: 'sampleKeys'; readonly size: number }
  /** Writes a new file in the folder, and gives its path. */
  | { readonly kind: 'saveText'; readonly folder: string };

export type KeySample = Readonly<{ recordCount: number; keys: readonly unknown[] }>;

/** How one partition is computed from a task's input. */
export type Operator = { readonly kind: 'read' } | (Transform & { readonly from: Operator });

export type Partitioner =
  | Readonly<{ kind: 'hash'; partitionCount: number }>
  /** `bounds` ascend, and each is the greatest key of its range. */
  | Readonly<{ kind: 'range'; bounds: readonly unknown[]; ascending: boolean }>;

/** The same for all tasks of a stage. With a partitioner the output is shuffled; without, the driver gets it. */
export type StagePlan = Readonly<{ operator: Operator; partitioner?: Partitioner }>;

/** The lines that start after `start`, up to and including `end`. The first line belongs to the first split. */
export type Split = Readonly<{ path: string; start: number; end: number }>;

/** Part of the shuffle file that one task left on its executor. */
export type Segment = Readonly<{
  executorId: string;
  address: Address;
  taskId: number;
  start: number;
  end: number;
}>;

/** What one task reads. */
export type Input =
  | Readonly<{ kind: 'text'; split: Split }>
  | Readonly<{ kind: 'records'; encoded: Buffer }>
  | Readonly<{ kind: 'shuffle'; segments: readonly Segment[] }>;
