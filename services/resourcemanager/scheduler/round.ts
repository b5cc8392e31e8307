import type { Account } from './account.ts';
import type { Ask } from './ask.ts';
import type { Claim } from './claimant.ts';
import type { PoolNode } from './partition.ts';
import { place } from './placement.ts';
import { limitOnLineage, type Policy } from './policy.ts';
import type { Reservations } from './reservations.ts';

/** Whose turn it is, and where. If the node lacks the room, it is to be reserved. */
export type Choice = Readonly<{ ask: Ask; node: PoolNode }>;

/** The search for who gets each next container, during one run of the allocation loop. */
export class Round {
  /** When the first ask that is holding out for a closer node will settle for less. */
  retryAtMs = Number.POSITIVE_INFINITY;
  /** The asks that passed over free nodes. */
  readonly holdingOut = new Set<Ask>();
  /** Room only shrinks during a round, so a queue that can take nothing stays that way. */
  readonly #exhausted = new Set<Account>();
  /** The position of each account's last member to be served. Only that one can be out of order since. */
  readonly #lastServedAt = new Map<Account, number>();

  constructor(
    private readonly policy: Policy,
    private readonly reservations: Reservations,
    private readonly nowMs: number,
  ) {}

  chooseIn(account: Account): Choice | undefined {
    if (this.#exhausted.has(account)) return undefined;
    const atMaximum = this.policy.limitOnQueue(account, account.partition.minimum) !== undefined;
    const choice = atMaximum ? undefined : this.#chooseAmongMembers(account);
    if (choice === undefined) this.#exhausted.add(account);
    return choice;
  }

  #chooseAmongMembers(account: Account): Choice | undefined {
    const { policy } = this;
    return account.askingChildren.length > 0
      ? this.#offer(
          account,
          account.askingChildren,
          (a, b) => policy.compareQueues(a, b),
          (child) => this.chooseIn(child),
        )
      : this.#offer(
          account,
          account.askingClaims,
          (a, b) => policy.compareClaims(a, b),
          (claim) => this.#chooseFor(claim),
        );
  }

  /** Gives each member its turn until one takes it. They are sorted in place, so the next round's sort is linear. */
  #offer<Member>(
    account: Account,
    members: Member[],
    compare: (a: Member, b: Member) => number,
    choose: (member: Member) => Choice | undefined,
  ): Choice | undefined {
    const servedAt = this.#lastServedAt.get(account);
    if (servedAt === undefined) members.sort(compare);
    else reinsert(members, servedAt, compare);
    for (const [at, member] of members.entries()) {
      const choice = choose(member);
      this.#lastServedAt.set(account, at);
      if (choice !== undefined || this.#isClosed(account)) return choice;
    }
    return undefined;
  }

  #isClosed({ lineage }: Account): boolean {
    return lineage.some((account) => this.#exhausted.has(account));
  }

  #chooseFor(claim: Claim): Choice | undefined {
    if (this.policy.limitOnUser(claim) !== undefined) return undefined;
    let unmetPriority = Number.POSITIVE_INFINITY;
    for (const ask of claim.asks.inOrder) {
      if (ask.priority > unmetPriority) break;
      const node = this.#nodeFor(ask);
      if (node !== undefined) return { ask, node };
      // An ask tied to certain places could wait for ever, so it does not hold back less urgent ones.
      if (ask.acceptsAnyNode) unmetPriority = ask.priority;
    }
    return undefined;
  }

  #nodeFor(ask: Ask): PoolNode | undefined {
    const reserved = this.reservations.for(ask).length;
    if (reserved >= ask.count) return undefined;
    const limit = limitOnLineage(this.policy, ask.claim.account, ask.size);
    if (limit !== undefined) {
      if (reserved === 0) this.#saveUpFor(ask, limit.queue.accountIn(ask.claim.partition));
      return undefined;
    }
    const placement = place(ask, this.policy.localityDelays(ask), this.nowMs);
    switch (placement.kind) {
      case 'found':
        return placement.node;
      case 'no-room':
        return reserved < this.policy.mostReservations(ask) ? ask.findToReserve() : undefined;
      case 'holding-out':
        this.holdingOut.add(ask);
        this.retryAtMs = Math.min(this.retryAtMs, placement.untilMs);
        return undefined;
    }
  }

  /** Closes a queue that is nearly at its maximum to those behind, who would take each bit of room as it came. */
  #saveUpFor({ size, acceptsAnyNode, claim }: Ask, crowded: Account): void {
    if (!this.policy.savesUpAtMaximum || !acceptsAnyNode) return;
    const couldEverFit = claim.account.lineage.every((account) =>
      claim.partition.calculator.fits(size, this.policy.standing(account).maximum),
    );
    if (couldEverFit) this.#exhausted.add(crowded);
  }
}

/** Moves one item to its place among the others, which are sorted. */
function reinsert<T>(items: T[], from: number, compare: (a: T, b: T) => number): void {
  const [item] = items.splice(from, 1);
  if (item === undefined) return;
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(items[middle] ?? item, item) < 0) low = middle + 1;
    else high = middle;
  }
  items.splice(low, 0, item);
}
