import { globSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseScenario } from '../../../services/simulator/scenario/parse.ts';
import { simulateScenario } from '../../../services/simulator/scenario/simulated.ts';
import { scenarioText } from '../../../services/simulator/search/print.ts';
import { trialOf } from '../../../services/simulator/search/seed.ts';
import { shrink } from '../../../services/simulator/search/shrink.ts';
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

test('a cluster that does not sync is caught, and the failure shrinks to a file that replays it', async () => {
  const { scenario } = parseScenario(
    `
cluster: { nodes: 2, set: { dfs.datanode.synconclose: false, dfs.namenode.lease-hard-limit-sec: 35 } }
steps:
  - race:
      events:
        - { at: 0, client: ann, do: mkdirs, path: /other }
        - { at: 0, client: ann, do: create, path: /data, replication: 1 }
        - { at: 0, client: ann, do: write, size: 10k }
        - { at: 0, client: ann, do: close }
        - { at: 50, client: bob, do: stat, path: /data }
        - { at: 100, do: powerLoss, target: "dn1,dn2" }`,
    'unsynced.yaml',
  );
  const trials = seedsToRun('1..5').map((seed) => ({
    seed,
    cluster: scenario.cluster,
    ...scenario.steps[0],
  }));
  const failures = [];
  for (const trial of trials)
    failures.push(...(await judge(trial)).violations.map((violation) => ({ trial, violation })));
  expect(failures).not.toEqual([]);

  const { trial, violation } = await shrink(failures[0]);
  expect(trial.race.events.map((event) => event.do)).toEqual(['create', 'write', 'close', 'powerLoss']);
  const written = parseScenario(scenarioText(trial, 'shrunk.yaml', violation), 'shrunk.yaml').scenario;
  expect((await simulateScenario(written, { seed: trial.seed })).failure?.failure).toBe(violation);
});
