// What TypeScript infers in a user's job. `tsc` checks this file, and nothing runs it.
import type { Context, RDD } from 'minidoop/engine';
import { expectTypeOf } from 'vitest';

declare const sc: Context;
declare const words: RDD<string>;
declare const unknowns: RDD<unknown>;
declare function recordOf<T>(rdd: RDD<T>): T;
type Count = [string, number];

await using _stopped = sc;

// Pairs need no `as const`, and may have it.
const counts = words.map((word) => [word, 1]).reduceByKey((a, b) => a + b);
expectTypeOf(recordOf(counts)).toEqualTypeOf<Count>();
const ones = words.map((word) => [word, 1] as const);
expectTypeOf(recordOf(ones.reduceByKey((a, b) => a + b))).toEqualTypeOf<Count>();
const prices = sc.parallelize([
  ['tea', 2],
  ['milk', 1],
]);
expectTypeOf(recordOf(prices)).toEqualTypeOf<Count>();
const pieces = words.flatMap((line) => line.split(' ').map((word) => [word, 1]));
expectTypeOf(recordOf(pieces)).toEqualTypeOf<Count>();
const some = words.flatMap((word) => (word ? [[word, 1]] : []));
expectTypeOf(recordOf(some)).toEqualTypeOf<Count>();
const nested = words.map((word) => [
  [word, true],
  [word.length, word],
]);
expectTypeOf(recordOf(nested)).toEqualTypeOf<[[string, boolean], [number, string]]>();
const grouped = words.groupBy((word) => [word, word.length]);
expectTypeOf(recordOf(grouped)).toEqualTypeOf<[Count, string[]]>();

// Sums and lists by key
const means = counts
  .mapValues((count) => [count, 1])
  .reduceByKey(([a, m], [b, n]) => [a + b, m + n])
  .mapValues(([sum, count]) => sum / count);
expectTypeOf(recordOf(means)).toEqualTypeOf<Count>();
const lists = words.map((word) => [word.length, [word]]).reduceByKey((a, b) => a.concat(b));
expectTypeOf(recordOf(lists)).toEqualTypeOf<[number, string[]]>();
const folded = counts.mapValues((count) => [count]).foldByKey([], (a, b) => [...a, ...b]);
expectTypeOf(recordOf(folded)).toEqualTypeOf<[string, number[]]>();
const joined = counts.leftOuterJoin(ones);
expectTypeOf(recordOf(joined)).toEqualTypeOf<[string, [number, 1 | undefined]]>();

// Whole partitions
const helped = words.mapPartitions((records) => records.drop(1).map((word) => [word, 1]));
expectTypeOf(recordOf(helped)).toEqualTypeOf<Count>();
const awaited = words.mapPartitions(async (records) => records.toArray().map((word) => [word, 1]));
expectTypeOf(recordOf(awaited)).toEqualTypeOf<Count>();
const generated = words.mapPartitionsWithIndex(async function* (index, records) {
  for (const word of records) yield [word, index];
});
expectTypeOf(recordOf(generated)).toEqualTypeOf<Count>();
await words.foreachPartition((records) => records.take(1).toArray());

// Other records are as they would be in an array.
const arrays = words.map((line) => line.split(' '));
expectTypeOf(recordOf(arrays)).toEqualTypeOf<string[]>();
const objects = words.map((word) => ({ word, tags: [word] }));
expectTypeOf(recordOf(objects)).toEqualTypeOf<{ word: string; tags: string[] }>();
const maybes = words.map((word) => (word ? 1 : undefined));
expectTypeOf(recordOf(maybes)).toEqualTypeOf<number | undefined>();
const same = unknowns.map((record) => record);
expectTypeOf(recordOf(same)).toBeUnknown();
const parsed = words.map((line) => JSON.parse(line));
expectTypeOf(recordOf(parsed)).toBeAny();
const signs = words.flatMap((word) => [word ? 1 : 0]);
await signs.reduce((a, b) => a + b);
export const copyOf = <T>(rdd: RDD<T>): RDD<T> =>
  rdd
    .map((record) => record)
    .flatMap((record) => [record])
    .mapPartitions((records) => records);

// @ts-expect-error: these are no pairs
words.reduceByKey((a) => a);
// @ts-expect-error: the keys differ
counts.join(lists);
// @ts-expect-error: these are no numbers
await words.sum();
