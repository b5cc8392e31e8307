// Whole applications: our clients, the ResourceManager and NodeManagers together.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Cluster } from '../../../services/cluster/cluster.ts';
import { inThisProcess } from '../../../services/cluster/local-process.ts';
import { startersWithoutWeb } from '../../../services/cluster/roles/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { revocable } from '../../../shared/host/revocable.ts';
import {
  decodeCredentials,
  findToken,
  NodeManagerClient,
  SchedulerClient,
  TokenKind,
  YarnClient,
} from '../../../shared/yarn/index.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';

const resource = { memoryMb: 1024, vcores: 1 };

/** An ApplicationMaster that runs one container for each request, and finishes with their exit statuses. */
async function runTasks(host, { config, token }, requests, spec, onStart = () => {}) {
  const scheduler = new SchedulerClient(host, { config, token });
  const nodes = new NodeManagerClient(host);
  const exitStatuses = [];
  const done = Promise.withResolvers<void>();
  await scheduler.register();
  for (const request of requests) scheduler.request(request);
  scheduler
    .run({
      granted: (container) => nodes.start(container, spec).then(() => onStart(container), done.reject),
      completed: (_, { exitStatus }) => exitStatuses.push(exitStatus) === requests.length && done.resolve(),
    })
    .catch(done.reject);
  await done.promise;
  await scheduler.finish('APP_SUCCEEDED', `exits: ${exitStatuses}`);
}

async function tokenOf(host, env) {
  return findToken(
    decodeCredentials(await host.disk.readFile(env.HADOOP_TOKEN_FILE_LOCATION)),
    TokenKind.amRm,
  );
}

async function runApplication({ host, config }, command) {
  const yarn = new YarnClient(host, { config, user: 'hadoop' });
  const { applicationId } = await yarn.newApplication();
  await yarn.submit({ applicationId, name: 'test', master: { command, resource } });
  return yarn.waitFor(applicationId);
}

function onWorker(number) {
  return {
    resource,
    hosts: [{ host: `worker${number}`, rack: `/rack${2 - (number % 2)}` }],
    relaxLocality: false,
  };
}

test('tasks run where they were asked for, with their file from HDFS', async () => {
  const known = {};
  await withSimulatedCluster({ programs: (command) => known[command] }, async (world) => {
    const { fs, config } = world;
    await fs.writeFile('/greeting', 'hello');
    const { sizeBytes, modifiedMs } = await fs.stat('/greeting');
    const files = { input: { url: fs.qualify('/greeting'), sizeBytes, modifiedMs } };
    const seen = [];
    known.task = async (host, { workDir }) => {
      seen.push(`${await host.disk.readFile(`${workDir}/input`)} on ${host.network.hostname}`);
      return 0;
    };
    known.master = async (host, { env }) => {
      const token = await tokenOf(host, env);
      await runTasks(host, { config, token }, [onWorker(2), onWorker(3)], { command: 'task', files });
      return 0;
    };

    expect(await runApplication(world, 'master')).toMatchObject({
      state: 'FINISHED',
      diagnostics: 'exits: 0,0',
    });
    expect(seen.sort()).toEqual(['hello on worker2', 'hello on worker3']);
  });
});

test('a master hears of a task that was lost with its node', async () => {
  const known = { task: () => new Promise(() => {}) };
  await withSimulatedCluster({ programs: (command) => known[command] }, async (world) => {
    known.master = async (host, { env }) => {
      const victim = env.NM_HOST === 'worker1' ? 2 : 1;
      const kill = () => world.cluster.fault({ kind: 'kill', target: `nm${victim}` });
      const access = { config: world.config, token: await tokenOf(host, env) };
      await runTasks(host, access, [onWorker(victim)], { command: 'task' }, kill);
      return 0;
    };
    expect((await runApplication(world, 'master')).diagnostics).toBe('exits: -100');
  });
});

test('a master that keeps failing fails its application, with its stderr', async () => {
  const crash = async (host, { env }) => {
    await host.disk.writeFile(`${env.LOG_DIRS}/stderr`, Buffer.from('out of cheese'));
    return 9;
  };
  await withSimulatedCluster({ programs: () => crash }, async (world) => {
    expect(await runApplication(world, 'crash')).toMatchObject({
      state: 'FAILED',
      currentAttemptId: { attemptId: 2 },
      diagnostics: expect.stringMatching(/exitCode: 9.*out of cheese/s),
    });
  });
});

test('tasks are real processes on a real Host', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-yarn-'));
  const { host, revoke } = revocable(createRealHost({ durable: false }));
  onTestFinished(() => revoke().then(() => rm(dir, { recursive: true })));
  const anyPort = [
    'dfs.namenode.rpc-',
    ...['', 'scheduler.', 'resource-tracker.', 'admin.'].map((part) => `yarn.resourcemanager.${part}`),
  ];
  const cluster = new Cluster({
    nodes: 1,
    racks: 1,
    config: new Configuration(
      Object.fromEntries(anyPort.map((prefix) => [`${prefix}address`, '127.0.0.1:0'])),
    ),
    secret: host.random.bytes(32),
    superuser: 'hadoop',
    dataDir: dir,
    launch: inThisProcess(() => revocable(host), startersWithoutWeb),
  });
  await cluster.start();

  const { config } = cluster;
  const yarn = new YarnClient(host, { config, user: 'hadoop' });
  const { applicationId } = await yarn.newApplication();
  await yarn.submit({ applicationId, name: 'unmanaged' });
  const { amRmToken: token } = await yarn.waitFor(applicationId, (report) => report.amRmToken !== undefined);
  const spec = { command: `echo $CONTAINER_ID >>'${dir}/ran'; exit 4` };
  await runTasks(host, { config, token }, [{ resource }, { resource }], spec);

  expect(await yarn.waitFor(applicationId)).toMatchObject({ state: 'FINISHED', diagnostics: 'exits: 4,4' });
  expect(await readFile(join(dir, 'ran'), 'utf8')).toMatch(/^(container_\w+\n)(?!\1)container_\w+\n$/);
});
