// The REST API and the shell, on one cluster. Interop tests compare both with Hadoop's own.
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { masterAddresses } from '../../shared/config/addresses.ts';
import type { Configuration } from '../../shared/config/configuration.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { formatSiteXml } from '../../shared/config/site-xml.ts';
import { attemptCommand, BUILT_CLI, scratchFolder } from '../support/cli.ts';
import { idsUnder, yarnRestAt, yarnShell } from '../support/yarn.ts';

const ME = userInfo().username;
const PATIENCE = { timeout: 30_000 };
const QUEUES = 'yarn.scheduler.capacity.root';

let cluster: RunningCluster;
let rest: ReturnType<typeof yarnRestAt>;
let config: Configuration;

beforeAll(async () => {
  cluster = await startCluster({
    nodes: 2,
    set: {
      [`${QUEUES}.queues`]: 'default,batch',
      [`${QUEUES}.default.capacity`]: 70,
      [`${QUEUES}.batch.capacity`]: 30,
      [`${QUEUES}.acl_administer_queue`]: 'nobody',
      'yarn.nodemanager.resource.memory-mb': 10240,
      'yarn.cluster.max-application-priority': 10,
      'yarn.acl.enable': true,
      'yarn.admin.acl': 'nobody',
    },
  });
  rest = yarnRestAt(cluster.yarn);
  config = await findClientConfig({ dir: cluster.dir });
});
afterAll(() => cluster.stop());

const yarn = (line, user = ME) => yarnShell(line, { config, user });
const failureOf = ({ status, json }) => [
  status,
  json.RemoteException.exception,
  json.RemoteException.message,
];
const appearance = (path) => expect.poll(() => readFile(path, 'utf8').catch(() => ''), PATIENCE);

test('is announced to scripts and to Hadoop’s clients', async () => {
  expect([cluster.status().yarn, cluster.env.MINIDOOP_YARN]).toEqual([cluster.yarn, cluster.yarn]);
  expect(`http://${config.toRecord()['yarn.resourcemanager.webapp.address']}`).toBe(cluster.yarn);
  expect((await (await fetch(`${cluster.yarn}/cluster`)).json()).clusterInfo.haState).toBe('ACTIVE');
});

test('a submission brings its files and environment, and the books show it until it is killed', async () => {
  const out = join(await scratchFolder(), 'out');
  await cluster.fs.writeFile('/tmp/greeting', 'hello');
  const { modifiedMs } = await cluster.fs.stat('/tmp/greeting');
  const value = {
    resource: `${cluster.hdfs}/tmp/greeting`,
    type: 'FILE',
    visibility: 'APPLICATION',
    size: 5,
    timestamp: modifiedMs,
  };
  const id = await rest.submit(
    ME,
    `echo $(cat text) $WHO > ${out}; sleep 600`,
    { queue: 'batch', 'max-app-attempts': '1', 'application-tags': { tag: 'nightly' } },
    {
      'local-resources': { entry: [{ key: 'text', value }] },
      environment: { entry: { key: 'WHO', value: 'you' } },
    },
  );
  await appearance(out).toBe('hello you\n');

  expect((await rest.send('GET /metrics')).json.clusterMetrics).toMatchObject({
    appsRunning: 1,
    totalMB: 20480,
    allocatedMB: 1024,
    availableMB: 19456,
    containersAllocated: 1,
    activeNodes: 2,
  });
  const { queues } = (await rest.send('GET /scheduler')).json.scheduler.schedulerInfo;
  expect(queues.queue.find(({ queueName }) => queueName === 'batch')).toMatchObject({
    capacity: 30,
    absoluteUsedCapacity: 5,
    users: { user: [{ username: ME, resourcesUsed: { memory: 1024 } }] },
  });
  const found = async (query) => (await rest.send(`GET /apps?${query}`)).json.apps.app?.map((app) => app.id);
  expect(await found('states=accepted,running&applicationTags=NIGHTLY&queue=batch')).toEqual([id]);
  expect(await found('applicationTags=nightly&finalStatus=KILLED')).toBeUndefined();

  expect(
    (await rest.send(`PUT /apps/${id}/state?user.name=${ME}`, '\ufeff{"state":\r\n"KILLED"}')).json,
  ).toEqual({ state: 'KILLED' });
  expect(await found('applicationTags=nightly&finalStatus=KILLED')).toEqual([id]);
  expect((await rest.send('GET /metrics')).json.clusterMetrics).toMatchObject({
    appsKilled: 1,
    allocatedMB: 0,
  });
});

test('the shell moves, reprioritizes, signals, fails and expires an application', async () => {
  const out = join(await scratchFolder(), 'out');
  const id = await rest.submit(
    ME,
    `trap 'echo dumped > ${out}' QUIT; echo up > ${out}; while :; do sleep 1; done`,
  );
  const { attempt, container } = idsUnder(id);
  await appearance(out).toBe('up\n');
  await yarn(`container -signal ${container}`);
  await appearance(out).toBe('dumped\n');

  await yarn(`app -appId ${id} -changeQueue batch`);
  expect((await yarn(`application -appId ${id} -updatePriority 99`)).stdout).toContain(
    'to cluster max priority',
  );
  expect(await rest.app(id)).toMatchObject({ queue: 'root.batch', priority: 10 });

  await yarn(`applicationattempt -fail ${attempt}`);
  expect((await yarn(`applicationattempt -list ${id}`)).stdout).toMatch(
    /attempts :2\n.*\n.*_000001\t +FAILED/,
  );
  await yarn(`application -appId ${id} -updateLifetime 2`);
  await expect.poll(async () => (await rest.app(id)).state, PATIENCE).toBe('KILLED');
  expect((await yarn(`application -status ${id}`)).stdout).toContain('exceeded the lifetime period');
});

test('access lists keep others from seeing or changing an application', async () => {
  const acls = { 'application-acls': { entry: [{ key: 'VIEW_APP', value: 'vera' }] } };
  const id = await rest.submit('ann', 'sleep 600', {}, acls);
  const seenBy = async (user) => (await rest.send(`GET /apps/${id}?user.name=${user}`)).json.app;
  expect(await seenBy('vera')).toHaveProperty('diagnostics');
  expect(await seenBy('bob')).not.toHaveProperty('diagnostics');
  expect(await yarn(`applicationattempt -list ${id}`, 'bob')).toMatchObject({ exitCode: 1, stdout: '' });

  const changes = { state: 'KILLED', queue: 'batch', priority: 3 };
  for (const [field, value] of Object.entries(changes)) {
    expect((await rest.send(`PUT /apps/${id}/${field}?user.name=vera`, { [field]: value })).status).toBe(403);
  }
  expect((await yarn(`application -kill ${id}`, 'ann')).stdout).toBe(`Killing application ${id}\n`);
});

test.each([
  ['GET /apps/application_1_1', undefined, 404, /app with id: application_1_1 not found/],
  ['GET /apps?limit=many', undefined, 400, /limit value must be a number/],
  ['GET /reservation/list', undefined, 404, /does not serve GET .*reservation\/list/],
  ['POST /apps', '<application-submission-context/>', 400, /must be JSON/],
  ['POST /apps', { 'application-id': 'application_1_2', priority: 'high' }, 400, /^priority: /],
  [
    'POST /apps',
    { 'application-id': 'application_1_2', 'am-container-spec': { environment: { A: 'b' } } },
    400,
    /environment.*"A"/,
  ],
  ['POST /apps', { 'application-id': 'application_1_2', resource: { memory: 1e6 } }, 400, /maximum/],
  [
    'POST /apps',
    {
      'application-id': 'application_1_2',
      'am-container-spec': { credentials: { tokens: { entry: { key: 'a', value: 'BQ' } } } },
    },
    400,
    /token/,
  ],
])('%s with %j is refused with its reason', async (request, body, status, reason) => {
  expect(failureOf(await rest.send(request, body))).toEqual([
    status,
    expect.any(String),
    expect.stringMatching(reason),
  ]);
});

test('no query is a fault of the server', async () => {
  const names = [
    'states',
    'finalStatus',
    'queue',
    'limit',
    'startedTimeEnd',
    'applicationTypes',
    'deSelects',
  ];
  const queries = fc.dictionary(fc.constantFrom(...names), fc.oneof(fc.string(), fc.integer().map(String)), {
    maxKeys: 2,
  });
  await fc.assert(
    fc.property(fc.constantFrom('apps', 'nodes', 'appstatistics'), queries, async (path, query) => {
      expect([200, 400]).toContain((await rest.send(`GET /${path}?${new URLSearchParams(query)}`)).status);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('--hadoop-conf finds the ResourceManager, and never falls back on a default address', async () => {
  const hadoopConf = await scratchFolder();
  const listNodes = async (values) => {
    await writeFile(join(hadoopConf, 'yarn-site.xml'), formatSiteXml(values));
    return attemptCommand(process.execPath, [
      BUILT_CLI,
      '--hadoop-conf',
      hadoopConf,
      'yarn',
      'node',
      '-list',
    ]);
  };
  const address = config.toRecord()['yarn.resourcemanager.address'];
  expect((await listNodes({ 'yarn.resourcemanager.address': address })).stdout).toMatch(/^Total Nodes:2\n/);
  expect(await listNodes({ 'yarn.resourcemanager.ha.rm-ids': 'a,b' })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('name no one ResourceManager'),
  });

  await writeFile(
    join(hadoopConf, 'yarn-site.xml'),
    formatSiteXml({ 'yarn.resourcemanager.hostname': 'master' }),
  );
  expect((await findClientConfig({ hadoopConf })).get(masterAddresses.resourceManager)).toEqual({
    host: 'master',
    port: 8032,
  });
});

test('web pages are kept out', async () => {
  expect((await rest.send('POST /apps/new-application', '', { origin: 'http://page.example' })).status).toBe(
    403,
  );
  const [response] = await once(
    get(`${cluster.yarn}/ws/v1/cluster`, { headers: { host: 'page.example' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(403);
});

// The expected figures are those of Hadoop 3.5's ResourceManager, with one node of the same size.
test('the FairScheduler’s queues have a shape of their own', async () => {
  const fair = await startCluster({
    nodes: 1,
    set: {
      'yarn.resourcemanager.scheduler.class': 'FairScheduler',
      'yarn.nodemanager.resource.memory-mb': 4096,
      'yarn.nodemanager.resource.cpu-vcores': 8,
    },
  });
  onTestFinished(() => fair.stop());
  const { send, submit } = yarnRestAt(fair.yarn);
  await submit('ann', 'sleep 600');
  const leaf = {
    type: 'fairSchedulerLeafQueueInfo',
    queueName: 'root.ann',
    schedulingPolicy: 'fair',
    preemptable: true,
    maxApps: 2147483647,
    maxResources: { memory: 4096, vCores: 8 },
    demandResources: { memory: 1024, vCores: 1 },
    steadyFairResources: { memory: 4096, vCores: 0 },
    fairResources: { memory: 4096, vCores: 0 },
    maxContainerAllocation: { memory: 4096, vCores: 4 },
  };
  expect((await send('GET /scheduler')).json.scheduler.schedulerInfo).toMatchObject({
    type: 'fairScheduler',
    rootQueue: {
      queueName: 'root',
      fairResources: { memory: 4096, vCores: 8 },
      childQueues: { queue: [leaf] },
    },
  });
  const { stdout } = await yarnShell('queue -status ann', {
    config: await findClientConfig({ dir: fair.dir }),
  });
  expect(stdout).toMatch(/Queue Name : root.ann\n.*SteadyFairShare : <memory : 4096, vCores:0>/s);
});

test('only those who may view an application get its logs from the node, or its explanation', async () => {
  const acls = { 'application-acls': { entry: [{ key: 'VIEW_APP', value: 'bob' }] } };
  const id = await rest.submit('ann', 'echo secret ><LOG_DIR>/stdout; exec sleep 600', {}, acls);
  onTestFinished(async () => void (await yarn(`application -kill ${id}`)));
  const logsAs = async (user) => (await yarn(`logs -applicationId ${id}`, user)).stdout;
  await expect.poll(() => logsAs('ann'), PATIENCE).toContain('secret');
  expect(await logsAs('bob')).toContain('secret');

  const node = (await rest.send(`GET /apps/${id}?user.name=ann`)).json.app.amHostHttpAddress;
  const logs = `http://${node}/ws/v1/node/containers/${idsUnder(id).container}/logs`;
  const statusOf = async (path, headers = {}) => (await fetch(logs + path, { headers })).status;
  for (const path of ['', '/stdout', '?user.name=eve', '/stdout?user.name=eve'])
    expect(await statusOf(path)).toBe(403);
  expect(await statusOf(`/stdout?user.name=${ME}`)).toBe(200);
  expect((await fetch(`${logs}/stdout`, { method: 'HEAD' })).status).toBe(200);
  const greeting = await fetch(`${logs}?user.name=bob`, { method: 'OPTIONS' });
  expect(await statusOf('/stdout', { cookie: greeting.headers.get('set-cookie').split(';')[0] })).toBe(200);

  expect(await yarn(`explain ${id}`, 'eve')).toEqual({
    exitCode: 255,
    stdout: '',
    stderr: `User eve may not view ${id}. Ask as ann, or as an administrator.\n`,
  });
});
