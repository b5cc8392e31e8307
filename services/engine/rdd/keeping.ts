import { type StorageLevel, storageOf } from '../storage/level.ts';
import { Actions, lineageKey } from './actions.ts';

/** The part of an RDD that says where its partitions are kept, once an action has computed them. */
export class Keeping<T> extends Actions<T> {
  #level: StorageLevel = 'NONE';

  persist(level: StorageLevel = 'MEMORY_ONLY'): this {
    const storage = storageOf(level);
    if (this.#level !== 'NONE' && this.#level !== level) {
      throw new Error(`The RDD is persisted as ${this.#level} already. Call unpersist() to change that.`);
    }
    this.#level = level;
    this[lineageKey].amend((dataset) => {
      dataset.storage ??= storage;
    });
    return this;
  }

  cache(): this {
    return this.persist();
  }

  unpersist(): this {
    const lineage = this[lineageKey];
    this.#level = 'NONE';
    lineage.amend((dataset) => lineage.session.unpersist(dataset));
    return this;
  }

  getStorageLevel(): StorageLevel {
    return this.#level;
  }

  /** The next action that needs the RDD saves it on HDFS, and its lineage is forgotten. */
  checkpoint(): this {
    const { root } = this[lineageKey].session.checkpoints;
    if (root === undefined)
      throw new Error('checkpoint needs a folder. Call sc.setCheckpointDir(path) first.');
    return this.#checkpointIn(root);
  }

  /** The same on the executors' own memory and disks. It is quicker, and losing one of them fails later jobs. */
  localCheckpoint(): this {
    return this.#checkpointIn(undefined);
  }

  isCheckpointed(): boolean {
    return this.#checkpoint !== undefined;
  }

  getCheckpointFile(): string | undefined {
    return this.#checkpoint?.folder;
  }

  get #checkpoint(): Readonly<{ folder: string | undefined }> | undefined {
    const { session, known } = this[lineageKey];
    return known && session.checkpoints.writtenFor(known);
  }

  #checkpointIn(root: string | undefined): this {
    const lineage = this[lineageKey];
    lineage.amend((dataset) => lineage.session.checkpoints.request(dataset, root));
    return this;
  }
}
