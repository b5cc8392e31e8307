import { expect, test } from 'vitest';
import { noise } from '../../support/noise.ts';
import { until } from '../../support/simulated-cluster.ts';
import { exception } from '../namenode/rig.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const data = noise(2 * BLOCK_BYTES + 700);

async function snapshot(fs, path, name) {
  await fs.snapshots.allow(path);
  await fs.snapshots.create(path, name);
}

test.each([undefined, 0, 2, 4, 8])(
  'a truncation copies a block that a snapshot holds (restart after %s ms)',
  (restartMs) =>
    withWorld({}, async ({ sim, cluster, fs, closed, pass, restart, expectContent }) => {
      const kept = data.subarray(0, BLOCK_BYTES + 700);
      await fs.writeFile('/d/f', data);
      await snapshot(fs, '/d', 's');
      expect(await fs.truncate('/d/f', kept.length)).toBe(false);
      if (restartMs !== undefined) {
        await pass(restartMs);
        await restart('nn1');
        await pass(1000);
      }
      await closed('/d/f', 10_000);
      await fs.appendFile('/d/f', 'more');
      await expectContent('/d/.snapshot/s/f', data);

      await fs.snapshots.delete('/d', 's');
      const replicaCount = () =>
        cluster.nameNode.daemon.summary().dataNodes.reduce((sum, { blocks }) => sum + blocks, 0);
      await until(sim.clock, () => replicaCount() === 2 * 3);
      await expectContent('/d/f', Buffer.concat([kept, Buffer.from('more')]));
    }),
);

test('a snapshot keeps its length through an append, and its files from being concatenated', () =>
  withWorld({}, async ({ fs, expectContent }) => {
    for (const path of ['/d/a', '/d/b']) await fs.writeFile(path, 'abc');
    await snapshot(fs, '/d', 's');
    await fs.appendFile('/d/a', 'def');
    await expect(fs.concat('/d/a', ['/d/b'])).rejects.toMatchObject(
      exception('SnapshotException', 'is in snapshot'),
    );
    for (const attempt of [
      (path) => fs.append(path),
      (path) => fs.truncate(path, 0),
      (path) => fs.recoverLease(path),
      (path) => fs.concat(path, ['/d/b']),
    ])
      await expect(attempt('/d/.snapshot/s/a')).rejects.toMatchObject(
        exception('SnapshotAccessControlException'),
      );
    await expectContent('/d/.snapshot/s/a', 'abc');
  }));

test('a space quota must have room for the whole of a block that is reopened, and for more replicas', () =>
  withWorld({}, async ({ fs }) => {
    await fs.writeFile('/d/a', data.subarray(0, 100));
    await fs.writeFile('/d/b', data.subarray(0, 100), { replication: 1 });
    await fs.quotas.set('/d', { spaceBytes: 599 });
    for (const attempt of [
      () => fs.append('/d/a'),
      () => fs.truncate('/d/a', 1),
      () => fs.concat('/d/a', ['/d/b']),
    ])
      await expect(attempt()).rejects.toMatchObject(exception('DSQuotaExceededException'));
    expect(await fs.truncate('/d/a', 0)).toBe(true);
  }));

test.each(['at once', 'after a restart'])(
  'a block that was being written when its file was deleted is finished and repaired for its snapshot, %s',
  (when) =>
    withWorld({}, async (world) => {
      const { sim, fs, holders, expectContent } = world;
      const path = '/d/.snapshot/s/f';
      await fs.writeFile('/d/f', data);
      await snapshot(fs, '/d', 's');
      await world.abandon('/d/f', 'more', { open: 'append' });
      if (when === 'after a restart') await world.kill(...world.dataNodes);
      await fs.delete('/d/f');
      if (when === 'at once') await world.pass(1000);
      await world.blackout();
      await world.restart(...world.dataNodes);
      await world.pass(10_000);
      await fs.mkdirs('/out-of-safe-mode');
      await expectContent(path, data);

      const [lost] = await holders(path);
      await world.kill(lost);
      await until(sim.clock, async () => (await holders(path)).filter((node) => node !== lost).length === 3);
      await expectContent(path, data);
    }),
);

test('repair keeps to the replication that a snapshot asks for, above or below that of the file', () =>
  withWorld({}, async ({ sim, fs, holders, kill, pass }) => {
    await fs.writeFile('/d/lowered', 'abc', { replication: 3 });
    await fs.writeFile('/d/raised', 'abc', { replication: 1 });
    await snapshot(fs, '/d', 's');
    await fs.setReplication('/d/lowered', 1);
    await fs.setReplication('/d/raised', 3);
    await until(sim.clock, async () => (await holders('/d/raised')).length === 3);
    await fs.delete('/d/raised');
    await pass(5000);
    expect(await holders('/d/.snapshot/s/raised')).toHaveLength(1);

    const [lost] = await holders('/d/lowered');
    await kill(lost);
    await until(
      sim.clock,
      async () => (await holders('/d/lowered')).filter((node) => node !== lost).length === 3,
    );
  }));
