import { IdMap } from '../collections/id-map.ts';
import type { Block } from './block.ts';

/** Follows what edits do to blocks, for the sake of their replicas. */
export interface BlockWatcher {
  /** Its stamp, length or state changed, or the number of replicas that it should have. */
  blockChanged(block: Block): void;
  blockRemoved(block: Block): void;
}

/** Every block by its id. Blocks are stored with their files. */
export class BlockMap extends IdMap<Block> {
  /** Absent during replay, when no replica is known yet. */
  watcher: BlockWatcher | undefined;

  changed(block: Block): void {
    this.watcher?.blockChanged(block);
  }

  remove(block: Block): void {
    this.delete(block.id);
    this.watcher?.blockRemoved(block);
  }
}
