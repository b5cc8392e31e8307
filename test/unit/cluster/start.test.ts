import { expect, test } from 'vitest';
import { startSimulatedCluster } from '../../../services/cluster/simulated.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';

test('a worker that is refused fails the start, by name', async () => {
  const sim = new Simulation({ seed: 1 });
  const set = { 'yarn.nodemanager.resource.memory-mb': '1' };
  await expect(sim.run(() => startSimulatedCluster(sim, { nodes: 1, racks: 1, set }))).rejects.toThrow('nm1');
});
