// Random pipelines of RDD operators over numbers, each beside what it does to a plain array.
import * as fc from 'fast-check';
import { HashPartitioner, RangePartitioner } from '../../services/engine/rdd/partitioners.ts';
import type { RDD } from '../../services/engine/rdd/rdd.ts';

export type Operation = {
  name: string;
  onRdd(rdd: RDD<number>): RDD<number>;
  onArray(items: number[]): number[];
};

export const range = (length: number) => [...Array(length).keys()];
const sum = (items: Iterable<number>) => [...items].reduce((a, b) => a + b, 0);
const ascending = (items: number[]) => items.toSorted((a, b) => a - b);
const unique = (items: number[]) => [...new Set(items)];
/** Keeps numbers small, and yet tells its arguments apart. */
const mix = (...parts: (number | undefined)[]) => parts.reduce((a, b = 997) => (a * 31 + b) % 1009, 7);

function ordered(name: string, onRdd: Operation['onRdd'], onArray: Operation['onArray']): Operation {
  return { name, onRdd, onArray };
}

/** For operators whose order is not defined. */
function unordered(name: string, onRdd: Operation['onRdd'], onArray: Operation['onArray']): Operation {
  return ordered(
    name,
    (rdd) => onRdd(rdd).sortBy((x) => x),
    (items) => ascending(onArray(items)),
  );
}

function narrowOperations(k: number, count: number): Operation[] {
  const alike = (name: string, f) =>
    ordered(
      `${name} ${k}`,
      (rdd) => rdd[name](f),
      (items) => items[name](f),
    );
  const doubling = (name: string, onRdd: Operation['onRdd']) =>
    ordered(name, onRdd, (items) => items.map((x) => 2 * x));
  return [
    alike('map', (x) => mix(x, k)),
    alike('filter', (x) => x % k !== 0),
    alike('flatMap', (x) => range(x % 3).map((i) => x + i * k)),
    doubling('mapPartitions', (rdd) => rdd.mapPartitions(async (records) => [...records].map((x) => 2 * x))),
    doubling('async generator', (rdd) =>
      rdd.mapPartitionsWithIndex(async function* (_, records) {
        for await (const x of records) yield 2 * x;
      }),
    ),
    doubling('glom', (rdd) => rdd.glom().flatMap((all) => all.map((x) => 2 * x))),
    doubling('zip', (rdd) => rdd.zip(rdd.mapPartitions((all) => all)).map(sum)),
    doubling('mapValues', (rdd) =>
      rdd
        .keyBy((x) => 3 * x)
        .mapValues((x) => -x)
        .map(sum),
    ),
    doubling('flatMapValues', (rdd) =>
      rdd
        .keyBy((x) => x)
        .flatMapValues((x) => [x])
        .map(sum),
    ),
    doubling(`coalesce ${count}`, (rdd) => rdd.coalesce(count).map((x) => 2 * x)),
    ordered(
      'zipWithIndex',
      (rdd) => rdd.zipWithIndex().map((pair) => mix(...pair)),
      (items) => items.map((x, index) => mix(x, index)),
    ),
    ordered(
      `union ${k}`,
      (rdd) => rdd.map((x) => x).union(rdd.filter((x) => x % k === 0)),
      (items) => [...items, ...items.filter((x) => x % k === 0)],
    ),
    ordered(
      `sortBy ${k} ${count}`,
      (rdd) => rdd.sortBy((x) => x % k, k % 2 === 0, count),
      (items) => items.toSorted((a, b) => (k % 2 === 0 ? 1 : -1) * ((a % k) - (b % k))),
    ),
    unordered(
      `repartition ${count}`,
      (rdd) => rdd.repartition(count),
      (items) => items,
    ),
    unordered(
      'randomSplit',
      (rdd) => rdd.randomSplit([1, k, 2], k).reduce((a, b) => a.union(b)),
      (items) => items,
    ),
    unordered(
      'cartesian',
      (rdd) => rdd.cartesian(rdd.map((x) => x % 2).distinct(2)).map((pair) => mix(...pair)),
      (items) => items.flatMap((x) => unique(items.map((y) => y % 2)).map((y) => mix(x, y))),
    ),
  ];
}

function keyedOperations(k: number, count: number): Operation[] {
  const keyOf = (x: number) => ({ rest: [x % k] });
  const add = (a: number, b: number) => a + b;
  const summing = (name: string, byKey) =>
    unordered(
      `${name} ${k} ${count}`,
      (rdd) => byKey(rdd.keyBy(keyOf)).map(([key, total]) => mix(key.rest[0], total)),
      (items) =>
        unique(items.map((x) => x % k)).map((rest) => mix(rest, sum(items.filter((x) => x % k === rest)))),
    );
  const push = (list: number[], x: number) => list.push(x) && list;
  const concat = (a: number[], b: number[]) => a.concat(b);
  const custom = { numPartitions: count, getPartition: ({ rest }) => rest[0] % count };
  return [
    summing('reduceByKey', (pairs) => pairs.reduceByKey(add, count)),
    summing('foldByKey', (pairs) => pairs.foldByKey(0, add)),
    summing('aggregateByKey', (pairs) => pairs.aggregateByKey([], push, concat, custom).mapValues(sum)),
    summing('combineByKey', (pairs) => pairs.combineByKey((x) => [x], push, concat).mapValues(sum)),
    summing('groupByKey', (pairs) => pairs.groupByKey(new HashPartitioner(count)).mapValues(sum)),
    summing('partitionBy', (pairs) => pairs.partitionBy(custom).reduceByKey(add)),
    summing('cogroup', (pairs) => pairs.cogroup(pairs, count).mapValues(([a, b]) => 2 * sum(a) - sum(b))),
    unordered(`distinct ${count}`, (rdd) => rdd.distinct(count), unique),
    unordered(
      `RangePartitioner ${count}`,
      (rdd) => {
        const pairs = rdd.keyBy((x) => x % k);
        return pairs.repartitionAndSortWithinPartitions(new RangePartitioner(count, pairs)).values();
      },
      (items) => items,
    ),
    unordered(
      `intersection ${k}`,
      (rdd) => rdd.intersection(rdd.map((x) => x + k)),
      (items) => unique(items.filter((x) => items.includes(x - k))),
    ),
    unordered(
      `subtract ${k}`,
      (rdd) => rdd.subtract(rdd.map((x) => x + k)),
      (items) => items.filter((x) => !items.includes(x - k)),
    ),
  ];
}

function joins(k: number, count: number): Operation[] {
  const [leftKey, rightKey] = [(x: number) => x % 101, (x: number) => (x % 89) + 3 * k];
  const isRight = (x: number) => x % 8 === 0;
  const kinds = {
    join: [],
    leftOuterJoin: ['left'],
    rightOuterJoin: ['right'],
    fullOuterJoin: ['left', 'right'],
  };
  return Object.entries(kinds).map(([name, kept]: [string, string[]]) =>
    unordered(
      `${name} ${k} ${count}`,
      (rdd) => {
        const left = k % 2 === 0 ? rdd.keyBy(leftKey) : rdd.keyBy(leftKey).partitionBy(count);
        return left[name](rdd.filter(isRight).keyBy(rightKey)).map(([key, [a, b]]) => mix(key, a, b));
      },
      (lefts) => {
        const rights = lefts.filter(isRight);
        const match = (a: number, b: number) => leftKey(a) === rightKey(b);
        const loneLefts = lefts.filter((a) => kept.includes('left') && !rights.some((b) => match(a, b)));
        const loneRights = rights.filter((b) => kept.includes('right') && !lefts.some((a) => match(a, b)));
        return [
          ...lefts.flatMap((a) => rights.filter((b) => match(a, b)).map((b) => mix(leftKey(a), a, b))),
          ...loneLefts.map((a) => mix(leftKey(a), a, undefined)),
          ...loneRights.map((b) => mix(rightKey(b), undefined, b)),
        ];
      },
    ),
  );
}

const partitions = fc.integer({ min: 1, max: 5 });

const operation = fc
  .tuple(fc.integer({ min: 1, max: 9 }), partitions)
  .chain((sizes) =>
    fc.constantFrom(...[narrowOperations, keyedOperations, joins].flatMap((make) => make(...sizes))),
  );

const pipeline = fc.record({
  items: fc.array(fc.nat(999), { size: 'medium' }),
  slices: partitions,
  operations: fc.array(fc.noBias(operation), { minLength: 1, maxLength: 4 }),
});

export async function samplePipelines(seed: number, numRuns: number) {
  return (await fc.sample(pipeline, { seed, numRuns })).map(({ items, slices, operations }) => ({
    name: operations.map(({ name }) => name).join(', '),
    expected: operations.reduce((soFar, { onArray }) => onArray(soFar), items),
    build: (sc): RDD<number> =>
      operations.reduce((soFar, { onRdd }) => onRdd(soFar), sc.parallelize(items, slices)),
  }));
}
