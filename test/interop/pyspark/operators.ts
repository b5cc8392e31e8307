// Single operators, in Python and in TypeScript.
import { type Context, HashPartitioner, type RDD } from 'minidoop/engine';

export function sourcesOf(sc: Context) {
  const numbers = (count: number, slices: number) => sc.parallelize(Array(count).keys(), slices);
  const pairs = (count: number, slices: number) => numbers(count, slices).map((n) => [n % 7, n] as const);
  return { sc, numbers, pairs };
}

type Make = (sources: ReturnType<typeof sourcesOf>) => RDD<unknown>;
type Case = [python: string, make: Make];

const add = (a: number, b: number) => a + b;

/** Spark says which records each partition has, and in which order. */
export const ORDERED: Case[] = [
  // PySpark's own parallelize deals out batches, not records.
  ['sc._jsc.parallelize(list(range(10)), 4).glom().collect()', ({ numbers }) => numbers(10, 4)],
  ['numbers(2, 5)', ({ numbers }) => numbers(2, 5)],
  ['sc.parallelize([1, 2, 3])', ({ sc }) => sc.parallelize([1, 2, 3])],
  ['sc.range(20, 0, -3, 3)', ({ sc }) => sc.range(20, 0, -3, 3)],
  ['sc.emptyRDD()', ({ sc }) => sc.emptyRDD()],
  ['numbers(5, 2).union(numbers(4, 3))', ({ numbers }) => numbers(5, 2).union(numbers(4, 3))],
  ['numbers(14, 7).coalesce(3)', ({ numbers }) => numbers(14, 7).coalesce(3)],
  ['numbers(4, 2).coalesce(5)', ({ numbers }) => numbers(4, 2).coalesce(5)],
  ['numbers(7, 3).zip(numbers(7, 3))', ({ numbers }) => numbers(7, 3).zip(numbers(7, 3))],
  ['numbers(7, 3).zipWithIndex()', ({ numbers }) => numbers(7, 3).zipWithIndex()],
  ['numbers(7, 3).zipWithUniqueId()', ({ numbers }) => numbers(7, 3).zipWithUniqueId()],
  [
    'pairs(7, 2).repartitionAndSortWithinPartitions(3)',
    ({ pairs }) => pairs(7, 2).repartitionAndSortWithinPartitions(3),
  ],
  ['pairs(7, 3).sortByKey()', ({ pairs }) => pairs(7, 3).sortByKey()],
];

/** It says which records each partition has: both APIs hash a small whole number to itself. */
export const PLACED: Case[] = [
  ['numbers(4, 2).cartesian(numbers(5, 3))', ({ numbers }) => numbers(4, 2).cartesian(numbers(5, 3))],
  ['pairs(20, 2).partitionBy(3)', ({ pairs }) => pairs(20, 2).partitionBy(3)],
  [
    'numbers(9, 2).keyBy(lambda n: -n - 2).partitionBy(4)',
    ({ numbers }) =>
      numbers(9, 2)
        .keyBy((n) => -n - 2)
        .partitionBy(4),
  ],
  ['pairs(20, 3).reduceByKey(add)', ({ pairs }) => pairs(20, 3).reduceByKey(add)],
  ['pairs(20, 3).foldByKey(0, add, 2)', ({ pairs }) => pairs(20, 3).foldByKey(0, add, 2)],
  ['pairs(20, 2).aggregateByKey(0, add, add)', ({ pairs }) => pairs(20, 2).aggregateByKey(0, add, add)],
  ['pairs(20, 3).groupByKey()', ({ pairs }) => pairs(20, 3).groupByKey()],
  ['pairs(20, 3).keys().distinct()', ({ pairs }) => pairs(20, 3).keys().distinct()],
  ['pairs(9, 2).join(pairs(4, 1), 3)', ({ pairs }) => pairs(9, 2).join(pairs(4, 1), 3)],
  ['pairs(9, 2).leftOuterJoin(pairs(4, 1), 3)', ({ pairs }) => pairs(9, 2).leftOuterJoin(pairs(4, 1), 3)],
  ['pairs(4, 2).rightOuterJoin(pairs(9, 1), 3)', ({ pairs }) => pairs(4, 2).rightOuterJoin(pairs(9, 1), 3)],
  ['pairs(4, 2).fullOuterJoin(pairs(9, 1), 3)', ({ pairs }) => pairs(4, 2).fullOuterJoin(pairs(9, 1), 3)],
  ['pairs(9, 2).cogroup(pairs(4, 1), 3)', ({ pairs }) => pairs(9, 2).cogroup(pairs(4, 1), 3)],
  ['pairs(9, 2).subtractByKey(pairs(2, 1), 3)', ({ pairs }) => pairs(9, 2).subtractByKey(pairs(2, 1), 3)],
  ['numbers(9, 2).subtract(numbers(4, 1), 3)', ({ numbers }) => numbers(9, 2).subtract(numbers(4, 1), 3)],
  [
    'pairs(9, 2).partitionBy(3).union(pairs(4, 1).partitionBy(3))',
    ({ pairs }) => pairs(9, 2).partitionBy(3).union(pairs(4, 1).partitionBy(3)),
  ],
];

/** It says how many partitions there are, and which records they have between them. */
export const SPREAD: Case[] = [
  ['numbers(20, 2).repartition(3)', ({ numbers }) => numbers(20, 2).repartition(3)],
  ['numbers(20, 2).coalesce(4, True)', ({ numbers }) => numbers(20, 2).coalesce(4, true)],
  [
    'numbers(50, 2).sortBy(lambda n: n, False, 3)',
    ({ numbers }) => numbers(50, 2).sortBy((n) => n, false, 3),
  ],
  ['numbers(9, 3).keyBy(str).groupByKey(2)', ({ numbers }) => numbers(9, 3).keyBy(String).groupByKey(2)],
];

/** The Scala API places strings by Java's hash. */
export const STRING_KEYS = ['', 'a', 'hadoop', 'a rather long key that overflows', 'é€😀'];

const hashed = (count: number) => `partitionBy(sc._jvm.org.apache.spark.HashPartitioner(${count}))`;

/** PySpark makes another number of partitions than the Scala API, which these ask instead. */
export const AS_IN_SCALA: Case[] = [
  ['jvm_pairs(2).join(jvm_pairs(3))', ({ pairs }) => pairs(1, 2).join(pairs(1, 3))],
  ['jvm_pairs(4).cogroup(jvm_pairs(3))', ({ pairs }) => pairs(1, 4).cogroup(pairs(1, 3))],
  ['jvm_pairs(2).intersection(jvm_pairs(3))', ({ pairs }) => pairs(1, 2).intersection(pairs(1, 3))],
  ['jvm_pairs(2).subtract(jvm_pairs(3))', ({ pairs }) => pairs(1, 2).subtract(pairs(1, 3))],
  ['jvm_pairs(2).subtractByKey(jvm_pairs(3))', ({ pairs }) => pairs(1, 2).subtractByKey(pairs(1, 3))],
  ['jvm_pairs(5).sortByKey()', ({ pairs }) => pairs(1, 5).sortByKey()],
  ...[19, 20, 21].map(
    (slices): Case => [
      `jvm_pairs(1).${hashed(2)}.join(jvm_pairs(${slices}))`,
      ({ pairs }) => pairs(1, 1).partitionBy(new HashPartitioner(2)).join(pairs(1, slices)),
    ],
  ),
];
