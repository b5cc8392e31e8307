import { ANY_LOCATION, type Resource } from '../../../shared/protocol/yarn/records.ts';
import { type Calculator, MEMORY_ONLY } from './calculator.ts';
import { minus, NO_RESOURCES, plus, Usage } from './resources.ts';
import { hasMoreMemory, Vacancies } from './vacancies.ts';

export const NO_LABEL = '';

export class PoolNode {
  readonly used = new Usage();
  /** Each name by which a request can reach this node. */
  readonly locations: readonly string[];
  /** Where its partition has filed it among the nodes with room, if it has any to give. */
  shelf: number | undefined;
  /** Its room is being saved up for one container. */
  reserved = false;
  /** It takes no more containers, and only what it still runs counts towards the total. */
  draining = false;

  constructor(
    readonly id: string,
    readonly host: string,
    readonly rack: string,
    public capability: Resource,
    public label = NO_LABEL,
  ) {
    this.locations = [host, rack, ANY_LOCATION];
  }

  get free(): Resource {
    return minus(this.capability, this.used);
  }

  /** A blacklist holds hosts and racks. */
  isOn(blacklist: ReadonlySet<string>): boolean {
    return blacklist.has(this.host) || blacklist.has(this.rack);
  }
}

/** Waits for a host or a rack that had no room for it. */
export interface RoomWaiter {
  readonly location: string;
  wake(): void;
}

/** The nodes with one label, indexed so that finding room on a host, on a rack or anywhere scans nothing. */
export class Partition {
  total = NO_RESOURCES;
  /** Whether asks without a label may use what is idle here. */
  lendsRoom = false;
  readonly nodes = new Set<PoolNode>();
  readonly #anywhere = new Vacancies();
  readonly #byRack = new Map<string, Vacancies>();
  /** Seldom more than one, so they need no ranking. */
  readonly #byHost = new Map<string, PoolNode[]>();
  readonly #waiters = new Map<string, Set<RoomWaiter>>();

  /** `minimum` is the size of the smallest container. */
  constructor(
    readonly label: string,
    readonly minimum: Resource,
    public calculator: Calculator,
  ) {}

  get size(): number {
    return this.nodes.size;
  }

  get isFull(): boolean {
    return this.#anywhere.isEmpty;
  }

  add(node: PoolNode): void {
    this.nodes.add(node);
    this.#byHost.set(node.host, [...this.#nodesOn(node.host), node]);
    if (!this.#byRack.has(node.rack)) this.#byRack.set(node.rack, new Vacancies());
    this.total = plus(this.total, node.draining ? node.used : node.capability);
    this.#noteMoreRoom(node);
  }

  /** Its containers must have been given back. */
  remove(node: PoolNode): void {
    this.nodes.delete(node);
    this.#byHost.set(
      node.host,
      this.#nodesOn(node.host).filter((other) => other !== node),
    );
    this.total = minus(this.total, node.draining ? node.used : node.capability);
    this.#unshelve(node);
  }

  switchCalculator(calculator: Calculator): void {
    if (calculator === this.calculator) return;
    this.calculator = calculator;
    for (const node of this.nodes) this.#noteMoreRoom(node);
  }

  take(node: PoolNode, size: Resource): void {
    node.used.add(size, 1);
    if (node.draining) this.total = plus(this.total, size);
    this.#rank(node);
  }

  giveBack(node: PoolNode, size: Resource): void {
    node.used.add(size, -1);
    if (node.draining) this.total = minus(this.total, size);
    this.#noteMoreRoom(node);
  }

  reserve(node: PoolNode): void {
    node.reserved = true;
    this.#rank(node);
  }

  unreserve(node: PoolNode): void {
    node.reserved = false;
    this.#noteMoreRoom(node);
  }

  /** Whether the node is here and has the room, be it reserved or not. */
  couldTake(node: PoolNode, size: Resource): boolean {
    return this.nodes.has(node) && !node.draining && this.calculator.fits(size, node.free);
  }

  /** The emptiest node there with room, which spreads the load. */
  findRoom(location: string, size: Resource, blacklist: ReadonlySet<string>): PoolNode | undefined {
    return this.#emptiest(location, size, (node) => !node.isOn(blacklist));
  }

  /** The emptiest node there that has some room, and could have enough. */
  findToReserve(location: string, size: Resource, blacklist: ReadonlySet<string>): PoolNode | undefined {
    return this.#emptiest(
      location,
      this.minimum,
      (node) => !node.isOn(blacklist) && this.calculator.fits(size, node.capability),
    );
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

  #nodesOn(host: string): readonly PoolNode[] {
    return this.#byHost.get(host) ?? [];
  }

  #emptiest(location: string, room: Resource, passes: (node: PoolNode) => boolean): PoolNode | undefined {
    const vacancies = location === ANY_LOCATION ? this.#anywhere : this.#byRack.get(location);
    if (vacancies !== undefined) return vacancies.emptiest(room, this.calculator, passes);
    let best: PoolNode | undefined;
    for (const node of this.#nodesOn(location)) {
      const willDo = node.shelf !== undefined && this.calculator.fits(room, node.free) && passes(node);
      if (willDo && (best === undefined || hasMoreMemory(node, best))) best = node;
    }
    return best;
  }

  #rank(node: PoolNode): void {
    const shelf = this.#shelfFor(node);
    if (shelf !== node.shelf) this.#unshelve(node);
    if (shelf === undefined) return;
    node.shelf = shelf;
    this.#anywhere.place(node, shelf);
    this.#byRack.get(node.rack)?.place(node, shelf);
  }

  #shelfFor({ reserved, draining, free }: PoolNode): number | undefined {
    if (reserved || draining || !this.calculator.fits(this.minimum, free)) return undefined;
    return this.calculator === MEMORY_ONLY ? 0 : free.vcores;
  }

  #unshelve(node: PoolNode): void {
    if (node.shelf === undefined) return;
    this.#anywhere.remove(node, node.shelf);
    this.#byRack.get(node.rack)?.remove(node, node.shelf);
    node.shelf = undefined;
  }

  #noteMoreRoom(node: PoolNode): void {
    this.#rank(node);
    if (this.#waiters.size === 0) return;
    for (const location of node.locations) {
      for (const waiter of this.#waiters.get(location) ?? []) waiter.wake();
      this.#waiters.delete(location);
    }
  }
}
