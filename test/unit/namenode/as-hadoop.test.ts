// Corners in which the expected value is what Apache Hadoop 3.5 answered.
import { expect, test } from 'vitest';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';

const withFs = (body) => withSimulatedCluster({ nodes: 1 }, ({ fs }) => body(fs));

test('a file in a folder that later became LAZY_PERSIST can be neither appended to nor truncated', () =>
  withFs(async (fs) => {
    await fs.writeFile('/d/file', 'text');
    await fs.storagePolicies.set('/d', 'LAZY_PERSIST');
    await expect(fs.append('/d/file')).rejects.toThrow('Cannot append to lazy persist file /d/file');
    await expect(fs.truncate('/d/file', 0)).rejects.toThrow('Cannot truncate lazy persist file /d/file');
  }));

test("the sticky bit guards a concat's sources", () =>
  withFs(async (fs) => {
    await fs.writeFile('/tmp/theirs', 'text');
    await fs.as('ann').writeFile('/tmp/mine', 'text');
    await expect(fs.as('ann').concat('/tmp/mine', ['/tmp/theirs'])).rejects.toThrow('denied by sticky bit');
  }));

test('a snapshot diff orders what was renamed by where it is now', () =>
  withFs(async (fs) => {
    for (const folder of ['/top/a', '/top/d']) await fs.mkdirs(folder);
    await fs.snapshots.allow('/top');
    await fs.snapshots.create('/top', 's');
    await fs.rename('/top/a', '/top/d/e');
    await fs.mkdirs('/top/d/e/new');
    const modified = (await fs.snapshots.diff('/top', 's', '')).filter(({ kind }) => kind === 'modified');
    expect(modified.map(({ path }) => path.replace(/^\.\/?/, ''))).toEqual(['', 'd', 'a']);
  }));

test('a snapshot diff needs the right to read the snapshot, but not the present', () =>
  withFs(async (fs) => {
    await fs.mkdirs('/top');
    await fs.snapshots.allow('/top');
    await fs.snapshots.create('/top', 's');
    await fs.mkdirs('/top/closed', { mode: 0o700 });
    expect(await fs.as('ann').snapshots.diff('/top', 's', '')).toHaveLength(2);

    await fs.setMode('/top', 0o744);
    await expect(fs.as('ann').snapshots.diff('/top', 's', '')).rejects.toThrow('access=EXECUTE');
    await expect(fs.snapshots.diff('/tmp/missing', 's', '')).rejects.toThrow('neither snapshottable nor');
  }));

test("a summary counts an open file's whole block as space, but only its length under a storage type", () =>
  withFs(async (fs) => {
    await fs.mkdirs('/d');
    await fs.storagePolicies.set('/d', 'HOT');
    const writer = await fs.create('/d/file', { replication: 1, blockSizeBytes: 2 ** 20 });
    await writer.write('text');
    await writer.hflush();
    const summary = await fs.contentSummary('/d');
    expect(summary.quotas.spaceBytes.used).toBe(2 ** 20);
    expect(summary.quotas.bytesByType.DISK.used).toBe((await fs.stat('/d/file')).sizeBytes);
  }));

test('a folder within a snapshot shows a quota that was set afterwards', () =>
  withFs(async (fs) => {
    await fs.mkdirs('/top/d');
    await fs.snapshots.allow('/top');
    await fs.snapshots.create('/top', 's');
    await fs.quotas.setForType('/top/d', 'SSD', 5362);
    const { quotas } = await fs.contentSummary('/top/.snapshot/s/d');
    expect(quotas.bytesByType.SSD.limit).toBe(5362);
  }));

test('a snapshot is listed without a policy, and with the entry count of the present', () =>
  withSimulatedCluster({ nodes: 1 }, async ({ fs, host, config }) => {
    await fs.mkdirs('/top');
    await fs.storagePolicies.set('/top', 'ONE_SSD');
    await fs.snapshots.allow('/top');
    await fs.snapshots.create('/top', 's');
    await fs.mkdirs('/top/later');
    const address = config.get(masterAddresses.nameNode);
    const nameNode = new RpcClient(host, ClientProtocol, { address, user: 'ann' });
    const request = { src: '/top/.snapshot', startAfter: Buffer.alloc(0), needLocation: false };
    const { dirList } = await nameNode.call('getListing', request);
    expect(dirList.partialListing).toMatchObject([{ storagePolicy: 0, childrenNum: 1 }]);
  }));
