import { expect, test } from 'vitest';
import { parseFault } from '../../../services/cluster/faults/fault.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { noise } from '../../support/noise.ts';
import { until } from '../../support/simulated-cluster.ts';
import { BLOCK_BYTES, withWorld } from '../recovery/world.ts';

const DATA = noise(3 * BLOCK_BYTES, 'faults');

function withFaults(options, body) {
  return withWorld(options, (world) => {
    const { cluster, sim, host, config } = world;
    const live = () =>
      cluster.nameNode.daemon
        .summary()
        .dataNodes.filter(({ live }) => live)
        .map(({ name }) => name)
        .sort();
    return body({
      ...world,
      live,
      impatient: new HdfsClient(host, { config, user: 'hadoop' }),
      fault: async (request) => cluster.fault(parseFault(request)),
      eventually: (condition) => until(sim.clock, condition),
      async timed(work) {
        const startMs = sim.clock.monotonicMs();
        await work();
        return sim.clock.monotonicMs() - startMs;
      },
    });
  });
}

test.each(['pause', 'partition'])('after a %s of a rack, its blocks are copied, and it comes back', (kind) =>
  withFaults({ nodes: 6 }, async ({ cluster, fs, fault, live, eventually, expectContent }) => {
    await fs.writeFile('/f', DATA);
    await fault({ kind, target: '/rack2' });
    expect(cluster.faults.list()[0].kind).toBe(kind);
    const holders = () => cluster.nameNode.daemon.blocksOf('/f').map(({ nodes }) => nodes.sort().join());
    await eventually(() => holders().every((nodes) => nodes === 'dn1,dn3,dn5'));
    expect(live()).toEqual(['dn1', 'dn3', 'dn5']);
    cluster.faults.clear();
    await eventually(() => live().length === 6 && holders().every((nodes) => /dn[246]/.test(nodes)));
    await expectContent('/f', DATA);
    expect(cluster.faults.list()).toEqual([]);
  }),
);

test('a paused NameNode answers late, and holds its own pause against nobody', () =>
  withFaults({}, async ({ cluster, fs, fault, pass, live }) => {
    await fault({ kind: 'pause', target: 'active-nn' });
    let isDone = false;
    const making = fs.mkdirs('/late').then(() => {
      isDone = true;
    });
    await pass(20_000);
    expect([isDone, cluster.nodeStatuses()[0].state]).toEqual([false, 'paused']);
    await fault({ kind: 'resume', target: 'nn1' });
    expect(live()).toHaveLength(4);
    await making;
  }));

test('nodes that are cut off together still reach each other', () =>
  withFaults({}, async ({ fault, pass, live }) => {
    await fault({ kind: 'partition', target: 'nn1,dn1' });
    await pass(30_000);
    expect(live()).toEqual(['dn1']);
  }));

test('a slow link adds its latency to a call, and keeps to its bandwidth', () =>
  withFaults(
    { nodes: 1, set: { 'dfs.blocksize': '8m', 'dfs.replication': '1' } },
    async ({ fs, fault, timed, live, expectContent }) => {
      await fault({ kind: 'slow', target: 'dn1', bandwidth: '100k' });
      const data = noise(2000 * 1024, 'slow');
      expect((await timed(() => fs.writeFile('/f', data))) / 1000).toBeCloseTo(20, -0.5);
      expect((await timed(() => expectContent('/f', data))) / 1000).toBeCloseTo(20, -0.5);
      expect(live()).toEqual(['dn1']);
      await fault({ kind: 'slow', target: 'nn1', latency: '2s' });
      expect((await timed(() => fs.stat('/f'))) / 1000).toBeCloseTo(2, 1);
    },
  ));

test.each(['disk-full', 'disk-error'])('writers go round a %s, and use the node again afterwards', (kind) =>
  withFaults({}, async ({ cluster, fs, fault, holders, eventually, expectContent, newClient }) => {
    await fault({ kind, target: 'dn2' });
    await fs.writeFile('/f', DATA);
    await eventually(async () => (await holders('/f')).sort().join() === 'dn1,dn3,dn4');
    await expectContent('/f', DATA);
    cluster.faults.clear();
    if (kind === 'disk-error') await fault({ kind: 'restart', target: 'dn2' });
    await newClient().client.setReplication('/f', 4);
    await eventually(async () => (await holders('/f')).length === 4);
  }),
);

test('a NameNode with a full disk acknowledges nothing, and recovers when there is room', () =>
  withFaults({}, async ({ cluster, fs, impatient, fault, eventually }) => {
    await fs.writeFile('/kept', DATA);
    await fault({ kind: 'disk-full', target: 'nn1' });
    await expect(impatient.mkdirs('/lost')).rejects.toThrow();
    cluster.faults.clear();
    await eventually(() =>
      fs.mkdirs('/new').then(
        () => true,
        () => false,
      ),
    );
    expect([await fs.exists('/kept'), await fs.exists('/lost')]).toEqual([true, false]);
  }));

test('a reader gets past corrupt replicas, and fails when all are', () =>
  withFaults({}, async ({ fs, fault, expectContent }) => {
    for (const path of ['/some', '/all']) await fs.writeFile(path, DATA);
    await fault({ kind: 'corrupt', path: '/some', block: 1, replicas: 2 });
    await expectContent('/some', DATA);
    for (const _ of [1, 2]) await fault({ kind: 'corrupt', path: '/all', block: 2, replicas: 3 });
    await expect(fs.readFile('/all')).rejects.toThrow(/checksum|Could not obtain/i);
  }));

test('calls fail, wait or lose their reply, as often and where the fault says', () =>
  withFaults({}, async ({ cluster, impatient: fs, fault, timed }) => {
    await fault({ kind: 'rpc', method: 'MKDIRS', throw: 'safemodeexception', times: 2, path: '/no/**' });
    await fs.mkdirs('/yes');
    const className = 'org.apache.hadoop.hdfs.server.namenode.SafeModeException';
    await expect(fs.mkdirs('/no/a')).rejects.toMatchObject({ className });
    expect(cluster.faults.list()).toMatchObject([{ times: 1 }]);
    await expect(fs.mkdirs('/no/b')).rejects.toMatchObject({ className });
    await fs.mkdirs('/no/c');
    expect((await fs.list('/no')).map(({ name }) => name)).toEqual(['c']);

    await fault({ kind: 'rpc', method: 'delete', dropReply: true });
    await expect(fs.delete('/yes')).rejects.toThrow('ECONNRESET');
    await fault({ kind: 'rpc', method: 'getFileInfo', delay: '3s' });
    expect(await timed(async () => expect(await fs.exists('/yes')).toBe(false))).toBeGreaterThan(3000);
  }));

test('a call that is repeated after its reply was lost is applied and audited once', () =>
  withFaults({ nodes: 1 }, async ({ cluster, host, config, fault }) => {
    const fs = new HdfsClient(host, { config, user: 'hadoop', retryForMs: 10_000 });
    await fs.mkdirs('/a');
    await fault({ kind: 'rpc', method: 'delete', dropReply: true, times: 1 });
    await fs.delete('/a');
    expect(cluster.faults.list()).toEqual([]);
    expect(await cluster.audit({ command: 'delete' })).toMatchObject([{ src: '/a', error: null }]);
  }));

test('a trigger strikes just before its call, or its byte', () =>
  withFaults({ nodes: 3 }, async ({ cluster, fs, impatient, fault, expectContent }) => {
    await fault({ kind: 'kill', target: 'dn2', when: { bytes: 1.5 * BLOCK_BYTES } });
    await fs.writeFile('/first', DATA.subarray(0, BLOCK_BYTES));
    expect(cluster.faults.list()).toHaveLength(1);
    await fs.writeFile('/f', DATA);
    expect(cluster.nodeStatuses().filter(({ state }) => state === 'down')).toMatchObject([{ name: 'dn2' }]);
    await expectContent('/f', DATA);

    await fault({ kind: 'restart', target: 'nn1', when: { call: 'mkdirs', nth: 2 } });
    await impatient.mkdirs('/a');
    await expect(impatient.mkdirs('/b')).rejects.toThrow('ECONNRESET');
    await fault({ kind: 'restart', target: 'dn2' });
    expect([await fs.exists('/a'), await fs.exists('/b'), cluster.faults.list()]).toEqual([true, false, []]);
  }));

test('events tell of a trigger that fires, whether or not its fault can strike, and of a clearing', () =>
  withFaults({ nodes: 1 }, async ({ cluster, fs, fault }) => {
    const heard = [];
    cluster.events.watch({
      types: ['triggered', 'cleared'],
      hear: (type, event) => heard.push([type, event]),
    });
    await fault({ kind: 'disk-full', target: 'dn1', when: { call: 'mkdirs' } });
    await fault({ kind: 'corrupt', path: '/absent', when: { call: 'mkdirs' } });
    await fs.mkdirs('/a');
    await cluster.faults.clear();
    expect(heard).toMatchObject([
      ['triggered', { fault: { kind: 'disk-full', when: { call: 'mkdirs' } } }],
      ['triggered', { fault: { kind: 'corrupt' }, failure: '/absent is not a file' }],
      ['cleared', { faults: [{ kind: 'disk-full', target: 'dn1' }] }],
    ]);
  }));

test('a pattern also matches the sources of a concat', () =>
  withFaults({ nodes: 1 }, async ({ fs, fault }) => {
    await fault({ kind: 'rpc', method: 'concat', throw: 'IOException', path: '/parts/*' });
    await expect(fs.concat('/whole', ['/a', '/parts/b'])).rejects.toThrow('A fault was injected');
  }));

test('the clock stops at a hundred years ahead, counted over all advances', () =>
  withFaults({ nodes: 1 }, async ({ cluster }) => {
    const sixtyYearsMs = 60 * 365 * 24 * 3_600_000;
    await cluster.faults.advanceClock(sixtyYearsMs);
    await expect(cluster.faults.advanceClock(sixtyYearsMs)).rejects.toThrow('100 years in all');
  }));

test("an advanced clock ends a dead writer's lease, and no node's life", () =>
  withFaults({}, async ({ cluster, fs, abandon, closed, live, expectContent }) => {
    await abandon('/f', DATA);
    cluster.faults.advanceClock(3_600_000);
    await closed('/f', 5000);
    await expectContent('/f', DATA);
    await fs.writeFile('/later', DATA);
    expect(live()).toHaveLength(4);
  }));

test.each([
  [{ kind: 'melt', target: 'dn1' }, 'Invalid fault: kind'],
  [{ kind: 'kill', target: 'dn9', when: { call: 'create' } }, 'Unknown target "dn9"'],
  [{ kind: 'kill', target: 'container_1_0001_01_000001' }, 'is not running'],
  [{ kind: 'kill', target: 'dn1', when: { nth: 2 } }, 'expected { call, nth, path }, { bytes } or'],
  [{ kind: 'kill', target: 'container_x', when: { call: 'create' } }, 'container_x'],
  [{ kind: 'rpc', method: 'renewLease', delay: 1, path: '/a' }, 'Calls of renewLease name no path'],
  [{ kind: 'slow', target: 'dn1', latency: 'soon' }, 'latency: expected a duration'],
  [{ kind: 'slow', target: 'dn1', lateny: '1s' }, 'lateny'],
  [{ kind: 'rpc', method: 'create' }, 'exactly one of'],
  [{ kind: 'rpc', method: 'mkdir', delay: 1 }, 'Unknown method "mkdir"'],
  [{ kind: 'rpc', method: 'create', throw: 'Oops' }, 'Unknown exception "Oops"'],
  [{ kind: 'corrupt', path: '/tmp' }, '/tmp is not a file'],
])('%j is refused', (request, reason) =>
  withFaults({ nodes: 1 }, async ({ cluster, fault }) => {
    await expect(fault(request)).rejects.toThrow(reason);
    expect(cluster.faults.list()).toEqual([]);
  }),
);
