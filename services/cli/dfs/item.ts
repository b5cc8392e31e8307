import { posix } from 'node:path';
import { glob, hasWildcard, unquote } from '../../../shared/hdfs/glob.ts';
import type { FileStatus } from '../../../shared/hdfs/index.ts';
import { byPath, childPath, type PathParts, parsePath, resolvePath } from '../../../shared/hdfs/path.ts';
import { asUsage, PathError, Reason } from './errors.ts';
import type { FileSystem } from './file-system.ts';

/** A path that a command works on. */
export type Item = Readonly<{
  fs: FileSystem;
  /** Absolute. */
  path: string;
  /** How to print it: relative, absolute or as a URL, just as the user gave it. */
  label: string;
  /** Undefined when nothing was there. */
  status: FileStatus | undefined;
}>;

export type ExistingItem = Item & Readonly<{ status: FileStatus }>;

export function parseOperand(operand: string): PathParts {
  return asUsage(() => parsePath(operand));
}

/** Takes `path` as it is, not as a pattern. */
export async function lookUp(fs: FileSystem, path: string, label = path): Promise<Item> {
  const absolute = resolvePath(fs.workingDirectory, path);
  return { fs, path: absolute, label, status: await fs.stat(absolute) };
}

export async function expand(fs: FileSystem, operand: string, allowNoMatch = false): Promise<Item[]> {
  const parts = parseOperand(operand);
  // Hadoop takes what stands before a colon for a scheme.
  for (const name of parts.path.split('/')) if (name.includes(':')) parseOperand(name);
  const matches = await glob(fs, parts.path);
  if (matches.length === 0 && !hasWildcard(parts.path)) {
    const path = resolvePath(fs.workingDirectory, unquote(parts.path));
    return [{ fs, path, label: unquote(operand), status: undefined }];
  }
  if (matches.length === 0 && !allowNoMatch) throw new PathError(operand, Reason.missing);
  return sorted(
    matches.map((status) => ({ fs, path: status.path, label: labelLike(parts, fs, status.path), status })),
  );
}

function labelLike({ scheme, authority, path: given }: PathParts, fs: FileSystem, path: string): string {
  if (scheme) return `${authority ? fs.url : `${scheme}://`}${path}`;
  return given.startsWith('/') ? path : posix.relative(fs.workingDirectory, path) || '.';
}

export function existing(item: Item): ExistingItem {
  const { status } = item;
  if (!status) throw new PathError(item.label, Reason.missing);
  return { ...item, status };
}

export function existingFile(item: Item): ExistingItem {
  if (item.status?.isDirectory) throw new PathError(item.label, Reason.isDirectory);
  return existing(item);
}

export function requireDirectory(item: Item): void {
  if (!existing(item).status.isDirectory) throw new PathError(item.label, Reason.notDirectory);
}

/** Without a status: nothing has been looked up. */
export function child({ fs, path, label }: Item, name: string): Item {
  const prefix = label === '.' ? '' : label.replace(/\/?$/, '/');
  return { fs, path: childPath(path, name), label: prefix + name, status: undefined };
}

export async function withStatus(item: Item): Promise<Item> {
  return { ...item, status: await item.fs.stat(item.path) };
}

/** In the file system's own order. */
export async function children(directory: Item): Promise<ExistingItem[]> {
  const entries = await directory.fs.list(directory.path);
  return entries.map((status) => ({ ...child(directory, status.name), status }));
}

/** FsShell compares paths as URIs, that is, after percent-encoding. */
export function sorted<T extends Item>(items: readonly T[]): T[] {
  const keyed = items.map((item) => ({ item, path: percentEncoded(item.path) }));
  return keyed.sort(byPath).map(({ item }) => item);
}

/** As Java's URI class does it, which leaves most letters of other scripts alone. */
export function percentEncoded(path: string): string {
  return path.replace(/[\p{Cc}\p{Z}"#%<>?[\\\]^`{|}]/gu, encodeURIComponent);
}
