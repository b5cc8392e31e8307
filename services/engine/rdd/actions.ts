import { type EngineObject, type Travel, travelsAs } from '../code.ts';
import type { Dataset } from '../dataset.ts';
import type { Aggregator, Operator } from '../plan.ts';
import { encodeValue } from '../records/codec.ts';
import { typeName } from '../records/exact.ts';
import { KeyIndex } from '../records/key-index.ts';
import type { SortKey } from '../records/order.ts';
import { checkAnyFunction, checkCount, checkFlag, checkFunction, checkKeyFunction } from './arguments.ts';
import { transformed } from './dataset.ts';
import { debugString } from './debug-string.ts';
import type { Engine } from './engine.ts';
import type { Lineage } from './lineage.ts';
import { partitionSizes } from './narrow.ts';
import { lookup, type Ranking, take, takeOrdered, takeSample } from './taking.ts';
import { saveText } from './text-output.ts';
import { type Stats, statsOf, totalOf } from './totals.ts';

export const lineageKey: unique symbol = Symbol('lineage');

export function lineageOf(operator: string, rdd: Actions<unknown>): Lineage {
  if (rdd instanceof Actions) return rdd[lineageKey];
  throw new TypeError(`${operator} needs an RDD, but got ${typeName(rdd)}`);
}

export function folding<T, U>(
  name: string,
  zero: U,
  add: (total: U, value: T) => U,
  merge: (a: U, b: U) => U,
): Aggregator {
  checkFunction(name, add, merge);
  return { kind: 'fold', encodedZero: encodeValue(zero), add, merge };
}

/** The part of an RDD that runs jobs. Each action returns a promise, and several may run at once. */
export class Actions<T> implements EngineObject {
  readonly [lineageKey]: Lineage;

  /** RDDs come from a context, or from other RDDs. */
  constructor(lineage: Lineage) {
    this[lineageKey] = lineage;
  }

  getNumPartitions(): Promise<number> {
    return this.#act((_, { partitionCount }) => partitionCount);
  }

  toDebugString(): Promise<string> {
    return this.#act((_, dataset) => debugString(dataset));
  }

  collect(): Promise<T[]> {
    return this.#act((engine, dataset) => engine.run('collect', dataset) as Promise<T[]>);
  }

  /** Runs a job for each partition, so the driver holds only one at a time. */
  async *toLocalIterator(): AsyncIterableIterator<T> {
    const partitionCount = await this.getNumPartitions();
    for (let partition = 0; partition < partitionCount; partition++) {
      yield* (await this.#act((engine, dataset) =>
        engine.run('toLocalIterator', dataset, [partition]),
      )) as T[];
    }
  }

  async count(): Promise<number> {
    const sizes = await this.#act((engine, dataset) => partitionSizes(engine, 'count', dataset));
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  /** The first records. It computes one partition, and more only as far as needed. */
  async take(count: number): Promise<T[]> {
    checkCount('take', count);
    return this.#act((engine, dataset) => take(engine, 'take', dataset, count) as Promise<T[]>);
  }

  async first(): Promise<T> {
    return theOne('first', await this.take(1));
  }

  async isEmpty(): Promise<boolean> {
    return (await this.take(1)).length === 0;
  }

  /** The least records, by their own order or by that of their keys. */
  takeOrdered(count: number, keyOf?: (record: T) => SortKey): Promise<T[]> {
    return this.#ranked('takeOrdered', { count, keyOf, ascending: true });
  }

  /** The greatest records, greatest first. */
  top(count: number, keyOf?: (record: T) => SortKey): Promise<T[]> {
    return this.#ranked('top', { count, keyOf, ascending: false });
  }

  async min(keyOf?: (record: T) => SortKey): Promise<T> {
    return theOne('min', await this.#ranked('min', { count: 1, keyOf, ascending: true }));
  }

  async max(keyOf?: (record: T) => SortKey): Promise<T> {
    return theOne('max', await this.#ranked('max', { count: 1, keyOf, ascending: false }));
  }

  /** Exactly `count` records in random order, or all of them if there are fewer and none may repeat. */
  async takeSample(withReplacement: boolean, count: number, seed?: number): Promise<T[]> {
    checkFlag('withReplacement', withReplacement);
    checkCount('takeSample', count);
    return this.#act((engine, dataset) => {
      const draw = { withReplacement, count, seed: seed ?? this[lineageKey].session.randomSeed() };
      return takeSample(engine, dataset, draw) as Promise<T[]>;
    });
  }

  reduce(merge: (a: T, b: T) => T): Promise<T> {
    return this.#reduce('reduce', merge, 1);
  }

  treeReduce(merge: (a: T, b: T) => T, depth = 2): Promise<T> {
    return this.#reduce('treeReduce', merge, depth);
  }

  /** Each partition starts from its own copy of `zero`, which must change nothing when it is merged. */
  async fold(zero: T, merge: (a: T, b: T) => T): Promise<T> {
    return this.#total('fold', folding('fold', zero, merge, merge), 1);
  }

  async aggregate<U>(zero: U, add: (total: U, record: T) => U, merge: (a: U, b: U) => U): Promise<U> {
    return this.#total('aggregate', folding('aggregate', zero, add, merge), 1);
  }

  async treeAggregate<U>(
    zero: U,
    add: (total: U, record: T) => U,
    merge: (a: U, b: U) => U,
    depth = 2,
  ): Promise<U> {
    return this.#total('treeAggregate', folding('treeAggregate', zero, add, merge), depth);
  }

  stats(this: Actions<number>): Promise<Stats> {
    return this.#act((engine, dataset) => statsOf(engine, 'stats', dataset));
  }

  async sum(this: Actions<number>): Promise<number> {
    return (await this.stats()).sum;
  }

  async mean(this: Actions<number>): Promise<number> {
    return (await this.stats()).mean;
  }

  async variance(this: Actions<number>): Promise<number> {
    return (await this.stats()).variance;
  }

  async stdev(this: Actions<number>): Promise<number> {
    return (await this.stats()).stdev;
  }

  /** Of equal keys, the last one's value is kept. */
  async collectAsMap<K, V>(this: Actions<readonly [K, V]>): Promise<Map<K, V>> {
    const pairs = await this.collect();
    const index = new KeyIndex();
    const entries = index.enter(pairs.map(([key]) => key));
    return new Map(pairs.map(([, value], row) => [index.keys[entries[row] as number] as K, value]));
  }

  lookup<K, V>(this: Actions<readonly [K, V]>, key: K): Promise<V[]> {
    return this.#act((engine, pairs) => lookup(engine, pairs, key) as Promise<V[]>);
  }

  /** Runs on the executors. If `f` returns a promise, the next record waits for it. */
  async foreach(f: (record: T) => unknown): Promise<void> {
    checkAnyFunction('foreach', f);
    await this.#runFor({ kind: 'foreach', f });
  }

  async foreachPartition(f: (records: IteratorObject<T>) => unknown): Promise<void> {
    checkAnyFunction('foreachPartition', f);
    await this.#runFor({ kind: 'foreachPartition', f });
  }

  /** Makes a new folder, with a line for each record, a file for each partition, and `_SUCCESS`. */
  saveAsTextFile(path: string, codec?: 'gzip'): Promise<void> {
    return this.#act((engine, dataset) => saveText(engine, dataset, path, codec));
  }

  [travelsAs](): Travel {
    return { kind: 'refused', reason: 'is an RDD, which only the driver can use' };
  }

  async #ranked(name: string, ranking: Ranking): Promise<T[]> {
    checkCount(name, ranking.count);
    if (ranking.keyOf !== undefined) checkKeyFunction(name, ranking.keyOf);
    return this.#act((engine, dataset) => takeOrdered(engine, name, dataset, ranking) as Promise<T[]>);
  }

  async #reduce(name: string, merge: (a: T, b: T) => T, depth: number): Promise<T> {
    checkFunction(name, merge);
    return this.#total(name, { kind: 'reduce', merge }, depth);
  }

  async #total<U>(name: string, aggregator: Aggregator, depth: number): Promise<U> {
    checkCount(name, depth, 1);
    return theOne(
      name,
      (await this.#act((engine, dataset) => totalOf(engine, name, dataset, aggregator, depth))) as U[],
    );
  }

  #runFor(operator: Operator): Promise<unknown[]> {
    return this.#act((engine, dataset) =>
      engine.run(operator.kind, transformed(engine, operator.kind, dataset, operator)),
    );
  }

  #act<R>(action: (engine: Engine, dataset: Dataset) => R | Promise<R>): Promise<R> {
    const lineage = this[lineageKey];
    return lineage.session.perform(async (engine) => action(engine, await lineage.resolve(engine)));
  }
}

function theOne<T>(action: string, found: readonly T[]): T {
  if (found.length === 0) throw new RangeError(`${action} needs a record, but the RDD is empty`);
  return found[0] as T;
}
