import { expect, test } from 'vitest';
import { clientName, createRequest, exception } from '../namenode/rig.ts';
import { CONTENT, withWorld } from './world.ts';

const retired = (world, node) => world.until(() => world.summaryOf(node)?.adminState === 'DECOMMISSIONED');
const hostsOf = ({ block }) => block.locations.map(({ id }) => id.hostName);

async function firstBlockOf(world, src, request) {
  await world.call('create', createRequest(src, { replication: 2 }));
  return hostsOf(await world.call('addBlock', { src, clientName, ...request }));
}

test('a decommissioned node can be lost with no loss, stays out after a restart, and can come back', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/f', CONTENT, { replication: 1 });
    const [node] = await world.holders('/f');
    await world.nameNode().decommission(node);
    await retired(world, node);
    expect((await world.replicas('/f')).map((replica) => replica.node === node)).toEqual([false, true]);

    await world.restart('nn1');
    await retired(world, node);
    await world.pass(5000);
    await world.fs.writeFile('/g', CONTENT, { replication: 4 });
    expect(await world.holders('/g')).not.toContain(node);

    await world.nameNode().recommission(node);
    await world.until(async () => (await world.holders('/g')).length === 4);
    expect(await world.holders('/f')).toHaveLength(1);
    await expect(world.nameNode().decommission('dn9')).rejects.toThrow('No DataNode is known as "dn9"');
  }));

test('the exclude file names nodes and hosts, and a node stays until its blocks have somewhere to go', () =>
  withWorld({ set: { 'dfs.hosts.exclude': '/exclude' } }, async (world) => {
    const exclude = async (text) => {
      await world.diskOf('nn1').writeFile('/exclude', Buffer.from(text));
      await world.call('refreshNodes', {});
    };
    const leaving = async () =>
      (await world.call('getDatanodeReport', { type: 'DECOMMISSIONING' })).nodes.map(({ id }) => id.hostName);
    await expect(world.call('refreshNodes', {})).rejects.toMatchObject(exception('FileNotFoundException'));
    await world.fs.writeFile('/f', CONTENT, { replication: 4 });

    await exclude('dn1 # dn3\nworker2\n');
    await world.pass(20_000);
    expect(await leaving()).toEqual(['worker1', 'worker2']);
    await expect(world.nameNode().recommission('dn1')).rejects.toThrow('listed in /exclude');
    await exclude('dn1');
    await retired(world, 'dn1');
    expect(world.summaryOf('dn2').adminState).toBe('NORMAL');
  }));

test('an open file holds up the only node that it is written to', () =>
  withWorld({}, async (world) => {
    const list = async (type, path) =>
      (await world.call('listOpenFiles', { id: 0, types: [type], path })).entries.map((entry) => entry.path);
    await world.call('create', createRequest('/dir/idle'));
    const writer = await world.fs.create('/open', { replication: 1 });
    await writer.write(CONTENT);
    await writer.hflush();
    const [node] = await world.holders('/open');
    await world.nameNode().decommission(node);
    await world.pass(10_000);
    expect(await list('BLOCKING_DECOMMISSION')).toEqual(['/open']);
    expect(await list('ALL_OPEN_FILES')).toEqual(['/dir/idle', '/open']);
    expect(await list('ALL_OPEN_FILES', '/dir/')).toEqual(['/dir/idle']);

    await writer.close();
    await retired(world, node);
    await world.kill(node);
    expect(await world.isIntact('/open')).toBe(true);
  }));

test('blocks spread over racks again when a rack returns, and the excess goes', () =>
  withWorld({ nodes: 6 }, async (world) => {
    await world.fs.writeFile('/before', CONTENT);
    await world.kill('/rack2');
    await world.pass(5000);
    await world.fs.writeFile('/during', CONTENT);
    expect(await world.holders('/before')).toEqual(['dn1', 'dn3', 'dn5']);
    expect((await world.call('getDatanodeReport', { type: 'DEAD' })).nodes).toHaveLength(3);

    await world.restart('/rack2');
    await world.pass(5000);
    for (const path of ['/before', '/during'])
      expect(new Set((await world.replicas(path)).map(({ rack }) => rack)).size).toBe(2);
    expect(await world.copiesOnDisk()).toEqual({ good: 6, bad: 0 });
  }));

test('favoured nodes are taken first, and unknown ones are passed over', () =>
  withWorld({ nodes: 8 }, async (world) => {
    const [{ id }] = (await world.call('getDatanodeReport', { type: 'ALL' })).nodes;
    const favoredNodes = ['elsewhere:1', 'worker7:9866', `${id.ipAddr}:${id.xferPort}`];
    expect(await firstBlockOf(world, '/f', { favoredNodes })).toEqual(['worker7', 'worker1']);
  }));

test('only the superuser administers', () =>
  withWorld({ nodes: 1, racks: 1 }, async (world) => {
    const call = world.as('alice');
    expect(await call('setSafeMode', { action: 'SAFEMODE_GET' })).toEqual({ result: false });
    for (const [method, request] of Object.entries({
      setSafeMode: { action: 'SAFEMODE_ENTER' },
      getDatanodeReport: { type: 'ALL' },
      getDatanodeStorageReport: { type: 'ALL' },
      refreshNodes: {},
      saveNamespace: {},
      rollEdits: {},
      listCorruptFileBlocks: { path: '/' },
      listOpenFiles: { id: 0 },
      setBalancerBandwidth: { bandwidth: 1 },
    })) {
      await expect(call(method, request)).rejects.toMatchObject(
        exception('AccessControlException', 'Superuser'),
      );
    }
  }));
