import type { Writable } from 'node:stream';

const FLUSH_AT_CHARS = 64 * 1024;

/** Standard output and standard error. Lines are written in batches, but never out of order. */
export class Output {
  #pending = '';

  constructor(
    private readonly stdout: Writable,
    private readonly stderr: Writable,
  ) {
    // A reader such as `head` may leave early. As in FsShell, only `write` takes that for a failure.
    stdout.on('error', () => {});
  }

  print(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length >= FLUSH_AT_CHARS) this.flush();
  }

  /** Resolves when the reader has room for more. */
  write(bytes: Buffer): Promise<void> {
    this.flush();
    return new Promise((resolve, reject) => {
      this.stdout.write(bytes, (error) =>
        error ? reject(new Error('Unable to write to output stream.')) : resolve(),
      );
    });
  }

  /** To standard error, as it is. */
  warn(text: string): void {
    this.flush();
    this.stderr.write(text);
  }

  flush(): void {
    if (this.#pending !== '') this.stdout.write(this.#pending);
    this.#pending = '';
  }
}
