import type { Table } from '../../../shared/journal/journal.ts';
import { ROOT_ID } from './namespace.ts';

/** What names this file system, and the last id of each kind that it gave out. None is given out twice. */
export type Identity = Readonly<{
  /** Empty until the file system is formatted. */
  clusterId: string;
  poolId: string;
  lastInodeId: number;
  lastBlockId: number;
  lastGenerationStamp: number;
  lastSnapshotId: number;
}>;

const KEY = 'identity';

export class IdentityTable implements Table<string, Identity> {
  readonly changed = new Set<string>();
  #current: Identity = {
    clusterId: '',
    poolId: '',
    lastInodeId: ROOT_ID - 1,
    lastBlockId: 2 ** 30,
    lastGenerationStamp: 1000,
    lastSnapshotId: -1,
  };

  get current(): Identity {
    return this.#current;
  }

  update(changes: Partial<Identity>): void {
    this.#current = { ...this.#current, ...changes };
    this.changed.add(KEY);
  }

  save(): Identity {
    return this.#current;
  }

  restore(row: Identity): void {
    this.#current = row;
  }
}
