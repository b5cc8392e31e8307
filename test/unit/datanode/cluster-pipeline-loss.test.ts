import { expect, test } from 'vitest';
import { noise } from '../../support/noise.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';

const data = noise(900_000);

test.each([0, 1, 2])('a file outlives the loss of each node of its pipeline (%i)', (victim) =>
  withSimulatedCluster({ nodes: 4 }, async ({ cluster, fs }) => {
    const dataNodesOf = async (path: string) => {
      const [{ replicas }] = await fs.blockLocations(path);
      return replicas.map(({ host }) => host.replace('worker', 'dn'));
    };
    const writer = await fs.create('/file');
    await writer.write(data.subarray(0, 300_001));
    await writer.hflush();
    const lost = (await dataNodesOf('/file')).sort()[victim];
    await writer.write(data.subarray(300_001, 600_000));
    await cluster.fault({ kind: 'kill', target: lost });
    await writer.write(data.subarray(600_000));
    await writer.close();

    const holders = await dataNodesOf('/file');
    expect(holders.toSorted()).toEqual(['dn1', 'dn2', 'dn3', 'dn4'].filter((name) => name !== lost));
    for (const target of holders.slice(1)) await cluster.fault({ kind: 'kill', target });
    expect(data.equals(await fs.readFile('/file'))).toBe(true);
  }),
);
