import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { Balance } from '../../../shared/hdfs/moves/balance.ts';
import { BlockPlan } from '../../../shared/hdfs/moves/layout.ts';
import { Round } from '../../../shared/hdfs/moves/round.ts';
import { admin } from '../../support/admin.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

const KIB = 1024;
const contentOf = (index: number) => Buffer.alloc(200 * KIB, `file ${index}`);

function withTools(nodes, set, body) {
  return withSimulatedCluster({ nodes, set: { 'dfs.blocksize': '1m', ...set } }, (world) => {
    const run = (line) => admin(line, { host: world.host, config: world.config, user: 'hadoop' });
    return body({ ...world, run });
  });
}

async function blocksOf(fs, path) {
  const blocks = [];
  for await (const { locations } of fs.admin.walk(path)) blocks.push(...(locations?.blocks ?? []));
  return blocks;
}

test('the mover puts replicas on the types of their policy, for good', () =>
  withTools(4, { 'minidoop.datanode.storage-types': 'DISK,ARCHIVE' }, async ({ fs, run, cluster, host }) => {
    const content = Buffer.alloc(1500 * KIB + 7, 'archive me');
    const typesOf = async (path) =>
      (await blocksOf(fs, path)).map(({ storageTypes }) => storageTypes.sort().join());
    for (const path of ['/warm/a', '/other/a']) await fs.writeFile(path, content);
    for (const path of ['/warm', '/other']) await fs.storagePolicies.set(path, 'WARM');

    expect(await run('mover -p /warm')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await typesOf('/warm')).toEqual(['ARCHIVE,ARCHIVE,DISK', 'ARCHIVE,ARCHIVE,DISK']);
    expect(await typesOf('/other')).toEqual(['DISK,DISK,DISK', 'DISK,DISK,DISK']);

    await cluster.fault({ kind: 'kill', target: 'dn1,dn2,dn3,dn4' });
    await until(host.clock, async () => (await fs.admin.dataNodes('LIVE')).length === 0);
    await cluster.fault({ kind: 'restart', target: 'dn1,dn2,dn3,dn4' });
    await until(host.clock, async () =>
      (await typesOf('/warm')).every((types) => types === 'ARCHIVE,ARCHIVE,DISK'),
    );
    expect((await fs.readFile('/warm/a')).equals(content)).toBe(true);

    await fs.storagePolicies.set('/other', 'ALL_SSD');
    expect(await run('mover')).toMatchObject({
      exitCode: 254,
      stderr: "Some blocks can't be moved. Exiting...\n",
    });
    expect((await run('mover -p warm')).exitCode).toBe(251);
  }));

test('the balancer fills empty nodes, and no block is ever short of a replica or a rack', () =>
  withTools(4, { 'minidoop.datanode.volume-size': '8m' }, async ({ fs, run, cluster, host }) => {
    await cluster.fault({ kind: 'kill', target: 'dn3,dn4' });
    await until(host.clock, async () => (await fs.admin.dataNodes('LIVE')).length === 2);
    const indexes = [...Array(20).keys()];
    for (const index of indexes) await fs.writeFile(`/d/${index}`, contentOf(index), { replication: 2 });
    await cluster.fault({ kind: 'restart', target: 'dn3,dn4' });
    const usage = async () => (await fs.admin.dataNodes('LIVE')).map(({ dfsUsed }) => dfsUsed / KIB);
    await until(host.clock, async () => (await usage()).sort().join() === '0,0,4000,4000');

    let hasEnded = false;
    const balancing = run('balancer -threshold 5').finally(() => {
      hasEnded = true;
    });
    await until(host.clock, async () => {
      const racks = (await blocksOf(fs, '/d')).map(
        ({ locations }) => new Set(locations.map((node) => node.location)).size,
      );
      expect(racks).toEqual(indexes.map(() => 2));
      return hasEnded;
    });

    const outcome = await balancing;
    expect(outcome).toMatchObject({ exitCode: 0, stderr: '' });
    expect(outcome.stdout).toContain('The cluster is balanced. Exiting...');
    // 5% of 8 MiB is 409.6 KiB, so eight files from each full node are just enough.
    expect((await usage()).sort()).toEqual([1600, 1600, 2400, 2400]);
    for (const index of indexes)
      expect((await fs.readFile(`/d/${index}`)).equals(contentOf(index))).toBe(true);
  }));

test('the replica that is dropped is the source, and only the superuser may move one', () =>
  withTools(4, {}, async ({ fs, host, config }) => {
    await fs.writeFile('/a', 'text', { replication: 1 });
    const holders = async () => (await blocksOf(fs, '/a'))[0].locations.map(({ id }) => id.datanodeUuid);
    const { layout } = await Round.start(host, fs);
    const moveTo = async (client, index) => {
      const round = new Round(host, client, layout);
      await round.plan(['/a'], (plan) => plan.move(plan.holders[0], layout.shelves[index]));
      return round.run();
    };
    const uuids = layout.shelves.map(({ node }) => node.id.datanodeUuid);
    const first = uuids.indexOf((await holders())[0]);

    const { failures } = await moveTo(new HdfsClient(host, { config, user: 'alice' }), (first + 1) % 4);
    expect(failures).toEqual([expect.stringContaining('no REPLACE access')]);
    for (const index of [1, 2, 3].map((step) => (first + step) % 4)) {
      expect((await moveTo(fs, index)).failures).toEqual([]);
      expect(await holders()).toEqual([uuids[index]]);
    }
    expect(await fs.readFile('/a', 'utf8')).toBe('text');
  }));

test('no plan of the balancer costs a block a node or a rack, or makes the balance worse', async () => {
  const block = fc.record({
    size: fc.integer({ min: 0, max: 90 }),
    on: fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1, maxLength: 3 }),
  });
  const racks = fc.array(fc.constantFrom('/a', '/b', '/c'), { minLength: 6, maxLength: 6 });
  const spread = (holders) => new Set(holders.map(({ node }) => node.location)).size;
  const property = fc.property(racks, fc.array(block, { maxLength: 30 }), (locations, blocks) => {
    const shelves = locations.map((location, index) => {
      const usedBytes = blocks.reduce((sum, { size, on }) => sum + (on.includes(index) ? size : 0), 0);
      const node = { id: { datanodeUuid: `${index}` }, location };
      return { node, type: 'DISK', capacityBytes: 3000, usedBytes, remainingBytes: 3000 - usedBytes };
    });
    const balance = new Balance(shelves, 0.01);
    for (const { size, on } of blocks) {
      const holders = on.map((index) => shelves[index]);
      const plan = new BlockPlan(1, size, holders, new Set(on.map(String)));
      const before = balance.bytesToMove;
      balance.improve(plan);
      expect(new Set(plan.holders).size).toBe(holders.length);
      expect(spread(plan.holders)).toBeGreaterThanOrEqual(spread(holders));
      expect(balance.bytesToMove).toBeLessThanOrEqual(before);
    }
  });
  await fc.assert(property, { seed: 3 });
});
