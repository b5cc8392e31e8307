import { startCluster } from 'minidoop';
import { createContext } from 'minidoop/engine';
import { expect, onTestFinished, test } from 'vitest';
import { countWords, sampleText } from '../support/words.ts';

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('a job on real containers survives kill -9 of an executor, and leaves no process', async () => {
  const cluster = await startCluster({ nodes: 3, set: { 'dfs.blocksize': '1m' } });
  onTestFinished(() => cluster.stop());
  const text = sampleText(200_000);
  await cluster.fs.writeFile('/text', text);

  const sc = await createContext({
    cluster,
    conf: { 'spark.scheduler.maxRegisteredResourcesWaitingTime': '60s' },
  });
  const workers = new Set<number>();
  let mapTasks = 0;
  let victim: number | undefined;
  sc.addListener((event) => {
    if (event.kind !== 'taskFinished') return;
    workers.add(event.executor.pid);
    if (event.stage.name !== 'reduceByKey') return;
    mapTasks++;
    if (event.tasksLeft > 0 || victim) return;
    victim = event.executor.pid;
    process.kill(victim, 'SIGKILL');
  });

  const separator = ' ';
  const lines = sc.textFile('/text');
  await lines
    .flatMap((line) => line.split(separator))
    .map((word) => [word, 1] as const)
    .reduceByKey((a, b) => a + b)
    .sortBy(([word]) => word)
    .map(([word, count]) => `${word} ${count}`)
    .saveAsTextFile('/counts');
  const expected = [...countWords(text)].map(([word, count]) => `${word} ${count}`).sort();
  expect(await sc.textFile('/counts').collect()).toEqual(expected);
  expect(mapTasks).toBeGreaterThan(await lines.getNumPartitions());
  expect(workers.size).toBeGreaterThanOrEqual(2);

  await sc.stop();
  expect(await cluster.fs.list('.minidoopStaging')).toEqual([]);
  await expect.poll(() => [...workers].filter(isAlive), { timeout: 30_000 }).toEqual([]);
});

test('an error that nothing catches ends its executor, and reaches the job', async () => {
  const cluster = await startCluster({ nodes: 1 });
  onTestFinished(() => cluster.stop());
  await using sc = await createContext({
    cluster,
    conf: { 'spark.executor.instances': 1, 'spark.task.maxFailures': 1 },
  });
  const pids: number[] = [];
  sc.addListener((event) => event.kind === 'executorLost' && pids.push(event.executor.pid));
  const numbers = sc.range(0, 3, 1, 1);
  const careless = numbers.foreachPartition((records) => {
    for (const x of records) Promise.reject(new Error(`no ${x}`));
    return new Promise(() => {});
  });
  await expect(careless).rejects.toThrow(/nothing caught this error: Error: no 0\n.*engine\.test\.ts/);
  await expect.poll(() => pids.map(isAlive), { timeout: 30_000 }).toEqual([false]);
  expect(await numbers.count()).toBe(3);
});
