import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createInflateRaw } from 'node:zlib';
import { extract, type ReadEntry } from 'tar';
import yauzl, { type Entry, type ZipFile } from 'yauzl';

const DEFLATED = 8;
const CHUNK_BYTES = 1024 * 1024;

// Both libraries refuse an entry whose name leads out of the folder.
export const unpackers = { tar: untar, zip: unzip };

async function untar(archive: string, into: string): Promise<number> {
  let sizeBytes = 0;
  const onReadEntry = ({ size }: ReadEntry): void => {
    sizeBytes += size;
  };
  await extract({ file: archive, cwd: into, strict: true, preserveOwner: false, onReadEntry });
  return sizeBytes;
}

async function unzip(archive: string, into: string, only?: RegExp): Promise<number> {
  let sizeBytes = 0;
  const zip = await yauzl.openPromise(archive);
  for await (const entry of zip.eachEntry()) {
    if (only && !only.test(entry.fileName)) continue;
    if (entry.fileName.endsWith('/')) {
      await mkdir(join(into, entry.fileName), { recursive: true });
      continue;
    }
    const path = join(into, entry.fileName);
    await mkdir(dirname(path), { recursive: true });
    const streams = await streamsOf(archive, zip, entry);
    // As in Hadoop, all that is localized can be executed.
    const file = createWriteStream(path, { mode: 0o755, highWaterMark: CHUNK_BYTES });
    await pipeline([...streams, file]);
    if (file.bytesWritten !== entry.uncompressedSize) throw new Error(`${entry.fileName} is damaged`);
    sizeBytes += entry.uncompressedSize;
  }
  return sizeBytes;
}

/** yauzl moves 16 KiB in each trip to the thread pool, which is slow for the 400 MB of jars that Spark ships. */
async function streamsOf(archive: string, zip: ZipFile, entry: Entry): Promise<Readable[]> {
  const isLarge = entry.compressionMethod === DEFLATED && entry.compressedSize > CHUNK_BYTES / 8;
  if (!isLarge || entry.isEncrypted()) return [await zip.openReadStreamPromise(entry)];
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  return [
    createReadStream(archive, { start, end: start + entry.compressedSize - 1, highWaterMark: CHUNK_BYTES }),
    createInflateRaw({ chunkSize: CHUNK_BYTES }),
  ];
}
