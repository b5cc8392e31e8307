import { isDeepStrictEqual } from 'node:util';
import { Directory, File, type Inode } from '../inode.ts';

/** One state of the folder that is compared. */
export type Tree = Readonly<{
  top: Inode;
  /** The inode with this id and its path from the top, if it is in the tree. */
  locate(id: number): Readonly<{ inode: Inode; path: string }> | undefined;
}>;

/** `path` is where the inode was in the earlier tree, or for a new one, is beneath where its folder was. */
export type Change = Readonly<{
  kind: 'modified' | 'created' | 'deleted' | 'renamed';
  inode: Inode;
  /** Of the folder that gained or lost the inode. */
  parentId?: number;
  path: string;
  targetPath?: string;
}>;

/** In Hadoop's order: level by level, each modified folder followed by what it gained and what it lost. */
export function* changesBetween(earlier: Tree, later: Tree): Generator<Change> {
  const queue: (readonly [was: Inode, now: Inode, path: string])[] = [[earlier.top, later.top, '']];
  for (const [was, now, path] of queue) {
    const own: Change[] = [];
    if (was instanceof Directory && now instanceof Directory) {
      const at = ({ name }: Inode): string => (path === '' ? name : `${path}/${name}`);
      for (const inode of now.children) {
        if (!counterpart(inode, was)) own.push({ kind: 'created', inode, parentId: was.id, path: at(inode) });
      }
      for (const inode of was.children) {
        const kept = counterpart(inode, now);
        const moved = kept ? undefined : later.locate(inode.id);
        const successor = kept ?? moved?.inode;
        if (successor) queue.push([inode, successor, at(inode)]);
        if (kept) continue;
        const kind = moved ? 'renamed' : 'deleted';
        own.push({ kind, inode, parentId: was.id, path: at(inode), targetPath: moved?.path });
      }
    }
    if (own.length > 0 || !isAlike(was, now)) yield { kind: 'modified', inode: was, path };
    yield* own;
  }
}

function counterpart({ id, name }: Inode, directory: Directory): Inode | undefined {
  const entry = directory.children.get(name);
  return entry?.id === id ? entry : undefined;
}

/** Times don't count. */
function isAlike(was: Inode, now: Inode): boolean {
  return isDeepStrictEqual(traitsOf(was), traitsOf(now));
}

function traitsOf(inode: Inode): unknown[] {
  const { owner, group, mode, storagePolicyId, acl, xattrs } = inode.access;
  const particular = inode instanceof File ? [inode.replication, inode.lengthBytes] : [inode.quota];
  return [owner, group, mode, storagePolicyId, acl, xattrs, ...particular];
}
