import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import type { Ask } from '../scheduler/ask.ts';
import type { Grant } from '../scheduler/claimant.ts';
import type { Partition, PoolNode } from '../scheduler/partition.ts';
import { minus, NO_RESOURCES, plus } from '../scheduler/resources.ts';
import type { Choice } from '../scheduler/round.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import type { Need } from './rules.ts';
import { sizeOf, type Victims } from './victims.ts';

/** Containers that are to end together, and those that get their room. */
export type Eviction = Readonly<{ victims: readonly Grant[]; heirs: Choice[] }>;

/** The node for one container, and those that have to end before it can start. */
type Opening = Readonly<{ node: PoolNode; victims: readonly Grant[] }>;

/** The evictions of one check in one partition. A container is chosen only if its end lets a starved one start. */
export class Plan {
  readonly evictions: Eviction[] = [];
  #taken = NO_RESOURCES;
  /** How the evictions so far change what each node and queue holds. */
  readonly #changes = new Map<PoolNode | Account, Resource>();
  /** The nodes that have room left after an eviction. */
  readonly #leftovers = new Map<PoolNode, Eviction>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly partition: Partition,
    private readonly victims: Victims,
    private readonly allowance = partition.total,
  ) {}

  meet({ claim, amount }: Need): void {
    let owed = amount;
    for (const ask of claim.asks.inOrder) {
      let unmet = ask.count;
      for (; unmet > 0 && this.#fits(ask.size, owed); unmet--) {
        const opening = this.#openingFor(ask);
        if (opening === undefined) break;
        this.#add(ask, opening);
        owed = minus(owed, ask.size);
      }
      // As in allocation, an ask that is tied to certain places does not hold back less urgent ones.
      if (unmet > 0 && ask.acceptsAnyNode) return;
    }
  }

  #openingFor(ask: Ask): Opening | undefined {
    const chosen = this.#victimsForMaxima(ask);
    if (chosen === undefined) return undefined;
    const likely = [ask.findRoom(), ...chosen.map(({ node }) => node), ...this.#leftovers.keys()];
    const node = likely.find(
      (each) => each !== undefined && this.#suits(ask, each) && this.#hasRoom(each, ask, chosen),
    );
    if (node !== undefined && chosen.length === 0) return { node, victims: [] };
    if (this.#fits(this.allowance, this.#taken)) return undefined;
    return node === undefined ? this.#clearNode(ask, chosen) : { node, victims: chosen };
  }

  /** A parent at its maximum is helped only by victims below it, whatever room the nodes have. */
  #victimsForMaxima(ask: Ask): Grant[] | undefined {
    const chosen: Grant[] = [];
    // The root's maximum is the room on the nodes.
    for (const account of ask.claim.account.lineage.slice(0, -1)) {
      const held = plus(account.held, this.#changeIn(account));
      const room = minus(this.scheduler.policy.standing(account).maximum, held);
      const hasRoom = (): boolean => this.#fits(ask.size, plus(room, sizeOf(chosen)));
      if (hasRoom()) continue;
      for (const grant of this.victims) {
        if (!grant.claim.account.lineage.includes(account) || !this.victims.canAdd(grant, chosen)) continue;
        chosen.push(grant);
        if (hasRoom()) break;
      }
      if (!hasRoom()) return undefined;
    }
    return chosen;
  }

  /** Goes down the victims until those on some node make enough room there. */
  #clearNode(ask: Ask, chosen: readonly Grant[]): Opening | undefined {
    const byNode = new Map<PoolNode, readonly Grant[]>();
    for (const grant of this.victims) {
      const { node } = grant;
      const others = byNode.get(node) ?? chosen;
      if (!this.#suits(ask, node) || !this.victims.canAdd(grant, others)) continue;
      let victims = [...others, grant];
      byNode.set(node, victims);
      if (!this.#hasRoom(node, ask, victims)) continue;
      // A large victim may have made the small ones before it needless.
      for (const spared of others.slice(chosen.length).reverse()) {
        const rest = victims.filter((victim) => victim !== spared);
        if (this.#hasRoom(node, ask, rest)) victims = rest;
      }
      return { node, victims };
    }
    return undefined;
  }

  #add(ask: Ask, { node, victims }: Opening): void {
    const earlier = victims.length === 0 ? this.#leftovers.get(node) : undefined;
    const eviction = earlier ?? { victims, heirs: [] };
    if (earlier === undefined) this.evictions.push(eviction);
    eviction.heirs.push({ ask, node });
    this.#taken = plus(this.#taken, sizeOf(victims));
    for (const victim of victims) {
      this.victims.take(victim);
      this.#count([victim.node, ...victim.claim.account.lineage], victim.size, -1);
    }
    this.#count([node, ...ask.claim.account.lineage], ask.size, 1);
    if (this.#fits(this.partition.minimum, this.#roomOn(node))) this.#leftovers.set(node, eviction);
    else this.#leftovers.delete(node);
  }

  #count(holders: readonly (PoolNode | Account)[], size: Resource, count: 1 | -1): void {
    for (const holder of holders) this.#changes.set(holder, plus(this.#changeIn(holder), size, count));
  }

  #suits(ask: Ask, node: PoolNode): boolean {
    return !node.draining && ask.accepts(node);
  }

  #hasRoom(node: PoolNode, ask: Ask, victims: readonly Grant[]): boolean {
    const freed = sizeOf(victims.filter((victim) => victim.node === node));
    return this.#fits(ask.size, plus(this.#roomOn(node), freed));
  }

  #roomOn(node: PoolNode): Resource {
    return minus(node.free, this.#changeIn(node));
  }

  #changeIn(holder: PoolNode | Account): Resource {
    return this.#changes.get(holder) ?? NO_RESOURCES;
  }

  #fits(size: Resource, room: Resource): boolean {
    return this.partition.calculator.fits(size, room);
  }
}
