import { expect, test } from 'vitest';
import { CONTENT, withWorld } from './world.ts';

const volumesOf = async (world, index) =>
  (await world.call('getDatanodeStorageReport', { type: 'LIVE' })).reports[index].storageReports;

test('writes avoid a full disk at once, and it is filled up when it has room again', () =>
  withWorld({ nodes: 3 }, async (world) => {
    const faults = await world.withFaultyDisk('dn2');
    faults.code = 'ENOSPC';
    await world.fs.writeFile('/before-the-heartbeat', CONTENT);
    await world.pass(7000);
    await world.fs.writeFile('/after', CONTENT);
    expect(await world.holders('/after')).toEqual(['dn1', 'dn3']);
    expect(await volumesOf(world, 1)).toMatchObject([{ failed: false, remaining: 0 }]);

    faults.code = undefined;
    await world.until(async () => (await world.copiesOnDisk()).good === 6);
  }));

test('a node outlives a failed volume, whose replicas heal onto its other one', () =>
  withWorld({ nodes: 3, set: { 'minidoop.datanode.storage-types': 'DISK,DISK' } }, async (world) => {
    const faults = await world.withFaultyDisk('dn2');
    await world.fs.writeFile('/old', CONTENT);
    const [broken, sound] = (await world.filesOn('dn2', 1)).length > 0 ? [1, 2] : [2, 1];
    Object.assign(faults, { folder: `/data/dn2/volume${broken}`, code: 'EIO' });
    await world.fs.writeFile('/new', CONTENT);

    await world.until(async () => (await world.filesOn('dn2', sound)).length === 2);
    await world.until(async () => (await volumesOf(world, 1))[broken - 1].failed);
    await world.restart('dn2');
    await world.kill('dn1,dn3');
    await world.pass(500);
    expect([await world.isIntact('/old'), await world.isIntact('/new')]).toEqual([true, true]);

    faults.code = undefined;
    await world.restart('dn2');
    await world.until(async () => (await volumesOf(world, 0)).every(({ failed }) => !failed));
  }));

test('the replicas of a node whose only volume fails heal elsewhere', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/f', CONTENT);
    const [victim] = await world.holders('/f');
    (await world.withFaultyDisk(victim)).code = 'EIO';
    await world.until(async () => (await world.holders('/f')).filter((node) => node !== victim).length === 3);
    expect(await world.holders('/f')).not.toContain(victim);
  }));

test('reserved space and a volume size are kept to', () => {
  const set = {
    'minidoop.datanode.storage-types': 'DISK,SSD',
    'dfs.datanode.du.reserved': '256g',
    'dfs.datanode.du.reserved.ssd': '2t',
    'minidoop.datanode.volume-size.dn2': '20k',
  };
  return withWorld({ nodes: 2, set }, async (world) => {
    // A simulated disk has 1 TiB.
    expect(await volumesOf(world, 0)).toMatchObject([
      { capacity: 768 * 2 ** 30, remaining: 768 * 2 ** 30 },
      { capacity: 0, remaining: 0 },
    ]);
    await world.fs.writeFile('/a', CONTENT);
    await world.pass(7000);
    await world.fs.writeFile('/b', CONTENT);
    expect(await world.holders('/a')).toEqual(['dn1', 'dn2']);
    expect(await world.holders('/b')).toEqual(['dn1']);
  });
});

const MID_WRITE_FAULTS = ['EIO', 'ENOSPC'].flatMap((code) =>
  [0, 1, 2].flatMap((place) => [4000, CONTENT.length].map((flushedBytes) => ({ code, place, flushedBytes }))),
);

test.each(MID_WRITE_FAULTS)(
  'a write outlives $code on holder $place of its block, after $flushedBytes bytes',
  ({ code, place, flushedBytes }) =>
    withWorld({}, async (world) => {
      const faults = {};
      for (const node of ['dn1', 'dn2', 'dn3', 'dn4']) faults[node] = await world.withFaultyDisk(node);
      const writer = await world.fs.create('/f');
      await writer.write(CONTENT.subarray(0, flushedBytes));
      await writer.hflush();
      const victim = (await world.holders('/f'))[place];
      faults[victim].code = code;
      await writer.write(CONTENT.subarray(flushedBytes));
      await writer.close();

      await world.until(async () => (await world.holders('/f')).length === 3);
      expect(await world.holders('/f')).not.toContain(victim);
      expect(await world.copiesOnDisk()).toEqual({ good: 3, bad: 0 });
      expect(await world.isIntact('/f')).toBe(true);
    }),
);
