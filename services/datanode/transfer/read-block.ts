import { type Channel, WRITE_TIMEOUT_MS } from '../../../shared/hdfs/transfer/channel.ts';
import { chunkStart } from '../../../shared/hdfs/transfer/checksums.ts';
import { lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { ClientReadStatus, type ReadBlock } from '../../../shared/protocol/hdfs/transfer.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import type { DataNode } from '../context.ts';
import type { Extent } from '../storage/label.ts';
import type { Replica } from '../storage/replica.ts';
import { readPackets } from '../storage/replica-reader.ts';
import { accept, refuse } from './responses.ts';
import { withReplica } from './with-replica.ts';

/** Op 81: sends a range of a replica, which may still be growing. The client verifies it. */
export async function readBlock(node: DataNode, channel: Channel, request: ReadBlock): Promise<void> {
  const { block, token } = request.header.base;
  let accepted = false;
  try {
    node.tokens.check(token, block.blockId, 'READ');
    await withReplica(node, block, async (replica, file) => {
      const { extent, end } = await resolveRange(replica, request);
      const { checksum } = file;
      let position = chunkStart(checksum, request.offset);
      let seqno = 0;
      accept(channel, { readChecksumInfo: { checksum, chunkOffset: position } });
      accepted = true;

      for await (const packet of readPackets(file, extent, position, end)) {
        if (!channel.sendPacket(packet)) await channel.drained();
        if (channel.closed) return;
        position += packet.dataLength;
        seqno++;
      }
      channel.sendPacket(lastPacket(seqno, position));
    });
  } catch (error) {
    if (accepted) throw error;
    return refuse(channel, error);
  }
  // The status comes only when the client has worked through what is still on its way.
  channel.setTimeoutMs(WRITE_TIMEOUT_MS);
  await channel.receive(ClientReadStatus);
}

async function resolveRange(
  replica: Replica,
  { offset, length }: ReadBlock,
): Promise<{ extent: Extent; end: number }> {
  // A node further down the pipeline may have told the reader of bytes that are not in our file just yet.
  if (offset + length > replica.stored.length) await replica.writer?.flushed;
  const extent = replica.stored;
  const end = length < 0 || length === LONG_MAX ? extent.length : offset + length;
  if (offset < 0 || offset > end || end > extent.length) {
    throw IOException(`Offset ${offset} and length ${length} don't match ${replica}`);
  }
  return { extent, end };
}
