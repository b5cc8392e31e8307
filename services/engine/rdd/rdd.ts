import { type EngineObject, type Travel, travelsAs } from '../code.ts';
import type { Step } from '../plan.ts';
import type { SortKey } from '../records/order.ts';
import { checkFunction, checkPartitionCount } from './arguments.ts';
import { type Dataset, type Engine, shuffled, transformed, withStep } from './dataset.ts';
import { sortedByKey } from './sorted.ts';
import { saveText } from './text-output.ts';

/** `[word, 1] as const` has the value type `1`, but a sum of such values is any number. */
export type Widened<T> = T extends number
  ? number
  : T extends string
    ? string
    : T extends bigint
      ? bigint
      : T extends boolean
        ? boolean
        : T extends readonly unknown[] | Record<string, unknown>
          ? { [K in keyof T]: Widened<T[K]> }
          : T;

/** How many times more partitions `take` reads in each round. */
const TAKE_GROWTH = 4;

/** A collection that is spread over the cluster. Nothing is computed until an action, which returns a promise. */
export class RDD<T> implements EngineObject {
  readonly #engine: Engine;
  readonly #describe: () => Promise<Dataset>;
  #dataset: Promise<Dataset> | undefined;

  /** RDDs come from a context, or from other RDDs. */
  constructor(engine: Engine, describe: () => Promise<Dataset>) {
    this.#engine = engine;
    this.#describe = describe;
  }

  map<U>(f: (record: T) => U): RDD<U> {
    return this.#step({ kind: 'map', f });
  }

  flatMap<U>(f: (record: T) => Iterable<U>): RDD<U> {
    return this.#step({ kind: 'flatMap', f });
  }

  filter<U extends T>(f: (record: T) => record is U): RDD<U>;
  filter(f: (record: T) => unknown): RDD<T>;
  filter(f: (record: T) => unknown): RDD<T> {
    return this.#step({ kind: 'filter', f });
  }

  /** Merges the values of each key, in any order and grouping. Keys are compared by value. */
  reduceByKey<K, V>(
    this: RDD<readonly [K, V]>,
    merge: NoInfer<(a: Widened<V>, b: Widened<V>) => Widened<V>>,
    numPartitions?: number,
  ): RDD<[K, Widened<V>]> {
    checkFunction('reduceByKey', merge);
    checkPartitionCount('numPartitions', numPartitions);
    const engine = this.#engine;
    return this.#derive((pairs) => {
      const partitionCount =
        numPartitions ?? engine.settings.parallelism ?? Math.max(pairs.partitions.count, 1);
      const partial = transformed(pairs, { kind: 'combine', merge });
      const gathered = shuffled(engine, 'reduceByKey', partial, { kind: 'hash', partitionCount });
      return transformed(gathered, { kind: 'combine', merge });
    });
  }

  /** Records with equal keys keep their order. */
  sortBy(keyOf: (record: T) => SortKey, ascending = true, numPartitions?: number): RDD<T> {
    checkFunction('sortBy', keyOf);
    if (typeof ascending !== 'boolean')
      throw new TypeError(`ascending must be true or false, but is ${ascending}`);
    checkPartitionCount('numPartitions', numPartitions);
    return this.#derive(async (records) => {
      const pairs = withStep(records, { kind: 'keyBy', f: keyOf });
      const rangeCount = numPartitions ?? records.partitions.count;
      return withStep(await sortedByKey(this.#engine, 'sortBy', pairs, { ascending, rangeCount }), {
        kind: 'values',
      });
    });
  }

  getNumPartitions(): Promise<number> {
    return this.#act(async ({ partitions }) => partitions.count);
  }

  collect(): Promise<T[]> {
    return this.#act((dataset) => this.#engine.run('collect', dataset) as Promise<T[]>);
  }

  count(): Promise<number> {
    return this.#act(async (dataset) => {
      const counts = (await this.#engine.run('count', transformed(dataset, { kind: 'count' }))) as number[];
      return counts.reduce((sum, count) => sum + count, 0);
    });
  }

  /** The first records. It computes one partition, and more only as far as needed. */
  take(count: number): Promise<T[]> {
    return this.#act(async (dataset) => {
      if (!Number.isInteger(count) || count < 0)
        throw new RangeError(`take needs a whole number, but got ${count}`);
      let taken: unknown[] = [];
      for (let scanned = 0; taken.length < count && scanned < dataset.partitions.count; ) {
        const length = Math.min(Math.max(1, scanned * TAKE_GROWTH), dataset.partitions.count - scanned);
        const partitions = Array.from({ length }, (_, offset) => scanned + offset);
        const firstOfEach = transformed(dataset, { kind: 'limit', count: count - taken.length });
        taken = taken.concat(await this.#engine.run('take', firstOfEach, partitions));
        scanned += length;
      }
      return taken.slice(0, count) as T[];
    });
  }

  /** Makes a new folder, with a line for each record, a file for each partition, and `_SUCCESS`. */
  saveAsTextFile(path: string): Promise<void> {
    return this.#act((dataset) => saveText(this.#engine, dataset, path));
  }

  [travelsAs](): Travel {
    return { kind: 'refused', reason: 'is an RDD, which only the driver can use' };
  }

  #step<U>(step: Extract<Step, { f: unknown }>): RDD<U> {
    checkFunction(step.kind, step.f);
    return this.#derive((dataset) => withStep(dataset, step));
  }

  #derive<U>(change: (dataset: Dataset) => Dataset | Promise<Dataset>): RDD<U> {
    return new RDD(this.#engine, () => this.#resolve().then(change));
  }

  #act<R>(action: (dataset: Dataset) => Promise<R>): Promise<R> {
    return this.#engine.perform(() => this.#resolve().then(action));
  }

  /** Once only, so that later jobs see the same files and reuse shuffles. A failure is not remembered. */
  #resolve(): Promise<Dataset> {
    // Starting from a promise keeps a long lineage off the call stack.
    this.#dataset ??= Promise.resolve()
      .then(this.#describe)
      .catch((error) => {
        this.#dataset = undefined;
        throw error;
      });
    return this.#dataset;
  }
}
