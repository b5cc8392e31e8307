// A job's life under `minidoop submit`, in both deploy modes.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startCluster } from 'minidoop';
import { afterAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { BUILT_CLI, scratchCli, scratchFolder } from '../support/cli.ts';
import { Program } from '../support/program.ts';
import { writeFiles, writeShippedJob } from '../support/shipped-job.ts';

const cluster = await startCluster({ nodes: 1 });
afterAll(() => cluster.stop());

const MODES = ['client', 'cluster'];
const APPLICATION_ID = /application_\d+_\d+/;
const WITH_CONTEXT = "import { createContext } from 'minidoop/engine';\nconst sc = await createContext();\n";

const start = (args: string[], cwd?: string, dir = cluster.dir) =>
  new Program(process.execPath, [BUILT_CLI, ...args], { cwd, env: { MINIDOOP_DIR: dir } });

async function submit(mode: string, source: string, options: string[] = [], dir = cluster.dir) {
  const cwd = join(await scratchFolder(), 'my jobs #1');
  await writeFiles(cwd, { 'job.ts': source });
  const program = start(
    ['submit', '--deploy-mode', mode, '--num-executors', '1', ...options, 'job.ts'],
    cwd,
    dir,
  );
  const [id] = await program.waitFor('stderr', APPLICATION_ID);
  return { program, id, cwd };
}

const reportOf = async (id: string) =>
  (await (await fetch(`${cluster.yarn}/ws/v1/cluster/apps/${id}`)).json()).app;

async function expectEnd(id: string, finalStatus: string) {
  expect(await reportOf(id)).toMatchObject({ finalStatus });
  expect(await cluster.fs.exists(`.minidoopStaging/${id}`)).toBe(false);
}

test('in client mode, tasks get files, archives and variables, and a forgotten context stops', async () => {
  const cwd = await scratchFolder();
  const job = await writeShippedJob(cwd);
  const { stdout, stderr } = await start(['submit', ...job.args], cwd).success();
  expect(stdout).toBe(job.output('installed'));
  await expectEnd(APPLICATION_ID.exec(stderr)[0], 'SUCCEEDED');
});

test('in cluster mode, the job needs nothing from its folder, and leaves logs and a history', async () => {
  const cwd = await scratchFolder();
  const job = await writeShippedJob(cwd);
  const options = ['--deploy-mode', 'cluster', '--conf', 'spark.eventLog.enabled=true'];
  const program = start(['submit', ...options, ...job.args], cwd);
  const [id] = await program.waitFor('stderr', APPLICATION_ID);
  await job.removeSources();
  const { stdout, stderr } = await program.success();
  expect(stdout).toBe('');
  await expectEnd(id, 'SUCCEEDED');

  const outputOf = async (args: string[]) => (await start(args).outcome).stdout;
  const advised = /For its output: minidoop (.*)/.exec(stderr)[1].split(' ');
  await expect.poll(() => outputOf(advised), { timeout: 60_000 }).toContain(job.output('installed'));
  expect(await outputOf(['yarn', 'logs', '-applicationId', id])).toContain('from a task');
  expect(await outputOf(['history', id])).toMatch(
    new RegExp(`${id} +job.ts .* succeeded\n[^]*\n0 +collect +succeeded +[\\d.]+ s +1 +0 `),
  );
});

test.each(MODES)("in %s mode, a task's error shows the user's line and none of ours", async (mode) => {
  const source = `${WITH_CONTEXT}await sc.parallelize([1], 1).map((x: number) => {\n  throw new Error('boom');\n}).count();`;
  const { program, id, cwd } = await submit(mode, source);
  const { exitCode, stdout, stderr } = await program.outcome;
  expect([exitCode, stdout]).toEqual([1, '']);
  expect(stderr.match(/^ +at .*/gm)).toEqual([expect.stringContaining(`${cwd}/job.ts:4:9`)]);
  expect((await reportOf(id)).diagnostics).toContain('Error: boom');
  await expectEnd(id, 'FAILED');
});

test.each(MODES)('in %s mode, a node with an old Node.js says what it needs', async (mode) => {
  const disguise = join(await scratchFolder(), 'old.cjs');
  await writeFile(disguise, "Object.defineProperty(process.versions, 'node', { value: '20.11.0' });");
  const cwd = await scratchFolder();
  await writeFiles(cwd, { 'job.ts': WITH_CONTEXT });
  const conf = `spark.yarn.appMasterEnv.NODE_OPTIONS=--require ${disguise}`;
  const program = start(['submit', '--deploy-mode', mode, '--conf', conf, 'job.ts'], cwd);
  const { exitCode, stderr } = await program.outcome;
  expect(exitCode).toBe(1);
  expect(stderr).toContain(
    `has Node.js 20.11.0, but minidoop needs ${manifest.engines.node.slice(2)} or later`,
  );
});

test('a driver that is killed in its container fails the application', async () => {
  const source = "console.error('last words'); process.kill(process.pid, 'SIGKILL');";
  const { program, id } = await submit('cluster', source);
  const { exitCode, stderr } = await program.outcome;
  expect(exitCode).toBe(1);
  expect(stderr).toContain(
    `${id} has failed. The driver was killed by SIGKILL.\nlast words\nFor the driver's logs`,
  );
  await expectEnd(id, 'FAILED');
});

test.each([
  [
    'client',
    `${WITH_CONTEXT}await sc.parallelize([1]).map(() => { for (;;); }).saveAsTextFile('/never/out');`,
    'FAILED',
  ],
  ['cluster', 'setInterval(() => {}, 1000);', 'KILLED'],
])('in %s mode, Ctrl-C leaves nothing on the cluster', async (mode, source, finalStatus) => {
  const { program, id } = await submit(mode, source);
  if (mode === 'client') await expect.poll(() => cluster.fs.exists('/never'), { timeout: 60_000 }).toBe(true);
  process.kill(program.pid, 'SIGINT');
  expect((await program.outcome).exitCode).toBe(null);
  await expectEnd(id, finalStatus);
  expect(await cluster.fs.glob('/never/*')).toEqual([]);
});

test('when their cluster is killed, jobs say so and end', async () => {
  const { dir, up } = await scratchCli();
  const { pid } = await up('--nodes', '2', '--ephemeral');
  const source = `${WITH_CONTEXT}await sc.parallelize([1]).foreachPartition(() => new Promise(() => {}));`;
  const jobs = await Promise.all([
    submit('client', source, [], dir),
    submit('cluster', 'setInterval(() => {}, 1000);', [], dir),
  ]);
  for (const { program } of jobs) await program.waitFor('stderr', /is running/);
  process.kill(pid, 'SIGKILL');
  for (const { program } of jobs) {
    const { exitCode, stderr } = await program.outcome;
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/The cluster in .* has stopped\n$/);
  }
});
