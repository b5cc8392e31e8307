// The expected texts follow Hadoop 3.5's NamenodeFsck and DFSck.
import { expect, test } from 'vitest';
import { formatBytes } from '../../../shared/util/sizes.ts';
import { admin } from '../../support/admin.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

const MIB = 1024 * 1024;

function withFsck(nodes, body) {
  return withSimulatedCluster({ nodes, set: { 'dfs.blocksize': '1m' } }, ({ host, config, ...world }) =>
    body({ ...world, host, fsck: (args, user = 'hadoop') => admin(`fsck ${args}`, { host, config, user }) }),
  );
}

test('reports files, blocks and racks, for any user', () =>
  withFsck(2, async ({ fs, fsck }) => {
    await fs.writeFile('/d/a', Buffer.alloc(MIB + 10), { replication: 2 });
    await fs.writeFile('/d/b', 'short', { replication: 3 });
    for (const user of ['hadoop', 'alice']) {
      const { exitCode, stdout } = await fsck('/d -files -blocks -racks -storagepolicies', user);
      const plain = stdout.replace(/BP-\S+:blk_\d+_\d+/g, 'BLOCK').replace(/\/rack\d\/[\d.:]+/g, 'NODE');
      expect(exitCode).toBe(0);
      expect(plain).toContain(`

/d <dir>
/d/a 1048586 bytes, replicated: replication=2, 2 block(s):  OK
0. BLOCK len=1048576 Live_repl=2  [NODE, NODE]
1. BLOCK len=10 Live_repl=2  [NODE, NODE]

/d/b 5 bytes, replicated: replication=3, 1 block(s):  Under replicated BLOCK. Target Replicas is 3 but found 2 live replica(s), 0 decommissioned replica(s), 0 decommissioning replica(s).
0. BLOCK len=5 Live_repl=2  [NODE, NODE]


Status: HEALTHY
 Number of data-nodes:\t2
 Number of racks:\t\t2
 Total dirs:\t\t\t1
 Total symlinks:\t\t0

Replicated Blocks:
 Total size:\t1048591 B
 Total files:\t2
 Total blocks (validated):\t3 (avg. block size 349530 B)
 Minimally replicated blocks:\t3 (100.0 %)
 Over-replicated blocks:\t0 (0.0 %)
 Under-replicated blocks:\t1 (33.333332 %)
 Mis-replicated blocks:\t\t0 (0.0 %)
 Default replication factor:\t3
 Average block replication:\t2.0
 Missing blocks:\t\t0
 Corrupt blocks:\t\t0
 Missing replicas:\t\t1 (14.285714 %)
`);
      expect(plain).toMatch(/DISK:2\(HOT\) +3 +100\.0000%\n\nAll blocks satisfy/);
      expect(plain).toMatch(/\n\n\nThe filesystem under path '\/d' is HEALTHY\n$/);
    }
  }));

test('finds lost blocks, and deletes only their files', () =>
  withFsck(1, async ({ fs, fsck, cluster, host }) => {
    await fs.writeFile('/d/lost', 'gone', { replication: 1 });
    await fs.writeFile('/d/empty', '');
    await cluster.fault({ kind: 'kill', target: 'dn1' });
    await until(host.clock, async () => (await fs.admin.stats()).missingBlocks === 1);

    const listed = await fsck('/d -list-corruptfileblocks');
    expect(listed.exitCode).toBe(255);
    expect(listed.stdout).toMatch(
      /are:\nblk_\d+\t1\t\/d\/lost\nThe filesystem under path '\/d' has 1 CORRUPT blocks\n$/,
    );
    const checked = await fsck('/d -delete');
    expect(checked.exitCode).toBe(1);
    expect(checked.stdout).toContain('\n/d/lost: MISSING 1 blocks of total size 4 B.\nStatus: CORRUPT');
    expect(checked.stdout).toContain('  CORRUPT FILES:\t1\n  MISSING BLOCKS:\t1\n  MISSING SIZE:\t\t4 B\n');
    expect((await fs.list('/d')).map(({ name }) => name)).toEqual(['empty']);
    expect((await fsck('/d')).exitCode).toBe(0);
  }));

test('skips open files unless asked', () =>
  withFsck(3, async ({ fs, fsck }) => {
    const writer = await fs.create('/d/open');
    await writer.write('abc');
    await writer.hflush();
    expect((await fsck('/d')).stdout).toContain('Total files:\t0 (Files currently being written: 1)');
    const { exitCode, stdout } = await fsck('/d -openforwrite -files -blocks');
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /OPENFORWRITE: {2}OK\n\nUnder Construction Block:\n0\. \S+ len=\d+ Expected_repl=3\n/,
    );
  }));

test('prints sizes as Java does', () => {
  expect([0, 1023, 1024, 1536, MIB - 1].map(formatBytes)).toEqual([
    '0 B',
    '1023 B',
    '1 KB',
    '1.50 KB',
    '1.00 MB',
  ]);
});
