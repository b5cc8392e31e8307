// The real NameNode, DataNodes and client together.
import { expect, test } from 'vitest';
import { randomBelow } from '../../../shared/host/random.ts';
import { sleep } from '../../../shared/host/time.ts';
import { noise } from '../../support/noise.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

const set = { 'dfs.blocksize': '16k', 'dfs.namenode.fs-limits.min-block-size': '1k' };
const summaryOf = (cluster) => cluster.nameNode.daemon.summary();
const replicaCount = (cluster) => summaryOf(cluster).dataNodes.reduce((sum, { blocks }) => sum + blocks, 0);

function writeKillAndHeal(seed) {
  return withSimulatedCluster({ seed, nodes: 6, racks: 2, set }, async ({ sim, cluster, fs }) => {
    const content = noise(160 * 1024, `${seed}`);
    await fs.writeFile('/f', content);
    const holders = (await fs.blockLocations('/f')).map(({ replicas }) => replicas.map(({ host }) => host));
    const victims = holders[0].slice(0, 2);

    await cluster.fault({ kind: 'kill', target: victims.join().replaceAll('worker', 'dn') });
    const isHealed = ({ replicas }) => replicas.filter(({ host }) => !victims.includes(host)).length === 3;
    await until(sim.clock, async () => (await fs.blockLocations('/f')).every(isHealed), 10_000);
    for (const { replicas } of await fs.blockLocations('/f'))
      expect(new Set(replicas.map(({ rack }) => rack)).size).toBe(2);

    // The first block can now be read only from the copies.
    await cluster.fault({ kind: 'kill', target: holders[0][2].replace('worker', 'dn') });
    expect((await fs.readFile('/f')).equals(content)).toBe(true);
    return sim.traceHash();
  });
}

test('blocks heal after DataNodes are killed, and one seed gives one trace', async () => {
  const trace = await writeKillAndHeal(1);
  expect(await writeKillAndHeal(1)).toBe(trace);
  expect(await writeKillAndHeal(2)).not.toBe(trace);
});

test.each([1, 2, 3, 4, 5, 6])(
  'closed files survive power losses and restarts, and end with three replicas (seed %i)',
  (seed) =>
    withSimulatedCluster({ seed, nodes: 5, racks: 2, set }, async ({ sim, cluster, host, fs }) => {
      const closed = new Map();
      const losePower = async (machine, target) => {
        await sim.machine(machine).losePower();
        await sleep(sim.clock, randomBelow(host.random, 2) * 3000);
        await cluster.fault({ kind: 'restart', target });
      };

      for (let round = 0; round < 10; round++) {
        const content = noise(1 + randomBelow(host.random, 60_000), `${round}`);
        const written = fs.writeFile(`/${round}`, content).then(
          () => closed.set(`/${round}`, content),
          () => {},
        );
        await sleep(sim.clock, host.random.fraction() * 80);
        const worker = randomBelow(host.random, 6);
        await (worker === 0 ? losePower('master', 'nn1') : losePower(`worker${worker}`, `dn${worker}`));
        await written;
        await cluster.nameNode.daemon.writable;
      }

      expect(closed.size).toBeGreaterThan(5);
      for (const { path } of await fs.glob('/?')) if (!closed.has(path)) await fs.delete(path);
      await until(sim.clock, async () => {
        const blocks = (await Promise.all([...closed.keys()].map((path) => fs.blockLocations(path)))).flat();
        // The count takes in stale replicas too, which no reader is told of.
        return (
          blocks.every(({ replicas }) => replicas.length === 3) && replicaCount(cluster) === 3 * blocks.length
        );
      });
      for (const [path, content] of closed) expect((await fs.readFile(path)).equals(content)).toBe(true);
    }),
);
