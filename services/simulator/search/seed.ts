import type { Race } from '../race/race.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { Dice } from './dice.ts';
import { pickLayout } from './layout.ts';
import { pickKinds, pickMishaps } from './mishaps.ts';
import { pickWorkload } from './workload.ts';

/** A scenario of one race, and the seed that decides all timing in it. */
export type Trial = Readonly<{ seed: number; cluster: Scenario['cluster']; race: Race }>;

/** Nothing but a scan finds a corrupt replica that nobody reads. */
const SCANNING = { 'dfs.datanode.scan.period.hours': '40s' };

/** `nodes` fixes the number of workers. */
export function trialOf(seed: number, nodes?: number): Trial {
  const dice = new Dice(seed, 'faults');
  const kinds = pickKinds(dice);
  const layout = pickLayout(new Dice(seed, 'cluster'), nodes);
  const workload = pickWorkload(new Dice(seed, 'workload'), layout, kinds.includes('brokenDisk') ? 2 : 1);
  const { retryFor, quotas } = workload;
  const events = [...workload.events, ...pickMishaps(dice, kinds, layout, workload)].sort(
    (a, b) => a.at - b.at,
  );
  const thenLose = dice.chance(0.2) ? `dn${dice.between(1, layout.nodes)}` : undefined;
  const set = { ...layout.set, ...(kinds.includes('corruption') && SCANNING) };
  return {
    seed,
    cluster: { nodes: layout.nodes, racks: layout.racks, set },
    race: { retryFor, quotas, events, thenLose },
  };
}

export function scenarioOf({ seed, cluster, race }: Trial): Scenario {
  return { name: `seed ${seed}`, cluster, steps: [{ race }] };
}
