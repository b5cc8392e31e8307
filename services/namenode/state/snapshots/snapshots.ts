import { invariant } from '../../../../shared/util/errors.ts';
import type { Block } from '../block.ts';
import type { BlockMap } from '../block-map.ts';
import { Directory, type Inode } from '../inode.ts';
import type { Namespace } from '../namespace.ts';
import type { Accounts } from '../quotas/accounts.ts';
import type { Usage } from '../quotas/usage.ts';
import { Charges, usageInSnapshot } from './charges.ts';
import { HeldBlocks } from './held-blocks.ts';
import { Snapshot, Snapshottable } from './snapshot.ts';
import { type Version, versionOf } from './version.ts';
import { dotSnapshotOf } from './views.ts';

/** Every snapshot. Taking one copies nothing: inodes are saved as they are about to change. */
export class Snapshots {
  /** By inode id. They never nest. */
  readonly folders = new Map<number, Snapshottable>();
  readonly byId = new Map<number, Snapshot>();
  readonly held: HeldBlocks;
  readonly charges: Charges;
  /** The keys of the rows that the next checkpoint stores. */
  readonly changed = {
    folders: new Set<number>(),
    snapshots: new Set<number>(),
    versions: new Set<string>(),
  };

  constructor(
    private readonly namespace: Namespace,
    private readonly blocks: BlockMap,
    accounts: Accounts,
  ) {
    this.held = new HeldBlocks(blocks);
    this.charges = new Charges({ namespace, blocks, held: this.held, accounts });
  }

  /** The snapshottable folder that the inode is, or lies in. */
  folderAround(inode: Inode | undefined): Snapshottable | undefined {
    if (!inode || this.folders.size === 0) return undefined;
    return this.folders.get(inode.id) ?? this.folderAround(inode.parent);
  }

  foldersWithin(top: Inode): Snapshottable[] {
    if (!(top instanceof Directory)) return [];
    return [...this.folders.values()].filter(({ directory }) => directory.isWithin(top));
  }

  folderWithSnapshotsWithin(top: Inode): Snapshottable | undefined {
    return this.foldersWithin(top).find(({ latest }) => latest);
  }

  folderAt(inode: Inode): Snapshottable | undefined {
    const folder = this.folders.get(inode.id);
    // A snapshot's top has the id of its folder.
    return folder?.directory === inode ? folder : undefined;
  }

  dotSnapshotOf(inode: Inode): Directory | undefined {
    const folder = this.folderAt(inode);
    return folder && dotSnapshotOf(folder, this.blocks);
  }

  holdsInode(inode: Inode): boolean {
    return this.charges.hasVersions(inode.id) || this.#borrower(inode) !== undefined;
  }

  /** If so, the block's bytes must not be changed or cut off. `BlockMap.remove` is safe all the same. */
  holdsBlock(block: Block): boolean {
    return this.held.isHeld(block) || this.#borrower(block.file) !== undefined;
  }

  allow(id: number): void {
    const directory = this.namespace.inodes.get(id);
    invariant(directory instanceof Directory, `inode ${id} is a folder`);
    this.folders.set(id, new Snapshottable(directory));
    this.changed.folders.add(id);
  }

  disallow(id: number): void {
    this.folders.delete(id);
    this.changed.folders.add(id);
  }

  /** It becomes the folder's latest. */
  add(id: number, rootId: number, name: string, modifiedMs: number): void {
    const folder = this.folders.get(rootId);
    invariant(folder, `folder ${rootId} is snapshottable`);
    const snapshot = new Snapshot(id, name, modifiedMs, folder, this.namespace.inodes);
    snapshot.previous = folder.latest;
    if (folder.latest) folder.latest.next = snapshot;
    folder.latest = snapshot;
    folder.byName.add(snapshot);
    this.byId.set(id, snapshot);
    this.changed.snapshots.add(id);
  }

  rename(id: number, name: string, atMs: number): void {
    const snapshot = this.get(id);
    snapshot.folder.byName.delete(snapshot.name);
    snapshot.name = name;
    snapshot.modifiedMs = atMs;
    snapshot.folder.byName.add(snapshot);
    this.changed.snapshots.add(id);
  }

  /** The snapshot before it inherits the versions that it has been relying on. */
  delete(id: number): void {
    const { saved, previous, next, folder, name } = this.get(id);
    for (const version of saved.values()) {
      this.changed.versions.add(versionKey(id, version.id));
      if (previous?.borrows(version.id)) this.#file(previous, version);
      else this.#release(version);
    }
    if (previous) previous.next = next;
    if (next) next.previous = previous;
    else folder.latest = previous;
    for (const version of saved.values()) {
      if (version.leftBehind)
        this.#leaveBehind(this.charges.lastVersionOf(version.id, version.takenFor), version.leftBehind);
    }
    folder.byName.delete(name);
    this.byId.delete(id);
    this.changed.snapshots.add(id);
  }

  get(id: number): Snapshot {
    const snapshot = this.byId.get(id);
    invariant(snapshot, `snapshot ${id} exists`);
    return snapshot;
  }

  /** Before the inode changes. */
  preserve(inode: Inode): void {
    const snapshot = this.#borrower(inode);
    if (snapshot) this.keep(snapshot, versionOf(inode, snapshot.folder.directory.id, snapshot.id));
  }

  /** Before a tree is moved to `destination`, or removed. Outside its folder, changes would go unnoticed. */
  preserveIfLeaving(top: Inode, destination: Inode | undefined): void {
    const folder = this.folderAround(top.parent);
    if (!folder?.latest || folder === this.folderAround(destination)) return;
    const pending = [top];
    for (let inode = pending.pop(); inode; inode = pending.pop()) {
      this.preserve(inode);
      if (inode instanceof Directory) for (const child of inode.children) pending.push(child);
    }
  }

  /** Before a preserved inode is moved. As in Hadoop, it then counts both where it was and where it is. */
  noteMove({ id }: Inode): void {
    this.#leaveBehind(this.charges.lastVersionOf(id));
  }

  /** A charge that is `inherited` from a deleted snapshot stays as it was. */
  #leaveBehind(version: Version | undefined, inherited?: Usage): void {
    if (!version || version.leftBehind) return;
    let snapshot = this.folders.get(version.rootId)?.latest;
    while (snapshot && snapshot.saved.get(version.id) !== version) snapshot = snapshot.previous;
    invariant(snapshot, `a snapshot has saved inode ${version.id}`);
    this.keep(snapshot, { ...version, leftBehind: inherited ?? usageInSnapshot(snapshot, version.id) });
    this.#release(version);
  }

  #release(version: Version): void {
    this.held.release(version);
    this.charges.remove(version);
  }

  keep(snapshot: Snapshot, version: Version): void {
    this.#file(snapshot, version);
    this.held.hold(version);
    this.charges.add(version);
  }

  #file(snapshot: Snapshot, version: Version): void {
    snapshot.saved.set(version.id, version);
    this.changed.versions.add(versionKey(snapshot.id, version.id));
  }

  /** The snapshot that takes the inode to be as it is now. */
  #borrower(inode: Inode): Snapshot | undefined {
    const latest = this.folderAround(inode)?.latest;
    return latest?.borrows(inode.id) ? latest : undefined;
  }
}

function versionKey(snapshotId: number, inodeId: number): string {
  return `${snapshotId}-${inodeId}`;
}

export function parseVersionKey(key: string): [snapshotId: number, inodeId: number] {
  const [snapshotId, inodeId] = key.split('-');
  return [Number(snapshotId), Number(inodeId)];
}
