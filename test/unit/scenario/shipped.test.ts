import { expect, test } from 'vitest';
import { simulateScenario } from '../../../services/simulator/scenario/simulated.ts';
import { parseShipped, SHIPPED_SCENARIOS } from '../../support/scenarios.ts';
import { seedsToRun } from '../../support/seeds.ts';

const runs = SHIPPED_SCENARIOS.flatMap((path) => seedsToRun('1,2').map((seed) => ({ path, seed })));

test.for(runs)('$path passes with seed $seed, and replays', async ({ path, seed }) => {
  const scenario = parseShipped(path);
  const warnings: string[] = [];
  const outcome = await simulateScenario(scenario, { seed, onWarning: (each) => warnings.push(each) });
  expect(outcome.failure).toBeUndefined();
  expect(outcome.steps.length).toBeGreaterThanOrEqual(scenario.steps.length);
  expect(warnings).toEqual([]);
  expect(await simulateScenario(scenario, { seed })).toEqual(outcome);
});

test('another seed takes another course', async () => {
  const scenario = parseShipped('test/scenarios/pipeline-first.yaml');
  const first = await simulateScenario(scenario, { seed: 1 });
  const second = await simulateScenario(scenario, { seed: 2 });
  expect(second.traceHash).not.toBe(first.traceHash);
});
