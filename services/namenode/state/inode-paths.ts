import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import type { Namespace } from './namespace.ts';

const PREFIX = '/.reserved/.inodes/';

/** Spells out `/.reserved/.inodes/ID/...`, by which a path handle follows a file through renames. */
export function withoutInodeId(namespace: Namespace, path: string): string {
  if (!path.startsWith(PREFIX) || path === PREFIX) return path;
  const [id = '', ...rest] = path.slice(PREFIX.length).split('/');
  if (!/^[+-]?\d+$/.test(id)) throw FileNotFoundException(`Invalid inode path: ${path}`);
  const inode = namespace.find(Number(id));
  if (!inode) throw FileNotFoundException(`File for given inode path does not exist: ${path}`);
  return rest[0] === '..' ? (inode.parent ?? inode).path : [inode.path, ...rest].join('/');
}
