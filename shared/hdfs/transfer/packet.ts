import type { StreamReader } from '../../host/stream-reader.ts';
import { type Checksum, PacketHeader } from '../../protocol/hdfs/transfer.ts';
import { totalLength } from '../../util/buffers.ts';
import { computeChecksums } from './checksums.ts';

export const HEARTBEAT_SEQNO = -1;
/** In an ack that reports a failure which belongs to no packet. */
export const UNKNOWN_SEQNO = -2;
export const MAX_PACKET_BYTES = 16 * 1024 * 1024;

// A packet starts with two lengths: that of its checksums and data plus this field's own four bytes,
// and that of its header.
const PAYLOAD_FIELD_BYTES = 4;
const PREFIX_BYTES = PAYLOAD_FIELD_BYTES + 2;

export type Packet = Readonly<{
  /** Where the data belongs in its block. */
  offset: number;
  seqno: number;
  /** Ends the block. Java accepts no data in such a packet. */
  last: boolean;
  /** Asks for the replica to be made durable before the ack. */
  sync: boolean;
  checksums: Buffer;
  /** In the pieces that it arrived in, so that passing it on takes no copy. */
  data: readonly Buffer[];
  dataLength: number;
}>;

export function dataPacket(
  checksum: Checksum,
  seqno: number,
  offset: number,
  data: readonly Buffer[],
): Packet {
  const checksums = computeChecksums(checksum, data);
  return { offset, seqno, last: false, sync: false, checksums, data, dataLength: totalLength(data) };
}

export function emptyPacket(seqno: number, offset: number): Packet {
  return { offset, seqno, last: false, sync: false, checksums: Buffer.alloc(0), data: [], dataLength: 0 };
}

export function lastPacket(seqno: number, blockLength: number): Packet {
  return { ...emptyPacket(seqno, blockLength), last: true };
}

export function heartbeatPacket(): Packet {
  return emptyPacket(HEARTBEAT_SEQNO, 0);
}

/** Everything before the data. */
export function encodePacketHead({ offset, seqno, last, sync, checksums, dataLength }: Packet): Buffer {
  // Some readers take the header's size as fixed, so `sync` is left out unless it is set.
  const header = PacketHeader.encode({ offset, seqno, last, dataLength, sync: sync || undefined });
  const prefix = Buffer.allocUnsafe(PREFIX_BYTES);
  prefix.writeUInt32BE(PAYLOAD_FIELD_BYTES + checksums.length + dataLength);
  prefix.writeUInt16BE(header.length, PAYLOAD_FIELD_BYTES);
  return Buffer.concat([prefix, header, checksums]);
}

export async function readPacket(reader: StreamReader): Promise<Packet> {
  const prefix = await reader.read(PREFIX_BYTES);
  const payloadLength = prefix.readUInt32BE() - PAYLOAD_FIELD_BYTES;
  if (payloadLength > MAX_PACKET_BYTES) {
    throw new Error(`A packet of ${payloadLength} bytes is over the limit of ${MAX_PACKET_BYTES}`);
  }
  const header = PacketHeader.decode(await reader.read(prefix.readUInt16BE(PAYLOAD_FIELD_BYTES)));
  const { offset, seqno, last, sync, dataLength } = header;
  if (offset < 0 || dataLength < 0 || dataLength > payloadLength) {
    throw new Error(`A packet of ${payloadLength} bytes claims ${dataLength} of data at offset ${offset}`);
  }
  const checksums = await reader.read(payloadLength - dataLength);
  return { offset, seqno, last, sync, checksums, data: await reader.readChunks(dataLength), dataLength };
}
