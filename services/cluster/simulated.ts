import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import type { Host } from '../../shared/host/host.ts';
import type { Simulation } from '../../shared/host/simulated/simulation.ts';
import { Cluster } from './cluster.ts';
import { makeHomeFolders } from './home-folders.ts';
import { inThisProcess } from './local-process.ts';
import { startersWithoutWeb } from './roles/index.ts';
import type { Shape } from './topology.ts';

export const SIMULATED_SUPERUSER = 'hadoop';

export type SimulatedCluster = Readonly<{
  cluster: Cluster;
  /** A machine outside the cluster, for clients. */
  host: Host;
  config: Configuration;
  fs: HdfsClient;
}>;

/** Call it inside `sim.run`. The machines are `master`, `worker1`, `worker2`, ... and `client`. */
export async function startSimulatedCluster(
  sim: Simulation,
  { set, ...shape }: Shape & Readonly<{ set?: Readonly<Record<string, string>> }>,
): Promise<SimulatedCluster> {
  const { host } = sim.machine('client').boot('client');
  const cluster = new Cluster({
    ...shape,
    config: new Configuration(set),
    secret: host.random.bytes(32),
    superuser: SIMULATED_SUPERUSER,
    dataDir: '/data',
    // `set` stands for the files: its owner may edit it, and then refresh.
    source: { read: async (changes) => ({ ...set, ...changes }), keep: async () => {} },
    launch: inThisProcess(
      ({ name, worker }) => sim.machine(worker ? `worker${worker.number}` : 'master').boot(name),
      startersWithoutWeb,
    ),
  });
  await cluster.start();
  await cluster.nameNode.running().writable();
  const fs = new HdfsClient(host, { config: cluster.config, user: SIMULATED_SUPERUSER });
  await makeHomeFolders(fs);
  return { cluster, host, config: cluster.config, fs };
}
