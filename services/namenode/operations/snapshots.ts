import { posix } from 'node:path';
import { HadoopIllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import type { snapshotMethods } from '../../../shared/protocol/hdfs/client/snapshots.ts';
import { InvalidPathException, SnapshotException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { localDigits } from '../../../shared/util/local-time.ts';
import type { Directory, Inode } from '../state/inode.ts';
import type { ResolvedPath } from '../state/paths.ts';
import type { Snapshottable } from '../state/snapshots/snapshot.ts';
import { DOT_SNAPSHOT } from '../state/snapshots/views.ts';
import { checkName } from './limits.ts';
import { directoryAt, lookUp, lookUpToRead, probe, strictlyChangeable } from './lookup.ts';
import { atMostOnce, type Context, type Operations } from './operation.ts';
import { statusOf } from './status.ts';

/** What Hadoop reports for every snapshottable folder. */
const SNAPSHOT_QUOTA = 65_536;

export const snapshotOperations: Operations<typeof snapshotMethods> = {
  allowSnapshot(context, { snapshotRoot }) {
    context.permissions.checkSuperuser('allowSnapshot');
    context.safeMode.refuse(`Cannot allow snapshot for ${snapshotRoot}`);
    const directory = directoryAt(strictlyChangeable(context, probe(context, snapshotRoot)));
    if (context.state.snapshots.folders.has(directory.id)) return {};
    checkNotNested(context, directory);
    context.commit({ kind: 'allowSnapshots', rootId: directory.id });
    return {};
  },

  disallowSnapshot(context, { snapshotRoot }) {
    context.permissions.checkSuperuser('disallowSnapshot');
    context.safeMode.refuse(`Cannot disallow snapshot for ${snapshotRoot}`);
    const { id } = directoryAt(strictlyChangeable(context, probe(context, snapshotRoot)));
    const folder = context.state.snapshots.folders.get(id);
    if (folder?.latest) {
      throw SnapshotException(
        `The directory ${snapshotRoot} has snapshot(s). Please redo the operation after removing all the snapshots.`,
      );
    }
    if (folder) context.commit({ kind: 'disallowSnapshots', rootId: id });
    return {};
  },

  createSnapshot: (context, { snapshotRoot, snapshotName }) =>
    atMostOnce(context, () => {
      const path = ownPath(context, 'create', snapshotRoot);
      const atMs = context.nowMs();
      const name = snapshotName || defaultName(atMs);
      if (!isValidName(name)) throw InvalidPathException(`Invalid path name Invalid snapshot name: ${name}`);
      checkName(context, name, path.deepest);
      const folder = snapshottableAt(context, path);
      checkRoomFor(context, folder, name);
      const id = context.state.identity.current.lastSnapshotId + 1;
      context.commit({ kind: 'createSnapshot', id, rootId: folder.directory.id, name, atMs });
      return { snapshotPath: posix.join(snapshotRoot, DOT_SNAPSHOT, name) };
    }),

  deleteSnapshot: (context, { snapshotRoot, snapshotName }) =>
    atMostOnce(context, () => {
      const path = ownPath(context, 'delete', snapshotRoot);
      const snapshot = snapshottableAt(context, path).byName.get(snapshotName);
      if (!snapshot) {
        throw SnapshotException(
          `Cannot delete snapshot ${snapshotName} from path ${path}: the snapshot does not exist.`,
        );
      }
      context.commit({ kind: 'deleteSnapshot', id: snapshot.id, atMs: context.nowMs() });
      return {};
    }),

  renameSnapshot: (context, { snapshotRoot, oldName, newName }) =>
    atMostOnce(context, () => {
      const path = ownPath(context, 'rename', snapshotRoot);
      if (newName.includes('/')) throw HadoopIllegalArgumentException('Snapshot name cannot contain "/"');
      if (!isValidName(newName)) throw HadoopIllegalArgumentException(`Invalid snapshot name: ${newName}`);
      checkName(context, newName, path.deepest);
      const { byName } = snapshottableAt(context, path);
      const snapshot = byName.get(oldName);
      if (!snapshot) throw SnapshotException(`The snapshot ${oldName} does not exist for directory ${path}`);
      if (newName === oldName) return {};
      if (byName.get(newName)) {
        throw SnapshotException(`The snapshot ${newName} already exists for directory ${path}`);
      }
      context.commit({ kind: 'renameSnapshot', id: snapshot.id, name: newName, atMs: context.nowMs() });
      return {};
    }),

  getSnapshottableDirListing({ state, permissions }) {
    const { folders } = state.snapshots;
    if (folders.size === 0) return {};
    const entries = [...folders.values()]
      .filter(({ directory }) => permissions.isSuperuser || directory.access.owner === permissions.user)
      .map(({ directory, byName }) => ({
        status: statusOf(directory, directory.name),
        snapshotQuota: SNAPSHOT_QUOTA,
        snapshotCount: byName.size,
        parentPath: Buffer.from(directory.parent?.path ?? ''),
        name: Buffer.from(directory.name),
      }))
      .sort((a, b) => a.parentPath.compare(b.parentPath) || a.name.compare(b.name));
    return { listing: { entries } };
  },

  getSnapshotListing(context, { snapshotRoot }) {
    const path = lookUpToRead(context, snapshotRoot);
    context.permissions.check(path.inode, 'READ');
    const { byName, directory } = snapshottableAt(context, path);
    const entries = [...byName].map(({ id, name }) => ({
      status: {
        ...statusOf(directoryAt(probe(context, posix.join(snapshotRoot, DOT_SNAPSHOT, name))), name),
        // Hadoop counts the children that the folder has now.
        childrenNum: directory.children.size,
      },
      snapshotId: id,
      parentPath: Buffer.from(directory.path),
      isDeleted: false,
    }));
    return { listing: { entries } };
  },
};

/** Before a tree is deleted or moved. */
export function checkHasNoSnapshots({ state }: Context, top: Inode): void {
  const path = state.snapshots.folderWithSnapshotsWithin(top)?.directory.path;
  if (path === undefined) return;
  throw SnapshotException(
    `The directory ${path} cannot be deleted since ${path} is snapshottable and already has snapshots`,
  );
}

export function checkMoveDoesNotNest({ state: { snapshots } }: Context, top: Inode, parent: Directory): void {
  if (!snapshots.folderAround(parent) || snapshots.foldersWithin(top).length === 0) return;
  throw SnapshotException(
    `Unable to rename because ${top.path} has snapshottable descendant directories and ${parent.path} is a ` +
      'descent of a snapshottable directory, and HDFS does not support nested snapshottable directory.',
  );
}

export function snapshottableAt({ state }: Context, path: ResolvedPath): Snapshottable {
  const folder = state.snapshots.folderAt(directoryAt(path));
  if (!folder) throw SnapshotException(`Directory is not a snapshottable directory: ${path}`);
  return folder;
}

function ownPath(context: Context, verb: string, snapshotRoot: string): ResolvedPath {
  context.safeMode.refuse(`Cannot ${verb} snapshot for ${snapshotRoot}`);
  const path = lookUp(context, snapshotRoot);
  if (context.settings.permissionsEnabled) context.permissions.checkOwner(path);
  return path;
}

function checkNotNested({ state: { snapshots } }: Context, directory: Directory): void {
  const [inner] = snapshots.foldersWithin(directory);
  const other = inner ?? snapshots.folderAround(directory);
  if (!other) return;
  throw SnapshotException(
    `Nested snapshottable directories not allowed: path=${directory.path}, the ` +
      `${inner ? 'subdirectory' : 'ancestor'} ${other.directory.path} is already a snapshottable directory.`,
  );
}

function checkRoomFor({ settings }: Context, { byName }: Snapshottable, name: string): void {
  if (byName.size >= settings.maxSnapshotsPerFolder) {
    throw SnapshotException(
      `Failed to create snapshot: there are already ${byName.size} snapshot(s) and the per directory ` +
        `snapshot limit is ${settings.maxSnapshotsPerFolder}`,
    );
  }
  if (byName.get(name)) {
    throw SnapshotException(
      `Failed to add snapshot: there is already a snapshot with the same name "${name}".`,
    );
  }
}

function isValidName(name: string): boolean {
  return !/^\.{0,2}$|[:/]/.test(name);
}

/** `s20240229-235959.999` */
function defaultName(atMs: number): string {
  const digits = localDigits(atMs);
  return `s${digits.slice(0, 8)}-${digits.slice(8, 14)}.${digits.slice(14)}`;
}
