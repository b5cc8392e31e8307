import type { Channel } from '../../../shared/hdfs/transfer/channel.ts';
import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { checkAck, openPipeline, type Route } from '../../../shared/hdfs/transfer/pipeline.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { PipelineAck, type TransferBlock } from '../../../shared/protocol/hdfs/transfer.ts';
import type { ExtendedBlock, LocatedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Token } from '../../../shared/protocol/security.ts';
import type { DataNode } from '../context.ts';
import type { Extent } from '../storage/label.ts';
import { blockName, type Replica } from '../storage/replica.ts';
import type { ReplicaFile } from '../storage/replica-file.ts';
import { readPackets } from '../storage/replica-reader.ts';
import { accept, refuse } from './responses.ts';
import { withReplica } from './with-replica.ts';

const PACKETS_IN_FLIGHT = 32;

type Copy = Readonly<{ poolId: string; token: Token; route: Route }>;

/** Op 86: gives our replica to the node that joins a client's pipeline in place of a lost one. */
export async function transferBlock(node: DataNode, channel: Channel, request: TransferBlock): Promise<void> {
  const { header, ...route } = request;
  const { blockId, poolId } = header.base.block;
  try {
    node.tokens.check(header.base.token, blockId, 'COPY');
    if (route.targets.length === 0) throw IOException('A transfer needs a target');
    const token = node.tokens.issue(node.name, blockId, ['WRITE']);
    await withReplica(node, header.base.block, (replica, file) =>
      copy(node, replica, file, { poolId, token, route }),
    );
    accept(channel);
  } catch (error) {
    refuse(channel, error);
  }
}

/** Makes more replicas of a finalized block, as the NameNode commands. */
export function replicateBlock(node: DataNode, command: LocatedBlock): Promise<void> {
  const { block, blockToken: token, locations, storageTypes, storageIds } = command;
  const route = { targets: locations, targetStorageTypes: storageTypes, targetStorageIds: storageIds };
  return withReplica(node, block, async (replica, file) => {
    checkReplicable(replica, block);
    await copy(node, replica, file, { poolId: block.poolId, token, route });
  });
}

function checkReplicable(replica: Replica, block: ExtendedBlock): void {
  const { state, generationStamp, committed } = replica.label;
  if (
    state === 'FINALIZED' &&
    generationStamp === block.generationStamp &&
    committed.length === block.numBytes
  )
    return;
  throw IOException(`${replica} is not the finalized ${blockName(block)} of ${block.numBytes} bytes`);
}

/** A copy is an ordinary write, with this node as the client. */
async function copy(
  node: DataNode,
  replica: Replica,
  file: ReplicaFile,
  { poolId, token, route }: Copy,
): Promise<void> {
  const { blockId, generationStamp, state, checksum } = replica.label;
  const extent = replica.acknowledged;
  const block = { poolId, blockId, generationStamp, numBytes: extent.length };
  const pipeline = await openPipeline(
    node.host,
    {
      ...route,
      header: { base: { block, token }, clientName: '' },
      stage: state === 'FINALIZED' ? 'TRANSFER_FINALIZED' : 'TRANSFER_RBW',
      pipelineSize: route.targets.length,
      minBytesReceived: 0,
      maxBytesReceived: 0,
      latestGenerationStamp: 0,
      checksum,
    },
    node.settings.socketTimeoutMs,
  );
  await sendExtent(pipeline, file, extent).finally(() => pipeline.destroy());
}

async function sendExtent(pipeline: Channel, file: ReplicaFile, extent: Extent): Promise<void> {
  let sent = 0;
  let acknowledged = 0;
  const awaitAcks = async (count: number): Promise<void> => {
    for (; acknowledged < count; acknowledged++) checkAck(await pipeline.receive(PipelineAck));
  };
  for await (const packet of readPackets(file, extent, 0, extent.length)) {
    // Verified here so that damage is blamed on this replica, and not on the node that receives it.
    verifyChecksums(file.checksum, packet);
    pipeline.sendPacket(packet);
    await awaitAcks(++sent - PACKETS_IN_FLIGHT);
  }
  pipeline.sendPacket(lastPacket(sent, extent.length));
  await awaitAcks(sent + 1);
}
