import { describe, expect, test } from 'vitest';
import { createRequest, exception, withNameNode } from './rig.ts';

const isLive = (rig, { name }) => rig.summary().dataNodes.find((node) => node.name === name).live;

describe('a DataNode is dead', () => {
  const hadoop = { 'dfs.namenode.heartbeat.recheck-interval': '300000' };
  test.each([
    ['2 s after its connection is lost', {}, true, 2000],
    ['after 10 s of silence', {}, false, 10_000],
    ["after 630 s with Hadoop's timings", hadoop, true, 630_000],
  ])('%s', (_, set, disconnects, afterMs) =>
    withNameNode({ nodes: 0, set }, async (rig) => {
      const node = await rig.addNode('/rack1', { heartbeats: false });
      if (disconnects) node.leave();
      await rig.pass(afterMs - 50);
      expect(isLive(rig, node)).toBe(true);
      await rig.pass(100);
      expect(isLive(rig, node)).toBe(false);
      if (!disconnects)
        await expect(node.report([])).rejects.toMatchObject(exception('UnregisteredNodeException'));
    }),
  );
});

test("a dead node's block is copied once, again if that fails, and trimmed when the node returns", () =>
  withNameNode({}, async (rig) => {
    const { block, holders, spares } = await rig.writeFile('/f');
    holders[0].leave();
    await rig.pass(2000);
    const [copy, ...others] = await rig.commands();
    expect([copy.to, others]).toEqual([[spares[0].name], []]);
    expect(rig.summary().underReplicatedBlocks).toBe(1);

    await rig.node(copy.from).report([], { failedCopyBlockIds: [block.blockId] });
    expect(await rig.commands()).toEqual([]);
    await rig.pass(1000);
    expect(await rig.commands()).toMatchObject([{ to: copy.to }]);
    await spares[0].report([block]);
    expect(rig.summary().underReplicatedBlocks).toBe(0);

    await holders[0].join([block]);
    expect(await rig.commands()).toMatchObject([{ blockId: block.blockId }]);
    expect((await rig.locate('/f')).lastBlock.locations).toHaveLength(3);
  }));

test('a node that is back in time costs no copy, unless its report lacks the block', () =>
  withNameNode({}, async (rig) => {
    const { block, holders } = await rig.writeFile('/f');
    holders[0].leave();
    await rig.pass(1000);
    await holders[0].join([block]);
    await rig.pass(20_000);
    expect(await rig.commands()).toEqual([]);
    await holders[0].join([]);
    expect(await rig.commands()).toMatchObject([{ to: [expect.any(String)] }]);
  }));

test('a node sends two blocks at a time, those with one replica first', () =>
  withNameNode({ nodes: 2 }, async (rig) => {
    const blocks = [];
    for (let index = 0; index < 8; index++) blocks.push((await rig.writeFile(`/${index}`)).block);
    const [source, other] = rig.nodes;
    const lonely = blocks[3];
    other.leave();
    await rig.pass(100);
    const spare = await rig.addNode('/rack1');
    await rig.pass(100);
    const sent = source.copies.splice(0).map(({ block }) => block);
    expect(sent).toHaveLength(2);

    await other.join(blocks.filter((block) => block !== lonely));
    await spare.report([sent[0]]);
    await rig.pass(100);
    expect(source.copies.map(({ block }) => block.blockId)).toEqual([lonely.blockId]);
  }));

test('no replica is deleted on the strength of one that is unconfirmed', () =>
  withNameNode({ nodes: 2 }, async (rig) => {
    await rig.writeFile('/f', { replication: 2 });
    await rig.nodes[0].join(undefined);
    await rig.call('setReplication', { src: '/f', replication: 1 });
    await rig.nodes[0].report([], { endsFullReport: true });
    expect(await rig.commands()).toEqual([]);
    expect(rig.nodesOf((await rig.locate('/f')).lastBlock)).toEqual([rig.nodes[1]]);
  }));

test('a block on one rack gains a second when there is one', () =>
  withNameNode({ nodes: 4 }, async (rig) => {
    const { block, holders } = await rig.writeFile('/f');
    const remote = await rig.addNode('/rack2');
    expect(await rig.commands()).toMatchObject([{ to: [remote.name] }]);
    await remote.report([block]);
    expect(await rig.commands()).toMatchObject([
      { deleteOn: expect.toBeOneOf(holders.map(({ name }) => name)) },
    ]);
  }));

test('a corrupt replica is hidden at once, and deleted once it is replaced', () =>
  withNameNode({}, async (rig) => {
    const { located, block, holders, spares } = await rig.writeFile('/f');
    await rig.call('reportBadBlocks', { blocks: [{ ...located, locations: located.locations.slice(0, 1) }] });
    await holders[0].report([block]);
    expect(rig.nodesOf((await rig.locate('/f')).lastBlock)).not.toContain(holders[0]);
    expect(await rig.commands()).toMatchObject([{ to: [spares[0].name] }]);
    await spares[0].report([block]);
    expect(await rig.commands()).toMatchObject([{ deleteOn: holders[0].name }]);
  }));

test('with no spare node, a corrupt replica is replaced where it is, after its deletion is confirmed', () =>
  withNameNode({ nodes: 3 }, async (rig) => {
    const { block } = await rig.writeFile('/f');
    await rig.nodes[0].report([], { corruptBlockIds: [block.blockId] });
    expect(await rig.commands()).toMatchObject([{ deleteOn: 'dn1' }]);
    await rig.nodes[0].report([], { deletedBlockIds: [block.blockId] });
    expect(await rig.commands()).toMatchObject([{ to: ['dn1'] }]);
  }));

test('the last replicas of a block are kept, however bad', () =>
  withNameNode({ nodes: 2 }, async (rig) => {
    const { block } = await rig.writeFile('/f');
    const [corrupt, short] = rig.nodes;
    short.leave();
    await rig.pass(3000);
    await corrupt.report([], { corruptBlockIds: [block.blockId] });
    await short.join([{ ...block, numBytes: 99 }]);
    expect(await rig.commands()).toEqual([]);
    expect((await rig.locate('/f')).lastBlock).toMatchObject({
      corrupt: true,
      locations: [{ id: corrupt.id }],
    });
    expect(await rig.call('getFsStats', {})).toMatchObject({ missingBlocks: 1, corruptBlocks: 1 });
  }));

test("a deleted file's replicas go, also from a node that was away", () =>
  withNameNode({ nodes: 2 }, async (rig) => {
    const { block } = await rig.writeFile('/f');
    rig.nodes[0].leave();
    await rig.pass(100);
    await rig.call('delete', { src: '/f', recursive: false });
    expect(await rig.commands()).toMatchObject([{ deleteOn: 'dn2', blockId: block.blockId }]);
    await rig.nodes[0].join([block]);
    expect(await rig.commands()).toMatchObject([{ deleteOn: 'dn1', blockId: block.blockId }]);
    expect(rig.summary()).toMatchObject({ files: 0, blocks: 0, missingBlocks: 0, underReplicatedBlocks: 0 });
  }));

test.each([0, 0.5, 1, 1.5, 2, 2.5, 3, 4])(
  'a file that outlives a power loss %f ms into its deletion keeps its blocks',
  (ms) =>
    withNameNode({ nodes: 1 }, async (rig) => {
      await rig.writeFile('/f');
      rig.call('delete', { src: '/f', recursive: false }).catch(() => {});
      await rig.pass(ms);
      rig.client.close();
      await rig.restart();
      const deletions = await rig.commands();
      expect(rig.summary().files + deletions.length).toBeLessThanOrEqual(1);
    }),
);

test('after a restart, safe mode lasts until the blocks of closed files are reported', () =>
  withNameNode({ nodes: 3 }, async (rig) => {
    const blocks = [(await rig.writeFile('/a')).block, (await rig.writeFile('/b')).block];
    await rig.startFile('/open');
    await rig.restart();
    await rig.nodes[0].join(blocks.slice(0, 1));
    const refusal = exception('SafeModeException', 'needs additional 1 blocks');
    await expect(rig.call('create', createRequest('/c'))).rejects.toMatchObject(refusal);
    await expect(rig.locate('/b')).rejects.toMatchObject(refusal);
    expect((await rig.locate('/a')).fileLength).toBe(100);

    await rig.nodes[1].join(blocks);
    expect(rig.summary().safeMode).toBe(false);
    await rig.nameNode.writable;
    // The last node is merely slow, so only what the first one lacks is copied.
    await rig.pass(1000);
    await rig.nodes[2].join(blocks);
    await rig.pass(5000);
    expect(await rig.commands()).toMatchObject([{ to: ['dn1'] }]);
  }));

test('a NameNode with another namespace turns the DataNode away', () =>
  withNameNode({ nodes: 1 }, async (rig) => {
    const [node] = rig.nodes;
    const { clusterId, epoch } = await node.join([]);
    await rig.restart('/empty');
    await expect(node.join([], { clusterId })).rejects.toMatchObject(
      exception('InconsistentFSStateException', clusterId),
    );
    await rig.restart();
    expect((await node.join([], { clusterId })).epoch).toBe(epoch + 1);
  }));

test('a NameNode that is shown a block it never allocated deletes nothing, and stops taking writes', () =>
  withNameNode({ nodes: 1 }, async (rig) => {
    const { block } = await rig.writeFile('/f');
    await rig.nodes[0].report([{ ...block, blockId: block.blockId + 1 }]);
    expect(await rig.commands()).toEqual([]);
    await expect(rig.call('create', createRequest('/g'))).rejects.toMatchObject(
      exception('SafeModeException', 'old copy'),
    );
  }));
