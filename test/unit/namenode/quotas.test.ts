import { expect, test } from 'vitest';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';
import { exception } from './rig.ts';

const BLOCK = 4096;
const set = { 'dfs.blocksize': `${BLOCK}`, 'dfs.namenode.fs-limits.min-block-size': '1k' };
const noNames = (message) => exception('NSQuotaExceededException', message);
const noSpace = (message) => exception('DSQuotaExceededException', message);

function withFolder(body) {
  return withSimulatedCluster({ set }, async ({ fs }) => {
    await fs.mkdirs('/q');
    return body(fs);
  });
}

test('a name quota counts the folder itself, and not what moves within it', () =>
  withFolder(async (fs) => {
    await fs.quotas.set('/q', { names: 3 });
    await expect(fs.mkdirs('/q/a/b/c')).rejects.toMatchObject(
      noNames('(directories and files) of directory /q is exceeded: quota=3 file count=4'),
    );
    await expect(fs.writeFile('/q/f', '')).rejects.toMatchObject(noNames());
    expect(await fs.move('/q/a/b', '/q/b')).toBe(true);
    await fs.mkdirs('/x/y');
    await fs.delete('/q/b');
    await expect(fs.move('/x', '/q/x')).rejects.toMatchObject(noNames('file count=4'));
    await fs.writeFile('/q/f', 'one');
    await fs.writeFile('/q/f', 'two');
    await fs.quotas.set('/q', { names: null });
    await fs.move('/x', '/q/x');
    expect((await fs.quotas.usage('/q')).names).toEqual({ used: 5 });
    await expect(fs.as('ann').quotas.set('/q', { names: 9 })).rejects.toMatchObject(
      exception('AccessControlException'),
    );
  }));

test('a space quota needs room for a whole block, in every way that a file can grow', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/q/f', Buffer.alloc(1000));
    await fs.writeFile('/q/single', Buffer.alloc(BLOCK), { replication: 1 });
    await fs.quotas.set('/q', { spaceBytes: 8192 });
    await expect(fs.writeFile('/q/g', 'x')).rejects.toMatchObject(
      noSpace('quota = 8192 B = 8 KB but diskspace consumed = 19384 B = 18.93 KB'),
    );
    await expect(fs.appendFile('/q/f', 'x')).rejects.toMatchObject(noSpace());
    await expect(fs.truncate('/q/f', 10)).rejects.toMatchObject(noSpace());
    await expect(fs.concat('/q/f', ['/q/single'])).rejects.toMatchObject(noSpace());
    await expect(fs.setReplication('/q/f', 5)).rejects.toMatchObject(noSpace('9096 B'));
    await fs.setReplication('/q/f', 4);
    expect((await fs.quotas.usage('/q')).spaceBytes).toEqual({ limit: 8192, used: 4 * 1000 + BLOCK });
  }));

test('a quota for a storage type follows the policy that files have where they land', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/x/f', Buffer.alloc(1000));
    await fs.storagePolicies.set('/q', 'ONE_SSD');
    await fs.quotas.setForType('/q', 'SSD', 999);
    await expect(fs.move('/x', '/q/x')).rejects.toMatchObject(
      exception('QuotaByStorageTypeExceededException', 'SSD on path : /q is exceeded. quota = 999 B'),
    );
    await fs.quotas.setForType('/q', 'SSD', 1000);
    await fs.move('/x', '/q/x');
    expect((await fs.quotas.usage('/q')).bytesByType).toMatchObject({
      SSD: { used: 1000 },
      DISK: { used: 2000 },
    });
  }));

test('what only a snapshot holds still counts, and the summary tells how much that is', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/q/sub/old', Buffer.alloc(100));
    await fs.writeFile('/q/kept', Buffer.alloc(10));
    await fs.snapshots.allow('/q');
    await fs.snapshots.create('/q', 's');
    await fs.delete('/q/sub', { recursive: true });
    const whole = { sizeBytes: 110, consumedBytes: 330, files: 2, directories: 2 };
    const inSnapshots = { sizeBytes: 100, consumedBytes: 300, files: 1, directories: 1 };
    expect(await fs.contentSummary('/q')).toMatchObject({ ...whole, inSnapshots });
    expect(await fs.contentSummary('/q/.snapshot/s')).toMatchObject({ ...whole, inSnapshots: { files: 0 } });
    await fs.snapshots.delete('/q', 's');
    expect(await fs.contentSummary('/q')).toMatchObject({ consumedBytes: 30, files: 1, directories: 1 });
  }));

test('a folder pays for what was deleted or moved from it, so what has moved counts twice', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/q/from/moved', Buffer.alloc(100));
    await fs.writeFile('/q/from/deleted', Buffer.alloc(10));
    await fs.snapshots.allow('/q');
    await fs.snapshots.create('/q', 's');
    await fs.delete('/q/from/deleted');
    await fs.move('/q/from/moved', '/q/once');
    await fs.move('/q/once', '/q/twice');
    const inSnapshots = { sizeBytes: 110, consumedBytes: 330, files: 2 };
    expect(await fs.contentSummary('/q/from')).toMatchObject({ ...inSnapshots, inSnapshots });
    expect(await fs.contentSummary('/q')).toMatchObject({ consumedBytes: 630, files: 3, inSnapshots });
    await fs.snapshots.delete('/q', 's');
    expect(await fs.contentSummary('/q')).toMatchObject({ consumedBytes: 300, files: 1 });
  }));

test('a file pays for the replicas that a snapshot keeps of it', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/q/f', Buffer.alloc(100));
    await fs.snapshots.allow('/q');
    await fs.snapshots.create('/q', 's');
    await fs.setReplication('/q/f', 1);
    for (const path of ['/q', '/q/f']) {
      expect(await fs.contentSummary(path)).toMatchObject({
        consumedBytes: 300,
        inSnapshots: { consumedBytes: 0 },
      });
    }
  }));

test('under a snapshot, a move needs room for a second count, and restoring replicas needs none', () =>
  withFolder(async (fs) => {
    await fs.writeFile('/q/f', Buffer.alloc(100));
    await fs.quotas.set('/q', { spaceBytes: 300 });
    await fs.snapshots.allow('/q');
    await fs.snapshots.create('/q', 's');
    await fs.setReplication('/q/f', 1);
    await fs.setReplication('/q/f', 3);
    await expect(fs.move('/q/f', '/q/g')).rejects.toMatchObject(noSpace('diskspace consumed = 600 B'));
    await fs.snapshots.delete('/q', 's');
    expect(await fs.move('/q/f', '/q/g')).toBe(true);
  }));
