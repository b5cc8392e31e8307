// Hadoop's own FsShell, unmodified, against minidoop.
import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { workerIdentity } from '../../services/cluster/edge/worker-identity.ts';
import { startCluster } from '../../services/cluster/index.ts';
import { digest } from '../../shared/util/digest.ts';
import { FS_SHELL, fsShell, startJava } from './harness/index.ts';

const BLOCK_BYTES = 1024 * 1024;
/** The file ends in the middle of a block, a packet and a checksum chunk. */
const BLOCK_SIZES = [BLOCK_BYTES, BLOCK_BYTES, BLOCK_BYTES, 100_003];
const CONTENT = createHash('shake256', { outputLength: BLOCK_SIZES.reduce((a, b) => a + b) }).digest();
const WORKERS = [1, 2, 3, 4];

/** In FsShell's debug log: the second block's pipeline, then its acknowledgement of a first packet. */
const SECOND_BLOCK_UNDER_WAY = /pipeline = \[.+?pipeline = \[([^\n]+).+?DFSClient seqno: \d+ reply: SUCCESS/s;

async function start() {
  const cluster = await startCluster({
    nodes: WORKERS.length,
    racks: 2,
    set: { 'dfs.blocksize': BLOCK_BYTES },
  });
  onTestFinished(() => cluster.stop());
  return cluster;
}

async function succeed(cluster, ...args) {
  const { exitCode, stdout, stderr } = await fsShell(cluster.confDir, args);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  return stdout;
}

async function expectStored(cluster, name) {
  const entry = `-rw-r--r-- +3 ${userInfo().username} supergroup +${CONTENT.length} [\\d-]+ [\\d:]+ /data/${name}`;
  expect(await succeed(cluster, '-ls', '/data')).toMatch(new RegExp(`^Found 1 items\n${entry}\n$`));

  const copy = join(cluster.dir, 'copy');
  await succeed(cluster, '-get', `/data/${name}`, copy);
  expect(digest('sha256', await readFile(copy))).toEqual(digest('sha256', CONTENT));

  const blocks = await cluster.fs.blockLocations(`/data/${name}`);
  expect(blocks.map(({ sizeBytes }) => sizeBytes)).toEqual(BLOCK_SIZES);
}

test('puts, lists and gets a file of several blocks', async () => {
  const cluster = await start();
  const original = join(cluster.dir, 'original');
  await writeFile(original, CONTENT);

  await succeed(cluster, '-mkdir', '/data');
  await succeed(cluster, '-put', original, '/data');

  await expectStored(cluster, 'original');
});

test.each([
  { place: 'first', position: 0, replacement: 'DEFAULT', survivors: 2 },
  { place: 'middle', position: 1, replacement: 'ALWAYS', survivors: 3 },
  { place: 'last', position: 2, replacement: 'DEFAULT', survivors: 2 },
])(
  'finishes a put when the $place DataNode of its pipeline is killed, with $survivors in the new one',
  async ({ position, replacement, survivors }) => {
    const cluster = await start();
    await cluster.fs.mkdirs('/data');
    const policy = `-Ddfs.client.block.write.replace-datanode-on-failure.policy=${replacement}`;
    const put = await startJava(FS_SHELL, [policy, '-put', '-', '/data/piped'], {
      confDir: cluster.confDir,
      logLevel: 'DEBUG',
    });
    onTestFinished(() => put.stop());

    // The rest of the block is held back, so the write cannot get past it before the kill.
    const killAtByte = 1.5 * BLOCK_BYTES;
    put.stdin.write(CONTENT.subarray(0, killAtByte));
    const [, pipeline] = await put.waitFor('stderr', SECOND_BLOCK_UNDER_WAY);
    const victim = addressesIn(pipeline)[position];
    await cluster.fault({ kind: 'kill', target: await dataNodeAt(cluster, victim, '/data/piped._COPYING_') });
    const { stderr } = await put.success(CONTENT.subarray(killAtByte));

    const recovery = /Error Recovery for [^\n]+: datanode \d\((\S+)\) is bad.+?pipeline = \[([^\n]+)/s;
    const [, blamed, newPipeline] =
      recovery.exec(stderr) ?? expect.unreachable('The client recovered nothing');
    expect(addressesIn(blamed)).toEqual([victim]);
    expect(addressesIn(newPipeline)).toHaveLength(survivors);
    expect(addressesIn(newPipeline)).not.toContain(victim);
    await expectStored(cluster, 'piped');
  },
);

test('reads a file that has two corrupt replicas of a block', async () => {
  const cluster = await start();
  await cluster.fs.writeFile('/data/damaged', CONTENT);
  await cluster.fault({ kind: 'corrupt', path: '/data/damaged', block: 1, replicas: 2 });
  const copy = join(cluster.dir, 'copy');

  const { exitCode } = await fsShell(cluster.confDir, ['-get', '/data/damaged', copy]);

  expect(exitCode).toBe(0);
  expect(digest('sha256', await readFile(copy))).toEqual(digest('sha256', CONTENT));
});

function addressesIn(logged) {
  return logged.match(/(?<=DatanodeInfoWithStorage\[)[\d.]+:\d+/g);
}

async function dataNodeAt(cluster, address, pathStoredThere) {
  const replicas = (await cluster.fs.blockLocations(pathStoredThere)).flatMap((block) => block.replicas);
  const { host } = replicas.find((replica) => replica.address === address);
  return `dn${WORKERS.find((number) => workerIdentity(number).hostname === host)}`;
}
