import type { Clock, Timer } from '../../../shared/host/host.ts';
import type { Grant } from '../scheduler/claimant.ts';
import type { Partition } from '../scheduler/partition.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import { type Eviction, Plan } from './plan.ts';
import type { Assessment, Need } from './rules.ts';
import { Victims } from './victims.ts';

export type Enforcer = Readonly<{
  /** Ends the container, and releases its grant. */
  preempt(grant: Grant): void;
  allocateSoon(): void;
}>;

/** Takes containers back for starved queues: first a warning, and after the wait a kill, if the need remains. */
export class Preemptor {
  /** When each container that has been warned falls due. */
  #deadlinesMs = new Map<Grant, number>();
  #nextCheck: Timer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly scheduler: Scheduler,
    private readonly enforcer: Enforcer,
  ) {}

  isWarned(grant: Grant): boolean {
    return this.#deadlinesMs.has(grant);
  }

  get hasWarnings(): boolean {
    return this.#deadlinesMs.size > 0;
  }

  /** Only an allocation that leaves asks waiting can leave someone starved, so only that sets a timer. */
  noteAllocation(): void {
    const { policy, partitions, queues } = this.scheduler;
    if (policy.preemption === undefined || this.#nextCheck !== undefined) return;
    if ([...partitions.values()].some((partition) => queues.root.accountIn(partition).isAsking))
      this.#checkAfter(policy.preemption.intervalMs);
  }

  #checkAfter(delayMs: number): void {
    this.#nextCheck?.cancel();
    this.#nextCheck = this.clock.after(Math.ceil(delayMs), () => this.#check());
  }

  #check(): void {
    this.#nextCheck = undefined;
    const { policy, partitions, queues } = this.scheduler;
    const rules = policy.preemption;
    if (rules === undefined) {
      this.#deadlinesMs.clear();
      return;
    }
    const nowMs = this.clock.monotonicMs();
    let watching = false;
    const evictions = [...partitions.values()].flatMap((partition) => {
      const assessment = rules.assess(queues.root.accountIn(partition), nowMs);
      watching ||= assessment.watching === true;
      return this.#plan(partition, assessment);
    });

    const deadlineOf = (grant: Grant): number => this.#deadlinesMs.get(grant) ?? nowMs + rules.waitMs;
    const deadlinesMs = new Map<Grant, number>();
    let delayMs = rules.intervalMs;
    for (const eviction of evictions) {
      const dueMs = Math.max(nowMs, ...eviction.victims.map(deadlineOf));
      if (dueMs === nowMs) {
        this.#carryOut(eviction);
      } else {
        for (const victim of eviction.victims) deadlinesMs.set(victim, deadlineOf(victim));
        delayMs = Math.min(delayMs, dueMs - nowMs);
      }
    }
    this.#deadlinesMs = deadlinesMs;
    if (watching || this.hasWarnings) this.#checkAfter(delayMs);
  }

  #plan(partition: Partition, { needs, donors, allowance, lastResort }: Assessment): Eviction[] {
    const starved = needs.filter(({ claim, amount }) =>
      claim.asks.inOrder.some(({ size }) => partition.calculator.fits(size, amount)),
    );
    if (starved.length === 0) return [];
    this.#cancelOthersReservations(partition, starved);
    const victims = new Victims(donors, (grant) => this.isWarned(grant));
    const plan = new Plan(this.scheduler, partition, victims, allowance);
    if (donors.length > 0) for (const need of starved) plan.meet(need);
    return plan.evictions.length === 0 && lastResort ? this.#plan(partition, lastResort()) : plan.evictions;
  }

  /** Room that is only being saved up costs no work to take. What the starved can't use is reserved again. */
  #cancelOthersReservations(partition: Partition, starved: readonly Need[]): void {
    const { reservations } = this.scheduler;
    const claims = new Set(starved.map(({ claim }) => claim));
    for (const reservation of reservations.all) {
      const { claim } = reservation.ask;
      if (claim.partition !== partition || claims.has(claim)) continue;
      reservations.cancel(reservation);
      this.enforcer.allocateSoon();
    }
  }

  #carryOut({ victims, heirs }: Eviction): void {
    for (const victim of victims) {
      // An ApplicationMaster among the earlier victims has taken its other containers with it.
      if (victim.claim.grants.has(victim)) this.enforcer.preempt(victim);
    }
    for (const heir of heirs) this.scheduler.earmark(heir);
    this.enforcer.allocateSoon();
  }
}
