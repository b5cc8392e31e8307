import type { Dataset, PartitionOf } from '../dataset.ts';
import type { BlockId } from '../plan.ts';
import type { Executor } from './types.ts';

/** Which executors have which persisted partitions, as far as they have said. */
export class StoredBlocks {
  /** By dataset id and partition. A partition that nobody holds has no entry. */
  readonly #holders = new Map<number, Map<number, Set<Executor>>>();

  holdersOf({ dataset, partition }: PartitionOf): Executor[] {
    return dataset.storage ? [...(this.#holders.get(dataset.id)?.get(partition) ?? [])] : [];
  }

  isComplete({ id, storage, partitionCount }: Dataset): boolean {
    return storage !== undefined && this.#holders.get(id)?.size === partitionCount;
  }

  hasAnyOn(executor: Executor): boolean {
    return [...this.#holders.values()].some((partitions) =>
      [...partitions.values()].some((holders) => holders.has(executor)),
    );
  }

  add({ datasetId, partition }: BlockId, executor: Executor): void {
    this.#holders.getOrInsert(datasetId, new Map()).getOrInsert(partition, new Set()).add(executor);
  }

  /** Returns whether that was the last copy. */
  drop({ datasetId, partition }: BlockId, executor: Executor): boolean {
    const partitions = this.#holders.get(datasetId);
    const holders = partitions?.get(partition);
    holders?.delete(executor);
    return holders?.size === 0 && partitions?.delete(partition) === true;
  }

  dropAllOn(executor: Executor): void {
    for (const [datasetId, partitions] of this.#holders) {
      for (const partition of partitions.keys()) this.drop({ datasetId, partition }, executor);
    }
  }

  dropDataset(datasetId: number): void {
    this.#holders.delete(datasetId);
  }
}
