import { posix } from 'node:path';
import type {
  DiffEntry,
  DiffListingEntry,
  snapshotDiffMethods,
} from '../../../shared/protocol/hdfs/client/snapshots.ts';
import { SnapshotException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { Directory, type Inode } from '../state/inode.ts';
import { type Change, changesBetween, type Tree } from '../state/snapshots/diff.ts';
import type { Snapshot, Snapshottable } from '../state/snapshots/snapshot.ts';
import { DOT_SNAPSHOT } from '../state/snapshots/views.ts';
import { directoryAt, lookUpToRead, probe } from './lookup.ts';
import type { Context, Operations } from './operation.ts';

/** Each page compares the trees anew, so pages are large. */
const PAGE_SIZE = 50_000;
const NO_CURSOR = -1;

type Request = Readonly<{ snapshotRoot: string; fromSnapshot: string; toSnapshot: string }>;
type Comparison = Readonly<{ rootPath: string; isFromEarlier: boolean; changes: readonly Change[] }>;

export const snapshotDiffOperations: Operations<typeof snapshotDiffMethods> = {
  getSnapshotDiffReport(context, request) {
    const { rootPath, isFromEarlier, changes } = compare(context, request);
    const renamedIds = renamedIdsIn(changes);
    const entries = changes
      .filter(({ kind, inode }) => kind !== 'created' || !renamedIds.has(inode.id))
      .map((change) => reportEntry(change, isFromEarlier));
    return { report: { ...request, snapshotRoot: rootPath, entries } };
  },

  /** The client pairs up the ends of each rename, and turns the report round if need be. */
  getSnapshotDiffReportListing(context, request) {
    const { isFromEarlier, changes } = compare(context, request);
    const start = Math.max(0, request.cursor?.index ?? 0);
    const end = start + PAGE_SIZE;
    const page = changes.slice(start, end);
    const renamedIds = renamedIdsIn(changes);
    const entries = (...kinds: Change['kind'][]): DiffListingEntry[] =>
      page.filter(({ kind }) => kinds.includes(kind)).map((change) => listingEntry(change, renamedIds));
    return {
      report: {
        modified: entries('modified'),
        created: entries('created'),
        deleted: entries('deleted', 'renamed'),
        isFromEarlier,
        cursor: { startPath: Buffer.alloc(0), index: end < changes.length ? end : NO_CURSOR },
      },
    };
  },
};

/** The compared folder may be any within a snapshottable one. */
function compare(context: Context, { snapshotRoot, fromSnapshot, toSnapshot }: Request): Comparison {
  const path = lookUpToRead(context, snapshotRoot);
  for (const name of [fromSnapshot, toSnapshot]) checkMayRead(context, snapshotRoot, name);
  const nearest = path.inode instanceof Directory ? path.inode : directoryAt(probe(context, path.parentPath));
  const folder = context.state.snapshots.folderAround(nearest);
  if (!folder) {
    throw SnapshotException(`The path ${snapshotRoot} is neither snapshottable nor under a snapshot root!`);
  }
  const scope = directoryAt(path);
  const [from, to] = [snapshotNamed(folder, fromSnapshot), snapshotNamed(folder, toSnapshot)];
  const [fromTree, toTree] = [from, to].map((snapshot) => treeOf(context, scope, snapshot));

  const isFromEarlier = from !== undefined && (to === undefined || from.id < to.id);
  const [earlier, later] = isFromEarlier ? [fromTree, toTree] : [toTree, fromTree];
  const changes = earlier && later && from !== to ? changesBetween(earlier, later) : [];
  return { rootPath: folder.directory.path, isFromEarlier, changes };
}

/** Hadoop checks the folder's own `.snapshot` path. For the present, that means only the way there. */
function checkMayRead(context: Context, folderPath: string, snapshotName: string): void {
  const { inode } = lookUpToRead(context, `${folderPath}/${DOT_SNAPSHOT}/${snapshotName}`);
  if (snapshotName !== '') context.permissions.checkSubtree(inode, 'READ');
}

/** Undefined stands for the present. */
function snapshotNamed({ byName, directory }: Snapshottable, name: string): Snapshot | undefined {
  const snapshot = byName.get(name);
  if (snapshot || name === '') return snapshot;
  throw SnapshotException(`Cannot find the snapshot of directory ${directory.path} with name ${name}`);
}

function treeOf(context: Context, scope: Directory, snapshot: Snapshot | undefined): Tree | undefined {
  const find = (id: number): Inode | undefined => {
    if (!snapshot) return context.state.namespace.find(id);
    const names = snapshot.namesOf(id);
    const { path } = snapshot.folder.directory;
    return names && probe(context, posix.join(path, DOT_SNAPSHOT, snapshot.name, ...names)).inode;
  };
  const top = find(scope.id);
  if (!top) return undefined;
  const prefix = posix.join(top.path, '/');
  return {
    top,
    locate(id) {
      const inode = find(id);
      return inode?.path.startsWith(prefix) ? { inode, path: inode.path.slice(prefix.length) } : undefined;
    },
  };
}

function reportEntry({ kind, path, targetPath }: Change, isFromEarlier: boolean): DiffEntry {
  if (targetPath !== undefined) {
    const [source, target] = isFromEarlier ? [path, targetPath] : [targetPath, path];
    return { label: 'R', path: Buffer.from(source), targetPath: Buffer.from(target) };
  }
  const isGain = (kind === 'created') === isFromEarlier;
  const presence = isGain ? '+' : '-';
  return { label: kind === 'modified' ? 'M' : presence, path: Buffer.from(path), targetPath: undefined };
}

function renamedIdsIn(changes: readonly Change[]): ReadonlySet<number> {
  return new Set(changes.filter(({ kind }) => kind === 'renamed').map(({ inode }) => inode.id));
}

function listingEntry(
  { kind, inode, parentId, path, targetPath }: Change,
  renamedIds: ReadonlySet<number>,
): DiffListingEntry {
  return {
    path: Buffer.from(path),
    directoryId: parentId ?? inode.id,
    fileId: inode.id,
    isReference: kind === 'modified' ? inode instanceof Directory : renamedIds.has(inode.id),
    targetPath: targetPath === undefined ? undefined : Buffer.from(targetPath),
  };
}
