import { Account } from './account.ts';
import type { Claimant } from './claimant.ts';
import type { Partition } from './partition.ts';

/** A place in the tree, and the applications there. What it is allowed is for the policy to say. */
export class Queue {
  readonly path: string;
  readonly children: Queue[] = [];
  /** This queue, then each one above it. */
  readonly lineage: readonly Queue[];
  /** Here and below. */
  applications = 0;
  activeApplications = 0;
  /** Rises when its children change, or one of them becomes active or idle. For a policy's caches. */
  revision = 0;
  /** In the whole tree, whose queues share this map. */
  readonly activeByUser: Map<string, number>;
  /** Only leaves have claimants. */
  readonly claimants = new Set<Claimant>();
  readonly inactive = new Set<Claimant>();
  readonly applicationsByUser = new Map<string, number>();
  readonly inactiveByUser = new Map<string, number>();
  readonly #accounts = new Map<Partition, Account>();

  constructor(
    readonly name: string,
    readonly parent?: Queue,
  ) {
    this.path = parent === undefined ? name : `${parent.path}.${name}`;
    this.lineage = [this, ...(parent?.lineage ?? [])];
    this.activeByUser = parent?.activeByUser ?? new Map();
  }

  get isLeaf(): boolean {
    return this.children.length === 0;
  }

  /** One for each partition that it has had to do with. The root has them all. */
  get accounts(): Account[] {
    return [...this.#accounts.values()];
  }

  /** This queue and all below it, parents first. */
  subtree(): Queue[] {
    return [this, ...this.children.flatMap((child) => child.subtree())];
  }

  accountIn(partition: Partition): Account {
    let account = this.#accounts.get(partition);
    if (account === undefined) {
      account = new Account(this, partition, this.parent?.accountIn(partition));
      this.#accounts.set(partition, account);
    }
    return account;
  }

  enter(claimant: Claimant): void {
    this.claimants.add(claimant);
    this.inactive.add(claimant);
    tally(this.inactiveByUser, claimant.user, 1);
    this.#countApplication(claimant.user, 1);
  }

  activate(claimant: Claimant): void {
    this.inactive.delete(claimant);
    tally(this.inactiveByUser, claimant.user, -1);
    this.#countActive(claimant.user, 1);
  }

  leave(claimant: Claimant): void {
    this.claimants.delete(claimant);
    if (this.inactive.delete(claimant)) tally(this.inactiveByUser, claimant.user, -1);
    else this.#countActive(claimant.user, -1);
    this.#countApplication(claimant.user, -1);
  }

  #countActive(user: string, count: 1 | -1): void {
    for (const queue of this.lineage) {
      const wasIdle = queue.activeApplications === 0;
      queue.activeApplications += count;
      if (queue.parent !== undefined && (wasIdle || queue.activeApplications === 0)) queue.parent.revision++;
    }
    tally(this.activeByUser, user, count);
  }

  #countApplication(user: string, count: 1 | -1): void {
    for (const queue of this.lineage) queue.applications += count;
    tally(this.applicationsByUser, user, count);
    if (!this.applicationsByUser.has(user))
      for (const account of this.#accounts.values()) account.users.delete(user);
  }
}

/** A user whose count falls to 0 leaves the map. */
function tally(counts: Map<string, number>, user: string, change: 1 | -1): void {
  const count = (counts.get(user) ?? 0) + change;
  if (count > 0) counts.set(user, count);
  else counts.delete(user);
}
