/** Collects the data of a block's next packet. It starts with a checksum chunk, or where an append did. */
export class PacketBuffer {
  #bytes = Buffer.alloc(0);
  #length = 0;
  #offset: number;
  readonly #packetBytes: number;

  constructor(
    packetBytes: number,
    private readonly chunkBytes: number,
    private readonly blockBytes: number,
    startOffset: number,
  ) {
    this.#offset = startOffset;
    this.#packetBytes = Math.max(packetBytes - (packetBytes % chunkBytes), chunkBytes);
  }

  /** How much of the block has been written, sent or not. */
  get end(): number {
    return this.#offset + this.#length;
  }

  get room(): number {
    // Apache's DataNodes refuse a packet that starts inside a chunk and goes beyond it.
    const intoChunk = this.#offset % this.chunkBytes;
    const capacity = intoChunk > 0 ? this.chunkBytes - intoChunk : this.#packetBytes;
    return Math.min(capacity - this.#length, this.blockBytes - this.end);
  }

  /** Copies as much as fits, and returns how much that was. */
  add(data: Uint8Array): number {
    const count = Math.min(data.length, this.room);
    const length = this.#length + count;
    if (length > this.#bytes.length) {
      // Growing by need keeps thousands of small files from taking a whole packet's memory each.
      const grown = Buffer.allocUnsafe(Math.min(2 * length, this.#packetBytes));
      this.#bytes.copy(grown, 0, 0, this.#length);
      this.#bytes = grown;
    }
    this.#bytes.set(data.subarray(0, count), this.#length);
    this.#length = length;
    return count;
  }

  /** A short last chunk also stays behind: once it has grown, it is sent again under a new checksum. */
  take(): { offset: number; data: Buffer } {
    const taken = { offset: this.#offset, data: this.#bytes.subarray(0, this.#length) };
    const wholeChunksBytes = Math.max(this.#length - (this.end % this.chunkBytes), 0);
    this.#bytes = this.#bytes.subarray(wholeChunksBytes);
    this.#offset += wholeChunksBytes;
    this.#length -= wholeChunksBytes;
    return taken;
  }
}
