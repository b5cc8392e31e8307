import * as fs from 'node:fs/promises';
import { hasCode, systemError } from '../../util/errors.ts';
import type { Disk, DiskEntry, DiskFile } from '../disk.ts';

const OPEN_FLAGS = { read: 'r', create: 'w+', update: 'r+' } as const;

export function realDisk(durable: boolean): Disk {
  return {
    open: async (path, mode) => fileOf(await fs.open(path, OPEN_FLAGS[mode]), durable),
    readFile: (path) => fs.readFile(path),
    writeFile: (path, data) => fs.writeFile(path, data),
    makeDirectory: async (path) => void (await fs.mkdir(path, { recursive: true })),
    list: async (path) => (await fs.readdir(path)).sort(),
    stat,
    rename: (from, to) => fs.rename(from, to),
    remove: (path) => fs.rm(path, { recursive: true, force: true }),
    symlink: (target, path) => fs.symlink(target, path),
    setMode: (path, mode) => fs.chmod(path, mode),
    syncDirectory: durable ? syncDirectory : async () => {},
    unpack: async (archive, format, into) => (await import('./archives.ts')).unpackers[format](archive, into),
    async space(path) {
      const { bsize, blocks, bavail } = await fs.statfs(path);
      return { capacityBytes: blocks * bsize, freeBytes: bavail * bsize };
    },
  };
}

async function stat(path: string): Promise<DiskEntry | undefined> {
  try {
    const entry = await fs.stat(path);
    const modifiedMs = Math.floor(entry.mtimeMs);
    return { isDirectory: entry.isDirectory(), sizeBytes: entry.size, modifiedMs, mode: entry.mode & 0o7777 };
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}

async function syncDirectory(path: string): Promise<void> {
  const handle = await fs.open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

function fileOf(handle: fs.FileHandle, durable: boolean): DiskFile {
  return {
    async read(position, length) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    },
    async write(position, chunks) {
      const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
      if (length === 0) return;
      const { bytesWritten } = await handle.writev(chunks, position);
      // libuv goes on after a partial write, so a short count means that the disk refused the rest.
      if (bytesWritten < length) throw systemError('ENOSPC', `wrote only ${bytesWritten} of ${length} bytes`);
    },
    truncate: (sizeBytes) => handle.truncate(sizeBytes),
    sync: durable ? () => handle.datasync() : async () => {},
    close: () => handle.close(),
  };
}
