import { posix } from 'node:path';
import { systemError } from '../../util/errors.ts';
import type { Random } from '../host.ts';
import { randomBelow } from '../random.ts';
import { FileContent } from './file-content.ts';

type Attributes = { mode: number; modifiedMs: number };
export type FileNode = Attributes & { readonly kind: 'file'; readonly content: FileContent };
export type FolderNode = Attributes & { readonly kind: 'folder'; readonly entries: Map<string, TreeNode> };
type LinkNode = { readonly kind: 'link'; readonly target: string };
export type TreeNode = FileNode | FolderNode | LinkNode;

/** One entry's change, with what it replaced. */
type Relink = Readonly<{ folder: FolderNode; name: string; before: TreeNode | undefined }>;

export function newFile(modifiedMs: number): FileNode {
  return { kind: 'file', content: new FileContent(), mode: 0o644, modifiedMs };
}

export function newFolder(modifiedMs: number): FolderNode {
  return { kind: 'folder', entries: new Map(), mode: 0o755, modifiedMs };
}

/** The names on a disk. As in a journalling file system, their changes reach it whole and in order. */
export class FileTree {
  readonly #root = newFolder(0);
  readonly #unsynced: (readonly Relink[])[] = [];

  /** Follows links. */
  find(path: string): FileNode | FolderNode | undefined {
    if (path === '/') return this.#root;
    const node = this.entryAt(path);
    return node?.kind === 'link' ? this.find(posix.resolve(posix.dirname(path), node.target)) : node;
  }

  /** Does not follow a link in the last place. */
  entryAt(path: string): TreeNode | undefined {
    const parent = this.find(posix.dirname(path));
    return parent?.kind === 'folder' ? parent.entries.get(posix.basename(path)) : undefined;
  }

  file(path: string): FileNode {
    const node = this.find(path);
    if (node?.kind !== 'file') throw systemError(node ? 'EISDIR' : 'ENOENT', path);
    return node;
  }

  folder(path: string): FolderNode {
    const node = this.find(path);
    if (node?.kind !== 'folder') throw systemError(node ? 'ENOTDIR' : 'ENOENT', path);
    return node;
  }

  /** Sets or removes entries, all in one step. */
  relink(...changes: readonly (readonly [path: string, node: TreeNode | undefined])[]): void {
    const places = changes.map(([path, node]) => {
      const folder = this.folder(posix.dirname(path));
      const name = posix.basename(path);
      return { folder, name, node, before: folder.entries.get(name) };
    });
    for (const { folder, name, node } of places) setEntry(folder, name, node);
    this.#unsynced.push(places);
  }

  sync(folder: FolderNode): void {
    const last = this.#unsynced.findLastIndex((step) => step.some((change) => change.folder === folder));
    this.#unsynced.splice(0, last + 1);
  }

  losePower(random: Random): void {
    const survivors = randomBelow(random, this.#unsynced.length + 1);
    for (const { folder, name, before } of this.#unsynced.splice(0).slice(survivors).flat().reverse()) {
      setEntry(folder, name, before);
    }
    tearFiles(this.#root, random);
  }
}

function setEntry(folder: FolderNode, name: string, node: TreeNode | undefined): void {
  if (node) folder.entries.set(name, node);
  else folder.entries.delete(name);
}

function tearFiles(node: TreeNode, random: Random): void {
  if (node.kind === 'file') node.content.losePower(random);
  if (node.kind === 'folder') for (const child of node.entries.values()) tearFiles(child, random);
}
