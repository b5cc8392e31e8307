import { posix } from 'node:path';
import { FileNotFoundException, type HadoopError, IOException } from '../../../shared/protocol/exceptions.ts';
import type { treeMethods } from '../../../shared/protocol/hdfs/client/tree.ts';
import {
  FileAlreadyExistsException,
  PathIsNotEmptyDirectoryException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { Directory, File, type Inode } from '../state/inode.ts';
import type { ResolvedPath } from '../state/paths.ts';
import { checkNewEntries } from './limits.ts';
import { lookUp, lookUpTarget } from './lookup.ts';
import { checkParentExists, prepareInode } from './new-inodes.ts';
import { atMostOnce, type Context, type Operations } from './operation.ts';
import { checkMoveQuota } from './quota-checks.ts';
import { checkHasNoSnapshots, checkMoveDoesNotNest } from './snapshots.ts';

export const treeOperations: Operations<typeof treeMethods> = {
  mkdirs(context, { src, createParent, ...modes }) {
    context.safeMode.refuse(`Cannot create directory ${src}`);
    const path = lookUpTarget(context, src);
    if (path.inode instanceof File) throw FileAlreadyExistsException(`Path is not a directory: ${src}`);
    if (!path.inode) {
      context.permissions.checkAddition(path);
      if (!createParent) checkParentExists(path);
      checkNewEntries(context, path);
      context.commit({ kind: 'addDirectory', ...prepareInode(context, path, 'directory', modes) });
    }
    return { result: true };
  },

  delete: (context, { src, recursive }) =>
    atMostOnce(context, () => {
      context.safeMode.refuse(`Cannot delete ${src}`);
      const path = lookUp(context, src);
      context.permissions.checkDeletion(path);
      const { inode } = path;
      if (!recursive && hasChildren(inode)) {
        throw PathIsNotEmptyDirectoryException(`\`${src} is non empty': Directory is not empty`);
      }
      if (!inode?.parent) return { result: false };
      checkHasNoSnapshots(context, inode);
      context.commit({ kind: 'remove', id: inode.id, atMs: context.nowMs() });
      return { result: true };
    }),

  /** Moves into a folder that exists, and answers false where `rename2` would fail. */
  rename: (context, { src, dst }) =>
    atMostOnce(context, () => {
      context.safeMode.refuse(`Cannot rename ${src}`);
      const source = lookUp(context, src);
      const { inode, name } = source;
      let target = lookUpTarget(context, dst);
      if (target.inode instanceof Directory) target = lookUpTarget(context, posix.join(dst, name));
      context.permissions.checkRemoval(source);
      context.permissions.checkAddition(target);
      if (!inode?.parent) return { result: false };
      checkHasNoSnapshots(context, inode);
      if (target.inode === inode) return { result: true };
      if (target.inode || !target.parent || target.parent.isWithin(inode)) return { result: false };
      move(context, inode, target, target.parent);
      return { result: true };
    }),

  rename2: (context, { src, dst, overwriteDest, moveToTrash }) =>
    atMostOnce(context, () => {
      context.safeMode.refuse(`Cannot rename ${src}`);
      const source = lookUp(context, src);
      const target = lookUpTarget(context, dst);
      // Otherwise the trash would delete for a user what they may not delete themselves.
      if (moveToTrash) context.permissions.checkDeletion(source);
      else context.permissions.checkRemoval(source);
      context.permissions.checkAddition(target);
      const { inode } = source;
      if (!inode) throw FileNotFoundException(`rename source ${src} is not found.`);
      if (inode.parent) checkHasNoSnapshots(context, inode);
      const refusal = whyNotMove(inode, target) ?? whyNotReplace(inode, target, overwriteDest);
      if (refusal) throw refusal;
      if (!target.parent) throw FileNotFoundException(`rename destination parent ${dst} not found.`);
      move(context, inode, target, target.parent);
      return {};
    }),
};

function whyNotMove(inode: Inode, target: ResolvedPath): HadoopError | undefined {
  if (!inode.parent) return IOException('rename source cannot be the root');
  if (target.inode === inode) {
    return FileAlreadyExistsException(`The source ${inode.path} and destination ${target} are the same`);
  }
  if (target.deepest.isWithin(inode)) {
    return IOException(`Rename destination ${target} is a directory or file under source ${inode.path}`);
  }
  return target.names.length === 0 ? IOException('rename destination cannot be the root') : undefined;
}

function whyNotReplace(inode: Inode, target: ResolvedPath, overwrite: boolean): HadoopError | undefined {
  if (!target.inode) return undefined;
  if (target.inode instanceof Directory !== inode instanceof Directory) {
    return IOException(`Source ${inode.path} and destination ${target} must both be directories`);
  }
  if (!overwrite) return FileAlreadyExistsException(`rename destination ${target} already exists`);
  return hasChildren(target.inode)
    ? IOException(`rename destination directory is not empty: ${target}`)
    : undefined;
}

function move(context: Context, inode: Inode, target: ResolvedPath, parent: Directory): void {
  if (target.inode) checkHasNoSnapshots(context, target.inode);
  checkMoveDoesNotNest(context, inode, parent);
  checkNewEntries(context, target, inode);
  checkMoveQuota(context, inode, parent, target.inode);
  const atMs = context.nowMs();
  if (target.inode) context.commit({ kind: 'remove', id: target.inode.id, atMs });
  context.commit({ kind: 'move', id: inode.id, parentId: parent.id, name: target.name, atMs });
}

function hasChildren(inode: Inode | undefined): boolean {
  return inode instanceof Directory && inode.children.size > 0;
}
