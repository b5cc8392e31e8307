import type { Random } from '../host.ts';
import { randomBelow } from '../random.ts';

/** A file's bytes, and what would be left of them after a power loss. */
export class FileContent {
  #bytes: Buffer = Buffer.alloc(0);
  #size = 0;
  /** The content at the last sync, kept only once it has been changed. */
  #synced: Buffer | undefined;

  get size(): number {
    return this.#size;
  }

  read(position: number, length: number): Buffer {
    return Buffer.from(this.#bytes.subarray(position, Math.min(position + length, this.#size)));
  }

  write(position: number, data: Buffer): void {
    if (data.length === 0) return;
    this.resize(Math.max(this.#size, position + data.length));
    data.copy(this.#bytes, position);
  }

  resize(size: number): void {
    this.#synced ??= this.read(0, this.#size);
    if (size > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.max(size, 2 * this.#size));
    else if (size < this.#size) this.#bytes.fill(0, size, this.#size);
    this.#size = size;
  }

  sync(): void {
    this.#synced = undefined;
  }

  /** Of the changes since the last sync there survive none, all, or those up to some byte. */
  losePower(random: Random): void {
    if (!this.#synced) return;
    const outcome = randomBelow(random, 3);
    if (outcome > 0) {
      const survivingBytes = outcome === 1 ? 0 : randomBelow(random, this.#size + 1);
      this.#bytes = Buffer.concat([this.read(0, survivingBytes), this.#synced.subarray(survivingBytes)]);
      this.#size = this.#bytes.length;
    }
    this.sync();
  }
}
