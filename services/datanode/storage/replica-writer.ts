import {
  checksumsLength,
  chunkStart,
  computeChecksums,
  lastCrc,
  verifyChecksums,
} from '../../../shared/hdfs/transfer/checksums.ts';
import type { Packet } from '../../../shared/hdfs/transfer/packet.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import type { Checksum } from '../../../shared/protocol/hdfs/transfer.ts';
import { slicePieces } from '../../../shared/util/buffers.ts';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import type { Extent } from './label.ts';
import type { Replica, Writer } from './replica.ts';
import type { ReplicaFile } from './replica-file.ts';

type Batch = Readonly<{ data: ByteQueue; checksums: Buffer[] }>;

/** Adds packets to a replica. Those that arrive during one disk write all go into the next. */
export class ReplicaWriter implements Writer {
  readonly #evicted = Promise.withResolvers<void>();
  #received: Extent;
  #batch: Batch | undefined;
  #flushed = Promise.resolve();
  #closed: Promise<void> | undefined;

  /** `partialChunk` is the replica's bytes after its last chunk boundary. */
  constructor(
    readonly replica: Replica,
    readonly file: ReplicaFile,
    private partialChunk: readonly Buffer[],
  ) {
    this.#received = replica.stored;
    replica.writer = this;
  }

  get received(): Extent {
    return this.#received;
  }

  get flushed(): Promise<void> {
    return this.#flushed;
  }

  /** Bytes that wait in memory for the disk. */
  get backlogBytes(): number {
    return this.#received.length - this.replica.stored.length;
  }

  /** Resolves if a recovery or a newer version takes the replica away. */
  get evicted(): Promise<void> {
    return this.#evicted.promise;
  }

  /** `checksum` is the kind that the packet has, which after an append need not be the replica's. */
  append(packet: Packet, checksum: Checksum): void {
    this.checkOpen();
    const start = this.#received.length;
    const end = packet.offset + packet.dataLength;
    if (packet.offset > start) {
      throw IOException(`A packet for offset ${packet.offset} came when the replica had ${start} bytes`);
    }
    if (packet.checksums.length !== checksumsLength(checksum, packet.dataLength)) {
      throw IOException(
        `${packet.checksums.length} bytes of checksums do not fit ${packet.dataLength} of data`,
      );
    }
    // Clients send bytes again: the partial chunk after a flush, and whole packets after a recovery.
    if (end <= start) return;
    const fresh = slicePieces(packet.data, start - packet.offset);
    const chunks = [...this.partialChunk, ...fresh];
    const checksums = this.#checksumsFor(chunks, packet, checksum);

    this.#enqueue(fresh, checksums);
    this.partialChunk = slicePieces(chunks, this.#chunkStart(end) - this.#chunkStart(start));
    this.#received = { length: end, lastCrc: lastCrc(checksums) };
  }

  acknowledge(extent: Extent): void {
    if (!this.#closed) this.replica.acknowledged = extent;
  }

  checkOpen(): void {
    if (this.#closed) throw IOException(`${this.replica} is no longer open to this writer`);
  }

  evict(): Promise<void> {
    this.#evicted.resolve();
    return this.close();
  }

  /** Never fails: whoever waits for `flushed` hears of a failed write. */
  close(): Promise<void> {
    this.#closed ??= this.#closeFile();
    return this.#closed;
  }

  async #closeFile(): Promise<void> {
    await Promise.allSettled([this.#flushed]);
    await Promise.allSettled([this.file.close()]);
    this.replica.writer = undefined;
  }

  #chunkStart(offset: number): number {
    return chunkStart(this.file.checksum, offset);
  }

  /** The checksums of `chunks`, which run from the replica's last chunk boundary to the packet's end. */
  #checksumsFor(chunks: readonly Buffer[], packet: Packet, checksum: Checksum): Buffer {
    const own = this.file.checksum;
    const sameKind = checksum.type === own.type && checksum.bytesPerChecksum === own.bytesPerChecksum;
    if (sameKind && packet.offset === this.#chunkStart(packet.offset)) {
      return packet.checksums.subarray(
        checksumsLength(own, this.#chunkStart(this.#received.length) - packet.offset),
      );
    }
    // New checksums over damaged data would hide the damage for good.
    verifyChecksums(checksum, packet);
    return computeChecksums(own, chunks);
  }

  #enqueue(data: readonly Buffer[], checksums: Buffer): void {
    const batch = this.#batch ?? this.#startBatch();
    // The first of the new checksums replaces that of a partial chunk.
    const superseded = checksumsLength(this.file.checksum, this.partialChunk.length > 0 ? 1 : 0);
    const previous = batch.checksums.pop();
    if (previous) batch.checksums.push(previous.subarray(0, previous.length - superseded));
    batch.checksums.push(checksums);
    for (const piece of data) batch.data.push(piece);
  }

  #startBatch(): Batch {
    const batch: Batch = { data: new ByteQueue(), checksums: [] };
    this.#batch = batch;
    this.#flushed = mayReject(this.#flushed.then(() => this.#write(batch)));
    return batch;
  }

  async #write({ data, checksums }: Batch): Promise<void> {
    const extent = this.#received;
    this.#batch = undefined;
    await this.file.append(this.replica.stored.length, data, Buffer.concat(checksums));
    this.replica.stored = extent;
  }
}
