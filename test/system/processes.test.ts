import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stoppedAmong } from '../../services/cluster/edge/processes/stops.ts';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { isRunning } from '../../shared/host/real/process-table.ts';
import { adminApiAt } from '../support/admin-api.ts';
import { BUILT_CLI, scratchCli } from '../support/cli.ts';
import { noise } from '../support/noise.ts';
import { yarnRestAt } from '../support/yarn.ts';

const PATIENTLY = { timeout: 60_000, interval: 20 };
const ROOT = 'yarn.scheduler.capacity.root';

/** Resolves to the container and the pid of an application's master, once that runs. */
async function startSleeper({ yarn, dir }: { yarn: string; dir: string }) {
  const file = join(dir, 'data', `sleeper-${performance.now()}`);
  await yarnRestAt(yarn).submit('ann', `echo $CONTAINER_ID \\$\\$ >'${file}'; exec sleep 600`);
  await expect.poll(() => readFile(file, 'utf8'), PATIENTLY).toMatch(/\n$/);
  const [container, pid] = (await readFile(file, 'utf8')).split(' ');
  return { container, pid: Number(pid) };
}

describe('with a process a daemon', () => {
  let cluster: RunningCluster;
  let api: Awaited<ReturnType<typeof adminApiAt>>;
  const node = (wanted: string) => cluster.status().nodes.find(({ name }) => name === wanted);
  const stateOf = (name: string) => expect.poll(() => node(name).state, PATIENTLY);

  beforeAll(async () => {
    const set = { 'dfs.replication': 2, 'dfs.datanode.synconclose': false, 'no.such.key': 1 };
    cluster = await startCluster({ nodes: 2, processes: true, set, onWarning() {} });
    api = await adminApiAt(cluster.admin);
  });
  afterAll(() => cluster.stop());

  test('each has its own pid, and only a setting that none of them reads is reported', () => {
    const { pid, nodes } = cluster.status();
    const pids = [pid, ...nodes.map((each) => each.pid)];
    expect(new Set(pids.filter(isRunning)).size).toBe(7);
    expect(cluster.warnings).toEqual([expect.stringMatching(/without effect on the cluster: no.such.key$/)]);
  });

  test('pause, resume, kill and restart are real signals', async () => {
    const { pid } = node('dn1');
    await cluster.fault({ kind: 'pause', target: 'dn1' });
    await expect.poll(() => stoppedAmong([pid]).size, PATIENTLY).toBe(1);
    await cluster.fault({ kind: 'resume', target: 'dn1' });
    expect(stoppedAmong([pid]).size).toBe(0);

    await cluster.fault({ kind: 'kill', target: 'dn1' });
    expect([isRunning(pid), node('dn1').state, node('dn1').pid]).toEqual([false, 'down', undefined]);
    await cluster.fault({ kind: 'restart', target: 'dn1' });
    expect(isRunning(node('dn1').pid)).toBe(true);
  });

  test("the user's own signals show, and leave the admin API answering", async () => {
    await cluster.fs.writeFile('/kept', 'safe');
    const { pid } = node('nn1');
    process.kill(pid, 'SIGSTOP');
    expect(await api.ask('GET /cluster')).toMatchObject({ nameNode: null });
    expect(cluster.faults()).toEqual([{ kind: 'pause', target: 'nn1' }]);
    expect(await api.refusal('GET /files')).toBe('503 nn1 is paused');
    await cluster.advanceClock('730d');

    process.kill(pid, 'SIGCONT');
    await stateOf('nn1').toBe('up');
    process.kill(pid, 'SIGKILL');
    await stateOf('nn1').toBe('down');
    await cluster.fault({ kind: 'restart', target: 'nn1' });
    await cluster.fs.mkdirs('/later');
    const [kept, later] = [await cluster.fs.stat('/kept'), await cluster.fs.stat('/later')];
    expect(Math.round((later.modifiedMs - kept.modifiedMs) / 86_400_000)).toBe(730);
    expect(String(await cluster.fs.readFile('/kept'))).toBe('safe');
  });

  test('calls and bytes are counted, and their faults strike', async () => {
    await cluster.fault({ kind: 'rpc', method: 'mkdirs', throw: 'AccessControlException', times: 1 });
    await cluster.fault({ kind: 'safe-mode', when: { call: 'setPermission', nth: 2 } });
    await expect(cluster.fs.mkdirs('/a')).rejects.toThrow('A fault was injected into mkdirs');
    await cluster.fs.mkdirs('/a');
    await cluster.fs.setMode('/a', 0o700);
    const heldUp = cluster.fs.setMode('/a', 0o777);
    await expect.poll(() => cluster.faults(), PATIENTLY).toEqual([{ kind: 'safe-mode' }]);
    expect((await api.ask('GET /cluster')).nameNode.safeMode).toBe(true);
    await cluster.clearFaults();
    await heldUp;

    await expect.poll(async () => (await api.send('GET /health')).status, PATIENTLY).toBe(200);
    const content = noise(3 * 1024 * 1024);
    await cluster.fault({ kind: 'kill', target: 'dn2', when: { bytes: '1m' } });
    await cluster.fs.writeFile('/a/big', content);
    expect(node('dn2').state).toBe('down');
    expect((await cluster.fs.readFile('/a/big')).equals(content)).toBe(true);
  });

  test('answers, errors and events cross from the masters', async () => {
    expect(await api.refusal('GET /files?path=/nowhere')).toBe('404 /nowhere does not exist');
    const set = { [`${ROOT}.queues`]: 'default,etl', [`${ROOT}.etl.capacity`]: 25 };
    expect(await api.refusal('PATCH /queues', { set })).toMatch(/^400 .*add up to 25/);
    await cluster.refreshQueues({ ...set, [`${ROOT}.default.capacity`]: 75 });
    await cluster.fault({ kind: 'restart', target: 'rm1' });
    expect((await api.ask('GET /queues')).queues.map(({ path }) => path)).toContain('root.etl');

    const { body } = await fetch(`${cluster.admin}/api/v1/events?types=audit`);
    await cluster.fs.mkdirs('/heard');
    let text = '';
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('/heard')) break;
    }
    expect(await cluster.audit({ path: '/heard' })).toMatchObject([{ cmd: 'mkdirs' }]);
  });

  test('a container is killed by its id, and with its NodeManager', async () => {
    const [first, second] = [await startSleeper(cluster), await startSleeper(cluster)];
    await cluster.fault({ kind: 'kill', target: first.container });
    await expect.poll(() => isRunning(first.pid), PATIENTLY).toBe(false);
    expect(isRunning(second.pid)).toBe(true);
    for (const name of ['nm1', 'nm2']) process.kill(node(name).pid, 'SIGKILL');
    await expect.poll(() => isRunning(second.pid), PATIENTLY).toBe(false);
  });

  test('a reset replaces every process, whatever its state', async () => {
    const pids = cluster.status().nodes.flatMap(({ pid }) => pid ?? []);
    process.kill(node('rm1').pid, 'SIGSTOP');
    await cluster.reset();
    expect([pids.filter(isRunning), await cluster.fs.exists('/kept')]).toEqual([[], false]);
    expect(await api.ask('GET /health')).toMatchObject({ healthy: true });
  });
});

test("nothing outlives the supervisor's kill -9, and the folder moves between the modes", async () => {
  const { minidoop, up } = await scratchCli();
  await up('--nodes', '1', '--set', 'dfs.replication=1');
  await minidoop('dfs', '-put', import.meta.filename, '/first');
  await minidoop('down');

  const status = await up('--processes');
  await minidoop('dfs', '-cp', '/first', '/second');
  const pids = [(await startSleeper(status)).pid, ...status.nodes.map(({ pid }) => pid)];
  await minidoop('fault', 'pause', 'nn1,nm1');
  process.kill(status.pid, 'SIGKILL');
  await expect.poll(() => pids.filter(isRunning), PATIENTLY).toEqual([]);

  const { pid, nodes } = await up();
  expect(nodes.map((each) => each.pid)).toEqual([pid, pid, pid, pid]);
  expect(await minidoop('dfs', '-cat', '/second')).toContain('moves between the modes');
});

test('run leaves no process and no file', async () => {
  const { cwd, attempt } = await scratchCli();
  const command = [
    'run',
    '--processes',
    '--nodes',
    '1',
    '--',
    process.execPath,
    BUILT_CLI,
    'status',
    '--json',
  ];
  const { stdout } = await attempt(command, { env: { TMPDIR: cwd } });
  const pids = JSON.parse(stdout).nodes.map(({ pid }) => pid);
  expect([new Set(pids).size, pids.filter(isRunning), await readdir(cwd)]).toEqual([4, [], []]);
});

test('a start that fails names its cause', async () => {
  const { dir, attempt } = await scratchCli();
  const failure = async (...args: string[]) =>
    (await attempt(['up', '--detach', '--random-ports', '--processes', ...args])).stderr;
  expect(await failure('--set', 'dfs.blocksize=huge')).toContain(
    'nn1 could not start: dfs.blocksize is "huge"',
  );
  expect(await failure('--nodes', '51')).toContain('at most 50 nodes');
  const breakDaemons = `--import=data:text/javascript,if(process.argv[3]=='nn1')throw%20'no%20luck'`;
  expect(
    (await attempt(['up', '--random-ports', '--processes'], { env: { NODE_OPTIONS: breakDaemons } })).stderr,
  ).toMatch(/nn1 could not start: its process ended with status 1\n.*no luck/s);
  expect(existsSync(dir)).toBe(false);
});
