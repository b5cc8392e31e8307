import type { Disk } from '../../../shared/host/host.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { SIMULATED_SUPERUSER, startSimulatedCluster } from '../../cluster/simulated.ts';
import { SimulatedEngine } from '../engine.ts';
import { type Outcome, type RunOptions, runSteps } from './runner.ts';
import type { Scenario } from './scenario.ts';
import type { Backstage, Tally, Testbed } from './testbed.ts';

/** Runs it on virtual time. The same scenario and seed always give the same `traceHash`. */
export async function simulateScenario(
  scenario: Scenario,
  options: RunOptions & Readonly<{ onTrace?: (line: string) => void }>,
): Promise<Outcome & Readonly<{ traceHash: string; simulatedMs: number; tally: Tally }>> {
  const engine = new SimulatedEngine();
  const tally = { operations: 0, faults: 0 };
  let backstage: Backstage | undefined;
  const sim = new Simulation({
    seed: options.seed,
    programs: (command) => {
      backstage?.watcher?.launching();
      return engine.programs(command);
    },
    onTrace: options.onTrace,
    onWarning: (line) => backstage?.watcher?.warned(line),
  });
  const main = async (): Promise<Outcome> => {
    const testbed = await startTestbed(sim, engine, scenario, tally);
    backstage = testbed.backstage;
    const { config } = testbed;
    const unread = config.unreadKeys().filter((key) => key in scenario.cluster.set);
    const idle = [...unread, ...config.unhonoured()];
    if (idle.length > 0) options.onWarning?.(`Without effect on the cluster: ${idle.join(', ')}`);
    return runSteps(testbed, scenario.steps, options);
  };
  // Each step has a time limit of its own.
  const outcome = await withoutStacks(() => sim.run(main, Number.POSITIVE_INFINITY));
  return { ...outcome, traceHash: sim.traceHash(), simulatedMs: sim.clock.monotonicMs(), tally };
}

/** A failed task sends its stack to the driver, so the trace would depend on where minidoop is installed. */
async function withoutStacks<T>(run: () => Promise<T>): Promise<T> {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return await run();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

async function startTestbed(
  sim: Simulation,
  engine: SimulatedEngine,
  scenario: Scenario,
  tally: Tally,
): Promise<Testbed> {
  const { cluster, host, config } = await startSimulatedCluster(sim, scenario.cluster);
  const disks = new Map<string, Disk>();
  return {
    host,
    config,
    superuser: SIMULATED_SUPERUSER,
    backstage: { cluster, tally, losePower: (name) => sim.machine(name).losePower() },
    nodes: () => cluster.nodeStatuses(),
    storageOf: (node) => {
      const disk = disks.get(node.host) ?? sim.machine(node.host).boot('inspector').host.disk;
      disks.set(node.host, disk);
      return { disk, folder: `/data/${node.name}` };
    },
    fault: (fault) => cluster.fault(fault),
    faults: () => cluster.faults.list(),
    misfires: () => cluster.faults.misfires(),
    clearFaults: () => cluster.faults.clear(),
    advanceClock: async (durationMs) => cluster.faults.advanceClock(durationMs),
    startContext: (setup) => engine.startContext(host, { ...setup, config }),
  };
}
