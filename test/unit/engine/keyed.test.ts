// The operators that keep a table of keys, with memory to spare and with next to none.
import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { fuse, fuseToColumns } from '../../../services/engine/executor/steps.ts';
import type { TaskMemory } from '../../../services/engine/memory/task-memory.ts';
import { combine, combinePartly } from '../../../services/engine/operators/combine.ts';
import { meet } from '../../../services/engine/operators/meet.ts';
import type { Batches } from '../../../services/engine/plan.ts';
import { gather } from '../../../services/engine/records/codec.ts';
import { fingerprint } from '../../../services/engine/records/keys.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import { range } from '../../support/pipelines.ts';
import { seedsToRun } from '../../support/seeds.ts';
import { batchesOf, withMemory } from '../../support/task-memory.ts';

type Pair = [key: unknown, value: unknown];
type Operate = (memory: TaskMemory) => Batches;

const KB = 1024;
const AMPLE = 2 ** 40;

const inColumns = fuseToColumns([], 'test');

function run(budgetBytes: number, operate: Operate) {
  return withMemory(budgetBytes, async (memory, budget) => {
    const records = await gather(operate(memory));
    expect(budget.executionBytes).toBe(0);
    return { records, spilledBytes: memory.spilledBytes };
  });
}

const KEY_KINDS = [
  (n: number) => n * 64,
  (n: number) => `ключ number ${n}`,
  (n: number) => [n % 7, `${n}`],
  (n: number) => ({ id: n / 3 }),
];

/** A few keys are common and most are rare. Values tell where they came from. */
function randomPairs(name: string, count: number, keyOf: (n: number) => unknown): Pair[] {
  const dice = seededRandom(name);
  const keyCount = 1500;
  return range(count).map((index) => [
    keyOf(randomBelow(dice, dice.fraction() < 0.05 ? 10 : keyCount)),
    `${name} ${index}`.padEnd(400),
  ]);
}

function plainGroups(...inputs: Pair[][]): [key: unknown, groups: unknown[][]][] {
  const groups = new Map();
  for (const [side, pairs] of inputs.entries()) {
    for (const [key, value] of pairs) {
      const text = JSON.stringify(key);
      if (!groups.has(text)) groups.set(text, [key, inputs.map(() => [])]);
      groups.get(text)[1][side].push(value);
    }
  }
  return [...groups.values()];
}

function plainJoin(left: Pair[], right: Pair[], meeting: string): unknown[] {
  const padded = (values: unknown[], kinds: RegExp) =>
    values.length === 0 && kinds.test(meeting) ? [undefined] : values;
  return plainGroups(left, right).flatMap(([key, [as, bs]]): unknown[] => {
    if (meeting === 'subtractByKey') return bs.length > 0 ? [] : as.map((a) => [key, a]);
    return padded(as, /right|full/).flatMap((a) => padded(bs, /left|full/).map((b) => [key, [a, b]]));
  });
}

const inAnyOrder = (records: unknown[]) => records.map((record) => JSON.stringify(record)).sort();

/** Gives the records, which must not depend on the budget. */
async function runTightAndAmple(tightBytes: number, operate: Operate): Promise<unknown[]> {
  const [tight, ample] = [await run(tightBytes, operate), await run(AMPLE, operate)];
  expect([tight.spilledBytes > 0, ample.spilledBytes]).toEqual([true, 0]);
  assert.deepEqual(tight.records, ample.records);
  return ample.records;
}

for (const seed of seedsToRun('1..4')) {
  const keyOf = KEY_KINDS[seed % KEY_KINDS.length];
  const tightBytes = (seed % 3) * 160 * KB;
  const [few, some, many] = [800, 1200, 3400].map((count) => randomPairs(`${seed}/${count}`, count, keyOf));

  test(`groups keep the order first seen when they spill, seed ${seed}`, async () => {
    const met = (meeting, ...inputs: Pair[][]) =>
      runTightAndAmple(tightBytes, (memory) =>
        meet(
          inputs.map((pairs) => batchesOf(pairs)),
          meeting,
          memory,
        ),
      );
    assert.deepEqual(
      await met('groupByKey', some),
      plainGroups(some).map(([key, [values]]) => [key, values]),
    );
    assert.deepEqual(await met('cogroup', few, [], some), plainGroups(few, [], some));
  });

  test(`totals add their values in order, however they spill or flush, seed ${seed}`, async () => {
    const expected = plainGroups(some).map(([key, [values]]) => [key, values]);
    const list = { kind: 'list' } as const;
    const whole: Operate = (memory) => combine(batchesOf(some), list, 'whole', memory);
    const inTwoPhases: Operate = (memory) =>
      combine(combinePartly(inColumns(batchesOf(some)), list, memory), list, 'final', memory);
    assert.deepEqual(await runTightAndAmple(tightBytes, whole), expected);
    assert.deepEqual(await runTightAndAmple(tightBytes, inTwoPhases), expected);
  });

  test.each(['join', 'leftOuterJoin', 'rightOuterJoin', 'fullOuterJoin', 'subtractByKey'] as const)(
    `%s gives the same when it spills, seed ${seed}`,
    async (meeting) => {
      const [left, right] = seed % 2 === 0 ? [few, many] : [some, few];
      const records = await runTightAndAmple(tightBytes, (memory) =>
        meet([batchesOf(left), batchesOf(right, 77)], meeting, memory),
      );
      assert.deepEqual(inAnyOrder(records), inAnyOrder(plainJoin(left, right, meeting)));
    },
  );
}

test('intersection gives each shared key once', async () => {
  const multiples = (step: number) => range(20_000).map((n): Pair => [(n % 10_000) * step, null]);
  const records = await runTightAndAmple(0, (memory) =>
    meet([batchesOf(multiples(2)), batchesOf(multiples(3))], 'intersection', memory),
  );
  assert.deepEqual(
    records,
    range(3334).map((n) => 6 * n),
  );
});

test('a part that is still too large is divided again', async () => {
  const pairs = range(1200).map((n): Pair => [n % 1000, `${n}`.padEnd(10 * KB)]);
  const { records, spilledBytes } = await run(0, (memory) => meet([batchesOf(pairs)], 'groupByKey', memory));
  assert.deepEqual(
    records,
    plainGroups(pairs).map(([key, [values]]) => [key, values]),
  );
  // Each level writes its input and its results.
  expect(spilledBytes).toBeGreaterThan(3 * pairs.length * 10 * KB);
});

test('one key may outgrow the budget, in a group and on both sides of a join', async () => {
  const skewed = (hotCount: number, other: number) =>
    range(hotCount + 50).map(
      (n): Pair => [n < hotCount ? 'hot' : n - hotCount + other, `${n}`.padEnd(10 * KB)],
    );
  const [left, right] = [skewed(3, 0), skewed(40, 25)];
  const grouped = await runTightAndAmple(0, (memory) => meet([batchesOf(right, 5)], 'cogroup', memory));
  assert.deepEqual(grouped, plainGroups(right));
  const joined = await runTightAndAmple(0, (memory) =>
    meet([batchesOf(left, 5), batchesOf(right, 5)], 'fullOuterJoin', memory),
  );
  assert.deepEqual(inAnyOrder(joined), inAnyOrder(plainJoin(left, right, 'fullOuterJoin')));
});

test('a join streams its larger side, whichever that is', async () => {
  const [small, large] = [20, 5000].map((count) =>
    range(count).map((n): Pair => [n % 20, `${n}`.padEnd(KB)]),
  );
  for (const inputs of [
    [small, large],
    [large, small],
  ]) {
    const { records, spilledBytes } = await run(500 * KB, (memory) =>
      meet(
        inputs.map((pairs) => batchesOf(pairs)),
        'join',
        memory,
      ),
    );
    expect([records.length, spilledBytes]).toEqual([5000, 0]);
  }
});

test('a cross product is made as it is read', () =>
  withMemory(AMPLE, async (memory, budget) => {
    const side = range(100_000).map((n): Pair => ['key', n]);
    let count = 0;
    for await (const batch of meet([batchesOf(side, 4000), batchesOf(side, 4000)], 'join', memory)) {
      count += batch.length;
      if (count > 0) break;
    }
    expect([count < side.length, budget.executionBytes]).toEqual([true, 0]);
  }));

test('totals that grow count against the lease', () =>
  withMemory(AMPLE, async (memory, budget) => {
    const pairs = range(30_000).map((n): Pair => [n % 2 === 0 ? 'hot' : n % 200, 'x'.repeat(KB)]);
    for await (const _ of combine(batchesOf(pairs), { kind: 'list' }, 'whole', memory)) {
      expect(budget.executionBytes / (pairs.length * KB)).toSatisfy((share) => share > 0.66 && share < 1.5);
    }
  }));

test('a partial combine stops combining keys that never repeat', async () => {
  const pairs = range(300_000).map((n): Pair => [Math.min(n, 290_000), 'x']);
  const { records } = await run(AMPLE, (memory) =>
    combinePartly(inColumns(batchesOf(pairs, 4000)), { kind: 'count' }, memory),
  );
  expect(records.length).toBe(pairs.length);
  expect(records.every(([key, count], index) => key === pairs[index][0] && count === 1)).toBe(true);
});

test('keys with the same fingerprint stay apart, even where no division can part them', async () => {
  const keys = [null, 'null'];
  expect(fingerprint(keys[0])).toBe(fingerprint(keys[1]));
  const left = range(12).map((n): Pair => [keys[0], n]);
  const right = range(40).map((n): Pair => [keys[n % 2], `${n}`.padEnd(10 * KB)]);
  const grouped = await runTightAndAmple(0, (memory) => meet([batchesOf(right, 5)], 'cogroup', memory));
  assert.deepEqual(grouped, plainGroups(right));
  const joined = await runTightAndAmple(0, (memory) =>
    meet([batchesOf(left), batchesOf(right, 5)], 'fullOuterJoin', memory),
  );
  assert.deepEqual(inAnyOrder(joined), inAnyOrder(plainJoin(left, right, 'fullOuterJoin')));
});

test('steps give few large records at a time, and close a generator that is left', async () => {
  let isClosed = false;
  function* endless() {
    try {
      for (;;) yield 'x'.repeat(100 * KB);
    } finally {
      isClosed = true;
    }
  }
  for await (const batch of fuse([{ kind: 'flatMapValues', f: endless }], 'test')(batchesOf([[1, 1]]))) {
    expect(batch.length).toBeLessThan(20);
    break;
  }
  expect(isClosed).toBe(true);
});

test('keys and totals that were cut from large texts do not keep those alive', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const heapBytes = () => collectGarbage() ?? process.memoryUsage().heapUsed;
  const wordOf = (n: number) => `word number ${n}`.padEnd(20);
  const cutOut = (n: number) =>
    Buffer.alloc(500 * KB, wordOf(n))
      .toString()
      .slice(0, 20);
  async function* pairs(): Batches {
    for (const n of range(50)) yield [[n % 2 === 0 ? cutOut(n) : [cutOut(n)], { word: cutOut(n) }]];
  }
  const before = heapBytes();
  const { records } = await run(AMPLE, (memory) => combine(pairs(), { kind: 'first' }, 'whole', memory));
  expect(heapBytes() - before).toBeLessThan(10 * 500 * KB);
  expect(records).toEqual(range(50).map((n) => [n % 2 === 0 ? wordOf(n) : [wordOf(n)], { word: wordOf(n) }]));
});
