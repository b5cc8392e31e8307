// The real NameNode, DataNodes and client together.
import { expect, test } from 'vitest';
import { sleep } from '../../../shared/host/time.ts';
import { noise } from '../../support/noise.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';
import { exception, withNameNode } from './rig.ts';

const set = { 'dfs.blocksize': '4k', 'dfs.namenode.fs-limits.min-block-size': '1k' };
const summaryOf = (cluster) => cluster.nameNode.daemon.summary();
const replicaCount = (cluster) => summaryOf(cluster).dataNodes.reduce((sum, { blocks }) => sum + blocks, 0);
const namesIn = async (fs, path) => (await fs.list(path)).map(({ name }) => name);

function withSnapshottable(body) {
  return withSimulatedCluster({ nodes: 5, set }, async (world) => {
    await world.fs.mkdirs('/d');
    await world.fs.snapshots.allow('/d');
    return body(world);
  });
}

test('each snapshot keeps its bytes through append, truncate, concat, overwrite, delete, failure and restart', () =>
  withSnapshottable(async ({ sim, cluster, fs }) => {
    const [first, more, other] = [noise(10_000, 'a'), noise(3000, 'b'), noise(500, 'c')];
    const expected = new Map();
    const snapshot = async (...parts) => {
      expected.set(`${await fs.snapshots.create('/d', `s${expected.size}`)}/f`, Buffer.concat(parts));
    };
    const readAll = async () => {
      for (const [path, content] of expected) {
        expect((await fs.stat(path)).sizeBytes, path).toBe(content.length);
        expect((await fs.readFile(path)).equals(content), path).toBe(true);
      }
    };

    await fs.writeFile('/d/f', first);
    await snapshot(first);
    await fs.appendFile('/d/f', more);
    await snapshot(first, more);
    await fs.truncate('/d/f', 5000);
    await until(sim.clock, () => fs.isFileClosed('/d/f'));
    await snapshot(first.subarray(0, 5000));
    await fs.writeFile('/d/g', other);
    await fs.concat('/d/f', ['/d/g']);
    await snapshot(first.subarray(0, 5000), other);
    await fs.writeFile('/d/f', more);
    await snapshot(more);
    await fs.delete('/d/f');
    await readAll();

    await cluster.fault({ kind: 'restart', target: 'nn1' });
    await until(sim.clock, () => !summaryOf(cluster).safeMode);
    for (const target of ['dn1', 'dn2']) await cluster.fault({ kind: 'kill', target });
    await sleep(sim.clock, 15_000);
    // Four of the longest file, the truncated copy, the concatenated one and the overwriting one.
    await until(sim.clock, () => replicaCount(cluster) === 7 * 3);
    await readAll();

    for (const name of ['s1', 's3', 's0', 's4', 's2']) {
      await fs.snapshots.delete('/d', name);
      expected.delete(`/d/.snapshot/${name}/f`);
      await readAll();
    }
    expect(summaryOf(cluster).blocks).toBe(0);
    await until(sim.clock, () => replicaCount(cluster) === 0);
  }));

test('a snapshot keeps attributes, ACLs, xattrs and the number of replicas', () =>
  withSnapshottable(async ({ sim, cluster, fs }) => {
    await fs.writeFile('/d/f', 'text');
    await fs.acls.modify('/d/f', 'user:ann:r--');
    await fs.xattrs.set('/d/f', 'user.a', 'old');
    const describe = async (path) => {
      const { mode, owner, modifiedMs, replication } = await fs.stat(path);
      return [mode, owner, modifiedMs, replication, await fs.acls.get(path), await fs.xattrs.get(path)];
    };
    const before = await describe('/d/f');
    await fs.snapshots.create('/d', 's');
    await fs.acls.modify('/d/f', 'user:ann:---');
    await fs.xattrs.set('/d/f', 'user.a', 'new');
    await fs.setOwner('/d/f', { owner: 'bob' });
    await fs.setReplication('/d/f', 1);
    await fs.snapshots.rename('/d', 's', 't');

    expect(await namesIn(fs, '/d/.snapshot')).toEqual(['t']);
    expect(await describe('/d/.snapshot/t/f')).toEqual(before);
    expect(await fs.as('ann').readFile('/d/.snapshot/t/f', 'utf8')).toBe('text');
    await expect(fs.as('ann').readFile('/d/f')).rejects.toMatchObject(exception('AccessControlException'));
    await sleep(sim.clock, 5000);
    expect(replicaCount(cluster)).toBe(3);
    await fs.snapshots.delete('/d', 't');
    await until(sim.clock, () => replicaCount(cluster) === 1);
  }));

test('what would change a snapshot, nest one or lose one is refused', () =>
  withSnapshottable(async ({ fs }) => {
    for (const path of ['/d/sub/f', '/d/sub/g']) await fs.writeFile(path, 'text');
    await fs.mkdirs('/e');
    await fs.snapshots.allow('/e');
    await fs.snapshots.create('/d', 's');
    const past = '/d/.snapshot/s/sub/f';
    const readOnly = exception('SnapshotAccessControlException', 'read-only snapshot');
    const refusals = [
      [() => fs.writeFile(past, 'x'), readOnly],
      [() => fs.appendFile(past, 'x'), readOnly],
      [() => fs.truncate(past, 1), readOnly],
      [() => fs.delete(past), readOnly],
      [() => fs.move(past, '/x'), readOnly],
      [() => fs.move('/e', '/d/.snapshot/s/x'), readOnly],
      [() => fs.mkdirs('/d/.snapshot/new'), readOnly],
      [() => fs.setMode(past, 0), readOnly],
      [() => fs.setReplication(past, 1), readOnly],
      [() => fs.xattrs.set(past, 'user.a', 'x'), readOnly],
      [() => fs.storagePolicies.set(past, 'COLD'), readOnly],
      [() => fs.mkdirs('/d/sub/.snapshot'), exception('HadoopIllegalArgumentException', 'reserved name')],
      [() => fs.snapshots.create('/d', '.snapshot'), exception('HadoopIllegalArgumentException', 'reserved')],
      [() => fs.snapshots.create('/d', 'a/b'), exception('InvalidPathException')],
      [() => fs.snapshots.create('/d', 's'), exception('SnapshotException', 'same name')],
      [() => fs.snapshots.create('/d/sub', 's'), exception('SnapshotException', 'not a snapshottable')],
      [() => fs.snapshots.create('/d/sub/f', 's'), exception('PathIsNotDirectoryException', '/d/sub/f')],
      [() => fs.list('/d/sub/.snapshot'), exception('SnapshotException', 'not a snapshottable')],
      [() => fs.snapshots.allow('/d/sub'), exception('SnapshotException', 'the ancestor /d')],
      [() => fs.snapshots.allow('/'), exception('SnapshotException', 'the subdirectory /d')],
      [() => fs.move('/e', '/d/sub/e'), exception('SnapshotException', 'nested')],
      [() => fs.snapshots.disallow('/d'), exception('SnapshotException', 'has snapshot(s)')],
      [() => fs.delete('/d', { recursive: true }), exception('SnapshotException', 'already has snapshots')],
      [() => fs.move('/d', '/x'), exception('SnapshotException', 'already has snapshots')],
      [() => fs.concat('/d/sub/f', ['/d/sub/g']), exception('SnapshotException', 'is in snapshot')],
      [() => fs.as('ann').snapshots.create('/d', 't'), exception('AccessControlException', 'not the owner')],
    ];
    for (const [attempt, error] of refusals)
      await expect(attempt(), `${attempt}`).rejects.toMatchObject(error);

    expect(await fs.snapshots.create('/d')).toMatch(/^\/d\/\.snapshot\/s\d{8}-\d{6}\.\d{3}$/);
    await fs.delete('/e');
    expect(await fs.snapshots.directories()).toMatchObject([{ path: '/d', snapshotCount: 2 }]);
  }));

test('a diff follows renames, and reads the same backwards', () =>
  withSnapshottable(async ({ fs }) => {
    for (const path of ['/d/one/foo/bar', '/d/two']) await fs.mkdirs(path);
    for (const path of ['/d/gone', '/d/grown', '/d/touched']) await fs.writeFile(path, 'text');
    await fs.snapshots.create('/d', 's');
    await fs.move('/d/one/foo/bar', '/d/two/bar');
    await fs.move('/d/one/foo', '/d/two/bar/foo');
    await fs.delete('/d/gone');
    await fs.writeFile('/d/new', 'text');
    await fs.appendFile('/d/grown', 'more');
    await fs.setTimes('/d/touched', { modifiedMs: 1 });
    await fs.snapshots.create('/d', 't');
    const lines = async (...names) =>
      (await fs.snapshots.diff(...names)).map(({ kind, path, to }) => [kind, path, to].join(' ').trim());

    const forwards = await lines('/d', 's', 't');
    expect(forwards).toEqual([
      ...['modified', 'created new', 'deleted gone', 'modified grown'],
      ...['modified one', 'renamed one/foo two/bar/foo', 'modified two'],
      ...['modified one/foo/bar', 'modified one/foo', 'renamed one/foo/bar two/bar'],
    ]);
    expect(await lines('/d', 's')).toEqual(forwards);
    expect(await lines('/d', 't', 's')).toEqual(
      expect.arrayContaining(['deleted new', 'created gone', 'renamed two/bar one/foo/bar']),
    );
    expect(await lines('/d/one', 's', 't')).toEqual(['modified', 'deleted foo']);
  }));

test('the trash is checkpointed at each interval, and emptied once a checkpoint is old', () =>
  withNameNode(
    { nodes: 0, set: { 'fs.trash.interval': '3', 'fs.trash.checkpoint.interval': '1' } },
    async (rig) => {
      const src = '/user/alice/.Trash';
      const names = async () => {
        const { dirList } = await rig.call('getListing', {
          src,
          startAfter: Buffer.alloc(0),
          needLocation: false,
        });
        return dirList.partialListing.map(({ path }) => `${path}`);
      };
      for (const name of ['Current/a', 'notes']) {
        await rig.call('mkdirs', { src: `${src}/${name}`, masked: { perm: 0o700 }, createParent: true });
      }
      await rig.pass(62_000);
      expect(await names()).toEqual([expect.stringMatching(/^\d{12}$/), 'notes']);
      await rig.pass(170_000);
      expect(await names()).toHaveLength(2);
      await rig.pass(75_000);
      expect(await names()).toEqual(['notes']);
    },
  ));
