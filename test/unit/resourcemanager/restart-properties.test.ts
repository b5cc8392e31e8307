// Whole clusters, with the ResourceManager killed at random moments.
import { expect, test } from 'vitest';
import { SIMULATED_SUPERUSER } from '../../../services/cluster/simulated.ts';
import { sleep } from '../../../shared/host/time.ts';
import { parseApplicationId } from '../../../shared/yarn/index.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';
import { startTaskMaster } from '../../support/task-master.ts';
import { countWords, sampleText } from '../../support/words.ts';

const seeds = (count: number) =>
  Array.from({ length: Number(process.env.SEEDS ?? count) }, (_, index) => index + 1);

/** Until `work` is done. Short and long pauses are equally likely, so that kills also fall into a recovery. */
async function killRepeatedly({ host, cluster }, work: Promise<unknown>, whileDown = async () => {}) {
  const pause = () => sleep(host.clock, Math.round(3000 ** host.random.fraction()));
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  for (let kills = 0; kills < 12 && !isDone; kills++) {
    await pause();
    await cluster.fault({ kind: 'kill', target: 'rm1' });
    await whileDown();
    await pause();
    await cluster.fault({ kind: 'restart', target: 'rm1' });
  }
  await done;
}

test.each(seeds(10))('every container is accounted for through restarts (seed %i)', (seed) => {
  const launches: { id: string; node: string; isRunning: boolean }[] = [];
  const programs =
    (command: string) =>
    async (host, { env }) => {
      const [, lifeMs, exitStatus] = /task (\d+) (\d+)/.exec(command).map(Number);
      const launch = { id: env.CONTAINER_ID, node: host.network.hostname, isRunning: true };
      launches.push(launch);
      await sleep(host.clock, lifeMs);
      launch.isRunning = false;
      return exitStatus;
    };
  return withSimulatedCluster({ seed, nodes: 3, programs }, async (world) => {
    const { host, cluster, config } = world;
    const runApplication = async () => {
      const master = await startTaskMaster(host, config, SIMULATED_SUPERUSER);
      const runToItsEnd = async (status: number) => {
        const command = `task ${Math.round(4000 * host.random.fraction())} ${status}`;
        let task = await master.run(command);
        while (task.exitStatus === -100) task = await master.run(command);
        expect(task.exitStatus).toBe(status);
      };
      await Promise.all(Array.from({ length: 14 }, (_, status) => runToItsEnd(status)));
      expect(await master.finish()).toMatchObject({ state: 'FINISHED', finalStatus: 'APP_SUCCEEDED' });
      return master.tasks;
    };
    // On even seeds a node goes down too, unseen.
    const breakNode = async () => {
      if (seed % 2 === 0 && host.random.fraction() < 0.3)
        await cluster.fault({ kind: host.random.fraction() < 0.5 ? 'kill' : 'restart', target: 'nm3' });
    };
    const applications = Promise.all([runApplication(), runApplication()]);
    await killRepeatedly(world, applications, breakNode);

    const tasks = (await applications).flat();
    expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
    const undisturbed = launches.filter(({ node }) => seed % 2 === 1 || node !== 'worker3');
    const writtenOff = tasks.filter(({ exitStatus }) => exitStatus === -100).map(({ id }) => id);
    expect(undisturbed.filter(({ id, isRunning }) => isRunning || writtenOff.includes(id))).toEqual([]);
    expect(cluster.resourceManager.daemon.summary().queues[0]).toMatchObject({
      applications: 0,
      used: { memoryMb: 0 },
    });
  });
});

test.each(seeds(4))('a word count keeps its master and executors through restarts (seed %i)', (seed) =>
  withSimulatedEngine({ seed }, async (world) => {
    const text = sampleText(500);
    await world.fs.writeFile('/text', text);
    const count = async () => {
      const sc = await world.start();
      for (let round = 0; round < 3; round++) {
        const words = sc.textFile('/text').flatMap((line) => line.split(' '));
        const counts = words.map((word) => [word, 1] as const).reduceByKey((a, b) => a + b);
        expect(new Map(await counts.collect())).toEqual(countWords(text));
        await sleep(world.host.clock, 1000);
      }
      await sc.stop();
      return parseApplicationId(sc.applicationId);
    };
    const job = count();
    await killRepeatedly(world, job);

    expect(await world.yarn.waitFor(await job)).toMatchObject({
      finalStatus: 'APP_SUCCEEDED',
      currentAttemptId: { attemptId: 1 },
    });
    expect(world.eventsOf('executorAdded').length).toBeLessThanOrEqual(2);
    await until(
      world.host.clock,
      () => world.cluster.resourceManager.daemon.summary().queues[0].applications === 0,
    );
  }),
);
