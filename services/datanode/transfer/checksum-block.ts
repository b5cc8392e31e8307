import type { Channel } from '../../../shared/hdfs/transfer/channel.ts';
import { CRC_BYTES, checksumsLength } from '../../../shared/hdfs/transfer/checksums.ts';
import { CompositeCrc } from '../../../shared/hdfs/transfer/composite-crc.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import type { Checksum, ChecksumBlock } from '../../../shared/protocol/hdfs/transfer.ts';
import { digest } from '../../../shared/util/digest.ts';
import type { DataNode } from '../context.ts';
import type { Extent } from '../storage/label.ts';
import type { ReplicaFile } from '../storage/replica-file.ts';
import { prefixOf, readPackets } from '../storage/replica-reader.ts';
import { accept, refuse } from './responses.ts';
import { withReplica } from './with-replica.ts';

/** Op 85: sums up the stored CRCs of a replica's first `numBytes`. */
export async function checksumBlock(node: DataNode, channel: Channel, request: ChecksumBlock): Promise<void> {
  const { block, token } = request.header;
  const type = request.options?.type ?? 'MD5CRC';
  try {
    node.tokens.check(token, block.blockId, 'READ');
    if (block.numBytes < 0) throw IOException(`Cannot checksum ${block.numBytes} bytes`);
    await withReplica(node, block, async ({ acknowledged }, file) => {
      const extent = await prefixOf(file, acknowledged, Math.min(block.numBytes, acknowledged.length));
      const crcs = await readCrcs(file, extent);
      const blockChecksum = {
        bytesPerCrc: file.checksum.bytesPerChecksum,
        crcPerBlock: checksumsLength(file.checksum, acknowledged.length) / CRC_BYTES,
        checksum: type === 'MD5CRC' ? digest('md5', crcs) : compose(file.checksum, crcs, extent.length),
        crcType: file.checksum.type,
        options: { type },
      };
      accept(channel, { blockChecksum });
    });
  } catch (error) {
    refuse(channel, error);
  }
}

async function readCrcs(file: ReplicaFile, extent: Extent): Promise<Buffer> {
  const crcs = Buffer.alloc(checksumsLength(file.checksum, extent.length));
  let filled = 0;
  for await (const { checksums } of readPackets(file, extent, 0, extent.length)) {
    filled += checksums.copy(crcs, filled);
  }
  return crcs;
}

function compose({ type, bytesPerChecksum }: Checksum, crcs: Buffer, lengthBytes: number): Buffer {
  const composite = new CompositeCrc(type);
  for (let at = 0, left = lengthBytes; at < crcs.length; at += CRC_BYTES, left -= bytesPerChecksum) {
    composite.add(crcs.readInt32BE(at), Math.min(left, bytesPerChecksum));
  }
  return composite.toBytes();
}
