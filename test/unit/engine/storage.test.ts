import { expect, test } from 'vitest';
import { MemoryBudget } from '../../../services/engine/memory/budget.ts';
import { gather } from '../../../services/engine/records/codec.ts';
import { storageOf } from '../../../services/engine/storage/level.ts';
import { Persistence } from '../../../services/engine/storage/persistence.ts';
import { range } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

const add = (a, b) => a + b;

/** Simulated executors share the test's heap, so `computed` sees each partition that they compute. */
function watched(rdd) {
  const computed: number[] = [];
  return { computed, rdd: rdd.mapPartitionsWithIndex((index, records) => computed.push(index) && records) };
}

function crashAnExecutor({ containers }) {
  containers.launched.find(({ role, running }) => role === 'executor' && running).crash();
}

test.each(['MEMORY_ONLY', 'DISK_ONLY', 'MEMORY_ONLY_2', 'MEMORY_AND_DISK_SER_2', 'DISK_ONLY_2'])(
  '%s computes a partition again only when its last copy is lost',
  (level) =>
    withSimulatedEngine({}, async (world) => {
      const { rdd, computed } = watched((await world.start()).range(0, 40, 1, 4));
      rdd.persist(level);
      expect([await rdd.sum(), await rdd.coalesce(1).collect()]).toEqual([780, range(40)]);
      expect(computed.splice(0)).toHaveLength(4);
      const homes = world
        .eventsOf('taskFinished')
        .slice(0, 4)
        .map(({ executor }) => executor.id);
      const victim = world.containers.launched.find(({ role }) => role === 'executor');
      victim.crash();
      expect(await rdd.collect()).toEqual(range(40));
      expect(computed.splice(0)).toHaveLength(
        level.endsWith('_2') ? 0 : homes.filter((id) => id === victim.id).length,
      );
      expect(await rdd.unpersist().count()).toBe(40);
      expect(computed).toHaveLength(4);
    }),
);

test('tasks go to their stored partitions, and skip the stages behind them', () =>
  withSimulatedEngine({}, async ({ start, eventsOf }) => {
    const lists = (await start())
      .range(0, 12)
      .groupBy((x) => x % 6, 6)
      .values()
      .cache();
    const homes = () =>
      eventsOf('taskFinished')
        .slice(-6)
        .map(({ partition, executor }) => `${partition} ${executor.id}`)
        .sort();
    await lists.foreach((list) => list.push(1000));
    const first = homes();
    expect(await lists.map((list) => list.reduce(add)).sum()).toBe(66);
    expect(homes()).toEqual(first);
    expect(() => lists.persist('DISK_ONLY')).toThrow('persisted as MEMORY_ONLY already');
    expect(() => lists.persist('SSD')).toThrow('There is no storage level SSD');
  }));

test('when memory is short, the partition used longest ago goes, to disk if it may', () =>
  withSimulatedEngine({}, async ({ start }) => {
    // The budget is 1,040 KB: two of these RDDs.
    const sc = await start({ 'spark.executor.instances': '1', 'spark.memory.fraction': '0.001' });
    const sized = (kb: number, level = 'MEMORY_ONLY') => {
      const { rdd, computed } = watched(sc.range(0, kb, 1, 1));
      const stored = rdd.map((x) => String(x).padEnd(1000)).persist(level);
      return async () => {
        expect(await stored.map(Number).collect()).toEqual(range(kb));
        return computed.splice(0).length > 0 ? 'computed' : 'read';
      };
    };
    const [a, b, c, huge] = [sized(400), sized(400), sized(400), sized(2000)];
    const inTurn = async (...uses) => {
      const outcomes = [];
      for (const use of uses) outcomes.push(await use());
      return outcomes.join(' ');
    };
    expect(await inTurn(a, b, a, c, a, b)).toBe('computed computed read computed read computed');
    expect(await inTurn(huge, huge)).toBe('computed computed');
    const [small, large] = [sized(400, 'MEMORY_AND_DISK'), sized(2000, 'MEMORY_AND_DISK')];
    expect(await inTurn(small, large, c, a, b, small, large)).toBe(
      'computed computed computed computed computed read read',
    );
  }));

test('a checkpoint computes its RDD once, cuts the lineage, and outlives executors', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start();
    const { rdd, computed } = watched(sc.range(0, 40, 1, 4).repartition(3));
    expect(() => rdd.checkpoint()).toThrow('setCheckpointDir');
    sc.setCheckpointDir('/checkpoints');
    const sums = rdd
      .checkpoint()
      .keyBy((x) => x % 2)
      .reduceByKey(add);
    expect(await rdd.toDebugString()).toContain('range');
    expect(rdd.isCheckpointed()).toBe(false);
    expect(await Promise.all([sums.lookup(0), rdd.count()])).toEqual([[380], 40]);
    expect(await rdd.toDebugString()).not.toContain('range');
    expect(await world.fs.list(rdd.getCheckpointFile())).toHaveLength(3);
    crashAnExecutor(world);
    expect(await sums.values().sum()).toBe(780);
    expect(computed.sort()).toEqual([0, 1, 2]);
  }));

test('a local checkpoint that is lost fails the job, and says so', () =>
  withSimulatedEngine({}, async (world) => {
    const { rdd, computed } = watched((await world.start()).range(0, 40, 1, 4));
    expect([await rdd.localCheckpoint().first(), await rdd.sum(), rdd.isCheckpointed()]).toEqual([
      0,
      780,
      true,
    ]);
    expect(computed).toHaveLength(4);
    crashAnExecutor(world);
    await expect(rdd.count()).rejects.toThrow(/The local checkpoint of RDD \d+ is gone/);
  }));

test('a local checkpoint of a cached RDD outlasts a shortage of memory', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({ 'spark.executor.instances': '1', 'spark.memory.fraction': '0.001' });
    const cached = (kb: number) =>
      sc
        .range(0, kb, 1, 1)
        .map((x) => String(x).padEnd(1000))
        .cache();
    const rdd = cached(600);
    await rdd.count();
    await rdd.localCheckpoint().count();
    await cached(600).count();
    expect(await rdd.map(Number).collect()).toEqual(range(600));
  }));

test('a stored partition that its disk cannot read back is an ordinary failure, and is given up', async () => {
  const file = { write() {}, close: async () => {}, read: () => Promise.reject(new Error('EIO')) };
  const persistence = new Persistence(
    { disk: { open: () => file, remove() {} } },
    { executorId: 'a', folder: '/', budget: new MemoryBudget(0, 0) },
  );
  const block = { datasetId: 0, partition: 0 };
  const recipe = { block, storage: storageOf('DISK_ONLY'), home: { executorId: 'a' }, copyTo: [] };
  await expect(gather(persistence.keep(recipe, [[1]]))).rejects.toEqual(new Error('EIO'));
  expect(persistence.takeChanges().at(-1)).toEqual({ block, executorId: 'a', isHeld: false });
});

test('a checkpoint keeps the order of a skewed join, on which shuffles that ran before it depend', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({
      'spark.sql.adaptive.advisoryPartitionSizeInBytes': '100',
      'spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes': '1',
    });
    sc.setCheckpointDir('/checkpoints');
    const lefts = range(16).map((x) => [0, String(x).padEnd(100)]);
    const rights = range(10).map((x) => [0, x]);
    const joined = sc.parallelize(lefts, 8).join(sc.parallelize(rights, 1), 3);
    const inLeftOrder = lefts.flatMap(([, left]) => rights.map(([, right]) => [0, [left, right]]));
    expect(await joined.glom().first()).toEqual(inLeftOrder);
    expect(await joined.checkpoint().glom().first()).toEqual(inLeftOrder);
  }));
