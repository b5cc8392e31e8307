import { posix } from 'node:path';
import { systemError } from '../../util/errors.ts';
import type { Clock, Disk, DiskEntry, DiskFile } from '../host.ts';
import type { Drive } from './drive.ts';
import { type FileNode, type FileTree, newFile, newFolder } from './file-tree.ts';

const CAPACITY_BYTES = 2 ** 40;

export function simulatedDisk(tree: FileTree, drive: Drive, clock: Clock): Disk {
  const create = (path: string): FileNode => {
    if (!tree.find(path)) tree.relink([path, newFile(clock.wallMs())]);
    const file = tree.file(path);
    file.content.resize(0);
    file.modifiedMs = clock.wallMs();
    return file;
  };

  const makeDirectory = (path: string): void => {
    const existing = tree.find(path);
    if (existing?.kind === 'file') throw systemError('EEXIST', path);
    if (existing) return;
    makeDirectory(posix.dirname(path));
    tree.relink([path, newFolder(clock.wallMs())]);
  };

  const stat = (path: string): DiskEntry | undefined => {
    const node = tree.find(path);
    if (!node) return undefined;
    const sizeBytes = node.kind === 'file' ? node.content.size : 0;
    return { isDirectory: node.kind === 'folder', sizeBytes, modifiedMs: node.modifiedMs, mode: node.mode };
  };

  const rename = (from: string, to: string): void => {
    const node = tree.entryAt(from);
    const replaced = tree.entryAt(to);
    if (!node) throw systemError('ENOENT', from);
    if (replaced?.kind === 'folder' && replaced.entries.size > 0) throw systemError('ENOTEMPTY', to);
    tree.relink([from, undefined], [to, node]);
  };

  const symlink = (target: string, path: string): void => {
    if (tree.entryAt(path)) throw systemError('EEXIST', path);
    tree.relink([path, { kind: 'link', target }]);
  };

  const setMode = (path: string, mode: number): void => {
    (tree.find(path) ?? tree.file(path)).mode = mode;
  };

  const readFile = (path: string): Buffer => tree.file(path).content.read(0, Number.POSITIVE_INFINITY);

  return {
    open: (path, mode) =>
      drive.access(() => handleOf(mode === 'create' ? create(path) : tree.file(path), drive)),
    readFile: (path) => drive.access(() => readFile(path)),
    writeFile: (path, data) => drive.access(() => create(path).content.write(0, data)),
    makeDirectory: (path) => drive.access(() => makeDirectory(path)),
    list: (path) => drive.access(() => [...tree.folder(path).entries.keys()].sort()),
    stat: (path) => drive.access(() => stat(path)),
    rename: (from, to) => drive.access(() => rename(from, to)),
    remove: (path) => drive.access(() => void (tree.entryAt(path) && tree.relink([path, undefined]))),
    symlink: (target, path) => drive.access(() => symlink(target, path)),
    setMode: (path, mode) => drive.access(() => setMode(path, mode)),
    syncDirectory: (path) => drive.sync(() => tree.sync(tree.folder(path))),
    unpack: () => Promise.reject(systemError('ENOTSUP', 'a simulated disk does not unpack archives')),
    space: () => drive.access(() => ({ capacityBytes: CAPACITY_BYTES, freeBytes: CAPACITY_BYTES })),
  };
}

function handleOf({ content }: FileNode, drive: Drive): DiskFile {
  let isOpen = true;
  const whileOpen = <T>(start: () => Promise<T>): Promise<T> =>
    isOpen ? start() : Promise.reject(systemError('EBADF', 'file closed'));
  return {
    read: (position, length) => whileOpen(() => drive.access(() => content.read(position, length))),
    readNow(position, length) {
      if (!isOpen) throw systemError('EBADF', 'file closed');
      return content.read(position, length);
    },
    write: (position, chunks) =>
      whileOpen(() => drive.access(() => content.write(position, Buffer.concat(chunks)))),
    truncate: (sizeBytes) => whileOpen(() => drive.access(() => content.resize(sizeBytes))),
    sync: () => whileOpen(() => drive.sync(() => content.sync())),
    async close() {
      isOpen = false;
    },
  };
}
