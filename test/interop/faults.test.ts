// Faults as Hadoop's FsShell meets them over RPC, and Python's `hdfs` over WebHDFS.
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { noise } from '../support/noise.ts';
import { fsShell, installPython, Program } from './harness/index.ts';

const CONTENT = noise(3_000_000, 'faults');
const LATENCY_MS = 700;

/** Without HA, Hadoop's client repeats a call only if it is told to. */
const JAVA_RETRIES = '-D dfs.client.retry.policy.enabled=true -D dfs.client.retry.policy.spec=500,60';

const PYTHON_SHELL = `
import os, sys
from hdfs import InsecureClient
client = InsecureClient(os.environ["MINIDOOP_WEBHDFS"])
match sys.argv[1:]:
    case ["-mkdir", "-p", path]: client.makedirs(path)
    case ["-put", "-d", "-", path]: client.write(path, sys.stdin.buffer.read())
    case ["-mv", source, target]: client.rename(source, target)
`;

const CLIENTS = {
  java: (cluster, args, input) => fsShell(cluster.confDir, args, { input }),
  async python(cluster, args, input) {
    const { python } = await installPython();
    const program = new Program(python, ['-c', PYTHON_SHELL, ...args], { env: cluster.env });
    program.stdin.end(input);
    return program.outcome;
  },
};

test.each([
  { client: 'java', processes: true },
  { client: 'python', processes: false },
])('a $client client meets each fault', async ({ client, processes }) => {
  const cluster = await startCluster({ nodes: 3, processes, set: { 'dfs.blocksize': '1m' } });
  onTestFinished(() => cluster.stop());
  const retries = client === 'java' ? `${JAVA_RETRIES} ` : '';
  const run = (command, input?) => CLIENTS[client](cluster, command.split(' '), input);
  const succeed = async (command, input?) => expect(await run(command, input)).toMatchObject({ exitCode: 0 });
  const fail = async (command, message) =>
    expect(await run(command)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  const audited = async (wanted) => (await cluster.audit()).filter(({ cmd }) => cmd.startsWith(wanted));

  await cluster.fault({ kind: 'rpc', method: 'mkdirs', throw: 'AccessControlException', times: 1 });
  await fail('-mkdir -p /a', 'A fault was injected into mkdirs');

  await cluster.fault({ kind: 'safe-mode' });
  await fail('-mkdir -p /a', 'safe mode');
  await cluster.clearFaults();

  await cluster.fault({ kind: 'starting' });
  await fail('-mkdir -p /a', 'NameNode still not started');
  await cluster.clearFaults();

  await cluster.fault({ kind: 'slow', target: 'nn1', latency: LATENCY_MS, when: { call: 'mkdirs' } });
  await succeed('-mkdir -p /slow');
  const [{ timeMs }] = (await audited('mkdirs')).slice(-1);
  expect(Date.now() - timeMs).toBeGreaterThanOrEqual(LATENCY_MS / 2);
  await cluster.clearFaults();

  await cluster.fault({ kind: 'partition', target: 'nn1' });
  const cutOff = succeed('-mkdir -p /late').then(() => 'done');
  expect(await Promise.race([cutOff, setTimeout(5000, 'waiting')])).toBe('waiting');
  await cluster.clearFaults();
  await cutOff;

  await cluster.fault({ kind: 'rpc', method: 'rename', dropReply: true, times: 1 });
  if (client === 'java') await succeed(`${retries}-mv /late /moved`);
  else await fail('-mv /late /moved', 'No answer');
  expect(cluster.faults()).toEqual([]);
  expect(await audited('rename')).toMatchObject([{ src: '/late', dst: '/moved', error: null }]);

  await cluster.fault({ kind: 'restart', target: 'nn1', when: { bytes: '1500k' } });
  await succeed(`${retries}-put -d - /file`, CONTENT);
  expect(cluster.faults()).toEqual([]);
  expect((await cluster.fs.readFile('/file')).equals(CONTENT)).toBe(true);
});
