import type { Disk, DiskFile, Host, KeyValueStore } from '../../../shared/host/host.ts';
import { totalLength } from '../../../shared/util/buffers.ts';
import { systemError } from '../../../shared/util/errors.ts';
import type { DiskCondition } from './conditions.ts';

export interface DiskWatch {
  condition(): DiskCondition | undefined;
  /** A promise holds the write back. */
  willWrite(path: string, sizeBytes: number): Promise<void> | undefined;
}

/** A full disk refuses what needs room, and a broken one refuses everything but closing. */
export function faultyStorage({ disk, openStore }: Host, watch: DiskWatch): Pick<Host, 'disk' | 'openStore'> {
  const using = <T>(operation: () => Promise<T>): Promise<T> =>
    watch.condition() === 'disk-error' ? Promise.reject(systemError('EIO', 'i/o error')) : operation();
  const filling = <T>(operation: () => Promise<T>): Promise<T> =>
    watch.condition() === 'disk-full'
      ? Promise.reject(systemError('ENOSPC', 'no space left on device'))
      : using(operation);

  const faultyFile = (path: string, file: DiskFile): DiskFile => ({
    close: () => file.close(),
    readNow: (position, length) => file.readNow(position, length),
    read: (position, length) => using(() => file.read(position, length)),
    write(position, chunks) {
      const write = (): Promise<void> => filling(() => file.write(position, chunks));
      return watch.willWrite(path, totalLength(chunks))?.then(write) ?? write();
    },
    truncate: (sizeBytes) => using(() => file.truncate(sizeBytes)),
    sync: () => using(() => file.sync()),
  });

  const faultyStore = (store: KeyValueStore): KeyValueStore => ({
    close: () => store.close(),
    scan: (range) => store.scan(range),
    get: (key) => using(() => store.get(key)),
    write: (changes) => filling(() => store.write(changes)),
  });

  const faultyDisk: Disk = {
    open: async (path, mode) =>
      faultyFile(path, await (mode === 'create' ? filling : using)(() => disk.open(path, mode))),
    readFile: (path) => using(() => disk.readFile(path)),
    writeFile: (path, data) => filling(() => disk.writeFile(path, data)),
    makeDirectory: (path) => using(() => disk.makeDirectory(path)),
    list: (path) => using(() => disk.list(path)),
    stat: (path) => using(() => disk.stat(path)),
    rename: (from, to) => using(() => disk.rename(from, to)),
    remove: (path) => using(() => disk.remove(path)),
    symlink: (target, path) => filling(() => disk.symlink(target, path)),
    setMode: (path, mode) => using(() => disk.setMode(path, mode)),
    syncDirectory: (path) => using(() => disk.syncDirectory(path)),
    unpack: (...request) => filling(() => disk.unpack(...request)),
    async space(path) {
      const space = await using(() => disk.space(path));
      return watch.condition() === 'disk-full' ? { ...space, freeBytes: 0 } : space;
    },
  };
  return { disk: faultyDisk, openStore: async (path) => faultyStore(await using(() => openStore(path))) };
}
