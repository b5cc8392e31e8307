import { checksumsLength, chunkEnd, chunkStart } from '../../../shared/hdfs/transfer/checksums.ts';
import type { DiskFile } from '../../../shared/host/host.ts';
import type { Checksum } from '../../../shared/protocol/hdfs/transfer.ts';
import type { ByteQueue } from '../../../shared/util/byte-queue.ts';

const SEGMENT_DATA_BYTES = 64 * 1024;
const SEGMENTS_PER_READ = 16;

/** Bytes of a block from a chunk boundary on, with their checksums. */
export type Span = Readonly<{ offset: number; data: Buffer; checksums: Buffer }>;

/**
 * A replica's data and checksums in one file, so that a small block costs one creation, one write and one
 * sync. The file is a run of segments, each about a packet in size: room for its checksums, then its data.
 */
export class ReplicaFile {
  readonly #dataPerSegment: number;
  readonly #checksumsPerSegment: number;

  constructor(
    private readonly file: DiskFile,
    readonly checksum: Checksum,
  ) {
    this.#dataPerSegment = chunkEnd(checksum, SEGMENT_DATA_BYTES);
    this.#checksumsPerSegment = checksumsLength(checksum, this.#dataPerSegment);
  }

  /** Adds to a replica of length `start`. The first checksum is that of the whole chunk in which `start` lies. */
  async append(start: number, data: ByteQueue, checksums: Buffer): Promise<void> {
    const checksumsBefore = checksumsLength(this.checksum, chunkStart(this.checksum, start));
    const checksumsAt = (offset: number): Buffer =>
      checksums.subarray(checksumsLength(this.checksum, offset) - checksumsBefore);

    const roomLeft = this.#segmentEnd(start - 1) - start;
    const pieces = data.takeChunks(Math.min(roomLeft, data.length));
    for (let offset = start + roomLeft; data.length > 0; offset += this.#dataPerSegment) {
      // `concat` cuts these to the segment's room, or fills it up with zeros.
      pieces.push(Buffer.concat([checksumsAt(offset)], this.#checksumsPerSegment));
      for (const piece of data.takeChunks(Math.min(this.#dataPerSegment, data.length))) pieces.push(piece);
    }
    await this.file.write(this.#sizeAt(start), pieces);
    if (roomLeft === 0) return;

    // This comes second because it may overwrite the CRC of a partial chunk. After a crash in between,
    // the old CRC still vouches for the bytes that were acknowledged.
    const ownLength = checksums.length - checksumsAt(start + roomLeft).length;
    await this.file.write(this.#checksumPosition(start), [checksums.subarray(0, ownLength)]);
  }

  /** From a chunk boundary towards `end`, as far as one disk read goes. Empty at the end of the file. */
  async read(start: number, end: number): Promise<Span[]> {
    const stop = Math.min(end, this.#segmentEnd(start) + (SEGMENTS_PER_READ - 1) * this.#dataPerSegment);
    const first = this.#checksumPosition(start);
    const bytes = await this.file.read(first, this.#sizeAt(stop) - first);

    const spans: Span[] = [];
    for (let offset = start; offset < stop; offset = this.#segmentEnd(offset)) {
      const dataEnd = this.#sizeAt(Math.min(stop, this.#segmentEnd(offset)));
      const data = bytes.subarray(this.#dataPosition(offset) - first, dataEnd - first);
      if (data.length === 0) break;
      const at = this.#checksumPosition(offset) - first;
      spans.push({
        offset,
        data,
        checksums: bytes.subarray(at, at + checksumsLength(this.checksum, data.length)),
      });
    }
    return spans;
  }

  truncate(length: number): Promise<void> {
    return this.file.truncate(this.#sizeAt(length));
  }

  sync(): Promise<void> {
    return this.file.sync();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  #segmentIndex(offset: number): number {
    return Math.floor(offset / this.#dataPerSegment);
  }

  #segmentEnd(offset: number): number {
    return (this.#segmentIndex(offset) + 1) * this.#dataPerSegment;
  }

  #dataPosition(offset: number): number {
    return offset + (this.#segmentIndex(offset) + 1) * this.#checksumsPerSegment;
  }

  #checksumPosition(offset: number): number {
    const segmentPosition = this.#segmentIndex(offset) * (this.#checksumsPerSegment + this.#dataPerSegment);
    const chunksBefore = chunkStart(this.checksum, offset % this.#dataPerSegment);
    return segmentPosition + checksumsLength(this.checksum, chunksBefore);
  }

  /** The size of the file of a replica of this length. */
  #sizeAt(length: number): number {
    return this.#dataPosition(length - 1) + 1;
  }
}
