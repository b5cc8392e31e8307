// Our three YARN clients, against Apache's ResourceManager and NodeManager.
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { revocable } from '../../shared/host/revocable.ts';
import { NodeManagerClient, SchedulerClient, YarnClient } from '../../shared/yarn/index.ts';
import { type MiniCluster, startMiniCluster } from './harness/index.ts';

const resource = { memoryMb: 1024, vcores: 1 };
const { host, revoke } = revocable(createRealHost({}));
let peer: MiniCluster;
let config: Configuration;
let yarn: YarnClient;

beforeAll(async () => {
  peer = await startMiniCluster({ nodeManagers: 1 });
  config = new Configuration(peer.settings);
  yarn = new YarnClient(host, { config, user: userInfo().username });
});

afterAll(async () => {
  await revoke();
  await peer.stop();
});

test('an ApplicationMaster asks for containers, and runs, stops and releases them', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'minidoop-yarn-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFile(join(dir, 'job.sh'), 'exit $CODE');
  const { size, mtimeMs } = await stat(join(dir, 'job.sh'));
  const files = { job: { url: `file://${dir}/job.sh`, sizeBytes: size, modifiedMs: mtimeMs } };

  const { applicationId } = await yarn.newApplication();
  await yarn.submit({ applicationId, name: 'unmanaged' });
  const { amRmToken } = await yarn.waitFor(applicationId, (report) => report.amRmToken !== undefined);
  const scheduler = new SchedulerClient(host, { config, token: amRmToken });
  await scheduler.register();

  const [{ nodeId, rack }] = await yarn.nodes();
  const nodes = new NodeManagerClient(host);
  const uses = new Map([
    [
      { resource, hosts: [{ host: nodeId.host, rack }], relaxLocality: false },
      (container) => nodes.start(container, { command: 'sh job', environment: { CODE: '7' }, files }),
    ],
    [
      { resource, hosts: [{ host: 'elsewhere', rack: '/far' }] },
      async (container) => {
        await nodes.start(container, { command: 'sleep 600' });
        expect((await nodes.status(container)).state).toBe('C_RUNNING');
        await expect(nodes.start(container, { command: 'true' })).rejects.toThrow(/relaunch/);
        await nodes.stop(container);
      },
    ],
    [{ resource, priority: 1 }, async ({ id }) => scheduler.release(id)],
  ]);
  for (const request of uses.keys()) scheduler.request(request);

  const exitStatuses = new Set();
  const done = Promise.withResolvers<void>();
  scheduler
    .run({
      granted: (container, request) => uses.get(request)(container).catch(done.reject),
      completed: (_, { exitStatus }) => exitStatuses.add(exitStatus).size === uses.size && done.resolve(),
    })
    .catch(done.reject);
  await done.promise;
  expect(exitStatuses).toEqual(new Set([7, -105, -100]));

  await scheduler.finish('APP_SUCCEEDED', 'all done');
  expect(await yarn.waitFor(applicationId)).toMatchObject({
    state: 'FINISHED',
    finalStatus: 'APP_SUCCEEDED',
  });
});

test('an application is submitted, listed and killed', async () => {
  const { applicationId } = await yarn.newApplication();
  await yarn.submit({
    applicationId,
    name: 'sleeper',
    type: 'NAP',
    master: { command: 'sleep 600', resource },
  });
  expect(await yarn.list({ types: ['NAP'] })).toMatchObject([{ applicationId, name: 'sleeper' }]);
  await yarn.kill(applicationId);
  expect((await yarn.report(applicationId)).state).toBe('KILLED');
});

test("a master's failure and an unknown queue are in the report", async () => {
  const master = { command: 'exit 9', resource };
  const { applicationId } = await yarn.newApplication();
  await yarn.submit({ applicationId, name: 'failing', maxAttempts: 1, master });
  expect((await yarn.waitFor(applicationId)).diagnostics).toMatch(/exitCode: 9/);

  const refused = await yarn.submit({
    ...(await yarn.newApplication()),
    name: 'lost',
    queue: 'nope',
    master,
  });
  expect(refused).toMatchObject({ state: 'FAILED', diagnostics: expect.stringContaining('unknown queue') });
});
