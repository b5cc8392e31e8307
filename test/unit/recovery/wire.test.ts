// What other clients than ours do.
import { expect, test } from 'vitest';
import { dataPacket, lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { checkAck, openPipeline } from '../../../shared/hdfs/transfer/pipeline.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { PipelineAck } from '../../../shared/protocol/hdfs/transfer.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { noise } from '../../support/noise.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const data = noise(BLOCK_BYTES);
const clientName = 'raw';
const checksum = { type: 'CHECKSUM_CRC32C', bytesPerChecksum: 512 };

/** All of these have one client id, so the first call of each is a repeat of the first one's. */
function connect({ host, cluster }) {
  const random = { ...host.random, bytes: (count) => Buffer.alloc(count, 7) };
  return new RpcClient({ ...host, random }, ClientProtocol, {
    address: cluster.nameNode.daemon.address,
    user: 'hadoop',
  });
}

test.each(['closes', 'dies'])('a client appends under the old stamp, and %s', (end) =>
  withWorld({}, async (world) => {
    const { host, fs, recover, holders, expectContent } = world;
    await fs.writeFile('/f', data.subarray(0, 700));
    const nameNode = connect(world);
    const { block: located } = await nameNode.call('append', { src: '/f', clientName });
    const { block, blockToken: token, locations: targets } = located;
    const request = {
      header: { base: { block, token }, clientName },
      targets,
      targetStorageTypes: [],
      targetStorageIds: [],
      stage: 'PIPELINE_SETUP_APPEND',
      pipelineSize: 2,
      minBytesReceived: 700,
      maxBytesReceived: 700,
      latestGenerationStamp: block.generationStamp,
      checksum,
    };
    const channel = await openPipeline(host, request, 60_000);
    const packets = [dataPacket(checksum, 1, 700, [data.subarray(700, 1000)])];
    for (const packet of end === 'closes' ? [...packets, lastPacket(2, 1000)] : packets) {
      channel.sendPacket(packet);
      checkAck(await channel.receive(PipelineAck));
    }
    if (end === 'dies') await recover('/f');
    else {
      const last = { ...block, numBytes: 1000 };
      expect(await nameNode.call('complete', { src: '/f', clientName, last })).toEqual({ result: true });
    }
    expect(await holders('/f')).toHaveLength(3);
    await expectContent('/f', data.subarray(0, 1000));
  }),
);

test('a client that appends to a full block names no previous one, and may repeat that call', () =>
  withWorld({}, async (world) => {
    await world.fs.writeFile('/f', data);
    const nameNode = connect(world);
    expect((await nameNode.call('append', { src: '/f', clientName })).block).toBeUndefined();
    const addBlock = async () => (await nameNode.call('addBlock', { src: '/f', clientName })).block.block;
    expect(await addBlock()).toEqual(await addBlock());
    expect(await world.fs.blockLocations('/f')).toHaveLength(2);
  }));

test.each([
  ['append', { src: '/a', clientName }],
  ['concat', { target: '/a', sources: ['/b'] }],
])('a repeated %s gets the first answer, even from a restarted NameNode', (method, request) =>
  withWorld({}, async (world) => {
    for (const path of ['/a', '/b']) await world.fs.writeFile(path, 'abc');
    const first = await connect(world).call(method, request);
    await world.restart('nn1');
    expect(await connect(world).call(method, request)).toEqual(first);
  }),
);
