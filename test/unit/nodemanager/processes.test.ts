// What only real child processes can show: the shell, signals and archives.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { isRunning } from '../../../shared/host/real/process-table.ts';
import { type Revocable, revocable } from '../../../shared/host/revocable.ts';
import { ContainerManagementProtocol } from '../../../shared/protocol/yarn/container-management.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { Rig } from './rig.ts';

const LOGS = 'logs/application_1700000000000_0001/container_1700000000000_0001_01_000001';

let dir: string;
let world: Revocable;
let rig: Rig;
const log = (name) => readFileSync(join(rig.dataDir, LOGS, name), 'utf8');
const logged = (name) => rig.until(() => existsSync(join(rig.dataDir, LOGS, name)) && log(name));

beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'minidoop-nm-'));
  world = revocable(createRealHost({ durable: false }));
  rig = await new Rig(world.host, join(dir, 'a folder with $paces'), {
    'yarn.nodemanager.container-monitor.interval-ms': '100',
  }).start();
});

afterEach(async () => {
  await world.revoke();
  rmSync(dir, { recursive: true });
});

test('a script from an archive runs, with its variables expanded', async () => {
  mkdirSync(join(dir, 'bin'));
  writeFileSync(join(dir, 'bin/greet'), '#!/bin/sh\necho "$GREETING"\n', { mode: 0o755 });
  execFileSync('tar', ['czf', 'tools.tar.gz', 'bin'], { cwd: dir });

  const status = await rig.run({
    command: 'tools/bin/greet 1><LOG_DIR>/stdout',
    environment: { GREETING: 'hello {{USER}}' },
    files: { tools: await rig.resource(join(dir, 'tools.tar.gz'), { type: 'ARCHIVE' }) },
  });
  expect(status.exitStatus).toBe(0);
  expect(log('stdout')).toBe('hello alice\n');
});

test("a user's name stays text, in variables and in paths", async () => {
  const user = '../../"$(echo x)`echo y`\\';
  await rig.run({ command: 'printenv USER LOCAL_DIRS ><LOG_DIR>/stdout' }, { user });
  const [name, localDir] = log('stdout').split('\n');
  expect(name).toBe(user);
  expect(join(localDir, '../../..')).toBe(join(rig.dataDir, 'local/usercache'));
});

test("a command that does not exist fails with the shell's complaint", async () => {
  expect(await rig.run({ command: 'no-such-program' })).toMatchObject({
    exitStatus: 127,
    diagnostics: expect.stringContaining('no-such-program: command not found'),
  });
});

test('a damaged archive fails the container, by name', async () => {
  writeFileSync(join(dir, 'broken.zip'), 'not a zip file');
  const files = { lib: await rig.resource(join(dir, 'broken.zip'), { type: 'ARCHIVE' }) };
  expect((await rig.run({ command: 'true', files })).diagnostics).toMatch(/^Could not localize lib: /);
});

test('a container that ignores SIGTERM gets SIGKILL', async () => {
  const container = await rig.launch({ command: "trap '' TERM; echo up ><LOG_DIR>/stdout; sleep 600" });
  await logged('stdout');
  await rig.client.stop(container);
  expect(await rig.endOf(container)).toMatchObject({
    exitStatus: -105,
    diagnostics: expect.stringContaining('Exit code is 137'),
  });
});

test('containers die with their NodeManager', async () => {
  await rig.launch({ command: 'echo $JVM_PID ><LOG_DIR>/pid; exec sleep 600' });
  const pid = Number(await logged('pid'));
  expect(process.kill(pid, 0)).toBe(true);
  await rig.killNode();
  await expect
    .poll(() => {
      try {
        return process.kill(pid, 0);
      } catch (error) {
        return error.code;
      }
    })
    .toBe('ESRCH');
});

test('what a container leaves behind in another process group ends with it', async () => {
  await rig.run({ command: 'set -m; sleep 600 & echo \\$! ><LOG_DIR>/pid' });
  const pid = Number(log('pid'));
  expect(pid).toBeGreaterThan(0);
  await rig.until(() => !isRunning(pid));
});

test("a grandchild's memory counts against the container", async () => {
  const hog = `${process.execPath} -e 'kept = Buffer.alloc(2 ** 26, 1); setInterval(() => {}, 1000)'`;
  const status = await rig.run(
    { command: `(${hog}; true); true` },
    { resource: { memoryMb: 64, vcores: 1 } },
  );
  expect(status).toMatchObject({
    exitStatus: -104,
    diagnostics: expect.stringMatching(/ MB of 64 MB physical memory used/),
  });
});

test("a master can signal its own containers, and no other's", async () => {
  const container = await rig.launch({
    command: "trap 'echo dump ><LOG_DIR>/dump' QUIT; echo up ><LOG_DIR>/stdout; while true; do sleep 1; done",
  });
  const signal = (command, token = container.nodeToken) =>
    new RpcClient(rig.host, ContainerManagementProtocol, { address: container.nodeId, token }).call(
      'signalToContainer',
      { containerId: container.id, command },
    );
  await logged('stdout');
  await expect(signal('FORCEFUL_SHUTDOWN', rig.grant({ application: 2 }).nodeToken)).rejects.toThrow(
    /Unauthorized/,
  );
  await signal('OUTPUT_THREAD_DUMP');
  await logged('dump');
  await signal('FORCEFUL_SHUTDOWN');
  expect(await rig.endOf(container)).toMatchObject({
    exitStatus: 137,
    diagnostics: expect.stringContaining('Killed by external signal'),
  });
});
