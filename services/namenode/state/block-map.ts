import { IdMap } from '../collections/id-map.ts';
import type { Block } from './block.ts';

/** Follows what edits do to blocks, for the sake of their replicas. */
export interface BlockWatcher {
  /** Its stamp, length or state changed, or the number of replicas that it should have. */
  blockChanged(block: Block): void;
  blockRemoved(block: Block): void;
}

/** Has a say in the life of blocks, beside their files. */
export interface BlockKeeper {
  /** Whether it takes over a block that its file gives up. */
  adopt(block: Block): boolean;
  replicationOf(block: Block): number;
}

/** Every block by its id. Blocks are stored with their files. */
export class BlockMap extends IdMap<Block> {
  /** Absent during replay, when no replica is known yet. */
  watcher: BlockWatcher | undefined;
  keeper: BlockKeeper | undefined;

  /** How many replicas it should have. A snapshot may ask for more than the block's file does. */
  replicationOf(block: Block): number {
    return this.keeper?.replicationOf(block) ?? block.file.replication;
  }

  changed(block: Block): void {
    this.watcher?.blockChanged(block);
  }

  /** For a block that its file gives up. It lives on while a snapshot holds it. */
  remove(block: Block): void {
    if (this.keeper?.adopt(block)) {
      this.changed(block);
    } else {
      this.delete(block.id);
      this.watcher?.blockRemoved(block);
    }
  }
}
