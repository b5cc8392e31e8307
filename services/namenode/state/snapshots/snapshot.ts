import type { IdMap } from '../../collections/id-map.ts';
import { NameIndex } from '../../collections/name-index.ts';
import type { Directory, Inode } from '../inode.ts';
import { entriesOf, parentIdOf, type Version } from './version.ts';

/** A folder that allows snapshots. */
export class Snapshottable {
  readonly byName = new NameIndex<Snapshot>();
  latest: Snapshot | undefined;

  constructor(readonly directory: Directory) {}
}

/**
 * A tree as it was. It saves an inode only when that is about to change while this is the latest snapshot.
 * For any other inode, the next snapshot that has saved it knows how it was, or else it is as it was still.
 */
export class Snapshot {
  readonly saved = new Map<number, Version>();
  previous: Snapshot | undefined;
  next: Snapshot | undefined;

  constructor(
    readonly id: number,
    public name: string,
    /** When it was taken, or last renamed. */
    public modifiedMs: number,
    readonly folder: Snapshottable,
    readonly present: IdMap<Inode>,
  ) {}

  /** The answer means nothing for an inode that the snapshot doesn't contain. */
  find(id: number): Version | Inode | undefined {
    for (let snapshot: Snapshot | undefined = this; snapshot; snapshot = snapshot.next) {
      const version = snapshot.saved.get(id);
      if (version) return version;
    }
    return this.present.get(id);
  }

  /** The path from the snapshot's top to the inode, if it contains it. */
  namesOf(id: number): string[] | undefined {
    const names: string[] = [];
    let node = this.find(id);
    while (node && node.id !== this.folder.directory.id) {
      const parentId = parentIdOf(node);
      const parent = parentId === undefined ? undefined : this.find(parentId);
      if (!parent || entriesOf(parent)?.get(node.name)?.id !== node.id) return undefined;
      names.unshift(node.name);
      node = parent;
    }
    return node && names;
  }

  /** Whether it contains the inode, and relies on a later state to tell how it was. */
  borrows(id: number): boolean {
    return !this.saved.has(id) && this.namesOf(id) !== undefined;
  }
}
