import { expect } from 'vitest';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { sleep } from '../../../shared/host/time.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

export const BLOCK_BYTES = 4096;
const SMALL_BLOCKS = { 'dfs.blocksize': `${BLOCK_BYTES}`, 'dfs.namenode.fs-limits.min-block-size': '1k' };

/** A simulated cluster with small blocks, and the means to lose its writers and its machines. */
export function withWorld({ nodes = 4, set = {}, ...options }, body) {
  return withSimulatedCluster({ ...options, nodes, set: { ...SMALL_BLOCKS, ...set } }, (world) => {
    const { sim, cluster, config, fs } = world;
    const dataNodes = Array.from({ length: nodes }, (_, index) => `dn${index + 1}`);
    const closed = (path, withinMs?) => until(sim.clock, () => fs.isFileClosed(path), withinMs);
    const restart = (...targets) => cluster.fault({ kind: 'restart', target: targets.join() });

    /** A client in a process of its own. */
    const newClient = (user = 'hadoop') => {
      const { host, revoke } = sim.machine('laptop').boot('writer');
      return { client: new HdfsClient(host, { config, user }), host, die: revoke };
    };

    return body({
      ...world,
      dataNodes,
      closed,
      restart,
      newClient,
      pass: (ms) => sleep(sim.clock, ms),
      kill: (...targets) => cluster.fault({ kind: 'kill', target: targets.join() }),
      holders: async (path) =>
        (await fs.blockLocations(path)).at(-1).replicas.map(({ host }) => host.replace('worker', 'dn')),
      expectContent: async (path, bytes) =>
        expect((await fs.readFile(path)).toString('hex')).toBe(Buffer.from(bytes).toString('hex')),

      /** Leaves the file open, with a writer that has died after flushing the data. */
      async abandon(path, data, { flush = 'hflush', open = 'create' } = {}) {
        const { client, die } = newClient();
        const writer = await client[open](path);
        await writer.write(data);
        await writer[flush]();
        await die();
      },

      async recover(path) {
        await fs.recoverLease(path);
        await closed(path);
      },

      /** The DataNodes stay down. */
      async blackout() {
        const machines = ['master', 'laptop', ...dataNodes.map((name) => name.replace('dn', 'worker'))];
        await Promise.all(machines.map((name) => sim.machine(name).losePower()));
        await restart('nn1');
      },
    });
  });
}
