import { ANY_LOCATION, type Resource } from '../../../shared/protocol/yarn/records.ts';
import { Ranking } from './ranking.ts';
import { NO_RESOURCES, plus, Usage } from './resources.ts';

export class PoolNode {
  readonly used = new Usage();
  /** Each name by which a request can reach this node. */
  readonly locations: readonly string[];

  constructor(
    readonly id: string,
    readonly host: string,
    readonly rack: string,
    readonly capability: Resource,
  ) {
    this.locations = [host, rack, ANY_LOCATION];
  }

  get freeMb(): number {
    return this.capability.memoryMb - this.used.memoryMb;
  }
}

/** Waits for a host or a rack that had no room for it. */
export interface RoomWaiter {
  readonly location: string;
  wake(): void;
}

/** The cluster's nodes, indexed so that finding room on a host, on a rack or anywhere scans nothing. */
export class NodePool {
  total = NO_RESOURCES;
  readonly #byLocation = new Map<string, Ranking<PoolNode>>();
  readonly #waiters = new Map<string, Set<RoomWaiter>>();

  /** `minimumMb` is the size of the smallest container, and every other size is a multiple of it. */
  constructor(readonly minimumMb: number) {}

  get size(): number {
    return this.#byLocation.get(ANY_LOCATION)?.size ?? 0;
  }

  get isFull(): boolean {
    return this.findRoom(ANY_LOCATION, this.minimumMb) === undefined;
  }

  add(node: PoolNode): void {
    this.total = plus(this.total, node.capability);
    for (const location of node.locations) {
      if (!this.#byLocation.has(location)) this.#byLocation.set(location, new Ranking(isEmptier));
    }
    this.#rank(node);
    this.#wakeWaiters(node);
  }

  /** Its containers must have been given back. */
  remove(node: PoolNode): void {
    this.total = plus(this.total, node.capability, -1);
    for (const location of node.locations) {
      const nodes = this.#byLocation.get(location);
      nodes?.remove(node);
      if (nodes?.size === 0) this.#byLocation.delete(location);
    }
  }

  take(node: PoolNode, size: Resource): void {
    node.used.add(size, 1);
    this.#rank(node);
  }

  giveBack(node: PoolNode, size: Resource): void {
    node.used.add(size, -1);
    this.#rank(node);
    this.#wakeWaiters(node);
  }

  /** The emptiest node there, which spreads the load, if it has room. The blacklist holds hosts and racks. */
  findRoom(location: string, sizeMb: number, blacklist?: ReadonlySet<string>): PoolNode | undefined {
    const node = this.#byLocation
      .get(location)
      ?.first(({ host, rack }) => !blacklist?.has(host) && !blacklist?.has(rack));
    return node !== undefined && node.freeMb >= sizeMb ? node : undefined;
  }

  /** Wakes the waiter once, when its location next gains room. */
  awaitRoom(waiter: RoomWaiter): void {
    const waiters = this.#waiters.get(waiter.location) ?? new Set();
    this.#waiters.set(waiter.location, waiters.add(waiter));
  }

  stopWaiting(waiter: RoomWaiter): void {
    const waiters = this.#waiters.get(waiter.location);
    waiters?.delete(waiter);
    if (waiters?.size === 0) this.#waiters.delete(waiter.location);
  }

  #rank(node: PoolNode): void {
    for (const location of node.locations) this.#byLocation.get(location)?.place(node);
  }

  #wakeWaiters(node: PoolNode): void {
    for (const location of node.locations) {
      for (const waiter of this.#waiters.get(location) ?? []) waiter.wake();
      this.#waiters.delete(location);
    }
  }
}

function isEmptier(a: PoolNode, b: PoolNode): boolean {
  return a.freeMb > b.freeMb;
}
