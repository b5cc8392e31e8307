// What takes DataNodes that fall silent, or that report what a real one would not.
import { expect, test } from 'vitest';
import { withNameNode } from '../namenode/rig.ts';

test('a stale node is listed last, and written to only when no other will do', () =>
  withNameNode({ nodes: 3, set: { 'dfs.namenode.heartbeat.recheck-interval': '5m' } }, async (rig) => {
    const silent = await rig.addNode('/rack1', { heartbeats: false });
    await rig.writeFile('/all', { replication: 4 });
    await rig.pass(31_000);
    for (let round = 0; round < 10; round++) {
      expect(rig.nodesOf((await rig.locate('/all')).blocks[0]).at(-1)).toBe(silent);
      expect((await rig.startFile(`/${round}`)).holders).not.toContain(silent);
    }
    expect((await rig.startFile('/four', { replication: 4 })).holders).toContain(silent);
    await silent.report([]);
    expect(rig.summary().dataNodes.at(-1).stale).toBe(false);
  }));

test('waiting blocks are copied in order of urgency', () =>
  withNameNode({ nodes: 2, set: { 'dfs.namenode.replication.max-streams': '1' } }, async (rig) => {
    const [source, other] = rig.nodes;
    const files = {};
    for (const name of ['busy', 'veryShort', 'short'])
      files[name] = await rig.writeFile(`/${name}`, { replication: 2 });
    const target = await rig.addNode('/rack1');
    // Its replicas still count, but it can send none.
    other.leave();
    await rig.pass(10);
    for (const [name, replication] of [
      ['busy', 3],
      ['veryShort', 7],
      ['short', 3],
    ])
      await rig.call('setReplication', { src: `/${name}`, replication });

    const order = [];
    while (order.length < 3) {
      await rig.pass(100);
      const [{ block }] = source.copies.splice(0);
      order.push(Object.keys(files).find((name) => files[name].block.blockId === block.blockId));
      await target.report([block]);
    }
    expect(order).toEqual(['busy', 'veryShort', 'short']);
  }));

test('only forceExit ends the safe mode that blocks from the future bring', () =>
  withNameNode({ nodes: 1 }, async (rig) => {
    const future = { blockId: 2 ** 30 + 1, generationStamp: 1001 };
    await rig.node('dn1').report([{ ...future, numBytes: 70 }]);
    expect(await rig.call('setSafeMode', { action: 'SAFEMODE_LEAVE' })).toEqual({ result: true });
    expect(await rig.call('getFsStats', {})).toMatchObject({ blocksInFuture: 70 });
    expect(await rig.call('setSafeMode', { action: 'SAFEMODE_FORCE_EXIT' })).toEqual({ result: false });
    expect(await rig.commands()).toEqual([{ deleteOn: 'dn1', ...future }]);
    expect((await rig.startFile('/f')).block.generationStamp).toBe(1002);
  }));
