// Inodes that show the past to the code that reads the present. They are made for one call, and never changed.
import { invariant } from '../../../../shared/util/errors.ts';
import { NameIndex } from '../../collections/name-index.ts';
import type { Named, Page } from '../../collections/sorted-runs.ts';
import type { BlockMap } from '../block-map.ts';
import { Directory, File, type Inode, type InodeFields } from '../inode.ts';
import type { Snapshot, Snapshottable } from './snapshot.ts';
import { contentOf, entriesOf, type FileContent, type Version } from './version.ts';

export const DOT_SNAPSHOT = '.snapshot';

/** What Hadoop tells of every `.snapshot`. */
const DOT_SNAPSHOT_FIELDS: InodeFields = {
  id: -1,
  name: DOT_SNAPSHOT,
  access: { owner: '', group: '', mode: 0o777 },
  modifiedMs: 0,
  accessedMs: 0,
};

export function isDotSnapshot({ id }: Inode): boolean {
  return id === DOT_SNAPSHOT_FIELDS.id;
}

export class PastFile extends File {
  readonly #lengthBytes: number;

  constructor(fields: InodeFields, { replication, blockSizeBytes, lengthBytes }: FileContent) {
    super(fields, replication, blockSizeBytes);
    this.#lengthBytes = lengthBytes;
  }

  override get lengthBytes(): number {
    return this.#lengthBytes;
  }
}

/** Makes each entry's inode when it is asked for. */
class ViewIndex<T extends Named> extends NameIndex<Inode> {
  constructor(
    private readonly entries: NameIndex<T>,
    private readonly view: (entry: T) => Inode,
  ) {
    super();
  }

  override get size(): number {
    return this.entries.size;
  }

  override get(name: string): Inode | undefined {
    const entry = this.entries.get(name);
    return entry && this.view(entry);
  }

  override page(after: string, limit: number): Page<Inode> {
    const { entries, remaining } = this.entries.page(after, limit);
    return { entries: entries.map(this.view), remaining };
  }

  override *[Symbol.iterator](): Iterator<Inode> {
    for (const entry of this.entries) yield this.view(entry);
  }
}

/** The folder's `.snapshot`, which has an entry for each of its snapshots. */
export function dotSnapshotOf(folder: Snapshottable, blocks: BlockMap): Directory {
  const children = new ViewIndex(folder.byName, (snapshot): Inode => {
    const top = viewOf(snapshot, folder.directory.id, dotSnapshot, blocks);
    top.name = snapshot.name;
    top.modifiedMs = snapshot.modifiedMs;
    return top;
  });
  const dotSnapshot: Directory = new Directory(DOT_SNAPSHOT_FIELDS, children);
  dotSnapshot.parent = folder.directory;
  return dotSnapshot;
}

function viewOf(snapshot: Snapshot, id: number, parent: Directory, blocks: BlockMap): Inode {
  const node = snapshot.find(id);
  invariant(node, `snapshot ${snapshot.id} has inode ${id}`);
  const view = node instanceof File ? fileView(node, contentOf(node), blocks) : savedOrFolder(node);
  view.parent = parent;
  // Beneath a snapshot's top, Hadoop reports the storage policies of the present.
  const present = isDotSnapshot(parent) ? undefined : snapshot.present.get(id);
  if (present && present.access.storagePolicyId !== view.access.storagePolicyId) {
    view.access = { ...view.access, storagePolicyId: present.access.storagePolicyId };
  }
  return view;

  function savedOrFolder(source: Version | Directory): Inode {
    if ('file' in source && source.file) return fileView(source, source.file, blocks);
    const entries = entriesOf(source);
    invariant(entries, `inode ${id} is a file or a folder`);
    const children = new ViewIndex(entries, (entry): Inode => viewOf(snapshot, entry.id, directory, blocks));
    const directory: Directory = new Directory(source, children);
    directory.quota = source.quota;
    return directory;
  }
}

function fileView(fields: InodeFields, content: FileContent, blocks: BlockMap): File {
  const file = new PastFile(fields, content);
  file.blocks = content.blockIds.flatMap((id) => blocks.get(id) ?? []);
  return file;
}
