import type { Writable } from 'node:stream';

const FLUSH_AT_CHARS = 64 * 1024;
const ERASE_LINE = '\r\x1b[K';

export class OutputClosed extends Error {}

export interface Printer {
  print(line: string, ending?: string): void;
  /** To standard error, as it is. */
  warn(text: string): void;
}

/** Standard output and standard error. Lines are written in batches, but never out of order. */
export class Output implements Printer {
  /** Whether standard error is one. */
  readonly isTerminal: boolean;
  #pending = '';
  #showsStatus = false;

  constructor(
    private readonly stdout: Writable,
    private readonly stderr: Writable & { isTTY?: boolean; columns?: number },
  ) {
    this.isTerminal = stderr.isTTY ?? false;
    // A reader such as `head` may leave early. As in FsShell, only `writeAll` takes that for a failure.
    stdout.on('error', () => {});
  }

  print(line: string, ending = '\n'): void {
    this.#pending += line + ending;
    if (this.#pending.length >= FLUSH_AT_CHARS) this.flush();
  }

  /** Goes no faster than the reader. */
  async writeAll(content: AsyncIterable<Buffer>): Promise<void> {
    this.flush();
    for await (const bytes of content) {
      const error = await new Promise((resolve) => this.stdout.write(bytes, resolve));
      if (error) throw new OutputClosed('Unable to write to output stream.');
    }
  }

  warn(text: string): void {
    this.flush();
    this.stderr.write(text);
  }

  /** A line on the terminal that the next output replaces. */
  showStatus(line: string): void {
    // A line that wraps could not be erased.
    this.stderr.write(ERASE_LINE + line.slice(0, (this.stderr.columns || 80) - 1));
    this.#showsStatus = true;
  }

  flush(): void {
    if (this.#showsStatus) this.stderr.write(ERASE_LINE);
    this.#showsStatus = false;
    if (this.#pending !== '') this.stdout.write(this.#pending);
    this.#pending = '';
  }
}

/** Keeps what one of several concurrent tasks prints until its turn comes. */
export class Transcript implements Printer {
  readonly #calls: ((printer: Printer) => void)[] = [];

  print(line: string, ending?: string): void {
    this.#calls.push((printer) => printer.print(line, ending));
  }

  warn(text: string): void {
    this.#calls.push((printer) => printer.warn(text));
  }

  replay(printer: Printer): void {
    for (const call of this.#calls) call(printer);
  }
}
