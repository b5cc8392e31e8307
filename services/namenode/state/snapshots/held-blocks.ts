import { invariant } from '../../../../shared/util/errors.ts';
import { Block, type BlockFields, type BlockState } from '../block.ts';
import type { BlockKeeper, BlockMap } from '../block-map.ts';
import { chargedBytes } from '../quotas/usage.ts';
import type { Version } from './version.ts';
import { PastFile } from './views.ts';

export type OrphanRow = BlockFields & Readonly<{ state: BlockState; isAbandoned: boolean }>;

/** Keeps blocks alive for saved versions. Orphans, which no file has any more, are stored from here. */
export class HeldBlocks implements BlockKeeper {
  readonly changed = new Set<number>();
  /** Told, in the middle of an edit, of an orphan that was still being written. */
  onUnfinishedOrphan: ((block: Block) => void) | undefined;
  readonly #holders = new Map<number, readonly Version[]>();
  readonly #orphans = new Set<number>();
  /** The orphans that were partly written when their file was deleted. */
  readonly #abandoned = new Set<number>();

  constructor(private readonly blocks: BlockMap) {}

  isHeld({ id }: Block): boolean {
    return this.#holders.has(id);
  }

  isOrphan({ id }: Block): boolean {
    return this.#orphans.has(id);
  }

  /** Hadoop never finishes an abandoned block, so the room reserved for it stays charged. */
  chargedBytes(block: Block): number {
    return this.#abandoned.has(block.id) ? block.file.blockSizeBytes : chargedBytes(block);
  }

  hold(version: Version): void {
    for (const id of version.file?.blockIds ?? []) {
      this.#holders.set(id, [...(this.#holders.get(id) ?? []), version]);
    }
  }

  release(version: Version): void {
    for (const id of version.file?.blockIds ?? []) {
      const block = this.blocks.get(id);
      invariant(block, `held block ${id} exists`);
      const others = this.#holders.get(id)?.filter((holder) => holder !== version) ?? [];
      if (others.length > 0) this.#holders.set(id, others);
      else this.#holders.delete(id);
      if (others.length === 0 && this.#orphans.delete(id)) {
        this.#abandoned.delete(id);
        this.changed.add(id);
        this.blocks.remove(block);
      } else {
        this.blocks.changed(block);
      }
    }
  }

  adopt(block: Block): boolean {
    if (!this.isHeld(block)) return false;
    this.#orphans.add(block.id);
    this.changed.add(block.id);
    if (block.state === 'underConstruction') {
      if (block.numBytes > 0) this.#abandoned.add(block.id);
      this.onUnfinishedOrphan?.(block);
    }
    return true;
  }

  unfinishedOrphans(): Block[] {
    const orphans = [...this.#orphans].flatMap((id) => this.blocks.get(id) ?? []);
    return orphans.filter(({ state }) => state === 'underConstruction');
  }

  finishOrphan({ id, generationStamp, numBytes }: BlockFields): Block {
    const block = this.blocks.get(id);
    invariant(block && this.isOrphan(block), `block ${id} is an orphan`);
    block.generationStamp = generationStamp;
    block.numBytes = numBytes;
    block.state = 'complete';
    this.changed.add(id);
    this.blocks.changed(block);
    return block;
  }

  /** The most that its file, or any version of it, asks for. */
  replicationOf(block: Block): number {
    const holders = this.#holders.get(block.id);
    if (!holders) return block.file.replication;
    const forFile = this.isOrphan(block) ? 0 : block.file.replication;
    return holders.reduce((most, { file }) => Math.max(most, file?.replication ?? 0), forFile);
  }

  save(id: number): OrphanRow | undefined {
    const block = this.#orphans.has(id) ? this.blocks.get(id) : undefined;
    if (!block) return undefined;
    const { generationStamp, numBytes, state } = block;
    return { id, generationStamp, numBytes, state, isAbandoned: this.#abandoned.has(id) };
  }

  restore(row: OrphanRow): void {
    const holder = this.#holders.get(row.id)?.[0];
    invariant(holder?.file, `a snapshot holds block ${row.id}`);
    this.blocks.add(new Block(row, new PastFile(holder, holder.file), row.state));
    this.#orphans.add(row.id);
    if (row.isAbandoned) this.#abandoned.add(row.id);
  }
}
