import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account, UserAccount } from './account.ts';
import type { Ask } from './ask.ts';
import { AskTable } from './ask-table.ts';
import type { Partition, PoolNode } from './partition.ts';
import type { Queue } from './queue.ts';
import { Usage } from './resources.ts';

/** A container, as the scheduler sees it. */
export type Grant = {
  /** The claim in the node's partition, which pays for it. It changes with the node's label. */
  claim: Claim;
} & Readonly<{
  node: PoolNode;
  size: Resource;
  priority: number;
  requestId: number;
  /** What it answered. A container that was found running has none. */
  origin?: Readonly<{ ask: Ask; satisfied: readonly string[] }>;
}>;

export type ClaimantTerms = Readonly<{
  user: string;
  /** Rises with the time of submission. */
  order: number;
  /** The application's. Higher goes first, unlike an ask's. */
  priority: number;
  masterSize: Resource;
  masterPartition: Partition;
  /** Its ApplicationMaster runs outside the cluster. */
  unmanaged?: boolean;
}>;

/** An application, as the scheduler sees it. */
export class Claimant {
  readonly user: string;
  readonly order: number;
  priority: number;
  readonly masterSize: Resource;
  readonly unmanaged: boolean;
  /** The claim in the partition of its ApplicationMaster. */
  readonly home: Claim;
  /** Once its ApplicationMaster has a container. Preemption takes that one last. */
  masterGrant: Grant | undefined;
  /** In all partitions, without reservations. */
  readonly used = new Usage();
  readonly blacklist = new Set<string>();
  readonly claims = new Map<Partition, Claim>();
  /** It gets nothing until the policy has let its ApplicationMaster in. */
  active = false;

  constructor(
    public queue: Queue,
    terms: ClaimantTerms,
  ) {
    this.user = terms.user;
    this.order = terms.order;
    this.priority = terms.priority;
    this.masterSize = terms.masterSize;
    this.unmanaged = terms.unmanaged ?? false;
    this.home = this.claimIn(terms.masterPartition);
    queue.enter(this);
  }

  get hasAsks(): boolean {
    return [...this.claims.values()].some(({ asks }) => asks.inOrder.length > 0);
  }

  claimIn(partition: Partition): Claim {
    let claim = this.claims.get(partition);
    if (claim === undefined) {
      claim = new Claim(this, partition);
      this.claims.set(partition, claim);
    }
    return claim;
  }

  activate(): void {
    this.queue.activate(this);
    this.#setActive(true);
  }

  /** Takes it out of its queue's books. It must hold no reservation. */
  leave(): void {
    if (this.active) this.#setActive(false);
    for (const claim of this.claims.values()) claim.countAll(-1);
    if (this.used.containers > 0) this.#countRunningMaster(-1);
    this.queue.leave(this);
  }

  moveTo(queue: Queue): void {
    const wasActive = this.active;
    this.leave();
    this.queue = queue;
    queue.enter(this);
    for (const claim of this.claims.values()) claim.followClaimant();
    if (this.used.containers > 0) this.#countRunningMaster(1);
    if (wasActive) this.activate();
  }

  countContainer(size: Resource, count: 1 | -1): void {
    const hadNone = this.used.containers === 0;
    this.used.add(size, count);
    // The first container is the ApplicationMaster's.
    if (hadNone || this.used.containers === 0) this.#countRunningMaster(count);
  }

  #countRunningMaster(count: 1 | -1): void {
    if (!this.unmanaged) this.home.account.runningMasters.add(this.masterSize, count);
  }

  #setActive(active: boolean): void {
    this.active = active;
    this.home.account.countMaster(this.home.user, this.masterSize, active ? 1 : -1);
    for (const claim of this.claims.values()) claim.noteAsks();
  }
}

/** What an application has and wants in one partition. */
export class Claim {
  account: Account;
  user: UserAccount;
  /** Without reservations. */
  readonly used = new Usage();
  /** The oldest first. */
  readonly grants = new Set<Grant>();
  readonly asks: AskTable;
  #asking = false;

  constructor(
    readonly claimant: Claimant,
    readonly partition: Partition,
  ) {
    this.account = claimant.queue.accountIn(partition);
    this.user = this.account.userNamed(claimant.user);
    this.asks = new AskTable(this);
  }

  hold(grant: Grant): void {
    this.grants.add(grant);
    this.partition.take(grant.node, grant.size);
    this.#count(grant.size, 1);
  }

  release(grant: Grant): void {
    this.grants.delete(grant);
    this.partition.giveBack(grant.node, grant.size);
    this.#count(grant.size, -1);
  }

  /** Brings the indexes of demand up to date, after a change to the asks. */
  noteAsks(): void {
    const asking = this.claimant.active && this.asks.inOrder.length > 0;
    if (asking === this.#asking) return;
    this.#asking = asking;
    this.account.setAsking(this, asking);
  }

  countAll(count: 1 | -1): void {
    for (const { size } of this.grants) this.account.countContainer(this.user, size, count);
  }

  followClaimant(): void {
    this.account = this.claimant.queue.accountIn(this.partition);
    this.user = this.account.userNamed(this.claimant.user);
    this.countAll(1);
  }

  #count(size: Resource, count: 1 | -1): void {
    this.used.add(size, count);
    this.claimant.countContainer(size, count);
    this.account.countContainer(this.user, size, count);
  }
}
