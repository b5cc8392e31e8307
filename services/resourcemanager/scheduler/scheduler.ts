import { ANY_LOCATION, type Resource } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { Ask, RequestRow } from './ask.ts';
import { keyOf } from './ask-table.ts';
import { chooseBorrower } from './borrowing.ts';
import { Claimant, type ClaimantTerms, type Grant } from './claimant.ts';
import { NO_LABEL, Partition, type PoolNode } from './partition.ts';
import { limitOnLineage, type Policy } from './policy.ts';
import type { Queue } from './queue.ts';
import { QueueTree } from './queue-tree.ts';
import { Reservations } from './reservations.ts';
import { eachKind, minus, NO_RESOURCES, plus } from './resources.ts';
import { type Choice, Round } from './round.ts';

/** `retryAtMs` is when to allocate again even if nothing has changed. It may be infinite. */
export type Allocation = Readonly<{ grants: Grant[]; retryAtMs: number }>;

/**
 * One queue tree and one allocation loop, under a policy. It does no I/O and has no clock: its owner tells it
 * of each change, and then calls `allocate`.
 */
export class Scheduler {
  readonly queues = new QueueTree();
  readonly reservations = new Reservations();
  readonly partitions = new Map<string, Partition>();
  /** The partition of the nodes that have no label. */
  readonly unlabelled: Partition;
  /** Leaves where an inactive application may have become able to start. */
  readonly #dueForActivation = new Set<Queue>();
  readonly #leavesWithInactive = new Set<Queue>();
  readonly #earmarks: Choice[] = [];
  #policy: Policy;

  /** `minimum` is the size of the smallest container. */
  constructor(
    policy: Policy,
    readonly minimum: Resource,
  ) {
    this.#policy = policy;
    this.queues.reshape(policy.layout(this.queues));
    this.unlabelled = this.partition(NO_LABEL);
  }

  get policy(): Policy {
    return this.#policy;
  }

  get nodeCount(): number {
    return [...this.partitions.values()].reduce((count, { size }) => count + size, 0);
  }

  get total(): Resource {
    return [...this.partitions.values()].reduce((sum, { total }) => plus(sum, total), NO_RESOURCES);
  }

  /** Throws, and changes nothing, if the new queues have no place for an application. */
  reconfigure(policy: Policy): void {
    this.queues.reshape(policy.layout(this.queues, this.#policy));
    this.#policy = policy;
    // The next allocation makes again those that the new limits allow.
    for (const reservation of this.reservations.all) this.reservations.cancel(reservation);
    for (const partition of this.partitions.values()) partition.switchCalculator(policy.calculator);
    this.#reconsiderInactive();
  }

  partition(label: string): Partition {
    const partition =
      this.partitions.get(label) ?? new Partition(label, this.minimum, this.#policy.calculator);
    this.partitions.set(label, partition);
    this.queues.root.accountIn(partition);
    return partition;
  }

  addNode(node: PoolNode): void {
    this.partition(node.label).add(node);
    this.#reconsiderInactive();
  }

  removeNode(node: PoolNode): void {
    invariant(node.used.containers === 0, `node ${node.id} leaves with containers`);
    const reservation = this.reservations.on(node);
    if (reservation !== undefined) this.reservations.cancel(reservation);
    this.partition(node.label).remove(node);
  }

  /** Changes a node's label or size, or whether it drains. `grants` are its containers, which stay. */
  updateNode(
    node: PoolNode,
    change: Partial<Pick<PoolNode, 'label' | 'draining' | 'capability'>>,
    grants: readonly Grant[],
  ): void {
    for (const grant of grants) grant.claim.release(grant);
    this.removeNode(node);
    this.addNode(Object.assign(node, change));
    for (const grant of grants) {
      grant.claim = grant.claim.claimant.claimIn(this.partition(node.label));
      grant.claim.hold(grant);
    }
  }

  addClaimant(leaf: Queue, terms: ClaimantTerms): Claimant {
    this.#dueForActivation.add(leaf);
    return new Claimant(leaf, terms);
  }

  removeClaimant(claimant: Claimant): void {
    invariant(claimant.used.containers === 0, 'an application leaves with containers');
    this.withdrawAsks(claimant);
    claimant.leave();
    this.#dueForActivation.add(claimant.queue);
    // A limit on running applications may be a parent's, or a user's across queues.
    this.#reconsiderInactive();
  }

  move(claimant: Claimant, leaf: Queue): void {
    for (const reservation of this.reservations.heldBy(claimant)) this.reservations.cancel(reservation);
    claimant.moveTo(leaf);
    this.#dueForActivation.add(leaf);
    this.#reconsiderInactive();
  }

  /** The label of an ask's `*` row decides the partition of all its rows. */
  request(claimant: Claimant, rows: readonly RequestRow[]): void {
    if (rows.length === 0) return;
    const reserved = this.reservations.heldBy(claimant);
    const totals = rows.filter(({ location }) => location === ANY_LOCATION);
    const labels = new Map(totals.map((row) => [keyOf(row), row.label]));
    for (const label of labels.values()) claimant.claimIn(this.partition(label));
    for (const [{ label }, claim] of claimant.claims) {
      claim.asks.update(
        rows.map((row) => ((labels.get(keyOf(row)) ?? label) === label ? row : { ...row, count: 0 })),
      );
    }
    this.reservations.review(reserved);
  }

  withdrawAsks(claimant: Claimant): void {
    for (const reservation of this.reservations.heldBy(claimant)) this.reservations.cancel(reservation);
    for (const { asks } of claimant.claims.values()) asks.clear();
  }

  updateBlacklist(claimant: Claimant, additions: readonly string[], removals: readonly string[]): void {
    for (const location of additions) claimant.blacklist.add(location);
    for (const location of removals) claimant.blacklist.delete(location);
    if (additions.length > 0) this.reservations.review(this.reservations.heldBy(claimant));
    if (removals.length === 0) return;
    for (const { asks } of claimant.claims.values()) for (const ask of asks.inOrder) ask.reconsider();
  }

  /** Books a container that is running already, whatever the limits say. */
  adopt(claimant: Claimant, container: Omit<Grant, 'claim' | 'origin'>): Grant {
    if (!claimant.active) claimant.activate();
    const grant = { ...container, claim: claimant.claimIn(this.partition(container.node.label)) };
    grant.claim.hold(grant);
    return grant;
  }

  release(grant: Grant): void {
    grant.claim.release(grant);
    this.reservations.noteMoreRoom(grant.node);
  }

  /** Releases a container that its application never heard of, and so will not ask for again. */
  retract(grant: Grant): void {
    this.release(grant);
    grant.origin?.ask.claim.asks.restore(grant.origin.ask, grant.origin.satisfied);
  }

  /** Has the next allocation give the ask one container on the node before anyone else's turn, if it still can. */
  earmark(choice: Choice): void {
    this.#earmarks.push(choice);
  }

  /** Grants what can be granted now. After `maxGrants` it stops, and asks to be called again at once. */
  allocate(nowMs: number, maxGrants = Number.POSITIVE_INFINITY): Allocation {
    this.activateDue();

    const round = new Round(this.#policy, this.reservations, nowMs);
    const grants: Grant[] = [];
    for (const choice of this.#choices(round)) {
      const { ask, node } = choice;
      const reserved = this.reservations.for(ask).length;
      if (ask.claim.partition.calculator.fits(ask.size, node.free)) grants.push(this.#grant(choice));
      else this.reservations.add(choice);
      // A round counts on room only shrinking, so a reservation that is given up calls for a new one.
      const hasFreedRoom = this.reservations.for(ask).length < reserved;
      if (hasFreedRoom || grants.length === maxGrants) return { grants, retryAtMs: nowMs };
    }
    return { grants, retryAtMs: round.retryAtMs };
  }

  /** How much more the claimant could have now, were it to ask. */
  headroom(claimant: Claimant): Resource {
    let headroom = NO_RESOURCES;
    for (const [partition, claim] of claimant.claims) {
      const free = minus(partition.total, this.queues.root.accountIn(partition).used);
      const allowed = this.#policy.headroom(claim);
      headroom = plus(
        headroom,
        eachKind((kind) => Math.max(Math.min(free[kind], allowed[kind]), 0)),
      );
    }
    return headroom;
  }

  /** Earmarks and reservations come first, as they have had their turn; then each partition's asks; then borrowers. */
  *#choices(round: Round): Generator<Choice> {
    for (let choice = this.#earmarks.pop(); choice; choice = this.#earmarks.pop()) {
      const { ask, node } = choice;
      if (!ask.claim.asks.has(ask) || !ask.claim.partition.couldTake(node, ask.size) || !ask.accepts(node))
        continue;
      this.reservations.makeWayFor(choice);
      if (this.#isWithinMaxima(ask)) yield choice;
    }
    for (let choice = this.reservations.redeem(); choice; choice = this.reservations.redeem()) {
      // The queue's maximum may have shrunk while the room was being saved up.
      if (this.#isWithinMaxima(choice.ask)) yield choice;
    }
    for (const partition of this.partitions.values()) {
      const root = this.queues.root.accountIn(partition);
      yield* untilFull(partition, () => round.chooseIn(root));
    }
    const borrowers = this.queues.root.accountIn(this.unlabelled);
    for (const lender of this.partitions.values()) {
      if (lender.lendsRoom)
        yield* untilFull(lender, () => chooseBorrower(this.#policy, round, borrowers, lender));
    }
  }

  #isWithinMaxima({ claim, size }: Ask): boolean {
    return limitOnLineage(this.#policy, claim.account, size) === undefined;
  }

  #reconsiderInactive(): void {
    for (const leaf of this.#leavesWithInactive) this.#dueForActivation.add(leaf);
  }

  /** In one order for all leaves, since they may compete for a parent's or a user's last place. */
  activateDue(): void {
    const waiting = [...this.#dueForActivation].flatMap(({ inactive }) => [...inactive]);
    for (const claimant of waiting.sort((a, b) => b.priority - a.priority || a.order - b.order)) {
      if (this.#policy.limitOnActivating(claimant) === undefined) claimant.activate();
    }
    for (const leaf of this.#dueForActivation) {
      if (leaf.inactive.size > 0) this.#leavesWithInactive.add(leaf);
      else this.#leavesWithInactive.delete(leaf);
    }
    this.#dueForActivation.clear();
  }

  #grant({ ask, node }: Choice): Grant {
    const { size, priority, requestId } = ask;
    const claim = ask.claim.claimant.claimIn(this.partition(node.label));
    const grant = {
      claim,
      node,
      size,
      priority,
      requestId,
      origin: { ask, satisfied: ask.claim.asks.satisfy(ask, node) },
    };
    claim.hold(grant);
    // It may have been given what it had reserved elsewhere.
    if (this.reservations.for(ask).length > ask.count || !ask.acceptsAnyNode)
      this.reservations.review(this.reservations.for(ask));
    return grant;
  }
}

function* untilFull(partition: Partition, choose: () => Choice | undefined): Generator<Choice> {
  while (!partition.isFull) {
    const choice = choose();
    if (choice === undefined) return;
    yield choice;
  }
}
