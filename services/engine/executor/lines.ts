// Lines as Hadoop reads them: ended by LF, CR or CRLF.
import type { FileReader } from '../../../shared/hdfs/index.ts';
import { decodeFileStart, tooLong } from './text.ts';

const LF = 0x0a;
const CR = 0x0d;
const FIRST_PROBE_BYTES = 1024;
const MAX_PROBE_BYTES = 1024 * 1024;
/** What operators make of a batch this small is garbage before the collector has to move it. */
const BATCH_BYTES = 64 * 1024;

/** Neighbouring splits move the edge between them to the same line break, so each line is read once. */
export async function* readLines(
  file: FileReader,
  start: number,
  end: number,
  maxLineBytes: number,
): AsyncIterable<string[]> {
  const from = start === 0 ? 0 : await nextLineStart(file, start, end + 1);
  if (from > end) return;
  const to = await nextLineStart(file, end, end + maxLineBytes + 2);
  yield* linesOf(file.chunks(from, to), { atFileStart: from === 0, maxLineBytes });
}

export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  { atFileStart, maxLineBytes }: Readonly<{ atFileStart: boolean; maxLineBytes: number }>,
): AsyncIterable<string[]> {
  let isStart = atFileStart;
  for await (const bytes of wholeLines(chunks, maxLineBytes)) {
    yield splitLines(isStart ? decodeFileStart(bytes) : bytes.toString());
    isStart = false;
  }
}

/** The offset after the first line break that ends at `position` or later. The search gives up at `limit`. */
async function nextLineStart(file: FileReader, position: number, limit: number): Promise<number> {
  const stop = Math.min(limit, file.length);
  let probeBytes = FIRST_PROBE_BYTES;
  for (let offset = position; offset < stop;) {
    // The extra byte shows whether a last CR is half of a CRLF.
    const bytes = await file.read(offset, probeBytes + 1);
    const index = firstBreakIn(bytes);
    if (index < probeBytes) return offset + index + (bytes[index] === CR && bytes[index + 1] === LF ? 2 : 1);
    offset += probeBytes;
    probeBytes = Math.min(probeBytes * 4, MAX_PROBE_BYTES);
  }
  return stop;
}

/** Cuts the bytes anew, only between lines, and so never inside a character. */
async function* wholeLines(chunks: AsyncIterable<Buffer>, maxLineBytes: number): AsyncIterable<Buffer> {
  const unfinished: Buffer[] = [];
  let lineBytes = 0;
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += BATCH_BYTES) {
      const piece = chunk.subarray(offset, offset + BATCH_BYTES);
      // A CR at the very end may yet be followed by its LF.
      const cut = piece.lastIndexOf(LF) + 1 || piece.subarray(0, -1).lastIndexOf(CR) + 1;
      lineBytes += Math.min(firstBreakIn(piece), piece.length);
      if (lineBytes > maxLineBytes) throw tooLong('A line', maxLineBytes);
      if (cut > 0) {
        yield Buffer.concat([...unfinished.splice(0), piece.subarray(0, cut)]);
        lineBytes = piece.length - cut;
      }
      if (cut < piece.length) unfinished.push(piece.subarray(cut));
    }
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished.splice(0));
}

/** Infinite if there is none. */
function firstBreakIn(bytes: Buffer): number {
  return Math.min(...[LF, CR].map((byte) => bytes.indexOf(byte)).filter((index) => index >= 0));
}

function splitLines(text: string): string[] {
  const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
