import type { DatanodeReport, DatanodeStorageReport } from '../../protocol/hdfs/client/admin.ts';
import type { LocatedBlock, StorageType } from '../../protocol/hdfs/types.ts';
import { rackOf } from '../status.ts';

/** All of one DataNode's volumes of one type. */
export type Shelf = {
  readonly node: DatanodeReport;
  readonly type: StorageType;
  capacityBytes: number;
  usedBytes: number;
  remainingBytes: number;
};

export type Move = Readonly<{ blockId: number; sizeBytes: number; from: Shelf; to: Shelf }>;

/** The shelves of the DataNodes that are in service, as they will be once the planned moves are made. */
export class Layout {
  readonly shelves: readonly Shelf[];
  readonly #byName = new Map<string, Shelf>();

  constructor(reports: readonly DatanodeStorageReport[]) {
    for (const { datanodeInfo: node, storageReports } of reports) {
      if (node.adminState !== 'NORMAL') continue;
      for (const volume of storageReports.filter(({ failed }) => !failed)) {
        const shelf = this.#shelfOf(node, volume.storage?.storageType ?? 'DISK');
        shelf.capacityBytes += volume.capacity;
        shelf.usedBytes += volume.dfsUsed;
        shelf.remainingBytes += volume.remaining;
      }
    }
    this.shelves = [...this.#byName.values()];
  }

  planFor({ block, locations, storageTypes }: LocatedBlock): BlockPlan {
    const holders = locations.flatMap(
      ({ id }, index) => this.#byName.get(`${id.datanodeUuid} ${storageTypes[index]}`) ?? [],
    );
    const taken = new Set(locations.map(({ id }) => id.datanodeUuid));
    return new BlockPlan(block.blockId, block.numBytes, holders, taken);
  }

  #shelfOf(node: DatanodeReport, type: StorageType): Shelf {
    const name = `${node.id.datanodeUuid} ${type}`;
    const shelf = this.#byName.get(name) ?? { node, type, capacityBytes: 0, usedBytes: 0, remainingBytes: 0 };
    this.#byName.set(name, shelf);
    return shelf;
  }
}

/** The moves for one block. */
export class BlockPlan {
  readonly moves: Move[] = [];

  /** `takenUuids` are the nodes that have a replica, or have one that is yet to be deleted. */
  constructor(
    private readonly blockId: number,
    readonly sizeBytes: number,
    public holders: readonly Shelf[],
    private readonly takenUuids: Set<string>,
  ) {}

  /** A move must fit, and may lower neither the number of the block's nodes nor that of its racks. */
  allows(from: Shelf, to: Shelf): boolean {
    if (from === to || to.remainingBytes < this.sizeBytes) return false;
    if (from.node !== to.node && this.takenUuids.has(to.node.id.datanodeUuid)) return false;
    return countRacks(this.#holdersAfter(from, to)) >= countRacks(this.holders);
  }

  move(from: Shelf, to: Shelf): void {
    const { blockId, sizeBytes } = this;
    this.moves.push({ blockId, sizeBytes, from, to });
    this.holders = this.#holdersAfter(from, to);
    this.takenUuids.add(to.node.id.datanodeUuid);
    from.usedBytes -= sizeBytes;
    to.usedBytes += sizeBytes;
    to.remainingBytes -= sizeBytes;
  }

  #holdersAfter(from: Shelf, to: Shelf): Shelf[] {
    return this.holders.map((shelf) => (shelf === from ? to : shelf));
  }
}

export function fullness({ usedBytes, capacityBytes }: Shelf): number {
  return capacityBytes > 0 ? usedBytes / capacityBytes : 1;
}

function countRacks(shelves: readonly Shelf[]): number {
  return new Set(shelves.map(({ node }) => rackOf(node))).size;
}
