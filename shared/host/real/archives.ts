import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { extract, type ReadEntry } from 'tar';
import yauzl from 'yauzl';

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
    // As in Hadoop, all that is localized can be executed.
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { mode: 0o755 }));
    sizeBytes += entry.uncompressedSize;
  }
  return sizeBytes;
}
