// HDFS cuts a block into chunks of `bytesPerChecksum`, and keeps a big-endian CRC for each.
import { exceptionClass } from '../../protocol/exceptions.ts';
import type { Checksum } from '../../protocol/hdfs/transfer.ts';
import { totalLength } from '../../util/buffers.ts';
import { CRC32, CRC32C, type Crc, viewOf } from './crc.ts';

export const ChecksumException = exceptionClass('org.apache.hadoop.fs.ChecksumException');

export const CRC_BYTES = 4;
const CRCS: Partial<Record<Checksum['type'], Crc>> = { CHECKSUM_CRC32: CRC32, CHECKSUM_CRC32C: CRC32C };

/** How many bytes the checksums of this much data take. */
export function checksumsLength({ type, bytesPerChecksum }: Checksum, dataLength: number): number {
  return CRCS[type] ? Math.ceil(dataLength / bytesPerChecksum) * CRC_BYTES : 0;
}

/** Where the chunk that holds this offset starts. */
export function chunkStart({ bytesPerChecksum }: Checksum, offset: number): number {
  return offset - (offset % bytesPerChecksum);
}

/** The first chunk boundary at or after this offset. */
export function chunkEnd(checksum: Checksum, offset: number): number {
  return chunkStart(checksum, offset + checksum.bytesPerChecksum - 1);
}

/** The data may come in pieces of any sizes. The last chunk may be short. */
export function computeChecksums(checksum: Checksum, data: readonly Buffer[]): Buffer {
  const checksums = Buffer.allocUnsafe(checksumsLength(checksum, totalLength(data)));
  const algorithm = CRCS[checksum.type];
  if (algorithm === undefined) return checksums;

  const output = viewOf(checksums);
  let written = 0;
  let crc = 0;
  let room = checksum.bytesPerChecksum;
  for (const piece of data) {
    const input = viewOf(piece);
    for (let at = 0; at < piece.length;) {
      const taken = Math.min(room, piece.length - at);
      crc = algorithm.extend(crc, input, at, at + taken);
      output.setInt32(written, crc);
      at += taken;
      room -= taken;
      if (room === 0) {
        written += CRC_BYTES;
        crc = 0;
        room = checksum.bytesPerChecksum;
      }
    }
  }
  return checksums;
}

/** Throws `ChecksumException`, naming the first bad chunk. `offset` is where the data lies in its block. */
export function verifyChecksums(
  checksum: Checksum,
  { offset, data, checksums }: Readonly<{ offset: number; data: readonly Buffer[]; checksums: Buffer }>,
): void {
  const badChunk = findBadChunk(checksum, data, checksums);
  if (badChunk !== undefined) throw ChecksumException(`Checksum error at offset ${offset + badChunk}`);
}

/** Where in the data the first chunk starts that does not fit its checksum. */
export function findBadChunk(
  checksum: Checksum,
  data: readonly Buffer[],
  checksums: Buffer,
): number | undefined {
  const actual = computeChecksums(checksum, data);
  if (actual.equals(checksums)) return undefined;
  const firstWrongByte = actual.findIndex((byte, index) => byte !== checksums[index]);
  return Math.floor(Math.max(firstWrongByte, 0) / CRC_BYTES) * checksum.bytesPerChecksum;
}

/** How much of a chunk this CRC was computed over: 0 if it fits no prefix. */
export function checkedPrefixLength(checksum: Checksum, chunk: Buffer, expectedCrc: number): number {
  const algorithm = CRCS[checksum.type];
  if (algorithm === undefined) return chunk.length;
  const input = viewOf(chunk);
  let longest = 0;
  for (let length = 1, crc = 0; length <= chunk.length; length++) {
    crc = algorithm.extend(crc, input, length - 1, length);
    if (crc >>> 0 === expectedCrc) longest = length;
  }
  return longest;
}

/** The CRC of the last chunk, or 0 where there is none. */
export function lastCrc(checksums: Buffer): number {
  return checksums.length === 0 ? 0 : checksums.readUInt32BE(checksums.length - CRC_BYTES);
}
