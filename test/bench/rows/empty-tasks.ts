import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { type Minidoop, minidoop, withCluster } from '../clusters.ts';
import { SUBMIT } from '../engine/resources.ts';
import { type RunJob, withSpark } from '../engine/spark.ts';
import { elapsedMs, median, medians } from '../measure.ts';
import type { Row } from '../row.ts';

const JOB = fileURLToPath(new URL('../engine/empty-tasks.ts', import.meta.url));
const TASKS = 10_000;
const TURNS = { warmUps: 4, runs: 5 };

// On both sides a turn is one action, in a context that is running already.

async function ourMs(cluster: Minidoop): Promise<number> {
  const { stdout } = await cluster.cli([...SUBMIT, JOB, `${TASKS}`, `${TURNS.warmUps + TURNS.runs}`]);
  const turns = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  for (const [count] of turns) assert.equal(count, TASKS);
  return median(turns.slice(TURNS.warmUps).map(([, ms]) => ms));
}

async function sparkMs(run: RunJob): Promise<number> {
  const job = async () => assert.equal(await run('empty-tasks', [`${TASKS}`]), `${TASKS}\n`);
  return (await medians(TURNS, { spark: () => elapsedMs(job) })).spark;
}

export default {
  work: 'Empty tasks a second',
  unit: 'tasks/s',
  better: 'higher',
  target: 3,
  measure: () =>
    withCluster(minidoop, async (cluster) => {
      const rate = (ms: number) => (1000 * TASKS) / ms;
      const ours = rate(await ourMs(cluster));
      // Kryo is advised for shuffled records. These tasks have none, so Spark keeps its default.
      const spark = { language: 'java', serializer: 'Java', confDir: cluster.confDir } as const;
      const peer = rate(await withSpark(spark, sparkMs));
      return [{ against: 'Spark on the JVM', ours, peer }];
    }),
} satisfies Row;
