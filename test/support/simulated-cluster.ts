import { type SimulatedCluster, startSimulatedCluster } from '../../services/cluster/simulated.ts';
import type { Clock } from '../../shared/host/host.ts';
import { Simulation, type SimulationOptions } from '../../shared/host/simulated/simulation.ts';
import { sleep } from '../../shared/host/time.ts';

type Options = Partial<SimulationOptions> & { nodes?: number; racks?: number; set?: Record<string, string> };

/** Runs the body against a whole cluster on virtual time. Set TRACE=1 to watch what happens. */
export function withSimulatedCluster<T>(
  { seed = 1, nodes = 4, racks = 2, set, ...options }: Options,
  body: (world: SimulatedCluster & { sim: Simulation }) => Promise<T>,
): Promise<T> {
  const onTrace = process.env.TRACE ? (line: string) => process.stderr.write(`${line}\n`) : undefined;
  const sim = new Simulation({ seed, onTrace, ...options });
  return sim.run(async () => body({ sim, ...(await startSimulatedCluster(sim, { nodes, racks, set })) }));
}

/** Waits, in virtual time, until the condition holds. */
export async function until(clock: Clock, condition: () => unknown, withinMs = 60_000) {
  const deadlineMs = clock.monotonicMs() + withinMs;
  while (!(await condition())) {
    if (clock.monotonicMs() > deadlineMs)
      throw new Error(`Still not true after ${withinMs} ms: ${condition}`);
    await sleep(clock, 20);
  }
}
