import type { Disk } from '../../../shared/host/host.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { SIMULATED_SUPERUSER, startSimulatedCluster } from '../../cluster/simulated.ts';
import { SimulatedEngine } from '../engine.ts';
import { type Outcome, type RunOptions, runSteps } from './runner.ts';
import type { Scenario } from './scenario.ts';
import type { Testbed } from './testbed.ts';

/** Runs it on virtual time. The same scenario and seed always give the same `traceHash`. */
export async function simulateScenario(
  scenario: Scenario,
  options: RunOptions & Readonly<{ onTrace?: (line: string) => void }>,
): Promise<Outcome & Readonly<{ traceHash: string }>> {
  const engine = new SimulatedEngine();
  const sim = new Simulation({ seed: options.seed, programs: engine.programs, onTrace: options.onTrace });
  const main = async (): Promise<Outcome> => {
    const testbed = await startTestbed(sim, engine, scenario);
    const { config } = testbed;
    const unread = config.unreadKeys().filter((key) => key in scenario.cluster.set);
    const idle = [...unread, ...config.unhonoured()];
    if (idle.length > 0) options.onWarning?.(`Without effect on the cluster: ${idle.join(', ')}`);
    return runSteps(testbed, scenario.steps, options);
  };
  // Each step has a time limit of its own.
  const outcome = await sim.run(main, Number.POSITIVE_INFINITY);
  return { ...outcome, traceHash: sim.traceHash() };
}

async function startTestbed(sim: Simulation, engine: SimulatedEngine, scenario: Scenario): Promise<Testbed> {
  const { cluster, host, config } = await startSimulatedCluster(sim, scenario.cluster);
  const disks = new Map<string, Disk>();
  return {
    host,
    config,
    superuser: SIMULATED_SUPERUSER,
    nodes: () => cluster.nodeStatuses(),
    storageOf: (node) => {
      const disk = disks.get(node.host) ?? sim.machine(node.host).boot('inspector').host.disk;
      disks.set(node.host, disk);
      return { disk, folder: `/data/${node.name}` };
    },
    fault: (fault) => cluster.fault(fault),
    clearFaults: () => cluster.faults.clear(),
    advanceClock: async (durationMs) => cluster.faults.advanceClock(durationMs),
    startContext: (setup) => engine.startContext(host, { ...setup, config }),
  };
}
