import { closeSync, fsync, openSync, renameSync } from 'node:fs';
import * as fs from 'node:fs/promises';
import { promisify } from 'node:util';
import { hasCode } from '../../util/errors.ts';
import type { Disk, DiskEntry } from '../disk.ts';
import { RealFile } from './file.ts';

const OPEN_FLAGS = { read: 'r', create: 'w+', update: 'r+' } as const;

/** Opening and renaming, which every replica needs, are done in place: a trip to the thread pool costs more. */
export function realDisk(durable: boolean): Disk {
  return {
    open: async (path, mode) => new RealFile(openSync(path, OPEN_FLAGS[mode]), durable),
    readFile: (path) => fs.readFile(path),
    writeFile: (path, data) => fs.writeFile(path, data),
    makeDirectory: async (path) => void (await fs.mkdir(path, { recursive: true })),
    list: async (path) => (await fs.readdir(path)).sort(),
    stat,
    rename: async (from, to) => renameSync(from, to),
    remove: (path) => fs.rm(path, { recursive: true, force: true }),
    symlink: (target, path) => fs.symlink(target, path),
    setMode: (path, mode) => fs.chmod(path, mode),
    syncDirectory: durable ? syncDirectory : async () => {},
    unpack: async (archive, format, into, only) =>
      (await import('./archives.ts')).unpackers[format](archive, into, only),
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
  const descriptor = openSync(path, 'r');
  await promisify(fsync)(descriptor).finally(() => closeSync(descriptor));
}
