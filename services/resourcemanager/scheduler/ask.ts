import { ANY_LOCATION, type Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Claim } from './claimant.ts';
import type { PoolNode, RoomWaiter } from './partition.ts';
import { NO_RESOURCES } from './resources.ts';

/** One ResourceRequest, checked and with its size rounded. */
export type RequestRow = Readonly<{
  priority: number;
  requestId: number;
  /** A host, a rack (which starts with a slash) or `*`. */
  location: string;
  size: Resource;
  count: number;
  relaxLocality: boolean;
  /** The partition that is meant. Only that of a `*` row counts. */
  label: string;
}>;

/** An ask's wish for some of its containers to be on one host or rack. */
export class Preference implements RoomWaiter {
  count = 0;

  /** `promising` holds the preferences of its kind that may have room. */
  constructor(
    readonly location: string,
    private readonly promising: Set<Preference>,
  ) {}

  wake(): void {
    this.promising.add(this);
  }

  sleep(): void {
    this.promising.delete(this);
  }
}

/**
 * All that an application wants under one priority and request id.
 *
 * A host or rack that is found full is not looked at again until the partition says that it has gained room, so
 * an ask that names thousands of hosts costs no more for each container than one that names three.
 */
export class Ask {
  size = NO_RESOURCES;
  /** The number of containers still wanted. */
  count = 0;
  /** Whether a node that matches no preference will do. */
  acceptsAnyNode = true;
  /** Since when it has passed over free nodes in the hope of a closer one. */
  holdingOutSinceMs: number | undefined;
  readonly #preferences = new Map<string, Preference>();
  readonly #promising = { host: new Set<Preference>(), rack: new Set<Preference>() };
  /** Racks that were named only for the sake of their hosts. */
  readonly #strictRacks = new Set<string>();

  constructor(
    readonly priority: number,
    readonly requestId: number,
    readonly claim: Claim,
  ) {}

  /** The number of hosts and racks that it names. */
  get locationCount(): number {
    return this.#preferences.size + this.#strictRacks.size;
  }

  /** The hosts and racks that it prefers. */
  get places(): string[] {
    return [...this.#preferences.keys()];
  }

  update({ location, size, count, relaxLocality }: RequestRow): void {
    if (location === ANY_LOCATION) {
      const shrank = size.memoryMb < this.size.memoryMb || size.vcores < this.size.vcores;
      this.size = size;
      this.count = count;
      this.acceptsAnyNode = relaxLocality;
      if (shrank) this.reconsider();
    } else if (isRack(location) && !relaxLocality && count > 0) {
      this.#prefer(location, 0);
      this.#strictRacks.add(location);
    } else {
      this.#strictRacks.delete(location);
      this.#prefer(location, count);
    }
  }

  /** A node with room on one of the preferred hosts, or racks. */
  findPreferred(kind: 'host' | 'rack'): PoolNode | undefined {
    const { partition, claimant } = this.claim;
    for (const preference of this.#promising[kind]) {
      const node = partition.findRoom(preference.location, this.size, claimant.blacklist);
      preference.sleep();
      if (node === undefined) {
        partition.awaitRoom(preference);
      } else {
        // It goes to the back of the line, so that containers are dealt round the preferred places.
        preference.wake();
        return node;
      }
    }
    return undefined;
  }

  findAnywhere(partition = this.claim.partition): PoolNode | undefined {
    return partition.findRoom(ANY_LOCATION, this.size, this.claim.claimant.blacklist);
  }

  /** The closest node with room that will do. */
  findRoom(): PoolNode | undefined {
    const closeBy = this.findPreferred('host') ?? this.findPreferred('rack');
    return closeBy ?? (this.acceptsAnyNode ? this.findAnywhere() : undefined);
  }

  findToReserve(): PoolNode | undefined {
    const { partition, claimant } = this.claim;
    for (const location of this.acceptsAnyNode ? [ANY_LOCATION] : this.#preferences.keys()) {
      const node = partition.findToReserve(location, this.size, claimant.blacklist);
      if (node !== undefined) return node;
    }
    return undefined;
  }

  /** Whether the node would do, had it the room. */
  accepts(node: PoolNode): boolean {
    if (node.isOn(this.claim.claimant.blacklist)) return false;
    return this.acceptsAnyNode || this.#preferences.has(node.host) || this.#preferences.has(node.rack);
  }

  /** Counts a container on the node. Returns the preferred locations that it satisfied. */
  satisfy(node: PoolNode): string[] {
    const satisfied = [node.host, node.rack].filter((location) => this.#preferences.has(location));
    this.#adjust(satisfied, -1);
    return satisfied;
  }

  /** Undoes `satisfy`. */
  restore(satisfied: readonly string[]): void {
    this.#adjust(satisfied, 1);
    this.reconsider();
  }

  /** Forgets which places were found unfit. */
  reconsider(): void {
    for (const preference of this.#preferences.values()) preference.wake();
  }

  /** Lets go of the partition, once nothing more is wanted. */
  close(): void {
    this.count = 0;
    for (const preference of this.#preferences.values()) this.claim.partition.stopWaiting(preference);
  }

  #adjust(locations: readonly string[], change: 1 | -1): void {
    this.count += change;
    for (const location of locations) {
      this.#prefer(location, (this.#preferences.get(location)?.count ?? 0) + change);
    }
  }

  #prefer(location: string, count: number): void {
    const preference =
      this.#preferences.get(location) ??
      new Preference(location, this.#promising[isRack(location) ? 'rack' : 'host']);
    preference.count = count;
    if (count > 0) {
      this.#preferences.set(location, preference);
      preference.wake();
    } else {
      this.#preferences.delete(location);
      preference.sleep();
      this.claim.partition.stopWaiting(preference);
    }
  }
}

function isRack(location: string): boolean {
  return location.startsWith('/');
}
