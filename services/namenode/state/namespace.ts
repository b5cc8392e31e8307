import { invariant } from '../../../shared/util/errors.ts';
import { IdMap } from '../collections/id-map.ts';
import { type Access, Directory, File, type Inode } from './inode.ts';

/** The same as Hadoop's, since clients see inode ids. */
export const ROOT_ID = 16385;

/** Is told before an edit touches an inode. */
export interface InodeWatcher {
  willChange(inode: Inode): void;
  /** Its writer is adding to it. */
  willGrow(file: File): void;
  willVanish(inode: Inode): void;
}

/** The tree of inodes. Edits reach an inode through `modify`, so that the next checkpoint stores it. */
export class Namespace {
  readonly inodes = new IdMap<Inode>();
  readonly changed = new Set<number>();
  /** The tops of deleted trees that are still being taken apart. */
  readonly detached = new Set<Inode>();
  watcher: InodeWatcher | undefined;
  readonly #accesses = new Map<string, Access>();
  #fileCount = 0;

  get root(): Directory {
    const root = this.inodes.get(ROOT_ID);
    invariant(root instanceof Directory, 'the namespace has a root');
    return root;
  }

  get fileCount(): number {
    return this.#fileCount;
  }

  /** Undefined once the inode has been deleted, whether or not it has been purged. */
  find(id: number): Inode | undefined {
    const inode = this.inodes.get(id);
    return inode?.isWithin(this.root) ? inode : undefined;
  }

  modify(id: number): Inode {
    const inode = this.inodes.get(id);
    invariant(inode, `inode ${id} exists`);
    this.watcher?.willChange(inode);
    this.changed.add(id);
    return inode;
  }

  modifyFile(id: number): File {
    const inode = this.modify(id);
    invariant(inode instanceof File, `inode ${id} is a file`);
    return inode;
  }

  /** For its writer's progress, which, as in Hadoop, also shows in snapshots taken while the file was open. */
  modifyOpenFile(id: number): File {
    const file = this.inodes.get(id);
    invariant(file instanceof File, `inode ${id} is a file`);
    this.watcher?.willGrow(file);
    this.changed.add(id);
    return file;
  }

  /** Makes the inode known, without giving it a place in the tree. */
  register(inode: Inode): void {
    inode.access = this.shared(inode.access);
    this.inodes.add(inode);
    if (inode instanceof File) this.#fileCount++;
  }

  unregister(inode: Inode): void {
    this.watcher?.willVanish(inode);
    this.changed.add(inode.id);
    this.inodes.delete(inode.id);
    this.detached.delete(inode);
    if (inode instanceof File) this.#fileCount--;
  }

  link(inode: Inode, parentId: number): void {
    const parent = this.inodes.get(parentId);
    invariant(parent instanceof Directory, `inode ${parentId} is a folder`);
    // V8 keeps a substring as a view of the whole, so a name would hold on to the path that it came in.
    inode.name = Buffer.from(inode.name).toString();
    inode.parent = parent;
    parent.children.add(inode);
  }

  unlink(inode: Inode): void {
    inode.parent?.children.delete(inode.name);
    inode.parent = undefined;
  }

  /** The one instance of this value. Xattrs tend to differ from file to file, so values with any aren't kept. */
  shared(access: Access): Access {
    const { owner, group, mode, storagePolicyId, acl, xattrs } = access;
    if (xattrs) return access;
    const key = `${mode}/${storagePolicyId}/${acl ? JSON.stringify(acl) : ''}/${owner.length}/${owner}${group}`;
    const known = this.#accesses.get(key);
    if (!known) this.#accesses.set(key, access);
    return known ?? access;
  }
}
