import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  findJar,
  fsShell,
  Program,
  runJava,
  runTool,
  startDaemons,
  startMiniCluster,
} from './harness/index.ts';

test('a missing tool is named', async () => {
  await expect(runTool('no-such-tool', [])).rejects.toThrow(
    '"no-such-tool" is needed but is not on the PATH',
  );
});

test.each([
  ['mini clusters', startMiniCluster],
  ['daemons', startDaemons],
])('%s store a file and run an application', async (_, start) => {
  const { confDir, stop } = await start({ dataNodes: 1, nodeManagers: 1 });
  onTestFinished(stop);

  expect(await fsShell(confDir, ['-put', '-', '/a'], { input: 'hello' })).toMatchObject({ exitCode: 0 });
  expect(await fsShell(confDir, ['-cat', '/a', '/b'])).toMatchObject({
    exitCode: 1,
    stdout: 'hello',
    stderr: "cat: `/b': No such file or directory\n",
  });

  const jar = await findJar('hadoop-yarn-applications-distributedshell');
  const client = 'org.apache.hadoop.yarn.applications.distributedshell.Client';
  const { exitCode, stderr } = await runJava(client, ['-jar', jar, '-shell_command', 'true'], { confDir });
  expect(exitCode, stderr).toBe(0);
});

test('a JVM does not outlive a test that is killed', async () => {
  const script = `
    import { startMiniCluster } from '${new URL('harness/index.ts', import.meta.url)}';
    const { pids, confDir } = await startMiniCluster({ dataNodes: 1 });
    console.log(JSON.stringify({ pid: pids[0], confDir }));`;
  const owner = new Program(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script]);
  const [line] = await owner.waitFor('stdout', /.+\n/);
  const { pid, confDir } = JSON.parse(line);
  onTestFinished(() => rm(dirname(confDir), { recursive: true }));
  // Without an init that reaps orphans, as in many containers, a dead process stays listed as a zombie.
  const isRunning = async () =>
    /^\s*[^Z\s]/.test((await new Program('ps', ['-o', 'stat=', '-p', `${pid}`]).outcome).stdout);
  expect(await isRunning()).toBe(true);

  process.kill(owner.pid, 'SIGKILL');

  await expect.poll(isRunning, { timeout: 60_000 }).toBe(false);
});
