import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { totalLength } from '../../util/buffers.ts';
import { systemError } from '../../util/errors.ts';
import type { DiskFile } from '../disk.ts';

/** Copying this much to the page cache costs less than handing it to another thread. */
const INLINE_WRITE_BYTES = 32 * 1024;

const read = promisify(fs.read);
const writev = promisify(fs.writev);
const truncate = promisify(fs.ftruncate);
const datasync = promisify(fs.fdatasync);

/** An open file. Unlike Node's `FileHandle`, it keeps calls that take microseconds off the thread pool. */
export class RealFile implements DiskFile {
  readonly #inFlight = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  constructor(
    private readonly descriptor: number,
    private readonly durable: boolean,
  ) {}

  async read(position: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    const { bytesRead } = await this.#inPool((fd) => read(fd, buffer, 0, length, position));
    return buffer.subarray(0, bytesRead);
  }

  readNow(position: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, fs.readSync(this.#openDescriptor(), buffer, 0, length, position));
  }

  async write(position: number, chunks: readonly Buffer[]): Promise<void> {
    const length = totalLength(chunks);
    if (length === 0) return;
    const written =
      length <= INLINE_WRITE_BYTES
        ? fs.writevSync(this.#openDescriptor(), chunks, position)
        : (await this.#inPool((fd) => writev(fd, chunks, position))).bytesWritten;
    // libuv goes on after a partial write, so a short count means that the disk refused the rest.
    if (written < length) throw systemError('ENOSPC', `wrote only ${written} of ${length} bytes`);
  }

  truncate(sizeBytes: number): Promise<void> {
    return this.#inPool((fd) => truncate(fd, sizeBytes));
  }

  async sync(): Promise<void> {
    if (this.durable) await this.#inPool(datasync);
  }

  /** Waits for calls in flight, since the descriptor's number may go to another file at once. */
  close(): Promise<void> {
    this.#closed ??= Promise.allSettled(this.#inFlight).then(() => fs.closeSync(this.descriptor));
    return this.#closed;
  }

  #openDescriptor(): number {
    if (this.#closed) throw systemError('EBADF', 'the file is closed');
    return this.descriptor;
  }

  async #inPool<T>(call: (descriptor: number) => Promise<T>): Promise<T> {
    const result = call(this.#openDescriptor());
    this.#inFlight.add(result);
    try {
      return await result;
    } finally {
      this.#inFlight.delete(result);
    }
  }
}
