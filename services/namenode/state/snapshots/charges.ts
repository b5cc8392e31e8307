import type { BlockMap } from '../block-map.ts';
import { File, type Inode } from '../inode.ts';
import type { Namespace } from '../namespace.ts';
import type { Accounts } from '../quotas/accounts.ts';
import {
  isNothing,
  minus,
  NO_USAGE,
  plus,
  type Usage,
  underPolicy,
  usageOfFile,
  usageOfNames,
  usageOfReplicas,
} from '../quotas/usage.ts';
import type { HeldBlocks } from './held-blocks.ts';
import type { Snapshot } from './snapshot.ts';
import { contentOf, entriesOf, type Version } from './version.ts';

type Charge = Readonly<{ payerId: number | undefined; usage: Usage }>;
type Parts = Readonly<{ namespace: Namespace; blocks: BlockMap; held: HeldBlocks; accounts: Accounts }>;

/**
 * Charges for what exists only because of snapshots, as Hadoop does. A folder pays for what has been deleted
 * or moved from it, and a file for its own former blocks. A deleted folder passes its bill on to its parent.
 */
export class Charges {
  /** These four go by inode id. */
  readonly #versions = new Map<number, readonly Version[]>();
  readonly #charges = new Map<number, readonly Charge[]>();
  readonly #bills = new Map<number, Usage>();
  readonly #outdated = new Set<number>();

  constructor(private readonly parts: Parts) {}

  hasVersions(id: number): boolean {
    return this.#versions.has(id);
  }

  /** Versions are restored in no particular order, so they are told apart by `takenFor`. */
  lastVersionOf(id: number, takenForAtMost = Number.POSITIVE_INFINITY): Version | undefined {
    const versions = this.#versions.get(id)?.filter(({ takenFor }) => takenFor <= takenForAtMost);
    return versions?.sort((a, b) => b.takenFor - a.takenFor)[0];
  }

  /** The inodes that pay for something, at or beneath `top`. */
  payersWithin(top: Inode): Inode[] {
    const payers = [...this.#bills.keys()].flatMap((id) => this.parts.namespace.inodes.get(id) ?? []);
    return payers.filter((payer) => payer.isWithin(top));
  }

  add(version: Version): void {
    this.#versions.set(version.id, [...(this.#versions.get(version.id) ?? []), version]);
    this.#outdated.add(version.id);
  }

  remove(version: Version): void {
    const others = this.#versions.get(version.id)?.filter((other) => other !== version) ?? [];
    if (others.length > 0) this.#versions.set(version.id, others);
    else this.#versions.delete(version.id);
    this.#outdated.add(version.id);
  }

  inodeChanged(id: number): void {
    if (this.hasVersions(id)) this.#outdated.add(id);
  }

  settle(): void {
    for (const id of this.#outdated) {
      this.#outdated.delete(id);
      const charges = this.#chargesFor(id);
      for (const { payerId, usage } of this.#charges.get(id) ?? [])
        this.#bill(payerId, minus(NO_USAGE, usage));
      for (const { payerId, usage } of charges) this.#bill(payerId, usage);
      if (charges.length > 0) this.#charges.set(id, charges);
      else this.#charges.delete(id);
    }
  }

  #bill(payerId: number | undefined, change: Usage): void {
    if (payerId === undefined) return;
    const bill = plus(this.#bills.get(payerId) ?? NO_USAGE, change);
    if (isNothing(bill)) this.#bills.delete(payerId);
    else this.#bills.set(payerId, bill);
    const payer = this.parts.namespace.inodes.get(payerId);
    if (payer) this.parts.accounts.retain(payer, change);
    else if (this.lastVersionOf(payerId)?.entries) this.#outdated.add(payerId);
  }

  #chargesFor(id: number): Charge[] {
    const last = this.lastVersionOf(id);
    if (!last) return [];
    const versions = this.#versions.get(id) ?? [];
    const charges: Charge[] = versions.flatMap(({ parentId, leftBehind }) =>
      leftBehind ? [{ payerId: parentId, usage: leftBehind }] : [],
    );
    const inode = this.parts.namespace.inodes.get(id);
    if (inode instanceof File) {
      const whole = { ...this.#spaceOf(versions, inode), files: 1, lengthBytes: inode.lengthBytes };
      charges.push({ payerId: id, usage: minus(whole, usageOfFile(inode)) });
    } else if (!inode && !last.leftBehind) {
      const remains = last.file
        ? { ...this.#spaceOf(versions), files: 1, lengthBytes: last.file.lengthBytes }
        : plus(usageOfNames(0, 1), this.#bills.get(id) ?? NO_USAGE);
      charges.push({ payerId: last.parentId, usage: underPolicy(remains, last.access.storagePolicyId) });
    }
    return charges.filter(({ usage }) => !isNothing(usage));
  }

  /** Every block that a file has or had, at the highest replication that it has or had. */
  #spaceOf(versions: readonly Version[], present?: File): Usage {
    const contents = versions.flatMap(({ file }) => file ?? []);
    const formerBlocks = contents.flatMap(({ blockIds }) =>
      blockIds.flatMap((id) => this.parts.blocks.get(id) ?? []),
    );
    const blocks = [...new Set([...formerBlocks, ...(present?.blocks ?? [])])];
    const sizeBytes = blocks.reduce((sum, block) => sum + this.parts.held.chargedBytes(block), 0);
    const replication = contents.reduce(
      (most, file) => Math.max(most, file.replication),
      present?.replication ?? 0,
    );
    return usageOfReplicas(sizeBytes, replication);
  }
}

/** Of one of the snapshot's files or folders, as it is there. */
export function usageInSnapshot(snapshot: Snapshot, id: number): Usage {
  const node = snapshot.find(id);
  if (!node) return NO_USAGE;
  const file = node instanceof File ? contentOf(node) : 'file' in node && node.file;
  let usage = file
    ? { ...usageOfReplicas(file.lengthBytes, file.replication), files: 1, lengthBytes: file.lengthBytes }
    : usageOfNames(0, 1);
  for (const entry of entriesOf(node) ?? []) usage = plus(usage, usageInSnapshot(snapshot, entry.id));
  return underPolicy(usage, node.access.storagePolicyId);
}
