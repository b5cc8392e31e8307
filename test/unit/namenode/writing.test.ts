import { expect, test } from 'vitest';
import { clientName, createRequest, exception, withNameNode } from './rig.ts';

test('complete waits for the first report, and may be repeated', () =>
  withNameNode({}, async (rig) => {
    const { file, block, holders } = await rig.startFile('/f');
    const complete = () => rig.call('complete', { ...file, last: block });
    expect(await complete()).toEqual({ result: false });

    const waiting = complete();
    await rig.pass(500);
    await holders[0].report([block]);
    expect(await waiting).toEqual({ result: true });
    expect(await complete()).toEqual({ result: true });
    // The rest of the pipeline is about to report, so nothing is copied.
    expect(await rig.commands()).toEqual([]);
    expect(await rig.locate('/f')).toMatchObject({ fileLength: 100, underConstruction: false });
  }));

test('a repeated addBlock gets the same block, also after a restart', () =>
  withNameNode({}, async (rig) => {
    const { file, block, holders } = await rig.startFile('/f');
    await holders[0].report([block]);
    const addBlock = async (previous) => (await rig.call('addBlock', { ...file, previous })).block;
    const second = await addBlock(block);
    expect(second.offset).toBe(100);
    expect(await addBlock(block)).toMatchObject({
      block: second.block,
      locations: second.locations,
      offset: 100,
    });

    await rig.restart();
    for (const node of rig.nodes) await node.join(node === holders[0] ? [block] : []);
    const repeated = await addBlock(block);
    expect(repeated.block).toEqual(second.block);
    expect(repeated.locations).toHaveLength(3);
    await expect(addBlock(undefined)).rejects.toMatchObject(
      exception('IOException', 'does not match actual last block'),
    );
  }));

test('a writer may run only one block ahead of the reports', () =>
  withNameNode({}, async (rig) => {
    const { file, block } = await rig.startFile('/f');
    const second = await rig.call('addBlock', { ...file, previous: block });
    await expect(rig.call('addBlock', { ...file, previous: second.block.block })).rejects.toMatchObject(
      exception('NotReplicatedYetException'),
    );
  }));

test('an abandoned block is deleted, and the next one avoids the excluded nodes', () =>
  withNameNode({}, async (rig) => {
    const { file, located, block, holders } = await rig.startFile('/f');
    await rig.call('abandonBlock', { ...file, block });
    expect((await rig.commands()).map(({ deleteOn }) => deleteOn)).toEqual(
      holders.map(({ name }) => name).sort(),
    );
    await expect(
      rig.call('addBlock', { ...file, excludeNodes: rig.nodes.map(({ id }) => ({ id })) }),
    ).rejects.toMatchObject(
      exception('IOException', 'could only be written to 0 of the 1 minReplication nodes'),
    );
    const next = await rig.call('addBlock', { ...file, excludeNodes: located.locations });
    expect(rig.nodesOf(next.block)).toEqual(rig.nodes.filter((node) => !holders.includes(node)));
  }));

test('a lease follows its file through a rename and a restart, and ends with it', () =>
  withNameNode({}, async (rig) => {
    const { file } = await rig.startFile('/f');
    const fsync = (options) => rig.call('fsync', { ...file, lastBlockLength: 60, ...options });
    await rig.call('rename', { src: '/f', dst: '/g' });
    await rig.restart();
    await fsync();
    expect((await rig.call('getFileInfo', { src: '/g' })).status.length).toBe(60);
    expect(await rig.locate('/g')).toMatchObject({
      fileLength: 0,
      isLastBlockComplete: false,
      blocks: [{ offset: 0 }],
    });

    await expect(fsync({ clientName: 'other' })).rejects.toMatchObject(exception('LeaseExpiredException'));
    await expect(rig.call('create', createRequest('/g', { clientName: 'other' }))).rejects.toMatchObject(
      exception('AlreadyBeingCreatedException', `currently owned by ${clientName}`),
    );
    await rig.call('delete', { src: '/g', recursive: false });
    await expect(fsync()).rejects.toMatchObject(exception('FileNotFoundException'));
  }));

test('a recovered pipeline gets a new node and stamp, and what it left behind is deleted', () =>
  withNameNode({}, async (rig) => {
    const { file, located, block, holders } = await rig.startFile('/f');
    const [failed, ...existings] = located.locations;
    const request = { ...file, block, existings, excludes: [failed], numAdditionalNodes: 1 };
    const { block: grown } = await rig.call('getAdditionalDatanode', request);
    expect(rig.nodesOf(grown)).toEqual([
      ...holders.slice(1),
      rig.nodes.find((node) => !holders.includes(node)),
    ]);

    const { block: newBlock } = (await rig.call('updateBlockForPipeline', { block, clientName })).block;
    expect(newBlock.generationStamp).toBeGreaterThan(block.generationStamp);
    expect((await rig.locate('/f')).lastBlock.block.generationStamp).toBe(block.generationStamp);
    // A pipeline that was closing finalizes before its writer gets to tell the NameNode.
    for (const node of rig.nodesOf(grown)) await node.report([newBlock]);
    const newNodes = grown.locations.map(({ id }) => id);
    await rig.call('updatePipeline', {
      clientName,
      oldBlock: block,
      newBlock,
      newNodes,
      storageIds: grown.storageIds,
    });

    await expect(rig.call('complete', { ...file, last: block })).rejects.toMatchObject(
      exception('IOException'),
    );
    expect(await rig.call('complete', { ...file, last: newBlock })).toEqual({ result: true });
    expect(new Set(rig.nodesOf((await rig.locate('/f')).lastBlock))).toEqual(new Set(rig.nodesOf(grown)));
    const { blockId, generationStamp } = block;
    expect(await rig.commands()).toEqual([{ deleteOn: holders[0].name, blockId, generationStamp }]);
  }));

test.each([
  [0, 1, [0]],
  [99, 2, [0, 100]],
  [100, 100, [100]],
  [250, 2 ** 63, [200]],
  [300, 1, []],
])('a read at %i of %i bytes is given the blocks at %j', (offset, length, offsets) =>
  withNameNode({ nodes: 1 }, async (rig) => {
    let { file, block } = await rig.startFile('/f');
    for (let more = 2; more > 0; more--) {
      await rig.nodes[0].report([block]);
      block = { ...(await rig.call('addBlock', { ...file, previous: block })).block.block, numBytes: 100 };
    }
    await rig.nodes[0].report([block]);
    await rig.call('complete', { ...file, last: block });
    const { locations } = await rig.call('getBlockLocations', { src: '/f', offset, length });
    expect(locations.blocks.map((located) => located.offset)).toEqual(offsets);
    expect(locations).toMatchObject({ fileLength: 300, lastBlock: { offset: 200 } });
  }),
);
