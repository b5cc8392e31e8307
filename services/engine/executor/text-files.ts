// Reads text from HDFS, unpacked as a file's name says. Whatever goes wrong, the error names the file.
import { codecOfFile } from '../../../shared/formats/codecs.ts';
import type { FileReader, HdfsClient } from '../../../shared/hdfs/index.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Batches, Split } from '../plan.ts';
import { linesOf, readLines } from './lines.ts';
import { decodeFileStart, tooLong } from './text.ts';

export async function* readSplit(
  hdfs: HdfsClient,
  { path, start, end }: Split,
  maxLineBytes: number,
): Batches {
  const file = await hdfs.open(path);
  try {
    yield* codecOfFile(path)
      ? linesOf(contentOf(file, path), { atFileStart: true, maxLineBytes })
      : readLines(file, start, end, maxLineBytes);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export async function* readWholeTexts(hdfs: HdfsClient, paths: readonly string[], maxBytes: number): Batches {
  for (const path of paths) {
    const text = await wholeText(contentOf(await hdfs.open(path), path), maxBytes).catch((error) => {
      throw unreadable(path, error);
    });
    yield [[hdfs.qualify(path), text]];
  }
}

async function wholeText(content: AsyncIterable<Buffer>, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of content) {
    sizeBytes += chunk.length;
    if (sizeBytes > maxBytes) throw tooLong('Its text', maxBytes);
    chunks.push(chunk);
  }
  return decodeFileStart(Buffer.concat(chunks.splice(0)));
}

/** A file without any bytes is empty, whatever its name. */
function contentOf(file: FileReader, path: string): AsyncIterable<Buffer> {
  const codec = codecOfFile(path);
  return codec && file.length > 0 ? codec(file.chunks()) : file.chunks();
}

function unreadable(path: string, cause: unknown): Error {
  return new Error(`Cannot read ${path}: ${asError(cause).message}`, { cause });
}
