/**
 * Paths are absolute. Failures carry Node's `code` (`ENOENT`, `ENOSPC`, ...).
 * A power loss may undo whatever was not synced: a file's bytes by `DiskFile.sync`, and a
 * folder's entries (creations, renames, removals) by `syncDirectory`.
 */
export interface Disk {
  /** `create` empties an existing file; `update` needs one. Both can also read. */
  open(path: string, mode: 'read' | 'create' | 'update'): Promise<DiskFile>;
  readFile(path: string): Promise<Buffer>;
  /** Creates or replaces the file, without syncing it. */
  writeFile(path: string, data: Buffer): Promise<void>;
  /** Creates missing parents too, and accepts an existing folder. */
  makeDirectory(path: string): Promise<void>;
  /** Names, sorted. */
  list(path: string): Promise<string[]>;
  /** Follows links. Undefined when nothing is there. */
  stat(path: string): Promise<DiskEntry | undefined>;
  rename(from: string, to: string): Promise<void>;
  /** Removes a file, a link or a whole tree, and accepts a missing one. */
  remove(path: string): Promise<void>;
  symlink(target: string, path: string): Promise<void>;
  setMode(path: string, mode: number): Promise<void>;
  syncDirectory(path: string): Promise<void>;
  /**
   * Unpacks into an existing folder, and returns how many bytes that took. Entries that would land outside it
   * are refused. With `only`, a zip's other entries are left out.
   */
  unpack(archive: string, format: 'zip' | 'tar', into: string, only?: RegExp): Promise<number>;
  space(path: string): Promise<DiskSpace>;
}

export type DiskEntry = Readonly<{
  isDirectory: boolean;
  sizeBytes: number;
  modifiedMs: number;
  mode: number;
}>;
export type DiskSpace = Readonly<{ capacityBytes: number; freeBytes: number }>;

export interface DiskFile {
  /** Returns fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
  /** The same, for a caller that can't wait. It blocks the process. */
  readNow(position: number, length: number): Buffer;
  /** Writes all of the chunks, back to back. */
  write(position: number, chunks: readonly Buffer[]): Promise<void>;
  truncate(sizeBytes: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
}

/** A change without a value deletes its key. */
export type StoreChange = Readonly<{ key: string; value?: Buffer }>;
export type StoreEntry = readonly [key: string, value: Buffer];
export type KeyRange = Readonly<{ gte: string; lt: string }>;

/** An ordered map with ASCII keys. */
export interface KeyValueStore {
  get(key: string): Promise<Buffer | undefined>;
  /** All or nothing, and durable once it resolves. */
  write(changes: readonly StoreChange[]): Promise<void>;
  /** Entries in key order, some at a time. */
  scan(range: KeyRange): AsyncIterable<readonly StoreEntry[]>;
  close(): Promise<void>;
}
