import { Readable, type Writable } from 'node:stream';
import { HdfsClient } from '../client.ts';
import type { AppendOptions, CreateOptions, OpenOptions } from '../types.ts';
import { FileWriteStream } from './write-stream.ts';

export type ReadStreamOptions = OpenOptions &
  Readonly<{
    start?: number;
    /** The last byte to read, as in Node's `createReadStream`. */
    end?: number;
  }>;

/** HdfsClient with Node streams. As with Node's own files, a failure to open is the stream's `error`. */
export class Hdfs extends HdfsClient {
  createReadStream(path: string, options: ReadStreamOptions = {}): Readable {
    return Readable.from(this.#chunks(path, options), { objectMode: false });
  }

  /** The file is whole and stored when the stream emits `finish`. */
  createWriteStream(path: string, options?: CreateOptions): Writable {
    return new FileWriteStream(() => this.create(path, options));
  }

  /** Adds to the end of an existing file. */
  createAppendStream(path: string, options?: AppendOptions): Writable {
    return new FileWriteStream(() => this.append(path, options));
  }

  async *#chunks(path: string, options: ReadStreamOptions): AsyncIterable<Buffer> {
    const { start, end = Number.POSITIVE_INFINITY, ...openOptions } = options;
    yield* (await this.open(path, openOptions)).chunks(start, end + 1);
  }
}
