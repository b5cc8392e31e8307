// Sorting and shuffling, with memory to spare and with next to none.
import assert from 'node:assert/strict';
import { describe, expect, test } from 'vitest';
import { sort } from '../../../services/engine/operators/sort.ts';
import type { Segment } from '../../../services/engine/plan.ts';
import { membership } from '../../../services/engine/protocol.ts';
import { decodeRecords, gather } from '../../../services/engine/records/codec.ts';
import { compareKeys } from '../../../services/engine/records/order.ts';
import { type FileRange, ShuffleFiles } from '../../../services/engine/shuffle/files.ts';
import { ShuffleFetcher, shuffleService } from '../../../services/engine/shuffle/service.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import type { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { range } from '../../support/pipelines.ts';
import { seedsToRun } from '../../support/seeds.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';
import { batchesOf, withMemory } from '../../support/task-memory.ts';

const KB = 1024;
const MB = 1024 * KB;
const AMPLE = 2 ** 40;

type Below = (limit: number) => number;
const pick = <T>(below: Below, items: readonly T[]) => items[below(items.length)];
const word = (below: Below, letters: string) =>
  Array.from({ length: below(7) }, () => pick(below, letters.split(''))).join('');
const ODD_NUMBERS = [
  0,
  -0,
  Number.NaN,
  -Number.NaN,
  1 / 0,
  -1 / 0,
  5e-324,
  -5e-324,
  2 ** 31,
  1 + 2 ** -52,
  1,
];

const KEYS: Record<string, (below: Below) => unknown> = {
  'short text': (below) => word(below, '\0aþ'),
  'wide text': (below) => word(below, 'aÿя\ud83d'),
  'text with the last code unit': (below) => word(below, 'a\uffff'),
  'text with a long common start': (below) => 'x'.repeat(pick(below, [9, 100])) + word(below, 'ab'),
  integers: (below) => pick(below, [1, 2 ** 22]) * (below(1024) - 512),
  doubles: (below) => (below(2) ? pick(below, ODD_NUMBERS) : (below(9) - 4) * (1 + below(9) / 2 ** 40)),
  dates: (below) => new Date((below(50) - 25) * 1e10),
  'numbers and bigints': (below) => pick(below, [Number, BigInt])(below(50)),
  tuples: (below) => [word(below, 'a'), below(3) / 2, [below(2)], below(3)],
  'tuples of several lengths': (below) => Array.from({ length: below(4) }, () => below(3)),
};

describe.each(seedsToRun('1'))('sort, seed %i', (seed) => {
  test.each(Object.keys(KEYS))('of %s is stable, whatever its memory', async (kind) => {
    const dice = seededRandom(`${seed}/${kind}`);
    const pairs = range(1500).map((index) => [KEYS[kind]((limit) => randomBelow(dice, limit)), index]);
    for (const direction of [1, -1]) {
      const expected = pairs.toSorted(([a], [b]) => direction * compareKeys(a, b));
      for (const budgetBytes of [0, 60 * KB, AMPLE]) {
        await withMemory(budgetBytes, async (memory, budget) => {
          const sorted = (await gather(sort(batchesOf(pairs, 70), direction > 0, memory))) as unknown[][];
          assert.deepEqual(sorted, expected);
          expect([memory.spilledBytes > 0, budget.executionBytes]).toEqual([budgetBytes < AMPLE, 0]);
        });
      }
    }
  });
});

test('a merge keeps the order of equal keys that span batches', () =>
  withMemory(3 * MB, async (memory) => {
    const pairs = range(300).map((index) => [index % 3, `${index}`.padEnd(50 * KB)]);
    const sorted = await gather(sort(batchesOf(pairs, 10), true, memory));
    assert.deepEqual(
      sorted,
      [0, 1, 2].flatMap((wanted) => pairs.filter(([key]) => key === wanted)),
    );
  }));

test.each([AMPLE, 0])('a sort in %d bytes refuses keys that have no order', (budgetBytes) =>
  withMemory(budgetBytes, async (memory) => {
    const pairs = range(200).map((index) => [index < 100 ? index : [index], null]);
    await expect(gather(sort(batchesOf(pairs), true, memory))).rejects.toThrow('have no order');
  }),
);

test('a sort finds its ranges in a small part of a large file, unless a filter leaves too little of it', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start();
    const count = 16_000;
    const lines = range(count).map((index) => `${index} `.padEnd(KB - 1, '.'));
    await sc.parallelize(lines, 2).saveAsTextFile('/lines');
    let reads = 0;
    const numbers = sc.textFile('/lines').map((line) => {
      reads++;
      return Number.parseInt(line, 10);
    });

    const [low, high] = await numbers.sortBy(Number, true, 2).glom().collect();
    expect([...low, ...high]).toEqual(range(count));
    expect(Math.abs(low.length - high.length)).toBeLessThan(count / 5);
    expect(reads).toBeLessThan(1.1 * count);

    const few = numbers.filter((number) => number < 4).sortBy(Number, true, 2);
    expect(await few.glom().collect()).toEqual([
      [0, 1],
      [2, 3],
    ]);
  }));

describe('a shuffle', () => {
  const { token, auth } = membership(Buffer.from('a secret'));

  /** `reads` has the ranges of each call that it got. */
  async function startExecutor(sim: Simulation, executorId: string) {
    const { host } = sim.machine(executorId).boot('executor');
    const reads: (readonly FileRange[])[] = [];
    const files = new (class extends ShuffleFiles {
      override read(ranges: readonly FileRange[]) {
        reads.push(ranges);
        return super.read(ranges);
      }
    })(host.disk, '/');
    const { address } = await serveRpc(host, { port: 0, services: [shuffleService(files)], auth });
    const fetcher = new ShuffleFetcher(host, { executorId, files, token, timeoutMs: 10_000 });
    return { files, fetcher, reads, peer: { executorId, address } };
  }

  test.each([
    [1, 0],
    [7, AMPLE],
    [7, 5 * MB],
    [30_000, 0],
  ])('into %i partitions in %d bytes keeps the order of each', (partitionCount, budgetBytes) =>
    withMemory(budgetBytes, async (memory, _, sim) => {
      const { files } = await startExecutor(sim, 'one');
      const pairs = range(6000).map((index) => [((index * 7919) % 3001) * 9, `${index}`.padEnd(KB)] as const);
      const ends = await files.write(1, batchesOf(pairs), { kind: 'hash', partitionCount }, memory);
      expect([ends.length, memory.spilledBytes > 0]).toEqual([partitionCount, budgetBytes < AMPLE]);

      const [bytes] = await files.read([{ taskId: 1, start: 0, end: ends[partitionCount - 1] }]);
      const found: unknown[] = [];
      for (const [partition, end] of ends.entries()) {
        const start = ends[partition - 1] ?? 0;
        if (end > start) found.push([partition, await gather(decodeRecords([bytes.subarray(start, end)]))]);
      }
      const expected = range(partitionCount).map((partition) => [partition, [] as unknown[]] as const);
      for (const pair of pairs) expected[pair[0] % partitionCount][1].push(pair);
      assert.deepEqual(
        found,
        expected.filter(([, records]) => records.length > 0),
      );
    }),
  );

  const ONE_PARTITION = { kind: 'hash', partitionCount: 1 } as const;

  test('is fetched in order, with one call for the small segments of an executor', () =>
    withMemory(AMPLE, async (memory, _, sim) => {
      const executors = await Promise.all(['one', 'two', 'three'].map((id) => startExecutor(sim, id)));
      const segments: Segment[] = [];
      for (const taskId of range(90)) {
        const { files, peer } = executors[taskId % 3];
        const [end] = await files.write(taskId, batchesOf([[0, taskId]]), ONE_PARTITION, memory);
        segments.push({ ...peer, taskId, start: 0, end });
      }
      const { fetcher } = executors[0];
      expect(await gather(decodeRecords(fetcher.fetch(segments)))).toEqual(range(90).map((id) => [0, id]));
      expect(executors.map(({ reads }) => reads.length)).toEqual([1, 1, 1]);

      const missing = { ...segments[2], taskId: 1000 };
      await expect(gather(decodeRecords(fetcher.fetch([segments[1], missing])))).rejects.toMatchObject({
        name: 'FetchFailure',
        segment: missing,
      });
    }));

  test('is fetched only a few megabytes ahead of its reader', () =>
    withMemory(AMPLE, async (memory, _, sim) => {
      const [one, two] = await Promise.all(['one', 'two'].map((id) => startExecutor(sim, id)));
      const [end] = await two.files.write(1, batchesOf([[0, 'x'.repeat(11 * MB)]]), ONE_PARTITION, memory);
      let takenBytes = 0;
      for await (const piece of one.fetcher.fetch([{ ...two.peer, taskId: 1, start: 0, end }])) {
        const askedBytes = Math.max(...two.reads.flat().map((asked) => asked.end));
        expect(askedBytes - takenBytes).toBeLessThanOrEqual(6 * MB);
        takenBytes += piece.length;
      }
      expect(takenBytes).toBe(end);
    }));
});
