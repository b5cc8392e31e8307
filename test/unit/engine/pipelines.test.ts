import { expect, test } from 'vitest';
import { samplePipelines } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

test('seeded pipelines give what plain arrays give', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({ 'spark.executor.cores': '2' });
    for (const { name, build, expected } of samplePipelines(1, 120)) {
      const rdd = build(sc);
      const results = await Promise.all([rdd.collect(), rdd.count(), rdd.take(7)]);
      expect(results, name).toEqual([expected, expected.length, expected.slice(0, 7)]);
    }
  }));
