import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { adminApiAt } from '../support/admin-api.ts';
import { scratchCli } from '../support/cli.ts';
import { noise } from '../support/noise.ts';
import { yarnRestAt } from '../support/yarn.ts';

const MEBIBYTE = 1024 * 1024;
const PATIENTLY = { timeout: 60_000, interval: 20 };
const ROOT = 'yarn.scheduler.capacity.root';
const TWO_QUEUES = {
  [`${ROOT}.queues`]: 'default,etl',
  [`${ROOT}.default.capacity`]: 75,
  [`${ROOT}.etl.capacity`]: 25,
};

let cluster: RunningCluster;
let api: Awaited<ReturnType<typeof adminApiAt>>;

beforeAll(async () => {
  cluster = await startCluster({ nodes: 3, set: { 'dfs.blocksize': MEBIBYTE, 'dfs.replication': 2 } });
  api = await adminApiAt(cluster.admin);
});
beforeEach(() => cluster.reset());
afterAll(() => cluster.stop());

const queuePaths = async () => (await api.ask('GET /queues')).queues.map(({ path }) => path);

test('files and blocks come a page at a time', async () => {
  await cluster.fs.writeFile('/d/a b+é', noise(2 * MEBIBYTE + 5));
  await cluster.fs.mkdirs('/d/b');
  await cluster.fs.writeFile('/d/c', '');

  expect(await api.ask('GET /files?path=/d&limit=2')).toMatchObject({
    items: [
      { path: '/d/a b+é', type: 'file', sizeBytes: 2 * MEBIBYTE + 5, blocks: 3, mode: '644', open: false },
      { path: '/d/b', type: 'directory', children: 0 },
    ],
    next: 'b',
  });
  expect(await api.ask('GET /files?path=/d&limit=2&after=b')).toEqual({
    items: [expect.objectContaining({ path: '/d/c' })],
  });

  const blocks = `GET /blocks?path=${encodeURIComponent('/d/a b+é')}&limit=2`;
  const first = await api.ask(blocks);
  expect(first.items.map(({ sizeBytes }) => sizeBytes)).toEqual([MEBIBYTE, MEBIBYTE]);
  expect(first.items[0].replicas.map(({ rack }) => rack).sort()).toEqual(['/rack1', '/rack2']);
  expect(await api.ask(`${blocks}&after=${first.next}`)).toEqual({
    items: [expect.objectContaining({ index: 2, sizeBytes: 5 })],
  });
});

test('a bad request is refused with its cause', async () => {
  for (const [request, body, refusal] of [
    ['GET /files?path=/nowhere', undefined, '404 /nowhere does not exist'],
    ['GET /files?limit=1001', undefined, '400 Invalid request: limit'],
    ['GET /files?pth=/', undefined, '400 Invalid request: Unrecognized key: "pth"'],
    ['GET /blocks?path=/tmp', undefined, '400 /tmp is a folder'],
    ['GET /events?types=gossip', undefined, '400 Invalid request: types'],
    ['GET /applications/application_1_0001', undefined, '404 Application with id'],
    ['GET /applications/first', undefined, '400 '],
    ['POST /nodes', { rack: '../up' }, '400 A rack is named like /rack3'],
    [
      'POST /nodes/nn1/decommission',
      undefined,
      '404 This cluster has no DataNode or NodeManager named "nn1"',
    ],
    ['DELETE /nodes/dn1', undefined, "409 dn1 can't be removed: it has not been decommissioned"],
    ['POST /faults', { kind: 'kill', target: 'dn9' }, '400 Unknown target "dn9"'],
    ['POST /faults', { kind: 'slow', target: 'dn1', latency: 'long' }, '400 Invalid request: latency'],
    ['POST /clock', undefined, '400 Invalid request'],
    [
      'PATCH /queues',
      { set: { 'dfs.replication': 1 } },
      '400 dfs.replication can be changed only by a restart',
    ],
  ] as const) {
    expect(await api.refusal(request, body)).toContain(refusal);
  }
});

test('every path is behind the guard against other sites', async () => {
  for (const [path, methods] of Object.entries(api.description.paths)) {
    for (const method of Object.keys(methods)) {
      const request = { method: method.toUpperCase(), headers: { origin: 'http://elsewhere.example' } };
      expect((await fetch(cluster.admin + path, request)).status, path).toBe(403);
    }
  }
});

test('queues are validated without a change, and changed whole or not at all', async () => {
  const set = { ...TWO_QUEUES, [`${ROOT}.etl.colour`]: 'red' };
  expect(await api.ask('POST /queues/validate', { set })).toEqual({ withoutEffect: [`${ROOT}.etl.colour`] });
  const tooMuch = { set: { ...TWO_QUEUES, [`${ROOT}.etl.capacity`]: 50 } };
  const refusal = await api.refusal('POST /queues/validate', tooMuch);
  expect(refusal).toMatch(/^400 .*125/);
  expect(await api.refusal('PATCH /queues', tooMuch)).toBe(refusal);
  expect(await queuePaths()).toEqual(['root', 'root.default']);

  await api.ask('PATCH /queues', { set: TWO_QUEUES });
  const { queues, set: inForce } = await api.ask('GET /queues');
  expect(queues).toContainEqual(expect.objectContaining({ path: 'root.etl', guaranteedShare: 0.25 }));
  expect(inForce[`${ROOT}.etl.capacity`]).toBe('25');
});

test('applications are listed, filtered and killed', async () => {
  const { submit } = yarnRestAt(cluster.yarn);
  const [first, second] = [await submit('ann', 'sleep 60'), await submit('bob', 'sleep 60')];
  const ids = async (query) => (await api.ask(`GET /applications?${query}`)).items.map(({ id }) => id);
  expect(await api.ask('GET /applications?limit=1')).toMatchObject({ items: [{ id: first }], next: first });
  expect([await ids(`after=${first}`), await ids('user=ann')]).toEqual([[second], [first]]);

  await api.ask(`POST /applications/${second}/kill`);
  await expect.poll(() => ids('state=KILLED'), PATIENTLY).toEqual([second]);
  expect(await api.ask(`GET /applications/${first}`)).toMatchObject({ user: 'ann', state: 'ACCEPTED' });
});

test('health and metrics follow the faults', async () => {
  const metrics = async () => (await (await fetch(`${cluster.admin}/metrics`)).text()).split('\n');
  await cluster.fs.writeFile('/a', 'a');
  expect(await api.ask('GET /health')).toEqual({ healthy: true, problems: [] });

  await api.ask('POST /faults', { kind: 'kill', target: 'dn2' });
  await api.ask('POST /faults', { kind: 'safe-mode' });
  await api.ask('POST /faults', { kind: 'slow', target: 'nm1' });
  expect(await api.ask('GET /faults')).toEqual([
    { kind: 'safe-mode' },
    { kind: 'slow', target: 'nm1', latency: 200 },
  ]);
  expect(await api.send('GET /health')).toEqual({
    status: 503,
    json: { healthy: false, problems: ['dn2 is down', 'HDFS is in safe mode'] },
  });
  expect(await metrics()).toEqual(
    expect.arrayContaining([
      'minidoop_node_up{node="dn2",role="datanode"} 0',
      'minidoop_hdfs_safe_mode 1',
      'minidoop_hdfs_blocks 1',
      '# TYPE minidoop_hdfs_operations_total counter',
      'minidoop_hdfs_operations_total{command="create"} 1',
    ]),
  );

  await cluster.fault({ kind: 'kill', target: 'nn1' });
  expect(await api.refusal('GET /files')).toBe('503 nn1 is down');
  expect(await api.ask('GET /cluster')).toMatchObject({ nameNode: null });
  expect(await metrics()).toContain('minidoop_node_up{node="nn1",role="namenode"} 0');
});

test('the event stream tells what happens, of the types that were asked for', async () => {
  const { body, headers } = await fetch(`${cluster.admin}/api/v1/events?types=node,audit`);
  expect(headers.get('content-type')).toContain('text/event-stream');
  await cluster.fs.mkdirs('/two\nlines');
  await cluster.fault({ kind: 'kill', target: 'dn3' });

  let text = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/"dn3".*\n\n/.test(text)) break;
  }
  const events = [...text.matchAll(/^event: (.*)\ndata: (.*)$/gm)].map(([, type, data]) => [
    type,
    JSON.parse(data),
  ]);
  expect(events).toMatchObject([
    ['audit', { cmd: 'mkdirs', src: '/two\nlines' }],
    ['node', { name: 'dn3', state: 'down' }],
  ]);

  // More than may be open at once, so each must give its place up.
  for (let reader = 0; reader < 40; reader++) {
    const response = await fetch(`${cluster.admin}/api/v1/events`);
    expect(response.status).toBe(200);
    await response.body.cancel();
  }
});

test('a reset leaves nothing of a test, and the same addresses', async () => {
  const before = cluster.status();
  await cluster.fs.writeFile('/a', 'old');
  await yarnRestAt(cluster.yarn).submit('ann', 'sleep 60');
  await cluster.refreshQueues(TWO_QUEUES);
  await cluster.addNode();
  await cluster.decommissionNode('dn1');
  await cluster.advanceClock('730d');
  await cluster.fault({ kind: 'kill', target: 'dn2' });
  await cluster.fault({ kind: 'safe-mode' });
  await cluster.fault({ kind: 'pause', target: 'nn1' });

  expect(await api.ask('POST /reset')).toEqual(before);
  const { items } = await api.ask('GET /files');
  expect(items.map(({ path }) => path)).toEqual(['/tmp', '/user']);
  expect(items[0].modifiedMs).toBeLessThan(Date.now() + 86_400_000);
  expect([cluster.faults(), await cluster.audit({ path: '/a' })]).toEqual([[], []]);
  expect(await api.ask('GET /applications')).toEqual({ items: [] });
  expect(await queuePaths()).toEqual(['root', 'root.default']);
  expect(new Set((await cluster.nodes()).flatMap(({ duty }) => duty ?? []))).toEqual(new Set(['in-service']));
  await cluster.fs.writeFile('/a', 'new');
  expect(String(await cluster.fs.readFile('/a'))).toBe('new');
});

test('a folder keeps its added and removed nodes, and all of its data', async () => {
  const { dir, minidoop, up } = await scratchCli();
  const { ask, refusal } = await adminApiAt((await up('--nodes', '1', '--set', 'dfs.replication=1')).admin);
  await minidoop('dfs', '-put', import.meta.filename, '/kept');
  expect(await refusal('POST /reset')).toContain('409 This cluster keeps its data');

  await ask('POST /nodes/dn1/decommission');
  expect(await ask('POST /nodes', { rack: '/new' })).toMatchObject([
    { name: 'dn2', rack: '/new', state: 'up' },
    { name: 'nm2', rack: '/new', state: 'up' },
  ]);
  const duties = async () =>
    (await ask('GET /nodes')).filter(({ rack }) => rack === '/rack1').map(({ duty }) => duty);
  await expect.poll(duties, PATIENTLY).toEqual(['decommissioned', 'decommissioned']);
  await ask('POST /nodes/nm1/recommission');
  await expect.poll(duties, PATIENTLY).toEqual(['in-service', 'in-service']);
  await ask('POST /nodes/dn1/decommission', { graceSeconds: 0 });
  await expect.poll(duties, PATIENTLY).toEqual(['decommissioned', 'decommissioned']);
  await ask('DELETE /nodes/dn1');
  await ask('POST /nodes');
  await minidoop('down');

  const workers = (await up()).nodes.filter(({ role }) => role === 'datanode');
  expect(workers).toMatchObject([
    { name: 'dn2', rack: '/new' },
    { name: 'dn3', rack: '/rack1' },
  ]);
  expect(await minidoop('dfs', '-cat', '/kept')).toContain('and all of its data');
  expect(await readdir(join(dir, 'data'))).toContain('dn1');
});
