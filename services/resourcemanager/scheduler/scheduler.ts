import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { RequestRow } from './ask.ts';
import { AskTable } from './ask-table.ts';
import type { NodePool, PoolNode } from './node-pool.ts';
import type { Limit, Policy } from './policy.ts';
import { Claimant, Queue } from './queue.ts';
import { plus } from './resources.ts';
import { type Choice, limitOnLineage, Round } from './round.ts';

export type Grant = Choice & Readonly<{ size: Resource; satisfied: readonly string[] }>;

/** `retryAtMs` is when to allocate again even if nothing has changed. It may be infinite. */
export type Allocation = Readonly<{ grants: Grant[]; retryAtMs: number }>;

/**
 * One queue tree and one allocation loop, under a policy. It does no I/O and has no clock: its owner tells it
 * of each change, and then calls `allocate`.
 */
export class Scheduler {
  readonly root: Queue;
  readonly #queuesByName = new Map<string, Queue[]>();
  /** Leaves where an inactive application may have become able to start. */
  readonly #dueForActivation = new Set<Queue>();
  readonly #leavesWithInactive = new Set<Queue>();

  constructor(
    readonly pool: NodePool,
    readonly policy: Policy,
  ) {
    this.root = new Queue(policy.layout);
    for (const queue of this.root.subtree()) {
      for (const name of new Set([queue.name, queue.path])) {
        this.#queuesByName.set(name, [...this.queuesNamed(name), queue]);
      }
    }
  }

  /** By full path, or by last name, which several queues may share. */
  queuesNamed(name: string): readonly Queue[] {
    return this.#queuesByName.get(name) ?? [];
  }

  addNode(node: PoolNode): void {
    this.pool.add(node);
    for (const leaf of this.#leavesWithInactive) this.#dueForActivation.add(leaf);
  }

  removeNode(node: PoolNode): void {
    invariant(node.used.containers === 0, `node ${node.id} leaves with containers`);
    this.pool.remove(node);
  }

  addClaimant(leaf: Queue, user: string, order: number, masterMb: number): Claimant {
    const claimant = new Claimant(order, leaf, leaf.userNamed(user), masterMb, new AskTable(this.pool));
    leaf.enter(claimant);
    this.#dueForActivation.add(leaf);
    return claimant;
  }

  removeClaimant(claimant: Claimant): void {
    invariant(claimant.used.containers === 0, 'an application leaves with containers');
    claimant.asks.clear();
    claimant.queue.leave(claimant);
    this.#dueForActivation.add(claimant.queue);
  }

  request(claimant: Claimant, rows: readonly RequestRow[]): void {
    claimant.asks.update(rows);
    claimant.queue.noteAsks(claimant);
  }

  withdrawAsks(claimant: Claimant): void {
    claimant.asks.clear();
    claimant.queue.noteAsks(claimant);
  }

  release({ claimant, node, size }: Grant): void {
    this.pool.giveBack(node, size);
    claimant.queue.countContainer(claimant, size, -1);
  }

  /** Releases a container that its application never heard of, and so will not ask for again. */
  retract(grant: Grant): void {
    const { claimant, ask, satisfied } = grant;
    this.release(grant);
    claimant.asks.restore(ask, satisfied);
    claimant.queue.noteAsks(claimant);
  }

  /** Grants what can be granted now. After `maxGrants` it stops, and asks to be called again at once. */
  allocate(nowMs: number, maxGrants = Number.POSITIVE_INFINITY): Allocation {
    for (const leaf of this.#dueForActivation) this.#activateIn(leaf);
    this.#dueForActivation.clear();

    const round = new Round(this.pool, this.policy, nowMs);
    const grants: Grant[] = [];
    while (this.root.isAsking && !this.pool.isFull) {
      if (grants.length === maxGrants) return { grants, retryAtMs: nowMs };
      const choice = round.chooseIn(this.root);
      if (choice === undefined) break;
      grants.push(this.#grant(choice));
    }
    return { grants, retryAtMs: round.retryAtMs };
  }

  /** How much more the claimant could have now, were it to ask. */
  headroom(claimant: Claimant): Resource {
    const free = plus(this.pool.total, this.root.used, -1);
    return {
      memoryMb: Math.min(free.memoryMb, this.policy.headroomMb(claimant)),
      vcores: Math.max(free.vcores, 0),
    };
  }

  /** The limit that holds the claimant back. Without one, an ask that is left waits for a suitable node. */
  limitOn(claimant: Claimant): Limit | undefined {
    if (!claimant.active) return this.policy.limitOnActivating(claimant);
    const [ask] = claimant.asks.inOrder;
    if (ask === undefined) return undefined;
    return (
      limitOnLineage(this.policy, claimant.queue, ask.size.memoryMb) ?? this.policy.limitOnUser(claimant)
    );
  }

  #activateIn(leaf: Queue): void {
    for (const claimant of leaf.inactive.toSorted((a, b) => this.policy.compareClaimants(a, b))) {
      if (this.policy.limitOnActivating(claimant) === undefined) leaf.activate(claimant);
    }
    if (leaf.inactive.length > 0) this.#leavesWithInactive.add(leaf);
    else this.#leavesWithInactive.delete(leaf);
  }

  #grant({ claimant, ask, node }: Choice): Grant {
    const { size } = ask;
    this.pool.take(node, size);
    claimant.queue.countContainer(claimant, size, 1);
    const satisfied = claimant.asks.satisfy(ask, node);
    claimant.queue.noteAsks(claimant);
    return { claimant, ask, node, size, satisfied };
  }
}
