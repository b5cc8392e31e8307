// Our HDFS client and `dfs`, against Apache's MiniDFSCluster.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { digest } from '../../shared/util/digest.ts';
import { type DfsOptions, dfs } from '../support/dfs.ts';
import { noise } from '../support/noise.ts';
import { fsShell, startMiniCluster } from './harness/index.ts';

const MIB = 1024 * 1024;

const hash = (bytes: Buffer) => digest('sha256', bytes).toString('hex');

async function startHadoop(dataNodes: number) {
  const cluster = await startMiniCluster({ dataNodes, set: { 'dfs.blocksize': '1m', 'dfs.ls.limit': '4' } });
  const local = await mkdtemp(join(tmpdir(), 'minidoop-dfs-'));
  const config = new Configuration(cluster.settings);
  const client = new HdfsClient(createRealHost(), { config, user: userInfo().username });
  onTestFinished(async () => {
    client.close();
    await Promise.all([cluster.stop(), rm(local, { recursive: true })]);
  });
  const ours = (args: string[], options?: DfsOptions) => dfs(args, { config, ...options });
  const readByJava = async (path: string) => (await fsShell(cluster.confDir, ['-cat', path])).stdoutBytes;
  return { cluster, local, client, ours, readByJava };
}

test('dfs puts, lists and gets a file of several blocks, named by its URL alone', async () => {
  const { local, client, readByJava } = await startHadoop(3);
  const content = noise(5 * MIB + 777);
  const url = `${client.url}/file`;
  await writeFile(join(local, 'in'), content);

  expect(await dfs(['-put', join(local, 'in'), url])).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await dfs(['-ls', url])).stdout).toMatch(
    /^-rw-r--r-- {3}3 \S+ supergroup {4}5243657 .* hdfs:.*\/file\n$/,
  );
  expect(await dfs(['-get', url, join(local, 'out')])).toMatchObject({ exitCode: 0, stderr: '' });

  expect(await client.blockLocations('/file')).toHaveLength(6);
  expect(hash(await readFile(join(local, 'out')))).toBe(hash(content));
  expect(hash(await readByJava('/file'))).toBe(hash(content));
});

test('dfs -put survives a DataNode that is killed in the middle of a block', async () => {
  const { cluster, ours, client, readByJava } = await startHadoop(3);
  const content = noise(5 * MIB + 777);
  async function* input() {
    yield content.subarray(0, 1.5 * MIB);
    const storedBytes = async () => (await client.open('/file._COPYING_')).length;
    await expect.poll(storedBytes, { timeout: 60_000 }).toBeGreaterThan(MIB);
    await cluster.killDataNode(2);
    yield content.subarray(1.5 * MIB);
  }

  expect(await ours(['-put', '-', '/file'], { input: input() })).toMatchObject({ exitCode: 0, stderr: '' });

  const [, interrupted] = await client.blockLocations('/file');
  expect(interrupted.sizeBytes).toBe(MIB);
  expect(hash((await ours(['-cat', '/file'])).stdoutBytes)).toBe(hash(content));
  expect(hash(await readByJava('/file'))).toBe(hash(content));
});

test('flushed files can be read while open, and get a new DataNode for one that is killed', async () => {
  const { cluster, client, readByJava } = await startHadoop(4);
  const content = noise(100_000);
  // Enough files for the victim to be first, second and last in some pipeline.
  const paths = Array.from({ length: 24 }, (_, index) => `/open/${index}`);
  const writers = await Promise.all(paths.map((path) => client.create(path)));
  const each = (step: (writer: (typeof writers)[number]) => Promise<void>) => Promise.all(writers.map(step));

  await each((writer) => writer.write(content.subarray(0, 600)));
  await each((writer) => writer.hflush());
  await each((writer) => writer.write(content.subarray(600, 700)));
  await each((writer) => writer.hsync());
  expect(await client.readFile(paths[0])).toEqual(content.subarray(0, 700));
  await cluster.killDataNode(1);
  await each((writer) => writer.write(content.subarray(700)));
  await each((writer) => writer.close());

  for (const path of paths) {
    const replicaCount = async () => (await client.blockLocations(path))[0].replicas.length;
    await expect.poll(replicaCount, { timeout: 60_000 }).toBe(3);
  }
  expect(hash(await readByJava('/open/*'))).toBe(hash(Buffer.concat(paths.map(() => content))));
});

test('a favoured DataNode gets the replica', async () => {
  const { client } = await startHadoop(3);
  await client.writeFile('/everywhere', 'a');
  const [{ replicas }] = await client.blockLocations('/everywhere');

  for (const { address } of [...replicas, ...replicas]) {
    await client.writeFile('/favoured', 'a', { replication: 1, favoredNodes: [address] });
    expect(await client.blockLocations('/favoured')).toMatchObject([{ replicas: [{ address }] }]);
  }
});
