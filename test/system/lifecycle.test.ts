import { existsSync } from 'node:fs';
import { mkdir, open, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { isRunning } from '../../shared/host/real/process-table.ts';
import { seededRandom } from '../../shared/host/seeded-random.ts';
import { BUILT_CLI, PROJECT_ROOT, scratchCli, scratchFolder } from '../support/cli.ts';
import { Program, runTool } from '../support/program.ts';

const clientOf = async (dir: string) =>
  new HdfsClient(createRealHost(), {
    config: await findClientConfig({ dir }),
    user: userInfo().username,
    retryForMs: 0,
  });

test('up, status, env, fault and down', async () => {
  const { dir, minidoop, attempt, up } = await scratchCli();
  const started = await up('--nodes', '3', '--set', 'no.such.key=1');
  expect(started.nodes.slice(0, 5)).toMatchObject([
    { name: 'nn1', role: 'namenode', state: 'up', active: true },
    { name: 'rm1', role: 'resourcemanager', state: 'up', active: true },
    { name: 'dn1', role: 'datanode', rack: '/rack1', state: 'up', pid: started.pid },
    { name: 'dn2', rack: '/rack2' },
    { name: 'dn3', rack: '/rack1' },
  ]);
  expect((await stat(dir)).mode & 0o777).toBe(0o700);
  expect(await minidoop('env')).toContain(`export HADOOP_CONF_DIR='${dir}/conf'\n`);
  expect(await minidoop('dfs', '-ls', '-C', '/', '/user')).toBe(
    `/tmp\n/user\n/user/${userInfo().username}\n`,
  );
  expect(await attempt(['up'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('already running'),
  });

  const down = async () =>
    JSON.parse(await minidoop('status', '--json')).nodes.filter(({ state }) => state === 'down');
  await minidoop('fault', 'kill', '/rack2');
  expect(await down()).toMatchObject([{ name: 'dn2' }, { name: 'nm2' }]);
  await minidoop('fault', 'restart', 'dn2,nm2,active-nn');
  expect(await down()).toEqual([]);
  expect(await attempt(['fault', 'kill', 'dn9'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Unknown target "dn9"'),
  });
  expect(await readFile(join(dir, 'logs/dn2.log'), 'utf8')).toContain('"msg":"stopped"');

  await minidoop('down');
  expect(isRunning(started.pid)).toBe(false);
  expect(await attempt(['status'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No cluster is running'),
  });
});

test('after a kill -9 under load, every closed file is there', async () => {
  const { dir, up, attempt } = await scratchCli();
  const { pid } = await up('--nodes', '5', '--set', 'dfs.blocksize=1m');
  const fs = await clientOf(dir);
  const random = seededRandom('kill -9');
  const closed = new Map<string, Buffer>();
  const writeUntilKilled = async (writer: number) => {
    for (let file = 0; ; file++) {
      const content = random.bytes(file % 5 === 0 ? 2_500_000 : file * 300);
      await fs.writeFile(`/data/${writer}/${file}`, content);
      if (closed.set(`/data/${writer}/${file}`, content).size === 40) process.kill(pid, 'SIGKILL');
    }
  };
  await Promise.allSettled([0, 1, 2, 3].map(writeUntilKilled));
  fs.close();
  await expect.poll(() => isRunning(pid)).toBe(false);

  expect((await attempt(['up', '--nodes', '4'])).stderr).toContain('This cluster has 5 nodes');
  expect((await attempt(['up', '--ephemeral'])).stderr).toContain('would throw away');
  expect((await up()).nodes).toHaveLength(12);
  const reopened = await clientOf(dir);
  expect(closed.size).toBeGreaterThanOrEqual(40);
  for (const [path, content] of closed)
    expect((await reopened.readFile(path)).equals(content), path).toBe(true);
  await reopened.writeFile('/after', 'settings are kept');
  expect(await reopened.stat('/after')).toMatchObject({ blockSizeBytes: 1024 * 1024 });
  reopened.close();
});

test('a throw-away cluster leaves no folder', async () => {
  const { dir, up, minidoop } = await scratchCli();
  await up('--ephemeral');
  await minidoop('down');
  expect(existsSync(dir)).toBe(false);
});

test("a bad setting is named, and somebody else's folder is left alone", async () => {
  const { dir, attempt } = await scratchCli();
  const { stderr } = await attempt(['up', '--detach', '--random-ports', '--set', 'dfs.blocksize=huge']);
  expect(stderr).toContain('dfs.blocksize is "huge"');
  expect(existsSync(dir)).toBe(false);

  await mkdir(join(dir, 'data'), { recursive: true });
  expect((await attempt(['up', '--ephemeral'])).stderr).toContain(
    'is not a cluster\'s folder: it holds "data"',
  );
  expect(await readdir(dir)).toEqual(['data']);
});

test("a user's own minidoop.json is not taken for a cluster's", async () => {
  const { dir, attempt } = await scratchCli();
  await mkdir(join(dir, 'data'), { recursive: true });
  await writeFile(join(dir, 'minidoop.json'), '{"ephemeral":true}');
  expect((await attempt(['up', '--detach', '--random-ports'])).stderr).toContain('minidoop did not write it');
  expect((await readdir(dir)).sort()).toEqual(['data', 'minidoop.json']);
});

test('a --dir that is empty or a file is refused', async () => {
  const { cwd, attempt } = await scratchCli();
  await writeFile(join(cwd, 'file'), '');
  expect((await attempt(['down', '--dir', ''])).stderr).toContain('--dir is empty');
  expect((await attempt(['up', '--dir', 'file', '--random-ports'])).stderr).toContain('is not a folder');
  expect((await attempt(['status', '--dir', 'file'])).stderr).toContain('No cluster is running');
});

test.each(['up', 'up --detach', 'run true'])('Ctrl-C during the start leaves nothing: %s', async (line) => {
  const [command = '', ...args] = line.split(' ');
  const folder = await scratchFolder();
  const env = { TMPDIR: folder, MINIDOOP_DIR: join(folder, 'cluster') };
  // A pipe in place of the file holds the start until the signal has been sent.
  const config = join(await scratchFolder(), 'cluster.yaml');
  await runTool('mkfifo', [config]);
  const options = ['--random-ports', '--config', config];
  const cli = new Program(process.execPath, [BUILT_CLI, command, ...options, ...args], { env });
  const pipe = await open(config, 'w');
  process.kill(cli.pid, 'SIGINT');
  await pipe.writeFile('nodes: 50');
  await pipe.close();
  expect((await cli.outcome).stdout).toBe('');
  await expect.poll(() => readdir(folder), { timeout: 30_000 }).toEqual([]);
});

test("a configuration folder's addresses and unknown keys are reported", async () => {
  const { cwd, attempt } = await scratchCli();
  const properties = { 'fs.defaultFS': 'hdfs://production', 'dfs.datanode.data.dir': '/srv', 'dfs.odd': '1' };
  const xml = Object.entries(properties).map(
    ([name, value]) => `<property name="${name}" value="${value}"/>`,
  );
  await writeFile(join(cwd, 'hdfs-site.xml'), `\ufeff<configuration>${xml.join('\r\n')}</configuration>`);
  const { stdout, stderr } = await attempt(['run', '--conf-dir', '.', '--', 'printenv', 'MINIDOOP_HDFS']);
  expect(stdout).toMatch(/^hdfs:\/\/127\.0\.0\.1:\d+\n$/);
  expect(stderr).toContain('addresses or local folders: fs.defaultFS, dfs.datanode.data.dir\n');
  expect(stderr).toContain('without effect on the cluster: dfs.odd\n');
});

test.each(['company.yaml', 'hadoop-timings.yaml'])(
  'every setting of configs/%s is honoured',
  async (name) => {
    const { attempt } = await scratchCli();
    const outcome = await attempt(['run', '--config', join(PROJECT_ROOT, 'configs', name), '--', 'true']);
    expect(outcome).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  },
);

test("run exits with its command's status, and leaves nothing", async () => {
  const { attempt } = await scratchCli();
  const env = { TMPDIR: await scratchFolder() };
  const script = `"${process.execPath}" "${BUILT_CLI}" dfs -ls -C -d /tmp; exit 7`;
  expect(await attempt(['run', '--', 'sh', '-c', script], { env })).toMatchObject({
    exitCode: 7,
    stdout: '/tmp\n',
  });
  expect(await attempt(['run', '--', 'no-such-program'], { env })).toMatchObject({ exitCode: 127 });
  expect(await readdir(env.TMPDIR)).toEqual([]);
});

test('an interrupted run leaves nothing', async () => {
  const env = { TMPDIR: await scratchFolder() };
  const run = new Program(
    process.execPath,
    [BUILT_CLI, 'run', '--', 'sh', '-c', 'sleep 600 & echo $!; wait'],
    {
      env,
    },
  );
  const [commandPid] = await run.waitFor('stdout', /\d+/);
  process.kill(run.pid, 'SIGINT');
  expect((await run.outcome).exitCode).toBe(130);
  await expect.poll(() => isRunning(Number(commandPid))).toBe(false);
  expect(await readdir(env.TMPDIR)).toEqual([]);
});

test('a worker that its master refuses fails the start with the reason', async () => {
  const { attempt } = await scratchCli();
  const { stderr } = await attempt(['run', '--set', 'yarn.nodemanager.resource.memory-mb=1', '--', 'true']);
  expect(stderr).toContain('nm1 offers 1 MB, less than the 1024 MB');
});
