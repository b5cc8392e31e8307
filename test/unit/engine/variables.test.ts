import { expect, test } from 'vitest';
import { createCodePacker } from '../../../services/engine/edge/code/packer.ts';
import { createCodeUnpacker } from '../../../services/engine/edge/code/unpacker.ts';
import { HashPartitioner } from '../../../services/engine/rdd/partitioners.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

/** Functions really travel, so executors see stand-ins and not the driver's own objects. */
function realCode() {
  const [packer, unpacker] = [createCodePacker(), createCodeUnpacker()];
  return { pack: (value) => packer.pack(value), unpack: (bytes, resolve) => unpacker.unpack(bytes, resolve) };
}

test('a broadcast is a snapshot, until it is destroyed', () =>
  withSimulatedEngine({ code: realCode() }, async ({ start }) => {
    const sc = await start();
    const names = new Map([
      [0, 'zero'],
      [1, 'x'.repeat(5_000_000)],
    ]);
    const shared = sc.broadcast(names);
    names.clear();
    const lengths = sc.range(0, 3).map((x) => shared.value.get(x)?.length);
    expect(await lengths.collect()).toEqual([4, 5_000_000, undefined]);
    shared.destroy();
    await expect(lengths.collect()).rejects.toThrow('is a broadcast that has been destroyed');
  }));

test('accumulators count each task once, though it failed halfway or its output was lost', () =>
  withSimulatedEngine({ code: realCode() }, async ({ start, containers, eventsOf }) => {
    const sc = await start({ 'spark.executor.cores': '2' });
    const [total, odd, largest] = [
      sc.accumulator(1000),
      sc.collectionAccumulator(),
      sc.accumulator(0, Math.max),
    ];
    const failedHere = sc.broadcast(new Set());
    const sums = sc
      .range(0, 10, 1, 5)
      .map((x) => {
        total.add(x);
        largest.add(x);
        if (x % 2 === 1) odd.add(x);
        if (x === 7 && failedHere.value.size === 0) {
          failedHere.value.add(x);
          throw new Error('once on each executor');
        }
        return [x % 2, x];
      })
      .groupByKey();
    await sums.count();
    containers.launched.find(({ role }) => role === 'executor').crash();
    await sums.count();

    expect(
      eventsOf('taskFinished').filter(({ stage }) => stage.name === 'groupByKey').length,
    ).toBeGreaterThan(5);
    expect([total.value, odd.value.sort(), largest.value]).toEqual([1045, [1, 3, 5, 7, 9], 9]);
    await expect(sums.foreach(() => total.value)).rejects.toThrow('Only the driver can read');
    await expect(sums.foreach(() => total.add(1n))).rejects.toThrow('Cannot add a value of type bigint');
    expect(await sums.count()).toBe(2);
  }));

test("a user's partitioner may use a HashPartitioner, but not extend it", () =>
  withSimulatedEngine({ code: realCode() }, async ({ start }) => {
    const pairs = (await start()).range(0, 4).keyBy((x) => [x, 'any']);
    const hash = new HashPartitioner(2);
    const byFirst = { numPartitions: 2, getPartition: ([first]) => hash.getPartition(first) };
    expect(await pairs.partitionBy(byFirst).values().glom().collect()).toEqual([
      [0, 2],
      [1, 3],
    ]);
    const heir = new (class extends HashPartitioner {})(2);
    await expect(pairs.partitionBy(heir).count()).rejects.toThrow('extends HashPartitioner');
  }));

test.each(['MEMORY_ONLY', 'MEMORY_ONLY_2'])(
  'an accumulator counts a task that failed after persisting as %s',
  (level) =>
    withSimulatedEngine({ code: realCode() }, async ({ start, eventsOf }) => {
      const sc = await start();
      const [total, failedHere] = [sc.accumulator(0), sc.broadcast(new Set())];
      const counted = sc
        .range(0, 10, 1, 2)
        .map((x) => total.add(x) ?? x)
        .persist(level);
      await counted.foreach((x) => {
        if (failedHere.value.size === 0 && failedHere.value.add(x)) throw new Error('once on each executor');
      });
      expect([eventsOf('taskFailed').length, await counted.sum(), total.value]).toEqual([2, 45, 45]);
    }),
);
