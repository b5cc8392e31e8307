import { expect, test } from 'vitest';
import { CreateFlag } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { createRequest, exception } from '../namenode/rig.ts';
import { CONTENT, withWorld } from './world.ts';

const TYPES = 'minidoop.datanode.storage-types';

async function writeUnder(world, policy) {
  await world.fs.mkdirs(`/${policy}`);
  await world.fs.storagePolicies.set(`/${policy}`, policy);
  await world.fs.writeFile(`/${policy}/deep/f`, CONTENT);
  return `/${policy}/deep/f`;
}

test.each([
  {
    set: { 'dfs.datanode.data.dir': '[SSD]/mnt/a, file:///mnt/b, [archive]/mnt/c, [RAM_DISK]/mnt/d' },
    placed: {
      HOT: 'DISK,DISK,DISK',
      WARM: 'ARCHIVE,ARCHIVE,DISK',
      COLD: 'ARCHIVE,ARCHIVE,ARCHIVE',
      ALL_SSD: 'SSD,SSD,SSD',
      ONE_SSD: 'DISK,DISK,SSD',
      LAZY_PERSIST: 'DISK,DISK,RAM_DISK',
    },
  },
  {
    set: { [`${TYPES}.dn1`]: 'SSD', [`${TYPES}.dn2`]: 'ARCHIVE' },
    placed: {
      WARM: 'ARCHIVE,DISK,DISK',
      COLD: 'ARCHIVE',
      ALL_SSD: 'DISK,DISK,SSD',
      LAZY_PERSIST: 'DISK,DISK,DISK',
    },
  },
])('policies place replicas, and fall back as they say: $set', ({ set, placed }) =>
  withWorld({ nodes: 6, set }, async (world) => {
    for (const [policy, types] of Object.entries(placed)) {
      const path = await writeUnder(world, policy);
      await world.pass(1000);
      expect(await world.types(path), policy).toBe(types);
    }
  }),
);

test('COLD fails without an archive', () =>
  withWorld({}, (world) =>
    expect(writeUnder(world, 'COLD')).rejects.toMatchObject(
      exception('IOException', 'could only be written to 0'),
    ),
  ));

test('copies and deletions follow the policy', () =>
  withWorld({ nodes: 6, set: { [TYPES]: 'DISK,SSD' } }, async (world) => {
    const path = await writeUnder(world, 'ONE_SSD');
    await world.kill((await world.replicas(path)).find(({ type }) => type === 'SSD').node);
    await world.pass(4000);
    expect(await world.types(path)).toBe('DISK,DISK,SSD');
    await world.fs.setReplication(path, 1);
    expect(await world.types(path)).toBe('SSD');
  }));

test('a policy is inherited, shown in the status, stored, and can be unset', () =>
  withWorld({}, async (world) => {
    const { call, fs } = world;
    const idOf = async (src) => (await call('getFileInfo', { src })).status.storagePolicy;
    const path = await writeUnder(world, 'WARM');
    await fs.storagePolicies.set('/WARM/deep', 'one_ssd');
    await fs.setMode('/WARM/deep', 0o700);
    await call('rollEdits', {});
    await world.restart('nn1');
    await world.nameNode().writable;
    expect([await idOf('/'), await idOf('/WARM'), await idOf(path)]).toEqual([0, 5, 10]);
    await fs.storagePolicies.unset('/WARM/deep');
    expect(await idOf(path)).toBe(5);
    expect((await fs.storagePolicies.get('/')).name).toBe('HOT');

    const refusal = (message) => exception('HadoopIllegalArgumentException', message);
    await expect(fs.storagePolicies.set(path, 'TEPID')).rejects.toMatchObject(refusal('with the name TEPID'));
    await expect(fs.storagePolicies.set(path, 'LAZY_PERSIST')).rejects.toMatchObject(
      refusal('Policy BlockStoragePolicy{LAZY_PERSIST:15, storageTypes=[RAM_DISK, DISK], '),
    );
    await call('create', createRequest('/lazy', { createFlag: CreateFlag.create | CreateFlag.lazyPersist }));
    expect(await idOf('/lazy')).toBe(15);
    await expect(fs.storagePolicies.unset('/lazy')).rejects.toMatchObject(refusal('cannot be changed'));
  }));

test('a replica in RAM is moved to disk, and then outlives a power loss', () =>
  withWorld(
    { nodes: 1, racks: 1, set: { [TYPES]: 'RAM_DISK,DISK', 'dfs.replication': '1' } },
    async (world) => {
      const path = await writeUnder(world, 'LAZY_PERSIST');
      expect(await world.types(path)).toBe('RAM_DISK');
      await world.pass(61_000);
      expect(await world.types(path)).toBe('DISK');
      expect(await world.filesOn('dn1', 1)).toEqual([]);
      await world.machineOf('dn1').losePower();
      await world.restart('dn1');
      await world.pass(500);
      expect(await world.types(path)).toBe('DISK');
      expect(await world.isIntact(path)).toBe(true);
    },
  ));
