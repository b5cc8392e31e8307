import { Writable } from 'node:stream';
import { invariant } from '../../util/errors.ts';
import type { FileWriter } from '../types.ts';

type Callback = (error?: Error | null) => void;

export class FileWriteStream extends Writable {
  #writer: FileWriter | undefined;

  constructor(private readonly open: () => Promise<FileWriter>) {
    super();
  }

  override _construct(done: Callback): void {
    this.open().then((writer) => {
      this.#writer = writer;
      done();
    }, done);
  }

  override _write(chunk: Buffer, _encoding: string, done: Callback): void {
    this.#opened.write(chunk).then(() => done(), done);
  }

  override _final(done: Callback): void {
    this.#opened.close().then(() => done(), done);
  }

  /** A stream that was cut short must not leave a file that looks complete. */
  override _destroy(error: Error | null, done: Callback): void {
    if (!this.writableFinished) this.#writer?.abort();
    done(error);
  }

  get #opened(): FileWriter {
    invariant(this.#writer, 'a stream was used before it was constructed');
    return this.#writer;
  }
}
