import { expect, test } from 'vitest';
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import { samplePipelines } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

const SEED = Number(process.env.SEED ?? 1);

/** So small that operators spill, and tasks are packed and split, even on a few dozen records. */
const CRAMPED = {
  'spark.memory.fraction': '0.000002',
  'spark.sql.adaptive.advisoryPartitionSizeInBytes': '100',
  'spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes': '1',
  'spark.sql.adaptive.skewJoin.skewedPartitionFactor': '1',
};

test('seeded pipelines give what plain arrays give', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({ 'spark.executor.cores': '2' });
    for (const { name, build, expected } of await samplePipelines(SEED, 80)) {
      const rdd = build(sc);
      const results = await Promise.all([rdd.collect(), rdd.count(), rdd.take(7)]);
      expect(results, name).toEqual([expected, expected.length, expected.slice(0, 7)]);
    }
  }));

test('they do so in little memory, while executors and nodes are killed', () =>
  withSimulatedEngine({ seed: SEED, nodes: 5 }, async ({ start, cluster, containers, eventsOf }) => {
    const sc = await start({
      ...CRAMPED,
      'spark.task.maxFailures': '99',
      'spark.stage.maxConsecutiveAttempts': '99',
    });
    const dice = seededRandom(String(SEED));
    const alive = (wanted: string) =>
      containers.launched.filter(({ role, running }) => role === wanted && running);
    let fuse = 0;
    let outage = Promise.resolve();
    sc.addListener((event) => {
      if (event.kind !== 'taskFinished' || fuse-- !== 0) return;
      const { id, host } = event.executor;
      if (dice.fraction() < 0.7 || alive('appmaster').some((master) => master.host === host)) {
        alive('executor')
          .find((executor) => executor.id === id)
          ?.crash();
      } else {
        const target = `nm${host.match(/\d+/)[0]}`;
        outage = cluster
          .fault({ kind: 'kill', target })
          .then(() => cluster.fault({ kind: 'restart', target }));
      }
    });
    for (const [index, { name, build, expected }] of (await samplePipelines(SEED + 1, 40)).entries()) {
      const rdd = index % 3 === 0 ? build(sc).persist('MEMORY_AND_DISK') : build(sc);
      fuse = randomBelow(dice, 12);
      expect([await rdd.collect(), await rdd.count()], name).toEqual([expected, expected.length]);
      await outage;
    }
    expect(eventsOf('executorLost').length).toBeGreaterThan(20);
  }));
