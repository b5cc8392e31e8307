import { expect, test } from 'vitest';
import { exception } from '../namenode/rig.ts';
import { CONTENT, withWorld } from './world.ts';

const safeMode = async (world, action) =>
  (await world.call('setSafeMode', { action: `SAFEMODE_${action}` })).result;
const expectRefusal = (world, tip) =>
  expect(
    world.call('mkdirs', { src: '/d', masked: { perm: 0o755 }, createParent: true }),
  ).rejects.toMatchObject(exception('SafeModeException', tip));

test('safe mode by hand stops writes and repairs, but not reads', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/f', CONTENT);
    expect(await safeMode(world, 'ENTER')).toBe(true);
    await expectRefusal(
      world,
      'Cannot create directory /d. Name node is in safe mode.\nIt was turned on manually. ' +
        'Use "hdfs dfsadmin -safemode leave" to turn safe mode off. NamenodeHostName:master',
    );
    await world.kill((await world.holders('/f'))[0]);
    await world.pass(20_000);
    expect(await world.isIntact('/f')).toBe(true);
    expect(await world.holders('/f')).toHaveLength(2);

    expect(await safeMode(world, 'LEAVE')).toBe(false);
    await world.until(async () => (await world.holders('/f')).length === 3, 1000);
  }));

test('a start waits for blocks, then for nodes, then for the extension', () =>
  withWorld(
    { set: { 'dfs.namenode.safemode.min.datanodes': '2', 'dfs.namenode.safemode.extension': '30000' } },
    async (world) => {
      await world.fs.writeFile('/f', CONTENT, { replication: 4 });
      await world.kill('dn1,dn2,dn3,dn4');
      await world.restart('nn1');
      await expectRefusal(
        world,
        'The reported blocks 0 needs additional 1 blocks to reach the threshold 0.9990',
      );
      await world.restart('dn1');
      await world.pass(500);
      await expectRefusal(world, 'The number of live datanodes 1 needs an additional 1 live datanodes');
      await world.restart('dn2');
      await world.pass(500);
      await expectRefusal(
        world,
        'In safe mode extension. Safe mode will be turned off automatically in 29 seconds.',
      );
      await world.pass(30_000);
      expect(await safeMode(world, 'GET')).toBe(false);
    },
  ));

test('the namespace is saved only in safe mode, the log is rolled only outside it, and edits count on', () =>
  withWorld({ nodes: 1, racks: 1 }, async (world) => {
    const roll = async () => (await world.call('rollEdits', {})).newSegmentTxId;
    await expect(world.call('saveNamespace', {})).rejects.toThrow('Safe mode should be turned ON');
    const before = await roll();
    await world.fs.mkdirs('/kept');
    await safeMode(world, 'ENTER');
    await expect(roll()).rejects.toThrow('Log not rolled. Name node is in safe mode.');
    expect(await world.call('saveNamespace', {})).toEqual({ saved: true });
    await world.machineOf('nn1').losePower();
    await world.restart('nn1');
    expect(await world.fs.exists('/kept')).toBe(true);
    expect(await roll()).toBe(before + 1);
  }));

test('a writer that is back before the DataNodes waits for them, but not for ever', () =>
  withWorld({ nodes: 3 }, async (world) => {
    await world.cluster.fault({ kind: 'pause', target: 'dn1,dn2,dn3' });
    await world.restart('nn1');
    await world.pass(100);
    const written = world.fs.writeFile('/f', CONTENT);
    await world.pass(1000);
    world.cluster.faults.clear();
    await written;
    expect(await world.isIntact('/f')).toBe(true);

    await world.fs.delete('/f');
    await world.kill('dn1,dn2,dn3');
    await world.restart('nn1');
    await world.pass(100);
    await expect(world.fs.writeFile('/g', CONTENT)).rejects.toThrow('There are 0 datanode(s) running');
  }));

test('a writer that replaces a DataNode after a restart waits for a spare one to rejoin', () =>
  withWorld({}, async (world) => {
    const writer = await world.fs.create('/f');
    await writer.write(CONTENT.subarray(0, 100));
    await writer.hflush();
    const members = writer.pipeline().map((host) => host.replace('worker', 'dn'));
    const spare = ['dn1', 'dn2', 'dn3', 'dn4'].find((node) => !members.includes(node));
    await world.cluster.fault({ kind: 'pause', target: spare });
    await world.restart('nn1');
    await world.pass(500);
    await world.kill(members[1]);
    const closed = writer.write(CONTENT.subarray(100)).then(() => writer.close());
    await world.pass(1000);
    world.cluster.faults.clear();
    await closed;
    expect(await world.holders('/f')).toContain(spare);
  }));
