import { readdir } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startCluster } from 'minidoop';
import { createContext } from 'minidoop/engine';
import { expect, onTestFinished, test } from 'vitest';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('a loop leaves only the shuffle files that its RDDs can still use', async () => {
  const cluster = await startCluster({ nodes: 1 });
  onTestFinished(() => cluster.stop());
  const sc = await createContext({ cluster, conf: { 'spark.executor.instances': 1 } });
  onTestFinished(() => sc.stop());
  const [workDir] = await sc
    .range(0, 1, 1, 1)
    .map(() => globalThis.process.cwd())
    .collect();
  const filesLeft = async () => {
    collectGarbage();
    return (await readdir(`${workDir}/scratch`)).length;
  };

  sc.setCheckpointDir('/checkpoints');
  let numbers = sc.range(0, 4, 1, 1);
  for (let round = 1; round <= 6; round++) {
    numbers = numbers.map((x) => x + 1).repartition(1);
    if (round === 4) numbers.checkpoint();
    await numbers.count();
  }
  await expect.poll(filesLeft, { timeout: 30_000 }).toBe(2);

  const countOnce = () => sc.range(0, 4, 1, 1).repartition(1).count();
  await countOnce();
  await expect.poll(filesLeft, { timeout: 30_000 }).toBe(2);

  const failures = [];
  sc.addListener((event) => event.kind === 'taskFailed' && failures.push(event));
  expect([await numbers.collect(), failures]).toEqual([[6, 7, 8, 9], []]);
});
