import { AccessControlException, FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import type { FsAction } from '../../../shared/protocol/hdfs/client/acls.ts';
import type { NameNodeSettings } from '../settings.ts';
import { type Access, Directory, type Inode } from '../state/inode.ts';
import type { ResolvedPath } from '../state/paths.ts';
import { bitsOf, formatAccess, STICKY_BIT } from './mode.ts';

const NO_GROUPS: readonly string[] = [];

/**
 * What one user may do. Looking a path up checks the way to it, and the other checks take that as done. They
 * pass where the inode in question is missing, which the operation then reports in its own way.
 */
export class Permissions {
  readonly isSuperuser: boolean;
  readonly #groups: readonly string[];
  readonly #isExempt: boolean;

  constructor(
    readonly user: string,
    superuser: string,
    { groupMapping, superuserGroup, permissionsEnabled }: NameNodeSettings,
  ) {
    this.#groups = groupMapping.get(user) ?? NO_GROUPS;
    this.isSuperuser = user === superuser || this.isMemberOf(superuserGroup);
    this.#isExempt = this.isSuperuser || !permissionsEnabled;
  }

  isMemberOf(group: string): boolean {
    return this.#groups.includes(group);
  }

  checkSuperuser(operation: string): void {
    if (this.#isExempt) return;
    throw AccessControlException(
      `Access denied for user ${this.user}. Superuser privilege is required for operation ${operation}`,
    );
  }

  checkTraverse(path: ResolvedPath): void {
    if (!this.#isExempt) this.#requireWay(path);
  }

  check(inode: Inode | undefined, action: FsAction): void {
    if (inode && !this.#isExempt) this.#require(inode, action);
  }

  /** As in Hadoop, this holds, with the way there, even where permissions are turned off. */
  checkOwner(path: ResolvedPath): Inode {
    const { inode } = path;
    if (!inode) throw FileNotFoundException(`Directory/File does not exist ${path}`);
    if (this.isSuperuser) return inode;
    this.#requireWay(path);
    if (inode.access.owner === this.user) return inode;
    throw AccessControlException(`Permission denied. user=${this.user} is not the owner of inode=${path}`);
  }

  /** For giving an inode this path: the nearest folder above it must be writable. */
  checkAddition(path: ResolvedPath): void {
    this.check(path.inode ? path.parent : path.deepest, 'WRITE');
  }

  /** For taking the inode out of its folder. */
  checkRemoval({ parent, inode }: ResolvedPath): void {
    if (this.#isExempt) return;
    if (parent && inode && this.#isStuck(parent, inode)) throw this.#stickyDenial(inode, parent, parent);
    this.check(parent, 'WRITE');
  }

  /** For deleting the inode and all beneath it. An empty folder needs no permission of its own. */
  checkDeletion(path: ResolvedPath): void {
    this.checkRemoval(path);
    this.checkSubtree(path.inode, 'PERM_ALL', ({ children }) => children.size > 0);
  }

  /** Checks every folder in the tree that `matters`, with its sticky bit. */
  checkSubtree(
    top: Inode | undefined,
    action: FsAction,
    matters = (_folder: Directory): boolean => true,
  ): void {
    if (this.#isExempt || !(top instanceof Directory)) return;
    const pending = [top];
    for (let folder = pending.pop(); folder; folder = pending.pop()) {
      if (matters(folder)) this.check(folder, action);
      for (const child of folder.children) {
        if (this.#isStuck(folder, child)) throw this.#stickyDenial(child, folder, top);
        if (child instanceof Directory) pending.push(child);
      }
    }
  }

  #requireWay({ inodes, inode: last }: ResolvedPath): void {
    for (const inode of inodes) {
      if (inode !== last && inode instanceof Directory) this.#require(inode, 'EXECUTE');
    }
  }

  #require(inode: Inode, action: FsAction): void {
    const wanted = bitsOf(action);
    if (this.#isGranted(inode.access, wanted)) return;
    const name = action === 'PERM_ALL' ? 'ALL' : action;
    throw AccessControlException(
      `Permission denied: user=${this.user}, access=${name}, inode=${describe(inode)}`,
    );
  }

  #isGranted({ owner, group, mode, acl }: Access, wanted: number): boolean {
    const allows = (bits: number): boolean => (bits & wanted) === wanted;
    if (owner === this.user) return allows(mode >> 6);
    if (acl?.[0]?.scope !== 'ACCESS') return allows(this.isMemberOf(group) ? mode >> 3 : mode);

    const entries = acl.filter(({ scope }) => scope === 'ACCESS');
    const own = entries.find(({ type, name }) => type === 'USER' && name === this.user);
    const matching = own
      ? [own]
      : entries.filter(({ type, name }) => type === 'GROUP' && this.isMemberOf(name || group));
    if (matching.length === 0) return allows(mode);
    const mask = mode >> 3;
    return matching.some(({ permissions }) => allows(bitsOf(permissions) & mask));
  }

  #isStuck({ access: folder }: Directory, { access: child }: Inode): boolean {
    return (folder.mode & STICKY_BIT) !== 0 && folder.owner !== this.user && child.owner !== this.user;
  }

  /** Beside the parent's path, Hadoop shows the attributes of the top of the tree that it was checking. */
  #stickyDenial(inode: Inode, parent: Directory, top: Directory): Error {
    return AccessControlException(
      `Permission denied by sticky bit: user=${this.user}, path=${describe(inode)}, parent=${describe(top, parent.path)}`,
    );
  }
}

function describe(inode: Inode, path = inode.path): string {
  return `"${path}":${formatAccess(inode.access, inode instanceof Directory ? 'd' : '-')}`;
}
