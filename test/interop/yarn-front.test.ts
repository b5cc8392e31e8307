// YARN's shell and REST API, beside Hadoop's own and under Python's yarn-api-client.

import { userInfo } from 'node:os';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { Configuration } from '../../shared/config/configuration.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { idsUnder, yarnRestAt, yarnShell } from '../support/yarn.ts';
import { installPython, type MiniCluster, runJavaFile, runTool, startMiniCluster } from './harness/index.ts';
import { fieldsOf, isLeftOut } from './yarn-front/fields.ts';
import { CHANGING, READING } from './yarn-front/shell-script.ts';

const ME = userInfo().username;
const PATIENCE = { timeout: 60_000 };
const RPC_ADDRESS = 'yarn.resourcemanager.address';
const SETTINGS = {
  'yarn.scheduler.capacity.root.queues': 'default,batch',
  'yarn.scheduler.capacity.root.default.capacity': '70',
  'yarn.scheduler.capacity.root.batch.capacity': '30',
  'yarn.scheduler.capacity.maximum-am-resource-percent': '1',
  'yarn.nodemanager.resource.memory-mb': '10240',
  'yarn.minicluster.yarn.nodemanager.resource.memory-mb': '10240',
  'yarn.cluster.max-application-priority': '10',
};

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

let cluster: RunningCluster;
let peer: MiniCluster;
let ours: Side;
let theirs: Side;
type Side = Awaited<ReturnType<typeof prepare>>;

beforeAll(async () => {
  [cluster, peer] = await Promise.all([
    startCluster({ nodes: 1, set: SETTINGS }),
    startMiniCluster({ nodeManagers: 1, set: SETTINGS }),
  ]);
  const settings = (await findClientConfig({ dir: cluster.dir })).toRecord();
  [ours, theirs] = await Promise.all([prepare(settings), prepare(peer.settings)]);
});
afterAll(() => Promise.all([cluster?.stop(), peer?.stop()]));

async function prepare(settings) {
  const rest = yarnRestAt(`http://${settings['yarn.resourcemanager.webapp.address']}`);
  /** Starts an application, and returns what fills its ids into a line. */
  async function start() {
    const app = await rest.submit(ME, "trap '' QUIT; sleep 600", {
      'application-name': 'nap',
      'application-type': 'NAP',
      'application-tags': { tag: ['nightly'] },
      priority: 1,
      'max-app-attempts': 2,
    });
    const { attempt, container } = idsUnder(app);
    const attemptState = async () =>
      (await rest.send(`GET /apps/${app}/appattempts`)).json.appAttempts.appAttempt?.[0].appAttemptState;
    await vi.waitUntil(async () => (await attemptState()) === 'LAUNCHED', PATIENCE);
    return { APP: app, ATTEMPT: attempt, CONTAINER: container, NODE: (await rest.app(app)).masterNodeId };
  }
  const { APP: over } = await start();
  await rest.send(`PUT /apps/${over}/state`, { state: 'KILLED' });
  await vi.waitUntil(async () => (await rest.app(over)).state === 'KILLED', PATIENCE);
  return { rest, start, address: settings[RPC_ADDRESS], ids: { ...(await start()), OVER: over } };
}

const fill = (line, ids) => line.replace(/\$([A-Z]+)/g, (_, name) => ids[name]);

test('the REST API has Hadoop’s statuses, field names and types', async () => {
  const under = '/apps/$APP';
  // Hadoop 3.5 fails to write an attempt itself as JSON, so only what is below one is compared.
  const attempt = `${under}/appattempts/$ATTEMPT`;
  const requests = [
    ...`/info /metrics /scheduler /nodes /nodes/$NODE /nodes?states=lost /nodes?states=x /nodes/elsewhere:1
      /apps?states=accepted /apps?user=nobody /apps?states=x /apps?queue=x /apps?limit=0 /apps?finalStatus=x
      /apps?startedTimeBegin=2&startedTimeEnd=1 /apps?states=accepted&deSelects=timeouts /apps/x /apps/application_1_1
      /appstatistics /appstatistics?applicationTypes=a,b ${under} ${under}/state ${under}/queue ${under}/priority
      ${under}/timeouts ${under}/timeouts/LIFETIME ${under}/timeouts/x ${under}/appattempts
      ${attempt}/containers ${attempt}/containers/$CONTAINER ${attempt}/containers/$CONTAINER9`
      .split(/\s+/)
      .map((path) => [`GET ${path}`]),
    ['POST /apps/new-application'],
    ['POST /apps', { 'application-id': 'x' }],
    [`PUT ${under}/state`, { state: 'FINISHED' }],
    [`PUT ${under}/priority`, { priority: 2 }],
    [`PUT ${under}/queue`, { queue: 'default' }],
    ['PUT /apps/$OVER/state', { state: 'KILLED' }],
    ['POST /containers/$CONTAINER/signal/output_thread_dump'],
  ];
  for (const [request, body] of requests) {
    const [mine, hadoops] = await Promise.all(
      [ours, theirs].map(({ rest, ids }) => rest.send(fill(request, ids), body)),
    );
    expect.soft(mine.status, request).toBe(hadoops.status);
    const expected = fieldsOf(hadoops.json).filter((field) => !isLeftOut(field));
    expect.soft(fieldsOf(mine.json).sort(), request).toEqual(expected.sort());
  }
});

/** What changes from moment to moment, and usage texts, which are our own. */
function steady({ exitCode, stdout, stderr }) {
  const masked = stdout
    .replace(/^usage:.*/ms, 'USAGE')
    .replace(/\d+ (MB|vcore)-seconds/g, 'N $1-seconds')
    .replace(/(Last-Health-Update : )\w{3} \d\d\/\w{3}\/\d\d [\d:]+/, '$1TIME')
    .replace(/PMem:\d+ MB, VMem:\d+ MB, VCores:[\d.E-]+/g, 'USE')
    .replace(/(expiry time is )[\d-]{10}T[\d:.]{12}[+-]\d{4}/, '$1TIME');
  return { exitCode, stdout: masked, exception: /^[\w.]+Exception/.exec(stderr)?.[0] };
}

test('the shell prints what Hadoop’s prints, on minidoop and on Apache YARN', async () => {
  const cases = [];
  for (const { address, ids, start } of [ours, theirs]) {
    const config = new Configuration({ [RPC_ADDRESS]: address });
    // Hadoop's commands change one application, and ours its twin.
    const [first, twin] = await Promise.all([start(), start()]);
    for (const line of READING) {
      cases.push({ address, line: fill(line, ids), outcome: await yarnShell(fill(line, ids), { config }) });
    }
    const asFirst = (text) =>
      text.replaceAll(twin.APP.replace('application', ''), first.APP.replace('application', ''));
    for (const line of CHANGING) {
      const run = async () => {
        const outcome = await yarnShell(fill(line, twin), { config });
        return { ...outcome, stdout: asFirst(outcome.stdout) };
      };
      cases.push({ address, line: fill(line, first), run });
    }
  }

  const lines = cases.map(({ address, line }) => line.replace(/^\S+/, `$& -D ${RPC_ADDRESS}=${address}`));
  const expected = await runJavaFile(pathOf('admin/AdminScript.java'), lines);
  expect(expected[0].stdout).toContain(ours.ids.APP);
  for (const [index, { outcome, run }] of cases.entries()) {
    expect.soft(steady(outcome ?? (await run())), lines[index]).toEqual(steady(expected[index]));
  }
});

test('Python’s yarn-api-client', async () => {
  const { python } = await installPython();
  const { stdout } = await runTool(python, [pathOf('yarn-front/with_yarn_api_client.py')], {
    env: cluster.env,
  });
  expect(JSON.parse(stdout)).toEqual({
    state: 'STARTED',
    activeNodes: 1,
    nodeState: 'RUNNING',
    names: ['from Python'],
    statistics: [{ state: 'ACCEPTED', type: 'python', count: 1 }],
    queue: 'root.batch',
    priority: 4,
    batchCapacity: 30,
    killed: 'KILLED',
    missing: true,
  });
});
