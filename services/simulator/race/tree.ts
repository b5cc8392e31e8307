// The simple model that the NameNode has to agree with. It shares no code with the NameNode.
import { posix } from 'node:path';

/** A file is known by its id. */
export type Entry = 'folder' | number;

/** What the NameNode answers to a change. `refused` is for all that the tree's shape rules out. */
export type Answer = 'done' | 'refused' | 'over quota';

export type Change = Readonly<{ answer: Answer; tree: Tree }>;

/** Immutable, so that a search can try several orders. A name quota belongs to its path. */
export class Tree {
  constructor(
    private readonly entries: ReadonlyMap<string, Entry>,
    private readonly nameQuotas: ReadonlyMap<string, number>,
  ) {}

  at(path: string): Entry | undefined {
    return path === '/' ? 'folder' : this.entries.get(path);
  }

  /** Sorted. */
  namesIn(folder: string): string[] {
    const children = this.entries.keys().filter((path) => posix.dirname(path) === folder);
    return [...children.map((path) => posix.basename(path))].sort();
  }

  /** The folders that fit a quota stay when the next one does not. */
  mkdirs(path: string): Change {
    const entry = this.at(path);
    if (entry !== undefined) return this.#unchanged(entry === 'folder' ? 'done' : 'refused');
    const parent = this.mkdirs(posix.dirname(path));
    return parent.answer === 'done' ? parent.tree.#put(path, 'folder') : parent;
  }

  create(path: string, fileId: number, overwrite: boolean): Change {
    const old = this.at(path);
    const isFree = old === undefined || (overwrite && old !== 'folder');
    return isFree && this.#hasParent(path) ? this.#put(path, fileId) : this.#unchanged('refused');
  }

  delete(path: string): Change {
    if (!this.entries.has(path)) return this.#unchanged('refused');
    return this.#become(this.entries.entries().filter(([other]) => !isWithin(other, path)));
  }

  rename(from: string, to: string, overwrite: boolean): Change {
    const [moving, old] = [this.entries.get(from), this.at(to)];
    const mayReplace = overwrite && typeof old === typeof moving && this.namesIn(to).length === 0;
    if (moving === undefined || isWithin(to, from) || !this.#hasParent(to)) return this.#unchanged('refused');
    if (old !== undefined && !mayReplace) return this.#unchanged('refused');
    const kept = this.entries.entries().filter(([path]) => path !== to);
    return this.#become(
      kept.map(([path, entry]) => [isWithin(path, from) ? to + path.slice(from.length) : path, entry]),
    );
  }

  toString(): string {
    return [...this.entries].sort().join(' ');
  }

  #hasParent(path: string): boolean {
    return this.at(posix.dirname(path)) === 'folder';
  }

  #put(path: string, entry: Entry): Change {
    return this.#become([...this.entries, [path, entry]]);
  }

  #become(entries: Iterable<readonly [string, Entry]>): Change {
    const tree = new Tree(new Map(entries), this.nameQuotas);
    for (const [folder, limit] of this.nameQuotas) {
      const names = [...tree.entries.keys()].filter((path) => isWithin(path, folder));
      if (names.length > limit) return this.#unchanged('over quota');
    }
    return { answer: 'done', tree };
  }

  #unchanged(answer: Answer): Change {
    return { answer, tree: this };
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');
}
