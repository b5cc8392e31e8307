import { createReadStream, createWriteStream } from 'node:fs';
import { lstat, mkdir, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createInflateRaw } from 'node:zlib';
import { extract, ReadEntry } from 'tar';
import yauzl, { type Entry, type ZipFile } from 'yauzl';

const DEFLATED = 8;
const CHUNK_BYTES = 1024 * 1024;

// Both libraries refuse an entry whose name leads out of the folder.
export const unpackers = { tar: untar, zip: unzip };

async function untar(archive: string, into: string): Promise<number> {
  let sizeBytes = 0;
  const links = new Map<string, string>();
  const complaints: string[] = [];
  await extract({
    file: archive,
    cwd: into,
    preserveOwner: false,
    // A packed Python environment links to the system's interpreter, which the library would refuse.
    // Links are made last instead, so that nothing is written through one.
    filter(path, entry) {
      sizeBytes += entry.size;
      if (!(entry instanceof ReadEntry) || entry.type !== 'SymbolicLink') return true;
      links.set(path, entry.linkpath ?? '');
      return false;
    },
    // With `strict`, it would reject at once and go on writing.
    onwarn: (_, message) => complaints.push(message),
  });
  if (complaints.length > 0) throw new Error(complaints[0]);
  for (const [path, target] of links) await linkInside(into, path, target);
  return sizeBytes;
}

async function linkInside(root: string, path: string, target: string): Promise<void> {
  const refusal = new Error(`The link ${path} would lie outside the archive's folder`);
  if (isAbsolute(path) || path.split('/').includes('..')) throw refusal;
  let folder = root;
  for (const name of dirname(path).split('/')) {
    folder = join(folder, name);
    await mkdir(folder, { recursive: true });
    if ((await lstat(folder)).isSymbolicLink()) throw refusal;
  }
  await symlink(target, join(root, path));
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
    const content = await contentOf(archive, zip, entry);
    // As in Hadoop, all that is localized can be executed.
    const file = createWriteStream(path, { mode: 0o755, highWaterMark: CHUNK_BYTES });
    await pipeline(content, file);
    if (file.bytesWritten !== entry.uncompressedSize) throw new Error(`${entry.fileName} is damaged`);
    sizeBytes += entry.uncompressedSize;
  }
  return sizeBytes;
}

/** yauzl moves 16 KiB in each trip to the thread pool, which is slow for the 400 MB of jars that Spark ships. */
async function contentOf(archive: string, zip: ZipFile, entry: Entry): Promise<Readable> {
  const isLarge = entry.compressionMethod === DEFLATED && entry.compressedSize > CHUNK_BYTES / 8;
  if (!isLarge || entry.isEncrypted()) return zip.openReadStreamPromise(entry);
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = createReadStream(archive, {
    start,
    end: start + entry.compressedSize - 1,
    highWaterMark: CHUNK_BYTES,
  });
  return packed.compose(createInflateRaw({ chunkSize: CHUNK_BYTES }));
}
