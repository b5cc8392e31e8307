// Our HDFS client and `dfs`, against Apache's MiniDFSCluster.
import { mkdir, mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { digest } from '../../shared/util/digest.ts';
import { type DfsOptions, dfs } from '../support/dfs.ts';
import { noise } from '../support/noise.ts';
import { parseScript } from './dfs/script.ts';
import { fsShell, installHadoop, runTool, startMiniCluster } from './harness/index.ts';

const MIB = 1024 * 1024;
const SCRIPT_RUNNER = fileURLToPath(new URL('dfs/FsShellScript.java', import.meta.url));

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

test('dfs prints, exits and leaves local files just as FsShell does', async () => {
  const { cluster, local, client, ours } = await startHadoop(3);
  const folder = join(local, 'files');
  const steps = parseScript({ $L: folder, $URL: client.url });
  const reset = async () => {
    for (const { path } of await client.list('/')) await client.delete(path, { recursive: true });
    await writeLocalFiles(folder);
  };

  await reset();
  await writeFile(join(local, 'steps.json'), JSON.stringify(steps));
  const classpath = [cluster.confDir, (await installHadoop()).classpath].join(delimiter);
  const java = await runTool('java', [
    '-Dminidoop.log.level=ERROR',
    '-cp',
    classpath,
    SCRIPT_RUNNER,
    join(local, 'steps.json'),
  ]);
  const expected = JSON.parse(java.stdout);
  const expectedFiles = await hashesUnder(join(folder, 'out'));

  await reset();
  for (const [index, { line, args, input }] of steps.entries()) {
    expect.soft(comparable(await ours(args, { input })), line).toEqual(comparable(expected[index]));
  }
  expect(await hashesUnder(join(folder, 'out'))).toEqual(expectedFiles);
});

/** Leaves out what must differ: the present time, log lines, and the list of all commands. */
function comparable({ exitCode, stdout, stderr }: { exitCode: number; stdout: string; stderr: string }) {
  return {
    exitCode,
    stdout: stdout.replace(/ (?!2001)\d{4}-\d\d-\d\d \d\d:\d\d /g, ' NOW '),
    stderr: stderr
      .replace(/^\t\[-.*\[commandOptions\]\n/ms, 'COMMANDS\n')
      .replace(/^\S+ \S+ INFO .*\n/gm, ''),
  };
}

async function writeLocalFiles(folder: string) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(join(folder, 'out'), { recursive: true });
  const files = {
    small: 'small\n',
    empty: '',
    large: noise(1.5 * MIB),
    'tree/small': 'another\n',
    'tree/sub/old': 'old\n',
    'tree/sub/new': noise(1023),
  };
  for (const [index, [name, content]] of Object.entries(files).entries()) {
    const path = join(folder, name);
    const time = new Date(2001, index, 15);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o640 });
    await utimes(path, time, time);
  }
}

async function hashesUnder(folder: string) {
  const hashes: Record<string, string> = {};
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    hashes[name] = (await stat(path)).isDirectory() ? 'directory' : hash(await readFile(path));
  }
  return hashes;
}
