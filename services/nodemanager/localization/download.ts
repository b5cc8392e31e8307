import { posix } from 'node:path';
import type { Disk, DiskEntry } from '../../../shared/host/host.ts';
import { FileNotFoundException, IOException } from '../../../shared/protocol/exceptions.ts';
import type { LocalResource, Url } from '../../../shared/protocol/yarn/records.ts';
import { formatUrl } from '../../../shared/yarn/launch.ts';
import type { Source } from './sources.ts';

export type RemoteResource = Readonly<{
  url: Url;
  timestampMs: number;
  type: NonNullable<LocalResource['type']>;
  /** Which entries of a `PATTERN` jar to unpack. All, without it. */
  pattern?: RegExp;
  visibility: NonNullable<LocalResource['visibility']>;
}>;

export type LocalCopy = Readonly<{ path: string; downloadedBytes: number; diskBytes: number }>;

/** Containers share a copy, so they may run it but not change it. */
const SHARED_FILE_MODE = 0o555;
const OTHERS = { read: 0o004, enter: 0o001 } as const;

/** Copies a file or a whole folder into `folder`, under its own name. An archive becomes a folder of that name. */
export async function download(
  disk: Disk,
  source: Source,
  resource: RemoteResource,
  folder: string,
): Promise<LocalCopy> {
  const from = posix.resolve('/', resource.url.file);
  const entry = await checkedEntry(source, from, resource);
  const path = posix.join(folder, posix.basename(from));
  await disk.makeDirectory(folder);

  const format = resource.type !== 'FILE' && !entry.isDirectory ? archiveFormat(from) : undefined;
  const archive = `${path}.packed`;
  const downloadedBytes = await copy(disk, source, from, entry, format ? archive : path);
  if (format === undefined) return { path, downloadedBytes, diskBytes: downloadedBytes };

  // MapReduce's class path names both `job.jar/job.jar` and what was unpacked beside it.
  const keepsJar = resource.type === 'PATTERN' && /\.jar$/i.test(from);
  await disk.makeDirectory(path);
  const unpackedBytes = await disk.unpack(archive, format, path, keepsJar ? resource.pattern : undefined);
  await (keepsJar ? disk.rename(archive, posix.join(path, posix.basename(from))) : disk.remove(archive));
  return { path, downloadedBytes, diskBytes: unpackedBytes + (keepsJar ? downloadedBytes : 0) };
}

async function checkedEntry(source: Source, path: string, resource: RemoteResource): Promise<DiskEntry> {
  const url = formatUrl(resource.url);
  const entry = await source.stat(path);
  if (!entry) throw FileNotFoundException(`File does not exist: ${url}`);
  const modifiedMs = Math.floor(entry.modifiedMs);
  if (modifiedMs !== resource.timestampMs) {
    throw IOException(
      `Resource ${url} changed on src filesystem - expected: ${resource.timestampMs}, was: ${modifiedMs}`,
    );
  }
  if (resource.visibility === 'PUBLIC' && !(await isPublic(source, path, entry))) {
    throw IOException(
      `Resource ${url} is not publicly accessible and as such cannot be part of the public cache.`,
    );
  }
  return entry;
}

async function isPublic(source: Source, path: string, entry: DiskEntry): Promise<boolean> {
  if (!(entry.mode & OTHERS.read)) return false;
  for (let folder = entry.isDirectory ? path : posix.dirname(path); ; folder = posix.dirname(folder)) {
    const mode = (await source.stat(folder))?.mode ?? 0;
    if (!(mode & OTHERS.enter)) return false;
    if (folder === '/') return true;
  }
}

function archiveFormat(path: string): 'zip' | 'tar' | undefined {
  if (/\.(jar|zip)$/i.test(path)) return 'zip';
  return /\.(tar|tar\.gz|tgz)$/i.test(path) ? 'tar' : undefined;
}

/** Returns how many bytes it copied. */
async function copy(
  disk: Disk,
  source: Source,
  from: string,
  entry: DiskEntry | undefined,
  to: string,
): Promise<number> {
  let sizeBytes = 0;
  if (entry?.isDirectory) {
    await disk.makeDirectory(to);
    for (const name of await source.list(from)) {
      const child = posix.join(from, name);
      sizeBytes += await copy(disk, source, child, await source.stat(child), posix.join(to, name));
    }
    return sizeBytes;
  }
  const file = await disk.open(to, 'create');
  try {
    for await (const chunk of source.chunks(from)) {
      await file.write(sizeBytes, [chunk]);
      sizeBytes += chunk.length;
    }
  } finally {
    await file.close();
  }
  await disk.setMode(to, SHARED_FILE_MODE);
  return sizeBytes;
}
