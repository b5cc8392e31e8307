// Hadoop's CapacityScheduler and ours get the same random queue trees, users and demands.
import { expect, test } from 'vitest';
import { seedsToRun } from '../support/seeds.ts';
import { capacityScenario } from './schedulers/capacity-scenarios.ts';
import { playOnHadoop } from './schedulers/hadoop.ts';
import { playOnMinidoop } from './schedulers/minidoop.ts';
import type { Scenario, Snapshot } from './schedulers/scenario.ts';

const SEEDS = seedsToRun('1..60');
/** Hadoop rounds down at each level of the tree, in single precision. */
const ROUNDING_MB = 8;

/** Memory by leaf, and by leaf and user. Hadoop gives only a leaf's last name, so the paths are taken from `places`. */
function holdings({ steps }: Scenario, { applications }: Snapshot, places: Snapshot['places']) {
  const held = new Map<string, number>();
  for (const step of steps) {
    if (step.kind !== 'submit' || !(step.application in applications)) continue;
    const path = places[step.application]?.queue;
    for (const key of [path, `${step.user} in ${path}`])
      held.set(key, (held.get(key) ?? 0) + applications[step.application].memoryMb);
  }
  return held;
}

/** Hadoop lets an absolute maximum exceed the cluster. */
function bounds({ queues }: Snapshot) {
  const totalMb = queues.root.maximum.memoryMb;
  return new Map(
    Object.entries(queues).flatMap(([path, { guarantee, maximum }]) => [
      [`guarantee of ${path}`, guarantee.memoryMb],
      [`maximum of ${path}`, Math.min(maximum.memoryMb, totalMb)],
    ]),
  );
}

function leafNames({ places }: Snapshot) {
  return Object.entries(places).map(([name, { queue }]) => [name, queue.split('.').at(-1)]);
}

function differences(ours: Map<string, number>, theirs: Map<string, number>, toleranceMb: number) {
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((key) => !(Math.abs(ours.get(key) - theirs.get(key)) <= toleranceMb))
    .map((key) => `${key}: ${ours.get(key)} MB, but ${theirs.get(key)} MB in Hadoop`);
}

test("placements and guarantees are Hadoop's, and settled allocations are within one container", async () => {
  const scenarios = SEEDS.map(capacityScenario);
  const results = await playOnHadoop(scenarios);
  let served = 0;
  for (const [index, scenario] of scenarios.entries()) {
    const replay = `SEEDS=${SEEDS[index]}`;
    const { snapshots, refusal } = playOnMinidoop(scenario);
    expect(snapshots, `${replay} ${refusal ?? results[index].refusal}`).toHaveLength(
      results[index].snapshots.length,
    );
    const containerMb = Math.max(
      ...scenario.steps.map((step) => (step.kind === 'ask' ? step.size.memoryMb : 0)),
    );
    for (const [turn, theirs] of results[index].snapshots.entries()) {
      const ours = snapshots[turn];
      const [held, heldInHadoop] = [ours, theirs].map((each) => holdings(scenario, each, ours.places));
      expect.soft(leafNames(ours), replay).toEqual(leafNames(theirs));
      expect.soft(differences(bounds(ours), bounds(theirs), ROUNDING_MB), replay).toEqual([]);
      expect.soft(differences(held, heldInHadoop, containerMb), replay).toEqual([]);
      if ([...heldInHadoop.values()].some((memoryMb) => memoryMb > 0)) served++;
    }
  }
  expect(served).toBeGreaterThanOrEqual(SEEDS.length);
});
