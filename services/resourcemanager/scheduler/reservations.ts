import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Ask } from './ask.ts';
import type { Claimant } from './claimant.ts';
import type { PoolNode } from './partition.ts';
import type { Choice } from './round.ts';

export type Reservation = Choice & Readonly<{ size: Resource }>;

/**
 * Nodes whose room is saved up for a container that fits nowhere. Without them, small containers would take
 * each bit of room as it came free.
 */
export class Reservations {
  readonly #byNode = new Map<PoolNode, Reservation>();
  readonly #byAsk = new Map<Ask, Reservation[]>();
  /** Those whose node now has the room. */
  readonly #ripe = new Set<Reservation>();

  get all(): Reservation[] {
    return [...this.#byNode.values()];
  }

  on(node: PoolNode): Reservation | undefined {
    return this.#byNode.get(node);
  }

  for(ask: Ask): readonly Reservation[] {
    return this.#byAsk.get(ask) ?? [];
  }

  heldBy(claimant: Claimant): Reservation[] {
    return [...claimant.claims.values()].flatMap(({ asks }) => asks.inOrder.flatMap((ask) => this.for(ask)));
  }

  add({ ask, node }: Choice): void {
    const { account, user, partition } = ask.claim;
    const reservation = { ask, node, size: ask.size };
    this.#byNode.set(node, reservation);
    const held = this.#byAsk.get(ask) ?? [];
    held.push(reservation);
    this.#byAsk.set(ask, held);
    partition.reserve(node);
    account.countReservation(user, ask.size, 1);
  }

  cancel(reservation: Reservation): void {
    const { ask, node, size } = reservation;
    const { account, user, partition } = ask.claim;
    const held = this.#byAsk.get(ask) ?? [];
    held.splice(held.lastIndexOf(reservation), 1);
    if (held.length === 0) this.#byAsk.delete(ask);
    this.#byNode.delete(node);
    this.#ripe.delete(reservation);
    partition.unreserve(node);
    account.countReservation(user, size, -1);
  }

  /** Cancels those of them that their ask, which may have changed, no longer needs. */
  review(reservations: readonly Reservation[]): void {
    for (const reservation of reservations.toReversed()) {
      const { ask, node, size } = reservation;
      const resized = size.memoryMb !== ask.size.memoryMb || size.vcores !== ask.size.vcores;
      if (resized || this.for(ask).length > ask.count || !ask.accepts(node)) this.cancel(reservation);
    }
  }

  /** Cancels what stands in the way of a container that has been promised this node. */
  makeWayFor({ ask, node }: Choice): void {
    const there = this.on(node);
    if (there !== undefined) this.cancel(there);
    const own = this.for(ask).at(-1);
    if (own !== undefined && there?.ask !== ask) this.cancel(own);
  }

  noteMoreRoom(node: PoolNode): void {
    const reservation = this.#byNode.get(node);
    if (reservation?.ask.claim.partition.calculator.fits(reservation.size, node.free))
      this.#ripe.add(reservation);
  }

  /** Gives up one reservation whose container now fits, on its own node or on another. */
  redeem(): Choice | undefined {
    for (const reservation of this.#ripe) {
      this.cancel(reservation);
      return reservation;
    }
    for (const [ask, held] of this.#byAsk) {
      const node = ask.findRoom();
      const newest = held.at(-1);
      if (node === undefined || newest === undefined) continue;
      this.cancel(newest);
      return { ask, node };
    }
    return undefined;
  }
}
