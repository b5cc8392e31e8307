import { expect, test } from 'vitest';
import type { Context, EngineEvent } from '../../../services/engine/index.ts';
import { sleep } from '../../../shared/host/time.ts';
import { parseApplicationId } from '../../../shared/yarn/index.ts';
import { until } from '../../support/simulated-cluster.ts';
import { type EngineWorld, withSimulatedEngine } from '../../support/simulated-engine.ts';
import { countWords, sampleText } from '../../support/words.ts';

const TEXT = sampleText(4000);
const SMALL_BLOCKS = { 'dfs.namenode.fs-limits.min-block-size': '512', 'dfs.blocksize': '8k' };
const STAGING = '.minidoopStaging';

async function wordCount(sc: Context) {
  const pairs = sc
    .textFile('/text')
    .flatMap((line) => line.split(' '))
    .map((word) => [word, 1] as const);
  return new Map(await pairs.reduceByKey((a, b) => a + b).collect());
}

type Finished = Extract<EngineEvent, { kind: 'taskFinished' }>;

/** Counts words, and strikes once, when the first task of the given stage has finished. */
async function countThrough(world: EngineWorld, stageName: string, strike: (event: Finished) => unknown) {
  await world.fs.writeFile('/text', TEXT, { blockSizeBytes: 8192 });
  const sc = await world.start();
  const stopListening = sc.addListener((event) => {
    if (event.kind !== 'taskFinished' || event.stage.name !== stageName) return;
    stopListening();
    strike(event);
  });
  expect(await wordCount(sc)).toEqual(countWords(TEXT));
  return sc;
}

function crash({ containers }: EngineWorld, which: (container) => boolean) {
  containers.launched.findLast(which).crash();
}

function finalReport({ yarn }: EngineWorld, sc: Context) {
  return yarn.waitFor(parseApplicationId(sc.applicationId));
}

function countAndLoseAnExecutor(seed: number) {
  return withSimulatedEngine({ seed, set: SMALL_BLOCKS }, async (world) => {
    const sc = await countThrough(world, 'collect', ({ executor }) =>
      crash(world, ({ id }) => id === executor.id),
    );
    const stages = world.eventsOf('stageStarted').map(({ stage }) => stage.name);
    expect(stages).toEqual(['reduceByKey', 'collect', 'reduceByKey', 'collect']);
    await until(world.host.clock, () => world.eventsOf('executorAdded').length === 3);
    expect(world.eventsOf('executorLost')).toHaveLength(1);
    await sc.stop();
    return world.sim.traceHash();
  });
}

test('a word count survives the loss of an executor, with the same trace for the same seed', async () => {
  const trace = await countAndLoseAnExecutor(7);
  expect(await countAndLoseAnExecutor(7)).toBe(trace);
  expect(await countAndLoseAnExecutor(8)).not.toBe(trace);
});

test.each([1, 2, 3, 4].flatMap((worker) => ['reduceByKey', 'collect'].map((stage) => [worker, stage])))(
  'a word count survives the loss of worker %i during %s',
  (worker, stage) =>
    withSimulatedEngine({ seed: worker, set: SMALL_BLOCKS }, async (world) => {
      const kill = (role: string) => world.cluster.fault({ kind: 'kill', target: `${role}${worker}` });
      const sc = await countThrough(world, stage, () => Promise.all([kill('nm'), kill('dn')]));
      await sc.stop();
      expect(await world.fs.list(STAGING)).toEqual([]);
    }),
);

test('a job goes on under a new ApplicationMaster', () =>
  withSimulatedEngine({ set: SMALL_BLOCKS }, async (world) => {
    const sc = await countThrough(world, 'reduceByKey', () =>
      crash(world, ({ role }) => role === 'appmaster'),
    );
    await until(world.host.clock, () => world.eventsOf('executorAdded').length === 4);
    expect(await wordCount(sc)).toEqual(countWords(TEXT));
    expect(world.eventsOf('applicationStarted').map(({ attempt }) => attempt)).toEqual([1, 2]);
  }));

test('executors start on the machines that have the blocks', () =>
  withSimulatedEngine({ nodes: 12 }, async ({ fs, start, eventsOf }) => {
    await fs.writeFile('/text', TEXT, { replication: 2 });
    const [{ replicas }] = await fs.blockLocations('/text');
    await wordCount(await start());
    const hosts = eventsOf('executorAdded').map(({ executor }) => executor.host);
    expect(hosts.sort()).toEqual(replicas.map(({ host }) => host).sort());
  }));

test('stop cancels jobs, finishes the application and leaves nothing behind', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start({ 'spark.app.name': 'tidy' });
    const rdd = sc.parallelize(Array(50).keys(), 50);
    const outcome = rdd.saveAsTextFile('/out/cancelled').catch((error) => error.message);
    await until(world.host.clock, () => world.eventsOf('taskFinished').length > 0);
    await Promise.all([sc.stop(), sc.stop()]);

    expect(await outcome).toBe('The context has been stopped');
    await expect(rdd.count()).rejects.toThrow('The context has been stopped');
    const report = await world.yarn.report(parseApplicationId(sc.applicationId));
    expect(report).toMatchObject({ name: 'tidy', state: 'FINISHED', finalStatus: 'APP_SUCCEEDED' });
    expect([await world.fs.list(STAGING), await world.fs.list('/out')]).toEqual([[], []]);
  }));

test('an idle context lives on, and its containers end when the driver dies', () =>
  withSimulatedEngine({}, async (world) => {
    const sc = await world.start();
    await sc.parallelize([1]).count();
    await sleep(world.host.clock, 300_000);
    expect(world.containers.launched.map(({ running }) => running)).toEqual([true, true, true]);

    await world.driver.revoke();
    const report = await finalReport(world, sc);
    expect(report).toMatchObject({
      finalStatus: 'APP_FAILED',
      diagnostics: expect.stringContaining('driver went away'),
    });
    expect(world.containers.launched.filter(({ role, running }) => role === 'executor' && running)).toEqual(
      [],
    );
    expect(await world.fs.list(STAGING)).toEqual([]);
  }));

test('a job fails when its application is killed', () =>
  withSimulatedEngine({}, async ({ start, yarn, fs }) => {
    const sc = await start();
    const outcome = sc
      .parallelize(Array(5000).keys(), 5000)
      .count()
      .catch((error) => error.message);
    await yarn.kill(parseApplicationId(sc.applicationId));
    expect(await outcome).toContain(`${sc.applicationId} has ended as KILLED`);
    await sc.stop();
    expect(await fs.list(STAGING)).toEqual([]);
  }));

test('executors that cannot start fail the application', () =>
  withSimulatedEngine({}, async (world) => {
    world.containers.options.executorsStart = false;
    const sc = await world.start();
    await expect(sc.parallelize([1]).count()).rejects.toThrow(/10 executors failed in a row.*status 127/);
    expect(await finalReport(world, sc)).toMatchObject({ finalStatus: 'APP_FAILED' });
  }));

test('a context that the cluster cannot serve is refused with the reason', () =>
  withSimulatedEngine({}, async ({ start, fs }) => {
    await expect(start({ 'spark.executor.memory': '1t' })).rejects.toThrow('Lower spark.executor.memory');
    await expect(start({ 'spark.executor.cores': 'many' })).rejects.toThrow('spark.executor.cores is "many"');
    await expect(start({ 'spark.yarn.queue': 'nowhere' })).rejects.toThrow('nowhere');
    expect(await fs.list(STAGING)).toEqual([]);
  }));
