import type { IncomingMessage } from 'node:http';

const LINE_FEED = 0x0a;

/**
 * Percent-encodes what is not ASCII in the request lines of one connection. Hadoop's webhdfs:// client sends
 * paths as plain UTF-8, which Jetty accepts and Node's parser does not.
 */
export class RequestLines {
  /** The last request whose head has been parsed. */
  latest: IncomingMessage | undefined;
  #isInLine = true;

  /** Unless the parser has seen all earlier chunks, this one might be part of a body, which must stay as it is. */
  escape(chunk: Buffer, parserIsUpToDate: boolean): Buffer {
    if (parserIsUpToDate && this.latest?.complete) {
      this.latest = undefined;
      this.#isInLine = true;
    }
    if (!this.#isInLine) return chunk;

    const lineEnd = chunk.indexOf(LINE_FEED);
    this.#isInLine = lineEnd < 0;
    const line = chunk.toString('latin1', 0, this.#isInLine ? chunk.length : lineEnd);
    const escaped = line.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
    return escaped === line ? chunk : Buffer.concat([Buffer.from(escaped), chunk.subarray(line.length)]);
  }
}
