import { existsSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { isRunning } from '../../shared/host/real/process-table.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { submitCommand } from '../support/applications.ts';
import { scratchCli } from '../support/cli.ts';

const PATIENT = { timeout: 30_000 };

async function startCluster() {
  const cli = await scratchCli();
  const { pid } = await cli.up('--nodes', '1');
  const config = await findClientConfig({ dir: cli.dir });
  const yarn = new YarnClient(createRealHost(), { config, user: userInfo().username });
  onTestFinished(() => yarn.close());
  return { ...cli, pid, yarn };
}

test('yarn logs follows an application from its node to HDFS', async () => {
  const { cwd, dir, minidoop, attempt, yarn } = await startCluster();
  const { id, name, masterOf } = await submitCommand(
    yarn,
    "echo hello world >'<LOG_DIR>/a b'; exec sleep 600",
  );
  const logs = (...args) => minidoop('yarn', 'logs', '-applicationId', name, ...args);
  const onNode = join(dir, 'data/nm1/logs', name, masterOf(), 'a b');
  await expect.poll(() => existsSync(onNode) && readFileSync(onNode, 'utf8'), PATIENT).toBe('hello world\n');

  expect(await logs('-log_files', 'a b', '-size', '-6')).toContain(
    'LogLength:12\nLogContents:\nworld\nEnd of LogType:a b.This log file belongs to a running container',
  );
  expect(await attempt(['yarn', 'logs', '-applicationId', name, '-list_nodes'])).toMatchObject({
    exitCode: 255,
  });
  const [{ httpAddress, nodeId }] = await yarn.nodes();
  const outside = `http://${httpAddress}/ws/v1/node/containers/${masterOf()}/logs/..%2F${masterOf()}%2Fa%20b`;
  expect((await fetch(outside)).status).toBe(404);

  await yarn.kill(id);
  expect(await logs('-out', 'saved')).toBe('');
  expect(readFileSync(join(cwd, 'saved', `${nodeId.host}_${nodeId.port}`, masterOf()), 'utf8')).toContain(
    'LogContents:\nhello world\n\nEnd of LogType:a b\n',
  );
});

test("no descendant of a container outlives the cluster's kill -9, and its logs are not lost", async () => {
  const { cwd, pid, up, minidoop, yarn } = await startCluster();
  const pidFile = join(cwd, 'pids');
  const note = `echo \\$! >>${pidFile}`;
  const command = [
    `echo last words ><LOG_DIR>/stdout; trap '' TERM HUP; echo $JVM_PID >>${pidFile}`,
    `env -i /bin/sleep 600 & ${note}`,
    // An orphan in a process group of its own.
    `(set -m; sleep 600 & ${note})`,
    // A daemon, in a session of its own.
    `${process.execPath} -p 'c = child_process.spawn(\\"sleep\\", [\\"600\\"], { detached: true, stdio: \\"ignore\\" }); c.unref(); c.pid' >>${pidFile}`,
    'wait',
  ].join('; ');
  const { name } = await submitCommand(yarn, command);
  const pids = () =>
    existsSync(pidFile) ? readFileSync(pidFile, 'utf8').trim().split('\n').map(Number) : [];
  await expect.poll(() => pids().filter(isRunning), PATIENT).toHaveLength(4);

  process.kill(pid, 'SIGKILL');
  await expect.poll(() => [pid, ...pids()].filter(isRunning), PATIENT).toEqual([]);

  await up();
  await expect.poll(() => minidoop('yarn', 'logs', '-applicationId', name), PATIENT).toContain('last words');
});
