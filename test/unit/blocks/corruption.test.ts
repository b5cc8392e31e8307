import { expect, test } from 'vitest';
import { CONTENT, withWorld } from './world.ts';

const SCAN_OFTEN = { 'dfs.datanode.scan.period.hours': '10s' };
const healed = (world, good) =>
  world.until(async () => {
    const copies = await world.copiesOnDisk();
    return copies.good === good && copies.bad === 0;
  });

test('a reader finds a corrupt replica, which is replaced', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/f', CONTENT);
    await world.corrupt((await world.holders('/f'))[0]);
    await world.until(async () => {
      expect(await world.isIntact('/f')).toBe(true);
      return (await world.copiesOnDisk()).bad === 0;
    });
    await healed(world, 3);
  }));

test.each([3, 5])('the scanner finds corrupt replicas that nobody reads (%i nodes)', (nodes) =>
  withWorld({ nodes, set: SCAN_OFTEN }, async (world) => {
    await world.fs.writeFile('/f', CONTENT);
    for (const node of (await world.holders('/f')).slice(1)) await world.corrupt(node);
    expect(await world.copiesOnDisk()).toEqual({ good: 1, bad: 2 });
    await healed(world, 3);
  }),
);

test('the scanner keeps to its rate', () =>
  withWorld(
    { nodes: 1, racks: 1, set: { 'dfs.block.scanner.volume.bytes.per.second': '1k' } },
    async (world) => {
      for (const path of ['/a', '/b', '/c']) await world.fs.writeFile(path, CONTENT, { replication: 1 });
      await world.corrupt('dn1');
      await world.restart('dn1');
      const startMs = world.sim.clock.monotonicMs();
      await world.until(async () => (await world.stats()).corruptBlocks === 3);
      // Each replica costs 4 KiB to open, and is found out by its first packet.
      expect(world.sim.clock.monotonicMs() - startMs).toBeGreaterThan(11_000);
    },
  ));

test('a copy finds that its source is corrupt, and the last replica stays, even across a restart', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/dir/f', CONTENT, { replication: 1 });
    await world.corrupt((await world.holders('/dir/f'))[0]);
    await world.fs.setReplication('/dir/f', 3);
    await world.until(async () => (await world.stats()).missingBlocks === 1);
    expect(await world.stats()).toMatchObject({ corruptBlocks: 1, lowRedundancy: 1 });

    const list = async (path, cookie) =>
      (await world.call('listCorruptFileBlocks', { path, cookie })).corrupt;
    const first = await list('/dir');
    expect(first.files).toEqual(['/dir/f']);
    expect((await list('/dir', first.cookie)).files).toEqual([]);
    expect((await list('/di')).files).toEqual([]);

    await world.restart('nn1');
    await world.pass(5000);
    await world.call('setSafeMode', { action: 'SAFEMODE_LEAVE' });
    await world.pass(30_000);
    expect(await world.copiesOnDisk()).toEqual({ good: 0, bad: 1 });
    expect(await world.fs.blockLocations('/dir/f')).toMatchObject([{ corrupt: true }]);
  }));
