import type { Host } from '../../shared/host/host.ts';
import { blueprintOf, type Request } from './application/application.ts';
import { type EngineObject, type Travel, travelsAs } from './code.ts';
import { Driver, type DriverOptions } from './driver/driver.ts';
import type { EngineListener } from './events.ts';
import { checkFunction, checkPartitionCount } from './rdd/arguments.ts';
import { encodeSlices, ranged, sliced } from './rdd/dataset.ts';
import type { Engine } from './rdd/engine.ts';
import { type Derived, Lineage } from './rdd/lineage.ts';
import { union } from './rdd/narrow.ts';
import type { PairHint } from './rdd/pair-hint.ts';
import { RDD } from './rdd/rdd.ts';
import { textInput, wholeTextInput } from './rdd/text-input.ts';
import type { Widened } from './rdd/widened.ts';
import { defaultParallelism } from './settings.ts';
import type { Accumulator, Broadcast } from './variables/handles.ts';

export type ContextSetup = Request & Omit<DriverOptions, 'settings'>;

export async function startContext(host: Host, setup: ContextSetup): Promise<Context> {
  return new Context(await Driver.start(host, { ...setup, ...blueprintOf(setup, host.log) }));
}

/** A running YARN application, and the source of its RDDs. */
export class Context implements EngineObject {
  readonly #driver: Driver;

  /** Contexts come from `createContext`. */
  constructor(driver: Driver) {
    this.#driver = driver;
  }

  get applicationId(): string {
    return this.#driver.applicationId;
  }

  get defaultParallelism(): number {
    return defaultParallelism(this.#driver.settings);
  }

  /** The lines of a file, of a folder's files, or of what a pattern matches. Commas separate several paths. */
  textFile(path: string, minPartitions: number = Math.min(this.defaultParallelism, 2)): RDD<string> {
    checkPartitionCount('minPartitions', minPartitions);
    return this.#rdd((engine) => textInput(engine, path, minPartitions));
  }

  /** Like `textFile`, with a record for each file: its hdfs:// URL and its text. */
  wholeTextFiles(
    path: string,
    minPartitions: number = Math.min(this.defaultParallelism, 2),
  ): RDD<[url: string, text: string]> {
    checkPartitionCount('minPartitions', minPartitions);
    return this.#rdd((engine) => wholeTextInput(engine, path, minPartitions));
  }

  parallelize<T>(records: Iterable<T | PairHint>, numSlices: number = this.defaultParallelism): RDD<T> {
    checkPartitionCount('numSlices', numSlices);
    const slices = encodeSlices([...records], numSlices);
    return this.#rdd((engine) => sliced(engine, slices));
  }

  /** An RDD without partitions. */
  emptyRDD<T = never>(): RDD<T> {
    return this.#rdd((engine) => union(engine, []));
  }

  union<T>([first, ...others]: readonly RDD<T>[]): RDD<T> {
    return first ? first.union(...others) : this.emptyRDD();
  }

  /** The whole numbers from `start` up to, but without, `end`. The executors make them. */
  range(start: number, end: number, step = 1, numSlices: number = this.defaultParallelism): RDD<number> {
    if (![start, end, step].every(Number.isSafeInteger) || step === 0) {
      throw new RangeError(
        `range needs whole numbers and a step other than 0, but got ${start}, ${end} and ${step}`,
      );
    }
    checkPartitionCount('numSlices', numSlices);
    return this.#rdd((engine) =>
      ranged(engine, { start, step, count: Math.max(Math.ceil((end - start) / step), 0) }, numSlices),
    );
  }

  /** Takes a snapshot of the value, which each executor then fetches once. */
  broadcast<T>(value: T): Broadcast<T> {
    return this.#driver.variables.broadcast(value);
  }

  /** Sums numbers or bigints, or with `merge` any other values, in any order and grouping. */
  accumulator<T extends number | bigint>(initial: T): Accumulator<Widened<T>>;
  accumulator<T>(initial: T, merge: (a: T, b: T) => T): Accumulator<T>;
  accumulator<T>(initial: T, merge?: (a: T, b: T) => T): Accumulator<T> {
    if (merge === undefined && ['number', 'bigint'].includes(typeof initial)) {
      return this.#driver.variables.accumulator(initial, { kind: 'sum' });
    }
    checkFunction('An accumulator of other values than numbers', merge);
    return this.#driver.variables.accumulator(initial, { kind: 'reduce', merge: merge as (a: T, b: T) => T });
  }

  longAccumulator(): Accumulator<number> {
    return this.accumulator(0);
  }

  doubleAccumulator(): Accumulator<number> {
    return this.accumulator(0);
  }

  collectionAccumulator<T>(): Accumulator<T, T[]> {
    return this.#driver.variables.accumulator<T, T[]>([], { kind: 'list' });
  }

  /** Reliable checkpoints go to a new folder in this one, on HDFS. As in Spark, they outlive the context. */
  setCheckpointDir(path: string): void {
    const { session, hdfs } = this.#driver;
    session.checkpoints.root = hdfs.resolve(`${path}/${session.uniqueName()}`);
  }

  /** Puts the actions that are called from now on in a group. Those that have begun stay in theirs. */
  setJobGroup(groupId: string): void {
    this.#driver.session.jobGroup = String(groupId);
  }

  clearJobGroup(): void {
    this.#driver.session.jobGroup = undefined;
  }

  /** The group's running actions reject with a `JobCancelledError`, and leave no output. */
  cancelJobGroup(groupId: string): void {
    this.#driver.session.cancel(String(groupId));
  }

  cancelAllJobs(): void {
    this.#driver.session.cancel();
  }

  /** Returns a function that removes the listener again. */
  addListener(listener: EngineListener): () => void {
    const { listeners } = this.#driver;
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /** Cancels running jobs, finishes the application and removes its staging folder. */
  stop(): Promise<void> {
    return this.#driver.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  [travelsAs](): Travel {
    return { kind: 'refused', reason: 'is the context, which only the driver can use' };
  }

  #rdd<T>(describe: (engine: Engine) => Derived): RDD<T> {
    return new RDD(new Lineage(this.#driver.session, describe));
  }
}
