import { type Channel, transferAddress } from '../../../shared/hdfs/transfer/channel.ts';
import { MAX_PACKET_BYTES } from '../../../shared/hdfs/transfer/packet.ts';
import { openPipeline, PipelineError } from '../../../shared/hdfs/transfer/pipeline.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import type { WriteBlock } from '../../../shared/protocol/hdfs/transfer.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import type { DataNode } from '../context.ts';
import { blockName } from '../storage/replica.ts';
import type { ReplicaWriter } from '../storage/replica-writer.ts';
import { BlockReceiver, finalize } from './block-receiver.ts';
import { accept, refuse } from './responses.ts';

/** Op 80: takes this node's place in a write pipeline. */
export async function writeBlock(node: DataNode, upstream: Channel, request: WriteBlock): Promise<void> {
  const { block, token } = request.header.base;
  const decline = (error: unknown): void => {
    const { stage, targets } = request;
    node.host.log.warn({ block: blockName(block), stage, reason: String(error) }, 'Refused a write');
    const badNode = error instanceof PipelineError ? targets[error.badIndex] : undefined;
    refuse(upstream, error, badNode && formatAddress(transferAddress(badNode)));
  };
  try {
    node.tokens.check(token, block.blockId, 'WRITE');
    checkChunkSize(request);
  } catch (error) {
    return decline(error);
  }
  await node.identity.joined;

  // The nodes of a pipeline get ready side by side, not one after the other.
  const connecting = mayReject(connectDownstream(node, request));
  let writer: ReplicaWriter | undefined;
  let receiver: BlockReceiver | undefined;
  try {
    writer = await openReplica(node, request);
    if (request.stage === 'PIPELINE_CLOSE_RECOVERY') {
      await finalize(node, writer, writer.received, false);
      await connecting;
      return accept(upstream);
    }
    receiver = new BlockReceiver(node, request, writer, upstream, await connecting);
    accept(upstream);
    await receiver.run();
  } catch (error) {
    if (receiver) throw error;
    decline(error);
  } finally {
    mayReject(connecting.then((downstream) => downstream?.destroy()));
    if (writer) await release(node, writer);
  }
}

async function release({ store, reporter }: DataNode, writer: ReplicaWriter): Promise<void> {
  await store.release(writer);
  // If the writer has given up on the block or on this node, the NameNode will have the replica deleted.
  const { state, blockId } = writer.replica.label;
  if (state === 'BEING_WRITTEN') void reporter.changed(blockId);
}

function checkChunkSize({ checksum: { bytesPerChecksum } }: WriteBlock): void {
  if (bytesPerChecksum > 0 && bytesPerChecksum <= MAX_PACKET_BYTES) return;
  throw IOException(`${bytesPerChecksum} bytes per checksum is not between 1 and ${MAX_PACKET_BYTES}`);
}

async function connectDownstream(
  { host, settings }: DataNode,
  request: WriteBlock,
): Promise<Channel | undefined> {
  return request.targets.length > 0 ? openPipeline(host, request, settings.socketTimeoutMs) : undefined;
}

function openReplica({ store }: DataNode, request: WriteBlock): Promise<ReplicaWriter> {
  const { stage, checksum, storageType, storageId, minBytesReceived: minLength } = request;
  const { blockId, generationStamp } = request.header.base.block;
  const newGenerationStamp = request.latestGenerationStamp;
  const creation = { blockId, generationStamp, checksum, storageType, storageId };
  const reopening = { blockId, generationStamp, newGenerationStamp, minLength, maxLength: minLength };
  // Some nodes of a broken pipeline may have finalized the block while others have not.
  const recovery = { ...reopening, states: ['BEING_WRITTEN', 'FINALIZED'] } as const;

  switch (stage) {
    case 'PIPELINE_SETUP_CREATE':
      return store.create({
        ...creation,
        generationStamp: Math.max(generationStamp, newGenerationStamp),
        state: 'BEING_WRITTEN',
      });
    case 'TRANSFER_RBW':
    case 'TRANSFER_FINALIZED':
      return store.create({ ...creation, state: 'TEMPORARY' });
    case 'PIPELINE_SETUP_APPEND':
      return store.reopen({ ...reopening, states: ['FINALIZED'] });
    case 'PIPELINE_SETUP_APPEND_RECOVERY':
    case 'PIPELINE_CLOSE_RECOVERY':
      return store.reopen(recovery);
    case 'PIPELINE_SETUP_STREAMING_RECOVERY':
      return store.reopen({ ...recovery, maxLength: request.maxBytesReceived });
    case 'DATA_STREAMING':
    case 'PIPELINE_CLOSE':
      throw IOException(`A pipeline cannot be set up in stage ${stage}`);
  }
}
