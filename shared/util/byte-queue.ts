import { invariant } from './errors.ts';

/** Bytes as they arrive from a stream, taken out in other sizes. Copies only what spans two chunks. */
export class ByteQueue {
  #chunks: Buffer[] = [];
  #offset = 0;
  #length = 0;

  get length(): number {
    return this.#length;
  }

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  take(count: number): Buffer {
    invariant(count <= this.#length, 'took more bytes than are queued');
    const first = this.#chunks[0];
    if (first !== undefined && this.#offset + count <= first.length) return this.#takeFrom(first, count);
    return Buffer.concat(this.takeChunks(count), count);
  }

  /** Like `take`, but never copies. */
  takeChunks(count: number): Buffer[] {
    const parts: Buffer[] = [];
    for (let left = count; left > 0;) {
      const first = this.#chunks[0];
      invariant(first, 'took more bytes than are queued');
      const part = this.#takeFrom(first, Math.min(left, first.length - this.#offset));
      parts.push(part);
      left -= part.length;
    }
    return parts;
  }

  #takeFrom(first: Buffer, count: number): Buffer {
    const bytes = first.subarray(this.#offset, this.#offset + count);
    this.#offset += count;
    this.#length -= count;
    if (this.#offset === first.length) {
      this.#chunks.shift();
      this.#offset = 0;
    }
    return bytes;
  }
}
