import type { Storage } from '../datanodes/datanode.ts';
import type { File } from './inode.ts';

/**
 * - `underConstruction`: in its writer's pipeline. Its length and stamp may still change.
 * - `committed`: its writer has told the final length, but too few DataNodes have reported as much.
 * - `complete`: enough of them have.
 */
export type BlockState = 'underConstruction' | 'committed' | 'complete';

export type BlockFields = Readonly<{ id: number; generationStamp: number; numBytes: number }>;

const NOWHERE: readonly Storage[] = [];

export class Block {
  readonly id: number;
  generationStamp: number;
  numBytes: number;
  /** Finalized replicas with this stamp and length. Learnt from reports, and never stored. */
  replicas = NOWHERE;

  constructor(
    fields: BlockFields,
    public file: File,
    public state: BlockState,
  ) {
    this.id = fields.id;
    this.generationStamp = fields.generationStamp;
    this.numBytes = fields.numBytes;
  }

  toString(): string {
    return blockName(this.id, this.generationStamp);
  }
}

export function blockName(id: number, generationStamp: number): string {
  return `blk_${id}_${generationStamp}`;
}
