// Jobs on five times as much data as the executors have memory, under the NodeManager's watch.
import { startCluster } from 'minidoop';
import { createContext } from 'minidoop/engine';
import { afterAll, expect, test } from 'vitest';
import { range } from '../support/pipelines.ts';

const HEAP_MB = 48;
const DATA_BYTES = 5 * HEAP_MB * 2 ** 20;

const cluster = await startCluster({
  nodes: 1,
  set: {
    'yarn.scheduler.minimum-allocation-mb': '8',
    'yarn.nodemanager.container-monitor.interval-ms': '100',
  },
});
const sc = await createContext({
  cluster,
  conf: {
    'spark.executor.instances': '1',
    'spark.executor.memory': `${HEAP_MB}m`,
    'spark.executor.memoryOverhead': '160m',
    'spark.task.maxFailures': '1',
  },
});
afterAll(async () => {
  await sc.stop();
  await cluster.stop();
});

/** The numbers below `count` in a jumbled order, each with text that can be made again from it. */
function numberedTexts(recordBytes: number) {
  const count = Math.ceil(DATA_BYTES / recordBytes);
  const textOf = (number: number) => `${number} `.padEnd(recordBytes, String(number % 7));
  const pairs = sc.range(0, count, 1, 1).map((index) => {
    const number = (index * 1_000_003) % count;
    return [number, textOf(number)] as const;
  });
  return { count, textOf, pairs };
}

test('a sort', async () => {
  const { count, textOf, pairs } = numberedTexts(2000);
  const numbers = await pairs
    .sortByKey(true, 1)
    .map(([number, text]) => (text === textOf(number) ? number : -1))
    .collect();
  expect([numbers.length, numbers.findIndex((number, index) => number !== index)]).toEqual([count, -1]);
});

test('a groupByKey of large records', async () => {
  const { count, textOf, pairs } = numberedTexts(2 ** 20);
  const halves = await pairs
    .map(([number, text]) => [Math.floor(number / 2), text] as const)
    .groupByKey(1)
    .map(([half, texts]) => {
      const isWhole =
        texts.length === 2 && texts.includes(textOf(2 * half)) && texts.includes(textOf(2 * half + 1));
      return isWhole ? half : -1;
    })
    .collect();
  expect(halves.sort((a, b) => a - b)).toEqual(range(count / 2));
});
