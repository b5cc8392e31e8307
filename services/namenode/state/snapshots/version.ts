import { NameIndex } from '../../collections/name-index.ts';
import { Directory, File, type Inode, type InodeFields } from '../inode.ts';
import type { Quota } from '../quotas/quota.ts';
import type { Usage } from '../quotas/usage.ts';

export type Entry = Readonly<{ name: string; id: number }>;

export type FileContent = Readonly<{
  replication: number;
  blockSizeBytes: number;
  /** An append may have made the last block longer since. */
  lengthBytes: number;
  blockIds: readonly number[];
}>;

/** An inode as it was, kept for the snapshots of the folder `rootId`. It has either `file` or `entries`. */
export type Version = InodeFields &
  Readonly<{
    rootId: number;
    /** The id of the snapshot that was the latest then, which orders an inode's versions. */
    takenFor: number;
    parentId: number | undefined;
    /** Once the inode has been moved from here: what its former parent goes on paying for it. */
    leftBehind?: Usage;
    quota?: Quota;
    entries?: NameIndex<Entry>;
    file?: FileContent;
  }>;

export function versionOf(inode: Inode, rootId: number, takenFor: number): Version {
  const { id, name, access, modifiedMs, accessedMs, parent } = inode;
  const common = { id, name, access, modifiedMs, accessedMs, rootId, takenFor, parentId: parent?.id };
  if (inode instanceof File) return { ...common, file: contentOf(inode) };
  return { ...common, quota: inode.quota, entries: indexOf(inode.children) };
}

export function indexOf(entries: Iterable<Entry>): NameIndex<Entry> {
  const index = new NameIndex<Entry>();
  for (const { name, id } of entries) index.add({ name, id });
  return index;
}

export function contentOf({ replication, blockSizeBytes, lengthBytes, blocks }: File): FileContent {
  const blockIds = blocks.filter(({ numBytes }) => numBytes > 0).map(({ id }) => id);
  return { replication, blockSizeBytes, lengthBytes, blockIds };
}

export function parentIdOf(node: Version | Inode): number | undefined {
  return 'parentId' in node ? node.parentId : node.parent?.id;
}

export function entriesOf(node: Version | Inode): NameIndex<Entry> | undefined {
  if (node instanceof File) return undefined;
  return node instanceof Directory ? node.children : node.entries;
}
