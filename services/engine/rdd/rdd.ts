import type { Dataset } from '../dataset.ts';
import type { Aggregator, Meeting, Operator, Partitioner, Step } from '../plan.ts';
import type { SortKey } from '../records/order.ts';
import { folding, lineageKey, lineageOf } from './actions.ts';
import {
  checkAnyFunction,
  checkFlag,
  checkFunction,
  checkKeyFunction,
  checkPartitionCount,
  checkWeight,
} from './arguments.ts';
import { combined, met, partitioned } from './by-key.ts';
import { itemAt, transformed, transformedInPlace } from './dataset.ts';
import type { Engine } from './engine.ts';
import { Keeping } from './keeping.ts';
import type { Derived } from './lineage.ts';
import { cartesian, coalesced, repartitioned, union, withIndex, withUniqueId, zipped } from './narrow.ts';
import type { Item, PairHint } from './pair-hint.ts';
import { checkPartitioning, choosePartitioner, type Partitioning } from './partitioners.ts';
import { sortedByKey } from './sorted.ts';
import type { Widened } from './widened.ts';

type Pairs<K, V> = RDD<readonly [K, V]>;
type Produced<U> = Iterable<U> | AsyncIterable<U> | Promise<Iterable<U> | AsyncIterable<U>>;

/** A collection that is spread over the cluster. Its operators describe another, and compute nothing yet. */
export class RDD<T> extends Keeping<T> {
  map<U>(f: (record: T) => U | PairHint): RDD<U> {
    return this.#step({ kind: 'map', f });
  }

  flatMap<U extends Item>(f: (record: T) => Iterable<U>): RDD<U> {
    return this.#step({ kind: 'flatMap', f });
  }

  filter<U extends T>(f: (record: T) => record is U): RDD<U>;
  filter(f: (record: T) => unknown): RDD<T>;
  filter(f: (record: T) => unknown): RDD<T> {
    return this.#step({ kind: 'filter', f }, true);
  }

  keyBy<K>(f: (record: T) => K | PairHint): RDD<[K, T]> {
    return this.#step({ kind: 'keyBy', f });
  }

  keys<K>(this: Pairs<K, unknown>): RDD<K> {
    return this.#transform({ kind: 'keys' });
  }

  values<V>(this: Pairs<unknown, V>): RDD<V> {
    return this.#transform({ kind: 'values' });
  }

  mapValues<K, V, U>(this: Pairs<K, V>, f: (value: V) => U | PairHint): RDD<[K, U]> {
    return this.#step({ kind: 'mapValues', f }, true);
  }

  flatMapValues<K, V, U extends Item>(this: Pairs<K, V>, f: (value: V) => Iterable<U>): RDD<[K, U]> {
    return this.#step({ kind: 'flatMapValues', f }, true);
  }

  /** `f` may be async, or a generator. `preservesPartitioning` promises that it changes no key. */
  mapPartitions<U extends Item>(
    f: (records: IteratorObject<T>) => Produced<U>,
    preservesPartitioning = false,
  ): RDD<U> {
    checkAnyFunction('mapPartitions', f);
    return this.#transform({ kind: 'mapPartitions', f }, preservesPartitioning);
  }

  mapPartitionsWithIndex<U extends Item>(
    f: (index: number, records: IteratorObject<T>) => Produced<U>,
    preservesPartitioning = false,
  ): RDD<U> {
    checkAnyFunction('mapPartitionsWithIndex', f);
    return this.#transform({ kind: 'mapPartitionsWithIndex', f }, preservesPartitioning);
  }

  /** Each partition as one array. */
  glom(): RDD<T[]> {
    return this.#transform({ kind: 'glom' });
  }

  /** `fraction` is each record's chance, or with replacement how often it appears on average. */
  sample(
    withReplacement: boolean,
    fraction: number,
    seed: number = this[lineageKey].session.randomSeed(),
  ): RDD<T> {
    checkFlag('withReplacement', withReplacement);
    checkWeight('fraction', fraction, withReplacement ? undefined : 1);
    if (withReplacement) return this.#transform({ kind: 'poisson', mean: fraction, seed }, true, 'sample');
    return this.#transform({ kind: 'bernoulli', from: 0, to: fraction, seed }, true, 'sample');
  }

  /** Each record goes to exactly one of the RDDs. */
  randomSplit(weights: readonly number[], seed: number = this[lineageKey].session.randomSeed()): RDD<T>[] {
    for (const weight of weights) checkWeight('A weight', weight);
    const sumUpTo = (end: number): number => weights.slice(0, end).reduce((sum, weight) => sum + weight, 0);
    const total = sumUpTo(weights.length);
    if (total === 0) throw new RangeError('randomSplit needs a weight above 0');
    return weights.map((_, index) => {
      const cell = { from: sumUpTo(index) / total, to: sumUpTo(index + 1) / total };
      return this.#transform({ kind: 'bernoulli', ...cell, seed }, true, 'randomSplit');
    });
  }

  union<U>(...others: RDD<U>[]): RDD<T | U> {
    return this.#deriveWith('union', others, union);
  }

  cartesian<U>(other: RDD<U>): RDD<[T, U]> {
    return this.#deriveWith('cartesian', [other], cartesian);
  }

  /** Both need as many partitions, and as many records in each. */
  zip<U>(other: RDD<U>): RDD<[T, U]> {
    return this.#deriveWith('zip', [other], (engine, parents) =>
      zipped(engine, 'zip', parents, { kind: 'zip' }),
    );
  }

  zipPartitions<U, R extends Item>(
    other: RDD<U>,
    f: (own: IteratorObject<T>, others: IteratorObject<U>) => Produced<R>,
  ): RDD<R> {
    checkAnyFunction('zipPartitions', f);
    return this.#deriveWith('zipPartitions', [other], (engine, parents) =>
      zipped(engine, 'zipPartitions', parents, { kind: 'mapPartitions', f }),
    );
  }

  /** Numbers the records from 0, which takes a job that counts them. */
  zipWithIndex(): RDD<[T, number]> {
    return this.#derive(withIndex);
  }

  /** Needs no job, and leaves gaps. */
  zipWithUniqueId(): RDD<[T, number]> {
    return this.#derive(withUniqueId);
  }

  coalesce(numPartitions: number, shuffle = false): RDD<T> {
    checkPartitionCount('numPartitions', numPartitions ?? Number.NaN);
    return this.#derive((engine, dataset) =>
      (shuffle ? repartitioned : coalesced)(engine, dataset, numPartitions),
    );
  }

  repartition(numPartitions: number): RDD<T> {
    return this.coalesce(numPartitions, true);
  }

  partitionBy<K, V>(this: Pairs<K, V>, partitioning: Partitioning<NoInfer<K>>): RDD<[K, V]> {
    return this.#byKey('partitionBy', [], partitioning, (engine, inputs, partitioner) =>
      partitioned(engine, 'partitionBy', itemAt(inputs, 0), partitioner),
    );
  }

  /** Merges the values of each key, in any order and grouping. Keys are compared by value. */
  reduceByKey<K, V>(
    this: Pairs<K, V>,
    merge: NoInfer<(a: Widened<V>, b: Widened<V>) => Widened<V>>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, Widened<V>]> {
    checkFunction('reduceByKey', merge);
    return this.#combine('reduceByKey', { kind: 'reduce', merge }, partitioning);
  }

  /** `zero` may be used many times for one key, so it must change nothing when it is merged. */
  foldByKey<K, V>(
    this: Pairs<K, V>,
    zero: NoInfer<Widened<V>>,
    merge: NoInfer<(a: Widened<V>, b: Widened<V>) => Widened<V>>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, Widened<V>]> {
    return this.#combine('foldByKey', folding('foldByKey', zero, merge, merge), partitioning);
  }

  aggregateByKey<K, V, U>(
    this: Pairs<K, V>,
    zero: U,
    add: (total: U, value: V) => U,
    merge: (a: U, b: U) => U,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, U]> {
    return this.#combine('aggregateByKey', folding('aggregateByKey', zero, add, merge), partitioning);
  }

  combineByKey<K, V, C>(
    this: Pairs<K, V>,
    create: (value: V) => C,
    add: (total: C, value: V) => NoInfer<C>,
    merge: (a: C, b: C) => NoInfer<C>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, C]> {
    checkFunction('combineByKey', create, add, merge);
    return this.#combine('combineByKey', { kind: 'combine', create, add, merge }, partitioning);
  }

  async countByKey<K>(this: Pairs<K, unknown>): Promise<Map<K, number>> {
    return new Map(await this.#combine<[K, number]>('countByKey', { kind: 'count' }, undefined).collect());
  }

  countByValue(): Promise<Map<T, number>> {
    return this.#asKeys().countByKey();
  }

  distinct(numPartitions?: number): RDD<T> {
    return this.#asKeys().#combine<[T, null]>('distinct', { kind: 'first' }, numPartitions).keys();
  }

  /** The values of one key must fit in an executor's memory. */
  groupByKey<K, V>(this: Pairs<K, V>, partitioning?: Partitioning<NoInfer<K>>): RDD<[K, V[]]> {
    return this.#meet('groupByKey', [], partitioning);
  }

  groupBy<K>(f: (record: T) => K | PairHint, partitioning?: Partitioning<NoInfer<K>>): RDD<[K, T[]]> {
    checkFunction('groupBy', f);
    return this.keyBy(f).groupByKey(partitioning);
  }

  cogroup<K, V, W>(
    this: Pairs<K, V>,
    other: Pairs<K, W>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, [V[], W[]]]> {
    return this.#meet('cogroup', [other], partitioning);
  }

  /** `cogroup` for any number of RDDs. */
  groupWith<K, V, Ws extends unknown[]>(
    this: Pairs<K, V>,
    ...others: { [I in keyof Ws]: Pairs<K, Ws[I]> }
  ): RDD<[K, [V[], ...{ [I in keyof Ws]: Ws[I][] }]]> {
    return this.#meet('cogroup', others, undefined);
  }

  join<K, V, W>(
    this: Pairs<K, V>,
    other: Pairs<K, W>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, [V, W]]> {
    return this.#meet('join', [other], partitioning);
  }

  leftOuterJoin<K, V, W>(
    this: Pairs<K, V>,
    other: Pairs<K, W>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, [V, W | undefined]]> {
    return this.#meet('leftOuterJoin', [other], partitioning);
  }

  rightOuterJoin<K, V, W>(
    this: Pairs<K, V>,
    other: Pairs<K, W>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, [V | undefined, W]]> {
    return this.#meet('rightOuterJoin', [other], partitioning);
  }

  fullOuterJoin<K, V, W>(
    this: Pairs<K, V>,
    other: Pairs<K, W>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, [V | undefined, W | undefined]]> {
    return this.#meet('fullOuterJoin', [other], partitioning);
  }

  /** The records that both have, each once. */
  intersection(other: RDD<T>, partitioning?: Partitioning<T>): RDD<T> {
    lineageOf('intersection', other);
    return this.#asKeys().#meet('intersection', [other.#asKeys()], partitioning);
  }

  subtract(other: RDD<T>, partitioning?: Partitioning<T>): RDD<T> {
    lineageOf('subtract', other);
    return this.#asKeys().subtractByKey(other.#asKeys(), partitioning).keys();
  }

  /** As in Spark, only this RDD has a say in the default partitioning: the result is no larger. */
  subtractByKey<K, V>(
    this: Pairs<K, V>,
    other: Pairs<K, unknown>,
    partitioning?: Partitioning<NoInfer<K>>,
  ): RDD<[K, V]> {
    checkPartitioning(partitioning);
    return this.#deriveWith('subtractByKey', [other], async (engine, inputs) =>
      met(engine, 'subtractByKey', inputs, await choosePartitioner(engine, inputs.slice(0, 1), partitioning)),
    );
  }

  /** Records with equal keys keep their order. */
  sortBy(keyOf: (record: T) => SortKey, ascending = true, numPartitions?: number): RDD<T> {
    checkKeyFunction('sortBy', keyOf);
    return this.keyBy(keyOf).#sort<[SortKey, T]>('sortBy', ascending, numPartitions).values();
  }

  sortByKey<K extends SortKey, V>(this: Pairs<K, V>, ascending = true, numPartitions?: number): RDD<[K, V]> {
    return this.#sort('sortByKey', ascending, numPartitions);
  }

  repartitionAndSortWithinPartitions<K extends SortKey, V>(
    this: Pairs<K, V>,
    partitioning: Partitioning<NoInfer<K>>,
  ): RDD<[K, V]> {
    return this.partitionBy(partitioning).#transform({ kind: 'sort', ascending: true }, true);
  }

  #asKeys(): RDD<[T, null]> {
    return this.#transform({ kind: 'asKey' });
  }

  #step<U>(step: Extract<Step, { f: unknown }>, keepsKeys = false): RDD<U> {
    checkFunction(step.kind, step.f);
    return this.#transform(step, keepsKeys);
  }

  #transform<U>(operator: Operator, keepsKeys = false, name: string = operator.kind): RDD<U> {
    return this.#derive((engine, dataset) =>
      (keepsKeys ? transformedInPlace : transformed)(engine, name, dataset, operator),
    );
  }

  #sort<U>(name: string, ascending: boolean, numPartitions: number | undefined): RDD<U> {
    checkFlag('ascending', ascending);
    checkPartitionCount('numPartitions', numPartitions);
    return this.#derive((engine, pairs) =>
      sortedByKey(engine, name, pairs, { ascending, rangeCount: numPartitions ?? pairs.partitionCount }),
    );
  }

  #combine<U>(name: string, aggregator: Aggregator, partitioning: Partitioning | undefined): RDD<U> {
    return this.#byKey(name, [], partitioning, (engine, inputs, partitioner) =>
      combined(engine, name, itemAt(inputs, 0), aggregator, partitioner),
    );
  }

  #meet<U>(
    meeting: Meeting,
    others: readonly RDD<unknown>[],
    partitioning: Partitioning | undefined,
  ): RDD<U> {
    return this.#byKey(meeting, others, partitioning, (engine, inputs, partitioner) =>
      met(engine, meeting, inputs, partitioner),
    );
  }

  #byKey<U>(
    name: string,
    others: readonly RDD<unknown>[],
    partitioning: Partitioning | undefined,
    change: (engine: Engine, inputs: readonly Dataset[], partitioner: Partitioner) => Dataset,
  ): RDD<U> {
    checkPartitioning(partitioning);
    return this.#deriveWith(name, others, async (engine, inputs) =>
      change(engine, inputs, await choosePartitioner(engine, inputs, partitioning)),
    );
  }

  #derive<U>(change: (engine: Engine, dataset: Dataset) => Derived): RDD<U> {
    return new RDD(this[lineageKey].derive(change));
  }

  #deriveWith<U>(
    name: string,
    others: readonly RDD<unknown>[],
    change: (engine: Engine, parents: readonly Dataset[]) => Derived,
  ): RDD<U> {
    const lineages = others.map((other) => lineageOf(name, other));
    return new RDD(this[lineageKey].deriveWith(lineages, change));
  }
}
