import { globSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseScenario } from '../../../services/simulator/scenario/parse.ts';
import { simulateScenario } from '../../../services/simulator/scenario/simulated.ts';
import { scenarioText } from '../../../services/simulator/search/print.ts';
import { trialOf } from '../../../services/simulator/search/seed.ts';
import { judge } from '../../../services/simulator/search/verdict.ts';
import { PROJECT_ROOT } from '../../support/cli.ts';
import { parseShipped } from '../../support/scenarios.ts';
import { seedsToRun } from '../../support/seeds.ts';

test.for(seedsToRun('1..20'))('seed %i breaks no promise', async (seed) => {
  const { violations, operations } = await judge(trialOf(seed));
  expect(violations).toEqual([]);
  expect(operations).toBeGreaterThan(20);
});

test('a seed and its scenario file have the same trace, and another seed has another', async () => {
  const trial = trialOf(3);
  const { scenario } = parseScenario(scenarioText(trial, 'seed.yaml'), 'seed.yaml');
  const { traceHash } = await judge(trial);
  expect((await simulateScenario(scenario, { seed: 3 })).traceHash).toBe(traceHash);
  expect((await simulateScenario(scenario, { seed: 4 })).traceHash).not.toBe(traceHash);
});

// Each is a failure that a seed has found, shrunk, and with its window widened so that most seeds hit it.
test.for(globSync('test/scenarios/found/*.yaml', { cwd: PROJECT_ROOT }).sort())('%s', async (path) => {
  for (const seed of seedsToRun('1..6'))
    expect((await simulateScenario(parseShipped(path), { seed })).failure).toBeUndefined();
});
