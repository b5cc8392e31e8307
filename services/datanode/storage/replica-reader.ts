import {
  ChecksumException,
  CRC_BYTES,
  chunkEnd,
  chunkStart,
  computeChecksums,
  lastCrc,
  verifyChecksums,
} from '../../../shared/hdfs/transfer/checksums.ts';
import type { Packet } from '../../../shared/hdfs/transfer/packet.ts';
import { slicePieces } from '../../../shared/util/buffers.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import { EMPTY_EXTENT, type Extent } from './label.ts';
import type { ReplicaFile, Span } from './replica-file.ts';

/**
 * The whole chunks of an extent that cover the range, as packets numbered from 0. A writer may be adding to
 * the file meanwhile. The packets are not verified.
 */
export async function* readPackets(
  file: ReplicaFile,
  extent: Extent,
  from: number,
  to: number,
): AsyncGenerator<Packet> {
  const end = Math.min(chunkEnd(file.checksum, to), extent.length);
  const readFrom = (offset: number): Promise<Span[]> | undefined =>
    offset < end ? mayReject(readPresent(file, offset, end)) : undefined;

  let seqno = 0;
  for (let reading = readFrom(chunkStart(file.checksum, from)); reading;) {
    const spans: Span[] = await reading;
    // The disk works on the next spans while these are sent.
    reading = readFrom(Math.max(...spans.map(spanEnd)));
    for (const span of spans) {
      const { offset, data } = span;
      const checksums =
        spanEnd(span) === extent.length ? withLastCrc(span.checksums, extent) : span.checksums;
      yield {
        offset,
        seqno: seqno++,
        last: false,
        sync: false,
        checksums,
        data: [data],
        dataLength: data.length,
      };
    }
  }
}

/** The extent's first bytes. Their last chunk is verified before it gets a new CRC, which would hide damage. */
export async function prefixOf(file: ReplicaFile, extent: Extent, length: number): Promise<Extent> {
  if (length === extent.length) return extent;
  if (length === 0) return EMPTY_EXTENT;
  for await (const packet of readPackets(file, extent, length - 1, length)) {
    verifyChecksums(file.checksum, packet);
    const chunk = slicePieces(packet.data, 0, length - packet.offset);
    if (length < extent.length) return { length, lastCrc: lastCrc(computeChecksums(file.checksum, chunk)) };
  }
  throw new RangeError(`A replica of ${extent.length} bytes has no prefix of ${length}`);
}

async function readPresent(file: ReplicaFile, start: number, end: number): Promise<Span[]> {
  const spans = await file.read(start, end);
  const last = spans.at(-1);
  const reached = last ? spanEnd(last) : start;
  if (last && (reached === end || reached === chunkStart(file.checksum, reached))) return spans;
  throw ChecksumException(`The replica's file ends at offset ${reached}, before ${end}`);
}

function spanEnd({ offset, data }: Span): number {
  return offset + data.length;
}

function withLastCrc(checksums: Buffer, { lastCrc }: Extent): Buffer {
  const copy = Buffer.from(checksums);
  if (copy.length > 0) copy.writeUInt32BE(lastCrc, copy.length - CRC_BYTES);
  return copy;
}
