import { type Directory, File, type Inode } from '../inode.ts';
import { policyIdOf } from '../storage-policies.ts';
import { minus, NO_USAGE, plus, type Usage, underPolicy, usageOfFile, usageOfNames } from './usage.ts';

/**
 * What each tree takes up. A folder is counted when it is first asked about, together with those beneath it,
 * and from then on each edit corrects the sums along one path. Nothing here is stored.
 */
export class Accounts {
  /** By folder, before its own storage policy is applied. */
  readonly #sums = new WeakMap<Directory, Usage>();
  readonly #retained = new WeakMap<Inode, Usage>();
  /** Left out of their ancestors' sums while an edit changes them. */
  readonly #withdrawn = new Set<Inode>();

  /** With the storage types that it has where it stands. */
  usageOf(inode: Inode): Usage {
    return underPolicy(this.portableUsageOf(inode), policyIdOf(inode));
  }

  /** Without the policy that it inherits. */
  portableUsageOf(inode: Inode): Usage {
    const usage =
      inode instanceof File ? plus(usageOfFile(inode), this.retainedBy(inode)) : this.#sumOf(inode);
    return underPolicy(usage, inode.access.storagePolicyId);
  }

  /** What the inode itself pays for snapshots. */
  retainedBy(inode: Inode): Usage {
    return this.#retained.get(inode) ?? NO_USAGE;
  }

  /** Between edits. */
  retain(inode: Inode, change: Usage): void {
    this.#retained.set(inode, plus(this.retainedBy(inode), change));
    if (inode instanceof File) this.#correct(inode.parent, underPolicy(change, inode.access.storagePolicyId));
    else this.#correct(inode, change);
  }

  /** Before an edit changes, moves or removes the inode. */
  withdraw(inode: Inode): void {
    if (this.#withdrawn.has(inode)) return;
    if (this.#isCounted(inode)) this.#correct(inode.parent, minus(NO_USAGE, this.portableUsageOf(inode)));
    this.#withdrawn.add(inode);
  }

  /** After each edit. */
  settle(): void {
    for (const inode of this.#withdrawn) {
      this.#withdrawn.delete(inode);
      if (this.#isCounted(inode)) this.#correct(inode.parent, this.portableUsageOf(inode));
    }
  }

  #isCounted({ parent }: Inode): boolean {
    return parent !== undefined && this.#sums.has(parent);
  }

  #correct(directory: Directory | undefined, change: Usage): void {
    const sum = directory && this.#sums.get(directory);
    if (!directory || !sum) return;
    this.#sums.set(directory, plus(sum, change));
    if (this.#withdrawn.has(directory)) return;
    this.#correct(directory.parent, underPolicy(change, directory.access.storagePolicyId));
  }

  #sumOf(directory: Directory): Usage {
    let sum = this.#sums.get(directory);
    if (sum) return sum;
    sum = plus(usageOfNames(0, 1), this.retainedBy(directory));
    for (const child of directory.children) {
      if (!this.#withdrawn.has(child)) sum = plus(sum, this.portableUsageOf(child));
    }
    this.#sums.set(directory, sum);
    return sum;
  }
}
