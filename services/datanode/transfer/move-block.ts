// A move only ever adds a replica. The NameNode drops the old one, once it knows of the new.
import { Channel, Op } from '../../../shared/hdfs/transfer/channel.ts';
import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { every } from '../../../shared/host/time.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { CopyBlock, type ReplaceBlock } from '../../../shared/protocol/hdfs/moves.ts';
import { OperationResponse } from '../../../shared/protocol/hdfs/transfer.ts';
import type { DataNode } from '../context.ts';
import { blockName } from '../storage/replica.ts';
import { readPackets } from '../storage/replica-reader.ts';
import type { ReplicaWriter } from '../storage/replica-writer.ts';
import { accept, refuse } from './responses.ts';
import { withReplica } from './with-replica.ts';

const SIGN_OF_LIFE_MS = 30_000;

/** Op 83: takes over a replica from another node, or from one of this node's own volumes. */
export async function replaceBlock(node: DataNode, channel: Channel, request: ReplaceBlock): Promise<void> {
  const { header, source, storageType } = request;
  const { block, token } = header;
  const signs = every(node.host.clock, SIGN_OF_LIFE_MS, () => {
    channel.send(OperationResponse, { status: 'IN_PROGRESS' });
  });
  try {
    node.tokens.check(token, block.blockId, 'REPLACE');
    const volume = node.store.volumeWithRoom(storageType, block.numBytes);
    if (!volume)
      throw IOException(`${node.name} has no ${storageType} volume with room for ${blockName(block)}`);
    if (source.id.datanodeUuid === node.identity.uuid) {
      await withReplica(node, block, (replica, file) => node.store.move(replica, file, volume));
      await node.reporter.changed(block.blockId);
    } else {
      await fetchReplica(node, request);
    }
    accept(channel);
  } catch (error) {
    refuse(channel, error);
  } finally {
    signs.cancel();
  }
}

/** Op 84: sends a whole finalized replica to the node that is taking it over. */
export async function copyBlock(node: DataNode, channel: Channel, { header }: CopyBlock): Promise<void> {
  let accepted = false;
  try {
    node.tokens.check(header.token, header.block.blockId, 'COPY');
    await withReplica(node, header.block, async (replica, file) => {
      if (
        replica.label.state !== 'FINALIZED' ||
        replica.label.generationStamp !== header.block.generationStamp
      ) {
        throw IOException(`${replica} is not the finalized ${blockName(header.block)}`);
      }
      const extent = replica.stored;
      accept(channel, { readChecksumInfo: { checksum: file.checksum, chunkOffset: 0 } });
      accepted = true;
      let seqno = 0;
      for await (const packet of readPackets(file, extent, 0, extent.length)) {
        verifyChecksums(file.checksum, packet);
        await node.moveThrottle.take(packet.dataLength);
        if (!channel.sendPacket(packet)) await channel.drained();
        if (channel.closed) return;
        seqno++;
      }
      channel.sendPacket(lastPacket(seqno, extent.length));
    });
  } catch (error) {
    if (accepted) throw error;
    refuse(channel, error);
  }
}

async function fetchReplica(node: DataNode, request: ReplaceBlock): Promise<void> {
  const { host, settings, store, reporter } = node;
  const { header, source, storageType, replacedUuid } = request;
  const { block } = header;
  const channel = await Channel.open(host, source, settings.socketTimeoutMs);
  let writer: ReplicaWriter | undefined;
  try {
    channel.sendOp(Op.copyBlock, CopyBlock, { header });
    const checksum = (await channel.receiveSuccess()).readChecksumInfo?.checksum;
    if (!checksum) throw IOException(`The source of ${blockName(block)} named no checksum`);
    const { blockId, generationStamp } = block;
    writer = await store.create({ blockId, generationStamp, checksum, storageType, state: 'TEMPORARY' });
    await receiveAll(node, channel, writer);
    // A snapshot may know only the start of the block, so more than that is fine.
    if (writer.received.length < block.numBytes) {
      throw IOException(`${blockName(block)} came with ${writer.received.length} of ${block.numBytes} bytes`);
    }
    // Synced whatever the settings say, since a durable replica is about to go in its favour.
    await store.commit(writer, 'FINALIZED', writer.received, true);
    await reporter.replaced(blockId, replacedUuid);
  } finally {
    channel.destroy();
    if (writer) await store.release(writer);
  }
}

async function receiveAll(
  { moveThrottle }: DataNode,
  channel: Channel,
  writer: ReplicaWriter,
): Promise<void> {
  const { checksum } = writer.file;
  for (let packet = await channel.receivePacket(); !packet.last; packet = await channel.receivePacket()) {
    verifyChecksums(checksum, packet);
    writer.append(packet, checksum);
    await Promise.all([writer.flushed, moveThrottle.take(packet.dataLength)]);
  }
}
