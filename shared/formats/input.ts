import { ByteQueue } from '../util/byte-queue.ts';

export type Content = AsyncIterable<Buffer>;

/** Reads a file's content in the units of Java's DataInput and Hadoop's WritableUtils. */
export class Input {
  readonly #queue = new ByteQueue();
  readonly #pieces: AsyncIterator<Buffer> | Iterator<Buffer>;

  constructor(content: Content | Buffer) {
    this.#pieces = Buffer.isBuffer(content) ? [content].values() : content[Symbol.asyncIterator]();
  }

  async isAtEnd(): Promise<boolean> {
    return !(await this.#holds(1));
  }

  /** Gives fewer bytes at the end. */
  async peek(count: number): Promise<Buffer> {
    await this.#holds(count);
    const queued = this.#queue.take(this.#queue.length);
    this.#queue.push(queued);
    return queued.subarray(0, count);
  }

  async bytes(count: number): Promise<Buffer> {
    if (count < 0 || !(await this.#holds(count))) throw new Error('The file is damaged or cut short');
    return this.#queue.take(count);
  }

  async int(): Promise<number> {
    return (await this.bytes(4)).readInt32BE();
  }

  /** The first byte is a small number itself, or tells the sign and how many bytes follow. */
  async varLong(): Promise<bigint> {
    const first = (await this.bytes(1)).readInt8();
    if (first >= -112) return BigInt(first);
    const isNegative = first < -120;
    const magnitude = BigInt(`0x${(await this.bytes((isNegative ? -120 : -112) - first)).toString('hex')}`);
    return isNegative ? ~magnitude : magnitude;
  }

  /** Bytes that follow their count. */
  async counted(): Promise<Buffer> {
    return this.bytes(Number(await this.varLong()));
  }

  /** Like `bytes`, for more than should be held at once. */
  async *pieces(count: number): Content {
    for (let left = count; left > 0;) {
      await this.#holds(1);
      const piece = await this.bytes(Math.min(left, this.#queue.length || 1));
      left -= piece.length;
      yield piece;
    }
  }

  async *rest(): Content {
    while (await this.#holds(1)) yield* this.#queue.takeChunks(this.#queue.length);
  }

  async close(): Promise<void> {
    await this.#pieces.return?.();
  }

  async #holds(count: number): Promise<boolean> {
    while (this.#queue.length < count) {
      const next = await this.#pieces.next();
      if (next.done) return false;
      this.#queue.push(next.value);
    }
    return true;
  }
}
