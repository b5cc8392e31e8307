import type { Extent, Label } from './label.ts';
import type { Volume } from './volume.ts';

/** Whoever has a replica open for writing. */
export interface Writer {
  /** Resolves when all that was received so far is in the file. */
  readonly flushed: Promise<void>;
  /** Takes the replica away from this writer. Resolves once it no longer touches the file. */
  evict(): Promise<void>;
}

/** This node's copy of a block. */
export class Replica {
  /** What the file holds. */
  stored: Extent;
  /** What this node and all after it in the pipeline hold. Only this much is sure to outlive a recovery. */
  acknowledged: Extent;
  writer: Writer | undefined;
  /** Deleted while it was being written. It goes when its writer ends. */
  doomed = false;
  /** Of the latest recovery that froze it. No writer with an older stamp may have it again. */
  recoveryId = 0;

  constructor(
    readonly volume: Volume,
    public label: Label,
    extent = label.committed,
  ) {
    this.stored = extent;
    this.acknowledged = extent;
  }

  /** What readers may count on. -1 after a crash, when only the other replicas can tell. */
  get visibleLength(): number {
    return this.label.state === 'WAITING_FOR_RECOVERY' ? -1 : this.acknowledged.length;
  }

  toString(): string {
    return `${blockName(this.label)} (${this.label.state}, ${this.acknowledged.length} bytes)`;
  }
}

export type BlockVersion = Readonly<{ blockId: number; generationStamp: number }>;

export function blockName({ blockId, generationStamp }: BlockVersion): string {
  return `blk_${blockId}_${generationStamp}`;
}
