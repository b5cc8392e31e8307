// Hadoop's FairScheduler and ours get the same random allocation files, users and demands.
import { expect, test } from 'vitest';
import { seedsToRun } from '../support/seeds.ts';
import { fairPreemptionScenario, fairScenario } from './schedulers/fair-scenarios.ts';
import { playOnHadoop } from './schedulers/hadoop.ts';
import { playOnMinidoop } from './schedulers/minidoop.ts';
import type { Result } from './schedulers/scenario.ts';

const SEEDS = seedsToRun('1..40');

/** Hadoop reports a queue without a maximum as having a huge one, so maxima show only in what is held. */
function outcomeOf({ refusal, snapshots }: Result) {
  return {
    refusal,
    snapshots: snapshots.map(({ applications, places, queues }) => ({
      applications: Object.entries(applications).map(([name, held]) => ({
        name,
        queue: places[name].queue,
        held,
      })),
      shares: Object.fromEntries(
        Object.entries(queues).map(([path, { guarantee, steadyShare }]) => [
          path,
          { guarantee, steadyShare },
        ]),
      ),
    })),
  };
}

test.each([
  ['placements, fair shares and settled allocations', fairScenario],
  ['allocations after preemption for fair shares', fairPreemptionScenario],
])("%s are Hadoop's", async (_name, scenarioOf) => {
  const scenarios = SEEDS.map(scenarioOf);
  const expected = (await playOnHadoop(scenarios)).map(outcomeOf);
  for (const [index, scenario] of scenarios.entries()) {
    expect.soft(outcomeOf(playOnMinidoop(scenario)), `SEEDS=${SEEDS[index]}`).toEqual(expected[index]);
  }
  const served = expected
    .flatMap(({ snapshots }) => snapshots[0].applications)
    .filter(({ held }) => held.memoryMb > 0);
  expect(served.length).toBeGreaterThanOrEqual(SEEDS.length - 1);
});
