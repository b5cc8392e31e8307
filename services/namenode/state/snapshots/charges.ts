import type { BlockMap } from '../block-map.ts';
import { Directory } from '../inode.ts';
import type { Namespace } from '../namespace.ts';
import type { Accounts } from '../quotas/accounts.ts';
import {
  chargedBytes,
  minus,
  NO_USAGE,
  plus,
  type Usage,
  underPolicy,
  usageOfNames,
  usageOfReplicas,
} from '../quotas/usage.ts';
import type { HeldBlocks } from './held-blocks.ts';
import type { Version } from './version.ts';

type Charge = Readonly<{ root: Directory; usage: Usage }>;
type Parts = Readonly<{ namespace: Namespace; blocks: BlockMap; held: HeldBlocks; accounts: Accounts }>;

/** Charges each snapshottable folder for what exists only because of its snapshots. */
export class Charges {
  /** These three go by inode id. */
  readonly #versions = new Map<number, readonly Version[]>();
  readonly #charges = new Map<number, readonly Charge[]>();
  readonly #outdated = new Set<number>();

  constructor(private readonly parts: Parts) {}

  hasVersions(id: number): boolean {
    return this.#versions.has(id);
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
    const { accounts } = this.parts;
    for (const id of this.#outdated) {
      this.#outdated.delete(id);
      for (const { root, usage } of this.#charges.get(id) ?? [])
        accounts.retain(root, minus(NO_USAGE, usage));
      const charges = this.#chargesFor(this.#versions.get(id) ?? []);
      for (const { root, usage } of charges) accounts.retain(root, usage);
      if (charges.length > 0) this.#charges.set(id, charges);
      else this.#charges.delete(id);
    }
  }

  /** An inode that has moved between snapshottable folders has versions in each. */
  #chargesFor(versions: readonly Version[]): Charge[] {
    return [...new Set(versions.map(({ rootId }) => rootId))].flatMap((rootId) => {
      const root = this.parts.namespace.inodes.get(rootId);
      const usage = this.#costOf(versions.filter((version) => version.rootId === rootId));
      return root instanceof Directory && usage !== NO_USAGE ? [{ root, usage }] : [];
    });
  }

  /** Of one inode's versions, beyond what the inode itself costs now. */
  #costOf(versions: readonly Version[]): Usage {
    const { namespace, blocks, held } = this.parts;
    // Versions are restored in no particular order, and the result must not depend on it.
    const last = versions.reduce((a, b) => (b.takenFor > a.takenFor ? b : a));
    let cost = NO_USAGE;
    if (!namespace.inodes.get(last.id)) {
      cost = last.file ? { ...usageOfNames(1, 0), lengthBytes: last.file.lengthBytes } : usageOfNames(0, 1);
    }
    for (const [id, replication] of replicationByBlock(versions)) {
      const block = blocks.get(id);
      const paidReplicas = block && !held.isOrphan(block) ? block.file.replication : 0;
      if (!block || replication <= paidReplicas) continue;
      const sizeBytes = chargedBytes(block);
      cost = plus(cost, usageOfReplicas(sizeBytes, replication));
      if (paidReplicas > 0) cost = minus(cost, usageOfReplicas(sizeBytes, paidReplicas));
    }
    return cost === NO_USAGE ? cost : underPolicy(cost, last.access.storagePolicyId);
  }
}

/** The most replicas that any of the versions asks for. */
function replicationByBlock(versions: readonly Version[]): Map<number, number> {
  const files = versions.flatMap(({ file }) => file ?? []).sort((a, b) => a.replication - b.replication);
  return new Map(files.flatMap(({ blockIds, replication }) => blockIds.map((id) => [id, replication])));
}
