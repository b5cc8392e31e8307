// Every path that a client names is looked up here.

import { isValidPath } from '../../../shared/hdfs/path.ts';
import {
  AccessControlException,
  FileNotFoundException,
  IOException,
} from '../../../shared/protocol/exceptions.ts';
import type { FsAction } from '../../../shared/protocol/hdfs/client/acls.ts';
import {
  InvalidPathException,
  ParentNotDirectoryException,
  PathIsNotDirectoryException,
  SnapshotAccessControlException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { type Directory, File, type Inode } from '../state/inode.ts';
import { withoutInodeId } from '../state/inode-paths.ts';
import { ResolvedPath } from '../state/paths.ts';
import type { Context } from './operation.ts';

const MAX_PATH_LENGTH = 8000;
const MAX_PATH_DEPTH = 1000;

/** Checks nothing: a path beneath a file is simply missing. */
export function probe({ state }: Context, path: string): ResolvedPath {
  return new ResolvedPath(state.namespace.root, withoutInodeId(state.namespace, path), state.snapshots);
}

/** For a path that may be changed, so not one in a snapshot. */
export function lookUp(context: Context, path: string): ResolvedPath {
  return changeable(lookUpToRead(context, path));
}

export function lookUpToRead(context: Context, path: string): ResolvedPath {
  const resolved = probe(context, path);
  context.permissions.checkTraverse(resolved);
  if (resolved.isBeneathFile) throw AccessControlException(notADirectory(resolved));
  return resolved;
}

/** For a path that an inode is about to be given. */
export function lookUpTarget(context: Context, path: string): ResolvedPath {
  if (!isValidPath(path)) throw InvalidPathException(`Invalid path name Invalid file name: ${path}`);
  const resolved = probe(context, path);
  if (path.length > MAX_PATH_LENGTH || resolved.names.length > MAX_PATH_DEPTH) {
    throw IOException(`Pathname too long.  Limit ${MAX_PATH_LENGTH} characters, ${MAX_PATH_DEPTH} levels.`);
  }
  return strictlyChangeable(context, resolved);
}

/** Unlike `lookUp`, doesn't report a file on the way as a refusal of access. */
export function strictlyChangeable(context: Context, resolved: ResolvedPath): ResolvedPath {
  context.permissions.checkTraverse(resolved);
  if (resolved.isBeneathFile) throw ParentNotDirectoryException(notADirectory(resolved));
  return changeable(resolved);
}

/** Hadoop has several wordings for a missing inode. This is the one for ACLs and xattrs. */
export function foundInode(path: ResolvedPath): Inode {
  if (!path.inode) throw FileNotFoundException(`cannot find ${path}`);
  return path.inode;
}

export function existingInode(context: Context, path: string): Inode {
  return asInode(lookUp(context, path), path);
}

export function existingFile(context: Context, path: string): File {
  return asFile(lookUp(context, path), path);
}

export function fileToRead(context: Context, path: string): File {
  return asFile(lookUpToRead(context, path), path);
}

/** Hadoop tells a reader that the file is missing before it checks the way there. */
export function fileToOpen(context: Context, path: string): File {
  const resolved = probe(context, path);
  if (resolved.isBeneathFile) throw AccessControlException(notADirectory(resolved));
  const file = asFile(resolved, path);
  context.permissions.checkTraverse(resolved);
  return file;
}

/** Being refused comes before finding that the inode is no file. */
export function accessibleFile(context: Context, path: string, action: FsAction): File {
  context.permissions.check(lookUp(context, path).inode, action);
  return existingFile(context, path);
}

function asInode({ inode }: ResolvedPath, path: string): Inode {
  if (!inode) throw FileNotFoundException(`File does not exist: ${path}`);
  return inode;
}

function asFile(resolved: ResolvedPath, path: string): File {
  const inode = asInode(resolved, path);
  if (!(inode instanceof File)) throw FileNotFoundException(`Path is not a file: ${path}`);
  return inode;
}

export function directoryAt(path: ResolvedPath): Directory {
  if (!path.inode) throw FileNotFoundException(`Directory does not exist: ${path}`);
  if (path.inode instanceof File) throw PathIsNotDirectoryException(`\`${path}': Is not a directory`);
  return path.inode;
}

function changeable(path: ResolvedPath): ResolvedPath {
  if (!path.isInSnapshot) return path;
  throw SnapshotAccessControlException('Modification on a read-only snapshot is disallowed');
}

function notADirectory({ deepest }: ResolvedPath): string {
  return `${deepest.path} (is not a directory)`;
}
