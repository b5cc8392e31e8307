import { expect, test } from 'vitest';
import { JobCancelledError } from '../../../services/engine/errors.ts';
import { sleep } from '../../../shared/host/time.ts';
import { range } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

const add = (a, b) => a + b;
const EAGER_TO_SPLIT = {
  'spark.sql.adaptive.advisoryPartitionSizeInBytes': '1',
  'spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes': '1k',
};

/** Each partition takes as much virtual time as `durationMs` says. */
function slow({ host }, rdd, durationMs: (partition: number) => number) {
  return rdd.mapPartitionsWithIndex(async (partition, records) => {
    await sleep(host.clock, durationMs(partition));
    return records;
  });
}

const tasksByStage = ({ eventsOf }) =>
  eventsOf('stageStarted').map(({ stage, tasks }) => `${stage.name} ${tasks}`);

test('a straggler gets a twin on another machine, and its partition is saved once', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start({ 'spark.speculation': 'true', 'spark.speculation.quantile': '0.75' });
    const stuck = new Set([1]);
    const startMs = world.host.clock.monotonicMs();
    await slow(world, sc.range(0, 8, 1, 4), (index) =>
      stuck.delete(index) ? 3_600_000 : 1000,
    ).saveAsTextFile('/out');
    expect(world.host.clock.monotonicMs() - startMs).toBeLessThan(20_000);
    expect(await sc.textFile('/out').map(Number).collect()).toEqual(range(8));
  }));

test('long tasks among many short ones still run side by side', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start();
    const startMs = world.host.clock.monotonicMs();
    const uneven = slow(world, sc.range(0, 200, 1, 200), (index) =>
      index === 20 || index === 21 ? 60_000 : 0,
    );
    expect(await uneven.collect()).toEqual(range(200));
    expect(world.host.clock.monotonicMs() - startMs).toBeLessThan(90_000);
    expect(world.eventsOf('taskFailed')).toEqual([]);
  }));

test('a task with a large input fetches it', () =>
  withSimulatedEngine({}, async (world) => {
    const texts = (await world.start()).parallelize(['small', 'x'.repeat(300_000)], 2);
    expect(await texts.map((text) => text.length).collect()).toEqual([5, 300_000]);
  }));

test('cancelling a group spares other jobs, also one that waits for the same key sample', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start();
    const sorted = slow(world, sc.range(0, 8, 1, 4), () => 1000).sortBy((x) => -x);
    sc.setJobGroup('doomed');
    const doomed = [sorted.count(), sc.range(0, 8).saveAsTextFile('/out/numbers')].map((job) =>
      job.catch((error) => error),
    );
    sc.clearJobGroup();
    const spared = sorted.first();
    sc.addListener(({ kind }) => kind === 'stageStarted' && sc.cancelJobGroup('doomed'));
    for (const error of await Promise.all(doomed)) expect(error).toBeInstanceOf(JobCancelledError);
    expect(await spared).toBe(7);
    expect(await world.fs.list('/out')).toEqual([]);

    const unborn = sorted.count();
    sc.cancelAllJobs();
    await expect(unborn).rejects.toThrow('All jobs were cancelled');
  }));

test('executors come while tasks wait, and go when idle unless they store something', () =>
  withSimulatedEngine({}, async (world) => {
    const { eventsOf, containers, host } = world;
    const sc = await world.start({
      'spark.dynamicAllocation.enabled': 'true',
      'spark.dynamicAllocation.maxExecutors': '5',
      'spark.dynamicAllocation.executorIdleTimeout': '5s',
    });
    const running = () =>
      containers.launched.filter(({ role, running }) => role === 'executor' && running).length;
    const sums = slow(world, sc.range(0, 40, 1, 40), () => 2000)
      .keyBy((x) => x % 2)
      .reduceByKey(add, 1);
    expect(
      await slow(world, sums, () => 20_000)
        .values()
        .sum(),
    ).toBe(780);
    expect([running(), eventsOf('executorAdded').length, eventsOf('executorReleased').length]).toEqual([
      5, 5, 0,
    ]);

    await sums.cache().count();
    await sleep(host.clock, 15_000);
    expect(running()).toBe(1);
    sums.unpersist();
    await sleep(host.clock, 15_000);
    expect([running(), eventsOf('executorLost')]).toEqual([0, []]);
    expect(await sums.values().sum()).toBe(780);
  }));

test('small partitions share a task, and a job still sees each', () =>
  withSimulatedEngine({}, async (world) => {
    const spread = (await world.start())
      .range(0, 200)
      .keyBy((x) => x)
      .partitionBy(200)
      .keys();
    expect(await spread.glom().collect()).toEqual(range(200).map((x) => [x]));
    expect(world.eventsOf('stageStarted').at(-1).tasks).toBeLessThan(12);
    await spread.saveAsTextFile('/out');
    expect(await world.fs.readFile('/out/part-00123', 'utf8')).toBe('123\n');
  }));

test('a skewed partition of a join is split, unless an operator needs it whole', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start(EAGER_TO_SPLIT);
    const facts = sc.range(0, 3000, 1, 5).keyBy((x) => (x < 3 ? x : 0));
    const names = sc.parallelize(
      [
        [0, 'hot'],
        [4, 'lone'],
      ],
      1,
    );
    const joined = facts.leftOuterJoin(names, 4).map(([, [x, name]]) => `${x} ${name}`);
    const expected = range(3000)
      .map((x) => `${x} ${x === 1 || x === 2 ? undefined : 'hot'}`)
      .sort();

    expect(await joined.count()).toBe(3000);
    await joined.saveAsTextFile('/out');
    expect(
      await joined
        .glom()
        .map((all) => all.length)
        .collect(),
    ).toEqual([2998, 1, 1, 0]);
    expect(await facts.fullOuterJoin(names, 4).count()).toBe(3001);
    expect(tasksByStage(world).filter((line) => !line.includes('Join'))).toEqual([
      'count 8',
      'saveAsTextFile 8',
      'collect 4',
      'count 4',
    ]);
    expect(await world.fs.list('/out')).toHaveLength(5);
    expect((await sc.textFile('/out').collect()).sort()).toEqual(expected);
  }));

test('slices that are computed again ignore that their RDD has been persisted since', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start(EAGER_TO_SPLIT);
    const skewed = sc
      .range(0, 3000, 1, 5)
      .keyBy(() => 0)
      .partitionBy(3);
    const sums = skewed.map((pair) => pair).reduceByKey(add);
    expect(await sums.collect()).toEqual([[0, 1500 * 2999]]);
    skewed.cache();
    for (const container of world.containers.launched) if (container.role === 'executor') container.crash();
    expect([await sums.collect(), await skewed.count()]).toEqual([[[0, 1500 * 2999]], 3000]);
  }));
