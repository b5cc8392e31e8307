import { formatContainerId, parseApplicationId, YarnClient } from '../../../shared/yarn/index.ts';
import type { Context } from '../../engine/context.ts';
import type { EngineEvent } from '../../engine/events.ts';
import type { RDD } from '../../engine/rdd/rdd.ts';
import { engineSettings } from '../../engine/settings.ts';
import type { Actions } from './scenario.ts';
import type { Parts, Task } from './task.ts';
import { nodeOn, type Testbed, Violation } from './testbed.ts';

/** What a job went through on its way to the right result. */
export type JobRecord = Readonly<{ attempts: number; lostExecutors: boolean; recomputed: boolean }>;

type Sum = readonly [key: number, sum: number];

const KEYS = 97;
const MAP_STAGE = 'reduceByKey';

/** Sums the numbers below `records` by their remainder, through one shuffle, and checks the sums. */
export async function runJob(testbed: Testbed, job: Actions['job'], task: Task): Promise<JobRecord> {
  const { records, partitions, user = testbed.superuser } = job;
  const events: EngineEvent[] = [];
  const conf = {
    [engineSettings.queue.key]: job.queue,
    [engineSettings.executors.key]: String(job.executors),
    [engineSettings.stagingRoot.key]: `/tmp/${user}`,
    // Adaptive execution would run so small a job as one task.
    [engineSettings.adaptive.key]: 'false',
    ...job.conf,
  };
  const sc = await testbed.startContext({ conf, user, listener: (event) => events.push(event) });
  try {
    const sums = sc
      .range(0, records, 1, partitions)
      .map((number) => [number % KEYS, number] as const)
      .reduceByKey((a, b) => a + b, partitions);
    if (job.hold) {
      // All map output is then written, and most of it has yet to be fetched.
      await sums.take(1);
      await task.hold(await partsOf(testbed, sc, events));
    }
    checkSums(await (job.viaFiles ? savedAndRead(sc, sums, user) : sums.collect()), records);
    return recordOf(events);
  } finally {
    await sc.stop();
  }
}

async function savedAndRead(sc: Context, sums: RDD<Sum>, user: string): Promise<Sum[]> {
  const folder = `/tmp/${user}/${sc.applicationId}`;
  await sums.map(([key, sum]) => `${key} ${sum}`).saveAsTextFile(folder);
  return sc
    .textFile(folder)
    .map((line) => line.split(' ').map(Number) as [number, number])
    .collect();
}

function checkSums(actual: readonly Sum[], records: number): void {
  const expected = new Map<number, number>();
  for (let number = 0; number < records; number++)
    expected.set(number % KEYS, (expected.get(number % KEYS) ?? 0) + number);
  for (const [key, sum] of actual) {
    if (expected.get(key) !== sum) throw new Violation(`The job has the wrong sum ${sum} for the key ${key}`);
    expected.delete(key);
  }
  if (expected.size > 0) throw new Violation(`The job has lost the keys ${[...expected.keys()].join(', ')}`);
}

function mapTasks(events: readonly EngineEvent[]): Extract<EngineEvent, { kind: 'taskFinished' }>[] {
  return events
    .filter((event) => event.kind === 'taskFinished')
    .filter(({ stage }) => stage.name === MAP_STAGE);
}

function recordOf(events: readonly EngineEvent[]): JobRecord {
  const mapped = mapTasks(events).map(({ partition }) => partition);
  return {
    attempts: events.findLast((event) => event.kind === 'applicationStarted')?.attempt ?? 1,
    lostExecutors: events.some(({ kind }) => kind === 'executorLost'),
    recomputed: new Set(mapped).size < mapped.length,
  };
}

async function partsOf(testbed: Testbed, sc: Context, events: readonly EngineEvent[]): Promise<Parts> {
  const yarn = new YarnClient(testbed.host, { config: testbed.config, user: testbed.superuser });
  const attempts = await yarn.attempts(parseApplicationId(sc.applicationId)).finally(() => yarn.close());
  const master = attempts.at(-1)?.amContainerId;
  const executor = mapTasks(events).at(-1)?.executor;
  return {
    am: master && formatContainerId(master),
    executor: executor?.id,
    nodemanager: executor && nodeOn(testbed, executor.host, 'nodemanager'),
  };
}
