import { expect, test } from 'vitest';
import { ask, tokens, withResourceManager } from './wire-rig.ts';

const stateOf = (rig) => rig.manager.summary().nodes[0].state;

test.each([
  { name: 'is silent', keys: {}, disconnects: false, limitMs: 10_000 },
  { name: 'disconnects', keys: {}, disconnects: true, limitMs: 2000 },
  {
    name: "disconnects under Hadoop's key",
    keys: { 'yarn.nm.liveness-monitor.expiry-interval-ms': '600000' },
    disconnects: true,
    limitMs: 600_000,
  },
])('a node that $name is lost after $limitMs ms', ({ keys, disconnects, limitMs }) =>
  withResourceManager(keys, async (rig) => {
    const node = await rig.node('nm1');
    if (disconnects) node.rpc.close();
    await rig.sleep(limitMs - 100);
    expect(stateOf(rig)).toBe('RUNNING');
    await rig.sleep(200);
    expect(stateOf(rig)).toBe('LOST');
    expect((await rig.client.call('getClusterMetrics', {})).metrics).toMatchObject({
      numNodeManagers: 0,
      numLostNodeManagers: 1,
    });
  }),
);

test('heartbeats keep a node, and a command is repeated until it is acknowledged', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    for (let count = 0; count < 10; count++) expect(await node.heartbeat()).toEqual({ commands: [] });
    const beat = (acknowledgedSequence) =>
      node.rpc.call('heartbeat', { session: node.session, acknowledgedSequence });
    const held = rig.timed(() => beat(0));
    await rig.submit();
    const { commands, epoch, tookMs } = await held;
    expect([commands.length, epoch, tookMs < 1000]).toEqual([1, node.session.epoch, true]);
    expect((await beat(0)).commands).toEqual(commands);
    expect((await beat(1)).commands).toEqual([]);
  }));

test("a lost node's containers end, and are killed when it returns", () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const master = await rig.unmanaged();
    const [{ id, containerToken }] = (await master.allocate({ asks: [ask(1)] })).allocatedContainers;
    await rig.sleep(11_000);
    expect(await master.allocate()).toMatchObject({
      completedContainers: [{ containerId: id, exitStatus: -100 }],
      updatedNodes: [{ nodeId: { host: 'nm1' }, state: 'NS_LOST' }],
      numClusterNodes: 0,
    });

    await expect(node.heartbeat()).rejects.toThrow('has no session');
    const stale = { clusterTimestamp: 1, id: 1 };
    await node.register({
      liveContainers: [tokens.verifyContainerToken(containerToken)],
      applications: [master.applicationId, stale],
    });
    expect((await node.heartbeat()).commands).toMatchObject([
      { killContainer: { containerId: id } },
      { finishApplication: stale },
    ]);
    await master.finish('APP_SUCCEEDED');
    expect((await node.heartbeat()).commands).toMatchObject([{ finishApplication: master.applicationId }]);
  }));

test('a container lost before its master heard of it is replaced unasked', () =>
  withResourceManager({}, async (rig) => {
    const master = await rig.unmanaged();
    await master.allocate({ asks: [ask(1)] });
    (await rig.node('nm1')).rpc.close();
    await rig.sleep(3000);
    await rig.node('nm2');
    expect(await master.allocate()).toMatchObject({
      allocatedContainers: [{ nodeId: { host: 'nm2' } }],
      completedContainers: [],
    });
  }));

test('a node that restarts on a new port replaces itself at once, and its master starts again', () =>
  withResourceManager({}, async (rig) => {
    const before = await rig.node('nm1');
    await rig.submit();
    await rig.launched(before);
    const after = await rig.node('nm1', { nodeId: { host: 'nm1', port: 2 } });
    expect((await rig.launched(after)).containerId.appAttemptId.attemptId).toBe(2);
    expect(rig.manager.summary().nodes).toMatchObject([{ id: 'nm1:2', state: 'RUNNING', containers: 1 }]);
  }));

test('a container that starts after its release is killed again', () =>
  withResourceManager({}, async (rig) => {
    const node = await rig.node('nm1');
    const master = await rig.unmanaged();
    const [{ id }] = (await master.allocate({ asks: [ask(1)] })).allocatedContainers;
    await master.allocate({ releases: [id] });
    await node.next('killContainer');
    await node.report(id, { state: 'C_RUNNING' });
    expect((await node.next('killContainer')).containerId).toEqual(id);
  }));

test('a node too small for any container is refused', () =>
  withResourceManager({}, async (rig) => {
    await expect(rig.node('nm1', { capability: { memoryMb: 512, vcores: 1 } })).rejects.toThrow(
      'minimum-allocation-mb',
    );
  }));
