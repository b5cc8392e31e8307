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

/** What has happened to one inode, and the names that lead to it in the later tree. */
type Story = Readonly<{ names: readonly string[]; changes: readonly Change[] }>;

/** In Hadoop's order: each modified folder is followed by what it gained and what it lost. */
export function changesBetween(earlier: Tree, later: Tree): Change[] {
  return [...storiesBetween(earlier, later)].sort(byLevelThenNames).flatMap(({ changes }) => changes);
}

function byLevelThenNames({ names: a }: Story, { names: b }: Story): number {
  // Joining with NUL sorts a short name before those that start with it.
  return a.length - b.length || (a.join('\0') < b.join('\0') ? -1 : 1);
}

function* storiesBetween(earlier: Tree, later: Tree): Generator<Story> {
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
    if (own.length === 0 && isAlike(was, now)) continue;
    const names = now.path.split('/').filter(Boolean);
    yield { names, changes: [{ kind: 'modified', inode: was, path }, ...own] };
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
