import type { Ask } from './ask.ts';
import type { NodePool, PoolNode } from './node-pool.ts';
import { place } from './placement.ts';
import type { Limit, Policy } from './policy.ts';
import type { Claimant, Queue } from './queue.ts';

export type Choice = Readonly<{ claimant: Claimant; ask: Ask; node: PoolNode }>;

/** The search for who gets each next container, during one run of the allocation loop. */
export class Round {
  /** When the first ask that is holding out for a closer node will settle for less. */
  retryAtMs = Number.POSITIVE_INFINITY;
  /** Room only shrinks during a round, so a queue that can take nothing stays that way. */
  readonly #exhausted = new Set<Queue>();

  constructor(
    private readonly pool: NodePool,
    private readonly policy: Policy,
    private readonly nowMs: number,
  ) {}

  chooseIn(queue: Queue): Choice | undefined {
    if (this.#exhausted.has(queue)) return undefined;
    const atMaximum = this.policy.limitOnQueue(queue, this.pool.minimumMb) !== undefined;
    const choice = atMaximum ? undefined : this.#chooseAmongMembers(queue);
    if (choice === undefined) this.#exhausted.add(queue);
    return choice;
  }

  #chooseAmongMembers({ askingChildren, askingClaimants }: Queue): Choice | undefined {
    // Sorted in place: one container changes the order little, which makes the next sort linear.
    for (const child of askingChildren.sort((a, b) => this.policy.compareQueues(a, b))) {
      const choice = this.chooseIn(child);
      if (choice !== undefined) return choice;
    }
    for (const claimant of askingClaimants.sort((a, b) => this.policy.compareClaimants(a, b))) {
      const choice = this.#chooseFor(claimant);
      if (choice !== undefined) return choice;
    }
    return undefined;
  }

  #chooseFor(claimant: Claimant): Choice | undefined {
    if (this.policy.limitOnUser(claimant) !== undefined) return undefined;
    let unmetPriority = Number.POSITIVE_INFINITY;
    for (const ask of claimant.asks.inOrder) {
      if (ask.priority > unmetPriority) break;
      const node = this.#nodeFor(claimant, ask);
      if (node !== undefined) return { claimant, ask, node };
      // An ask tied to certain places could wait for ever, so it does not hold back less urgent ones.
      if (ask.acceptsAnyNode) unmetPriority = ask.priority;
    }
    return undefined;
  }

  #nodeFor(claimant: Claimant, ask: Ask): PoolNode | undefined {
    if (limitOnLineage(this.policy, claimant.queue, ask.size.memoryMb) !== undefined) return undefined;
    const placement = place(ask, this.policy.localityDelays(ask), this.nowMs);
    if (placement.kind === 'holding-out') this.retryAtMs = Math.min(this.retryAtMs, placement.untilMs);
    return placement.kind === 'found' ? placement.node : undefined;
  }
}

/** The first limit that a container of this size would break, from the leaf up. */
export function limitOnLineage(policy: Policy, leaf: Queue, sizeMb: number): Limit | undefined {
  for (const queue of leaf.lineage) {
    const limit = policy.limitOnQueue(queue, sizeMb);
    if (limit !== undefined) return limit;
  }
  return undefined;
}
