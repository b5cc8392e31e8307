// Lines of UTF-8 text as Hadoop reads them: ended by LF, CR or CRLF, after an optional byte order mark.
import type { FileReader } from '../../../shared/hdfs/index.ts';

const LF = 0x0a;
const CR = 0x0d;
const BYTE_ORDER_MARK = '\ufeff';
const FIRST_PROBE_BYTES = 1024;
const MAX_PROBE_BYTES = 1024 * 1024;

/** Neighbouring splits move the edge between them to the same line break, so each line is read once. */
export async function* readLines(file: FileReader, start: number, end: number): AsyncIterable<string[]> {
  const [from, to] = await Promise.all([
    start === 0 ? 0 : nextLineStart(file, start),
    nextLineStart(file, end),
  ]);
  if (from >= to) return;
  let atFileStart = from === 0;
  for await (const bytes of wholeLines(file.chunks(from, to))) {
    const text = bytes.toString();
    yield splitLines(atFileStart && text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text);
    atFileStart = false;
  }
}

/** The offset after the first line break that ends at `position` or later. */
async function nextLineStart(file: FileReader, position: number): Promise<number> {
  let probeBytes = FIRST_PROBE_BYTES;
  for (let offset = position; offset < file.length; ) {
    // The extra byte shows whether a last CR is half of a CRLF.
    const bytes = await file.read(offset, probeBytes + 1);
    const index = bytes.subarray(0, probeBytes).findIndex((byte) => byte === LF || byte === CR);
    if (index >= 0) return offset + index + (bytes[index] === CR && bytes[index + 1] === LF ? 2 : 1);
    offset += probeBytes;
    probeBytes = Math.min(probeBytes * 4, MAX_PROBE_BYTES);
  }
  return file.length;
}

/** Cuts the bytes anew, only between lines, and so never inside a character. */
async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let unfinished: Buffer[] = [];
  for await (const chunk of chunks) {
    // A CR at the very end may yet be followed by its LF.
    const cut = chunk.lastIndexOf(LF) + 1 || chunk.subarray(0, -1).lastIndexOf(CR) + 1;
    if (cut > 0) {
      yield Buffer.concat([...unfinished, chunk.subarray(0, cut)]);
      unfinished = [];
    }
    if (cut < chunk.length) unfinished.push(chunk.subarray(cut));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

function splitLines(text: string): string[] {
  const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
