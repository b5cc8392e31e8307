import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseExcess, Placement } from '../../../services/namenode/blocks/placement.ts';
import { DataNode } from '../../../services/namenode/datanodes/datanode.ts';
import { Topology } from '../../../services/namenode/datanodes/topology.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';

function clusterOf(rackSizes, seed) {
  const topology = new Topology();
  for (const [rack, size] of rackSizes.entries()) {
    for (let index = 0; index < size; index++) {
      const name = `10.0.${rack}.${index}`;
      const node = new DataNode(name, { ipAddr: name, datanodeUuid: name }, `/rack${rack}`);
      node.updateStorages([{ storageId: name, type: 'DISK', remainingBytes: 100 + index }]);
      topology.admit(node);
    }
  }
  const placement = new Placement(topology, seededRandom(`${seed}`));
  const choose = ({ count, ...request }) =>
    placement.choose({ sizeBytes: 1, types: Array(count).fill('DISK'), ...request }).map(({ node }) => node);
  return { nodes: topology.ready, choose };
}

const racks = (minRacks, minNodes) =>
  fc.array(fc.integer({ min: minNodes, max: 5 }), { minLength: minRacks, maxLength: 4 });
const check = (...property) => fc.assert(fc.property(...property), { seed: 1 });

test("three replicas go on the writer's node, another rack, and beside the second", () =>
  check(racks(2, 2), fc.nat(), (rackSizes, seed) => {
    const { nodes, choose } = clusterOf(rackSizes, seed);
    const writer = nodes[seed % nodes.length];
    const [first, second, third] = choose({ count: 3, writerIp: writer.id.ipAddr });
    expect(first).toBe(writer);
    expect(second.rack).not.toBe(first.rack);
    expect(third.rack).toBe(second.rack);
    expect(third).not.toBe(second);
  }));

test('every fit node is used before a block goes short, none twice, and on two racks if there are two', () =>
  check(
    racks(1, 1),
    fc.integer({ min: 1, max: 8 }),
    fc.nat(2),
    fc.nat(),
    (rackSizes, count, holderCount, seed) => {
      const { nodes, choose } = clusterOf(rackSizes, seed);
      const holders = nodes.slice(0, holderCount);
      const excluded = nodes[seed % nodes.length];
      const sizeBytes = 100 + (seed % 2);
      const fit = nodes.filter(
        (node) => !holders.includes(node) && node !== excluded && node.info.remaining >= sizeBytes,
      );

      const chosen = choose({ count, sizeBytes, holders, accepts: (node) => node !== excluded });
      expect(new Set(chosen).size).toBe(Math.min(count, fit.length));
      expect(chosen.filter((node) => !fit.includes(node))).toEqual([]);
      const rackCount = (some) => new Set([...holders, ...some].map(({ rack }) => rack)).size;
      expect(rackCount(chosen)).toBeGreaterThanOrEqual(
        Math.min(2, holders.length + chosen.length, rackCount(fit)),
      );
    },
  ));

test('blocks from outside the cluster spread evenly', () => {
  const { nodes, choose } = clusterOf([4, 4, 4], 1);
  const chosen = Array.from({ length: 4000 }, () => choose({ count: 3, writerIp: 'elsewhere' })).flat();
  for (const node of nodes)
    expect(Math.abs(chosen.filter((other) => other === node).length - 1000)).toBeLessThan(120);
});

test('the excess replica is the fullest of those that share a rack', () => {
  const storages = clusterOf([1, 3], 1).nodes.map((node) => node.storageFor(0));
  expect(chooseExcess(storages, ['DISK', 'DISK', 'DISK']).id).toBe('10.0.1.0');
});
