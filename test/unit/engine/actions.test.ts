import { expect, test } from 'vitest';
import { range } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

const add = (a, b) => a + b;

test('actions fold, rank and count', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start();
    const numbers = sc.parallelize([2, 4, 4, 4, 5, 5, 7, 9], 11);
    expect(await numbers.stats()).toEqual({
      count: 8,
      sum: 40,
      mean: 5,
      variance: 4,
      stdev: 2,
      min: 2,
      max: 9,
    });
    expect(await numbers.map(String).reduce(add)).toBe('24445579');
    expect(await numbers.treeReduce(add, 3)).toBe(40);
    expect(await numbers.fold(0, add)).toBe(40);
    const gather = [[], (list, x) => list.push(x) && list, (a, b) => a.concat(b)] as const;
    expect(await numbers.aggregate(...gather)).toEqual([2, 4, 4, 4, 5, 5, 7, 9]);
    expect((await numbers.treeAggregate(...gather)).sort()).toEqual([2, 4, 4, 4, 5, 5, 7, 9]);
    expect([await numbers.first(), await numbers.min(), await numbers.max((x) => -x)]).toEqual([2, 2, 2]);
    expect(await numbers.top(3)).toEqual([9, 7, 5]);
    expect(await sc.range(0, 20_000).takeOrdered(3, (x) => -(x % 10_000))).toEqual([9999, 19_999, 9998]);
    expect(await numbers.countByValue()).toEqual(
      new Map([
        [2, 1],
        [4, 3],
        [5, 2],
        [7, 1],
        [9, 1],
      ]),
    );
    expect([...(await numbers.keyBy((x) => [x % 2]).collectAsMap())]).toEqual([
      [[0], 4],
      [[1], 9],
    ]);
    expect(await sc.range(10, 0, -3, 3).collect()).toEqual([10, 7, 4, 1]);
    expect(await sc.range(0, 5, 1, 2).zipWithUniqueId().values().collect()).toEqual([0, 2, 1, 3, 5]);

    const seen = [];
    for await (const x of numbers.toLocalIterator()) seen.push(x);
    expect(seen).toEqual([2, 4, 4, 4, 5, 5, 7, 9]);
  }));

test('an empty RDD has a zero, but no first record', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start();
    for (const empty of [sc.emptyRDD(), sc.parallelize([], 3)]) {
      expect([await empty.isEmpty(), await empty.fold(0, add), await empty.sum()]).toEqual([true, 0, 0]);
      expect(await empty.join(empty).sortByKey().repartition(2).zipWithIndex().collect()).toEqual([]);
      await expect(empty.first()).rejects.toThrow('first needs a record, but the RDD is empty');
      await expect(empty.reduce(add)).rejects.toThrow('reduce needs a record');
    }
  }));

test('asynchronous side effects have ended when the action has', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const numbers = (await start()).range(0, 10, 1, 3);
    const seen = [];
    const note = async (x) => seen.push(await Promise.resolve(x));
    await numbers.foreach(note);
    await numbers.foreachPartition(async (records) => note([...records].reduce(add)));
    expect(seen.reduce(add)).toBe(90);
    expect(() => numbers.filter(note)).toThrow('filter cannot wait for an async function');
    await expect(numbers.mapPartitions(() => undefined).count()).rejects.toThrow('must return an array');
    await expect(numbers.flatMap(() => 1).count()).rejects.toThrow('must return an array');
    await expect(numbers.zip(numbers.filter((x) => x > 0)).count()).rejects.toThrow('as many records');
    await expect(numbers.zip(numbers.coalesce(2)).count()).rejects.toThrow('they have 3 and 2');
  }));

test('samples repeat with their seed, and have the size that chance gives', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const numbers = (await start()).range(0, 10_000, 1, 3);
    for (const [withReplacement, fraction] of [
      [false, 0.3],
      [true, 2.5],
    ] as const) {
      const sample = await numbers.sample(withReplacement, fraction, 7).collect();
      expect(await numbers.sample(withReplacement, fraction, 7).collect()).toEqual(sample);
      expect(Math.abs(sample.length - 10_000 * fraction)).toBeLessThan(4 * Math.sqrt(10_000 * fraction));
    }
    const taken = await numbers.takeSample(false, 5000, 1);
    expect(new Set(taken).size).toBe(5000);
    expect(Math.abs(taken.slice(0, 1000).reduce(add) / 1000 - 5000)).toBeLessThan(400);
    const few = numbers.filter((x) => x % 4000 === 0);
    expect((await few.takeSample(false, 9)).sort()).toEqual([0, 4000, 8000]);
    expect(await few.takeSample(true, 9)).toHaveLength(9);
  }));

test('pairs that are partitioned alike meet without a shuffle', () =>
  withSimulatedEngine({}, async ({ start, eventsOf }) => {
    const pairs = (await start())
      .range(0, 20)
      .keyBy((x) => x % 5)
      .partitionBy(3);
    const sums = pairs.filter(() => true).reduceByKey(add);
    const joined = pairs.mapValues(String).union(pairs).join(sums);
    expect(await joined.getNumPartitions()).toBe(3);
    expect(await joined.lookup(4)).toEqual(['4', '9', '14', '19', 4, 9, 14, 19].map((x) => [x, 46]));
    expect(eventsOf('stageStarted').map(({ stage, tasks }) => `${stage.name} ${tasks}`)).toEqual([
      'partitionBy 2',
      'lookup 1',
    ]);
    expect((await sums.toDebugString()).replace(/\[\d+]/g, '').split('\n')).toEqual([
      '(3) reduceByKey',
      ' |  filter',
      ' |  shuffle',
      ' +-(2) keyBy',
      '    |  range',
    ]);
    await expect(pairs.partitionBy({ numPartitions: 2, getPartition: () => 2 }).count()).rejects.toThrow(
      'from 0 to 1, but returned 2',
    );
  }));

test('a partition that does not fit in memory is read back from disk', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({ 'spark.memory.fraction': '0.0001' });
    const numbers = sc.parallelize([0], 1).flatMap(() => range(30_000));
    expect(await numbers.mapPartitions((records) => records).collect()).toEqual(range(30_000));
    expect(await sc.range(0, 2, 1, 1).cartesian(numbers).values().sum()).toBe(29_999 * 30_000);
  }));

test('a lineage of thousands of operators runs', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start();
    const unions = range(2000).reduce((rdd) => rdd.union(sc.emptyRDD()), sc.range(0, 3));
    const last = range(3000).reduce((rdd) => rdd.map((x) => x + 1), unions);
    expect(await last.collect()).toEqual([3000, 3001, 3002]);
  }));
