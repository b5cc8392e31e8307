import { InvalidPathException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { Directory, File, type Inode } from './inode.ts';
import type { Snapshots } from './snapshots/snapshots.ts';
import { DOT_SNAPSHOT } from './snapshots/views.ts';

/** A path, and as much of it as exists. */
export class ResolvedPath {
  readonly names: readonly string[];
  /** The root, and then an inode for each name until one is missing. */
  readonly inodes: readonly Inode[];
  /** The last of `inodes`. */
  readonly deepest: Inode;

  /** Without `snapshots`, no `.snapshot` exists. */
  constructor(root: Directory, path: string, snapshots?: Snapshots) {
    if (!path.startsWith('/')) throw InvalidPathException(`Invalid path name ${path}: it is not absolute`);
    this.names = path.match(/[^/]+/g) ?? [];
    const inodes: Inode[] = [root];
    this.inodes = inodes;
    this.deepest = root;
    for (const name of this.names) {
      if (!(this.deepest instanceof Directory)) break;
      const child: Inode | undefined =
        name === DOT_SNAPSHOT ? snapshots?.dotSnapshotOf(this.deepest) : this.deepest.children.get(name);
      if (!child) break;
      inodes.push(child);
      this.deepest = child;
    }
  }

  /** The last component. */
  get name(): string {
    return this.names.at(-1) ?? '';
  }

  get inode(): Inode | undefined {
    return this.inodes[this.names.length];
  }

  get parent(): Directory | undefined {
    const parent = this.inodes[this.names.length - 1];
    return parent instanceof Directory ? parent : undefined;
  }

  /** The names after the deepest inode. */
  get missingNames(): readonly string[] {
    return this.names.slice(this.inodes.length - 1);
  }

  /** Whether a file stands where the path needs a folder. */
  get isBeneathFile(): boolean {
    return this.deepest instanceof File && !this.inode;
  }

  get isInSnapshot(): boolean {
    return this.inodes.some(({ name }) => name === DOT_SNAPSHOT);
  }

  get parentPath(): string {
    return `/${this.names.slice(0, -1).join('/')}`;
  }

  toString(): string {
    return `/${this.names.join('/')}`;
  }
}
