// Other people's HDFS clients, unmodified, against minidoop.
//
// Each runs the same script in a folder of its own. It copies /given/content with a create and an append that
// meet in the middle of a checksum chunk, renames the copy and sets its mode, copies the files of /given/names,
// makes and deletes a file, and prints what it saw as JSON.
import { readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { AWKWARD_NAMES } from '../support/awkward-names.ts';
import { scratchFolder } from '../support/cli.ts';
import { noise } from '../support/noise.ts';
import { webHdfsAt } from '../support/webhdfs.ts';
import { buildGoProgram, installPython, runTool, startJava } from './harness/index.ts';

const CONTENT = noise(2_500_001);
const CUT = 1_100_003;
const SEEN_BY_ALL = {
  middle: CONTENT.toString('hex', CUT - 4, CUT + 4),
  missing: true,
  files: AWKWARD_NAMES.length + 1,
};

let cluster: RunningCluster;
/** Of the content, as the 16 bytes of MD5 that follow the checksum's header. */
let checksum: string;

beforeAll(async () => {
  cluster = await startCluster({ set: { 'dfs.blocksize': 1024 * 1024, 'dfs.ls.limit': 8 } });
  await cluster.fs.writeFile('/given/content', CONTENT);
  for (const name of AWKWARD_NAMES) await cluster.fs.writeFile(`/given/names/${name}`, name);
  checksum = (await cluster.fs.checksum('/given/content')).bytes.toString('hex', 12, 28);
});
afterAll(() => cluster.stop());

const scriptPath = (name) => fileURLToPath(new URL(`hdfs-clients/${name}`, import.meta.url));

async function runPython(script, root) {
  const { python } = await installPython();
  return runTool(python, [scriptPath(script), root], { env: cluster.env });
}

/** Checks what the common script has left behind, and gives what it printed. */
async function outcomeOf(root, { stdout }) {
  expect((await cluster.fs.readFile(`${root}/copy`)).equals(CONTENT)).toBe(true);
  expect(await cluster.fs.stat(`${root}/copy`)).toMatchObject({ mode: 0o600, owner: userInfo().username });
  for (const name of AWKWARD_NAMES)
    expect(await cluster.fs.readFile(`${root}/names/${name}`, 'utf8')).toBe(name);
  return JSON.parse(stdout);
}

test('Go’s colinmarc/hdfs', async () => {
  const run = await runTool(await buildGoProgram(scriptPath('colinmarc.go')), ['/go'], { env: cluster.env });
  expect(await outcomeOf('/go', run)).toEqual({ ...SEEN_BY_ALL, checksum, xattrs: { 'user.origin': 'go' } });
});

test('Python’s hdfs-native', async () => {
  const run = await runPython('with_hdfs_native.py', '/native');
  expect(await outcomeOf('/native', run)).toEqual({ ...SEEN_BY_ALL, aclUsers: ['alice'] });
});

test.each(['hdfs', 'fsspec'])('Python’s %s, over WebHDFS', async (name) => {
  const run = await runPython(`with_${name}.py`, `/${name}`);
  expect(await outcomeOf(`/${name}`, run)).toEqual({ ...SEEN_BY_ALL, checksum });
});

test('Hadoop’s webhdfs://, which sees what its hdfs:// sees', async () => {
  const java = await startJava('WebHdfsClient', ['/java'], {
    confDir: cluster.confDir,
    // It sends paths in the JVM's default encoding.
    jvmOptions: ['-Dfile.encoding=UTF-8'],
  });
  const { overHttp, overRpc, ...seen } = await outcomeOf('/java', await java.success());
  expect(seen).toEqual(SEEN_BY_ALL);
  expect(overHttp).toEqual(overRpc);
});

test('curl', async () => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, 'head'), CONTENT.subarray(0, CUT));
  await writeFile(join(cwd, 'tail'), CONTENT.subarray(CUT));
  const { urlOf } = webHdfsAt(cluster.webhdfs, userInfo().username);
  const curl = (target, ...args) =>
    runTool('curl', ['-sSfL', '--noproxy', '*', ...args, urlOf(target)], { cwd });

  await curl('/curl/a%20b?op=CREATE', '-T', 'head');
  await curl('/curl/a%20b?op=APPEND', '--data-binary', '@tail');
  await curl('/curl/a%20b?op=OPEN', '-o', 'whole');

  expect((await readFile(join(cwd, 'whole'))).equals(CONTENT)).toBe(true);
  const { FileStatuses } = JSON.parse((await curl('/curl?op=LISTSTATUS')).stdout);
  expect(FileStatuses.FileStatus).toMatchObject([{ pathSuffix: 'a b', length: CONTENT.length }]);
  await expect(curl('/curl/missing?op=OPEN')).rejects.toThrow('404');
});

test('PySpark, with partitioned Parquet', async () => {
  const { sparkSubmit, sparkEnv } = await installPython();
  const settings = ['spark.ui.enabled=false', 'spark.sql.shuffle.partitions=1'].flatMap((pair) => [
    '--conf',
    pair,
  ]);
  const args = ['--master', 'local[1]', ...settings, scriptPath('with_pyspark.py'), '/table'];
  const { stdout } = await runTool(sparkSubmit, args, {
    cwd: await scratchFolder(),
    env: { ...cluster.env, ...sparkEnv },
  });

  // The ids below 1,000 that leave this remainder by four.
  const sumOf = (remainder) => 4 * ((249 * 250) / 2) + 250 * remainder;
  expect(JSON.parse(stdout)).toEqual([
    [null, sumOf(3)],
    ['50%', sumOf(1)],
    ['a b', sumOf(0)],
    ['é', sumOf(2)],
  ]);
  const names = (await cluster.fs.list('/table')).map(({ name }) => name);
  expect(names.sort()).toEqual(['_SUCCESS', 'p=50%25', 'p=__HIVE_DEFAULT_PARTITION__', 'p=a b', 'p=é']);
});
