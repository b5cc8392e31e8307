import type { StorageType } from '../../protocol/hdfs/types.ts';
import { type BlockPlan, fullness, type Shelf } from './layout.ts';

/** Brings each shelf's fullness to within a threshold of the average for its storage type. */
export class Balance {
  readonly #averages = new Map<StorageType, number>();

  /** `threshold` is a share of the capacity, such as 0.1. */
  constructor(
    private readonly shelves: readonly Shelf[],
    private readonly threshold: number,
  ) {
    for (const type of new Set(shelves.map((shelf) => shelf.type))) {
      const alike = shelves.filter((shelf) => shelf.type === type);
      const capacityBytes = sum(alike.map((shelf) => shelf.capacityBytes));
      this.#averages.set(type, sum(alike.map((shelf) => shelf.usedBytes)) / Math.max(capacityBytes, 1));
    }
  }

  /** Zero when the cluster is balanced. */
  get bytesToMove(): number {
    const beyond = (sign: number): number =>
      sum(
        this.shelves.map((shelf) => Math.max(sign * this.#surplusBytes(shelf) - this.#leewayBytes(shelf), 0)),
      );
    return Math.floor(Math.max(beyond(1), beyond(-1)));
  }

  /** Plans at most one move: from the block's fullest shelf that can give, to the emptiest that can take. */
  improve(plan: BlockPlan): void {
    const sources = plan.holders.filter(
      (shelf) => this.shelves.includes(shelf) && this.#surplusBytes(shelf) > 0,
    );
    for (const from of sources.sort((a, b) => fullness(b) - fullness(a))) {
      const [to] = this.shelves
        .filter((shelf) => this.#helps(from, shelf, plan.sizeBytes) && plan.allows(from, shelf))
        .sort((a, b) => fullness(a) - fullness(b));
      if (!to) continue;
      plan.move(from, to);
      return;
    }
  }

  /** One end must be out of bounds, and neither may overshoot. So no block ever moves back. */
  #helps(from: Shelf, to: Shelf, sizeBytes: number): boolean {
    if (from.type !== to.type || sizeBytes === 0) return false;
    const ends = [
      { gapBytes: this.#surplusBytes(from), leewayBytes: this.#leewayBytes(from) },
      { gapBytes: -this.#surplusBytes(to), leewayBytes: this.#leewayBytes(to) },
    ];
    return (
      ends.some(({ gapBytes, leewayBytes }) => gapBytes > leewayBytes) &&
      ends.every(({ gapBytes, leewayBytes }) => gapBytes > 0 && sizeBytes <= gapBytes + leewayBytes)
    );
  }

  #surplusBytes({ type, usedBytes, capacityBytes }: Shelf): number {
    return usedBytes - capacityBytes * (this.#averages.get(type) ?? 0);
  }

  #leewayBytes({ capacityBytes }: Shelf): number {
    return capacityBytes * this.threshold;
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
