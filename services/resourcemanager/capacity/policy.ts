import { invariant } from '../../../shared/util/errors.ts';
import type { Ask } from '../scheduler/ask.ts';
import type { NodePool } from '../scheduler/node-pool.ts';
import type { LocalityDelays } from '../scheduler/placement.ts';
import type { Limit, Policy } from '../scheduler/policy.ts';
import type { Claimant, Queue } from '../scheduler/queue.ts';
import { roundDown, roundUp } from '../scheduler/resources.ts';
import type { CapacityRules, QueueRules } from './configuration.ts';

/** The rules of Hadoop's CapacityScheduler. */
export class CapacityPolicy implements Policy {
  readonly layout: QueueRules;
  readonly #rulesByPath = new Map<string, QueueRules>();

  constructor(
    private readonly rules: CapacityRules,
    private readonly pool: NodePool,
  ) {
    this.layout = rules.root;
    this.#index(rules.root);
  }

  standing({ path }: Queue): QueueRules {
    const rules = this.#rulesByPath.get(path);
    invariant(rules, 'a queue has no rules');
    return rules;
  }

  refusal(queue: Queue, user: string): string | undefined {
    const { stopped, maxApplications, minimumUserPercent, userLimitFactor } = this.standing(queue);
    if (stopped) return `Queue ${queue.path} is STOPPED`;
    // The root's limit is the whole cluster's. Those of the parents in between do not bind.
    const limited = queue.lineage.filter((each) => each.isLeaf || each.parent === undefined);
    const full = limited.find((each) => each.applications >= this.standing(each).maxApplications);
    if (full !== undefined) return `Queue ${full.path} already has ${full.applications} applications`;
    const userShare = userLimitFactor === undefined ? 1 : (minimumUserPercent / 100) * userLimitFactor;
    const owned = queue.users.get(user)?.applications ?? 0;
    if (owned < Math.trunc(Math.fround(maxApplications * userShare))) return undefined;
    return `Queue ${queue.path} already has ${owned} applications from user ${user}`;
  }

  /** The queue that is furthest below its guarantee goes first, and those with none go last. */
  compareQueues(a: Queue, b: Queue): number {
    const shareOfA = this.standing(a).guaranteedShare;
    const shareOfB = this.standing(b).guaranteedShare;
    if (shareOfA === 0 && shareOfB === 0) return a.used.memoryMb - b.used.memoryMb;
    return a.used.memoryMb * shareOfB - b.used.memoryMb * shareOfA || shareOfB - shareOfA;
  }

  compareClaimants(a: Claimant, b: Claimant): number {
    return a.order - b.order;
  }

  limitOnActivating({ queue, user, masterMb }: Claimant): Limit | undefined {
    // Otherwise a limit that is smaller than one ApplicationMaster would stop the queue for good.
    if (queue.mastersMb === 0) return undefined;
    const { masterShare, minimumUserPercent, userLimitFactor } = this.standing(queue);
    const guaranteeMb = this.#guaranteeMb(queue);
    const reachMb = roundDown(queue.used.memoryMb + this.#roomMb(queue), this.pool.minimumMb);
    const queueLimitMb = this.#wholeContainersMb(Math.max(guaranteeMb, reachMb) * masterShare);
    if (queue.mastersMb + masterMb > queueLimitMb)
      return { kind: 'queue-masters', queue, limitMb: queueLimitMb };

    const userShare = Math.max(minimumUserPercent / 100, 1 / Math.max(queue.askingUsers, 1));
    const scale = userLimitFactor === undefined ? 1 : userLimitFactor * userShare;
    const limitMb = this.#wholeContainersMb(guaranteeMb * masterShare * scale);
    return user.mastersMb + masterMb > limitMb ? { kind: 'user-masters', queue, limitMb } : undefined;
  }

  limitOnQueue(queue: Queue, sizeMb: number): Limit | undefined {
    const limitMb = this.#maximumMb(queue);
    return queue.used.memoryMb + sizeMb > limitMb ? { kind: 'queue-maximum', queue, limitMb } : undefined;
  }

  /** As in Hadoop, a user is stopped only when already past the limit, so one container may overshoot it. */
  limitOnUser({ queue, user }: Claimant): Limit | undefined {
    const limitMb = this.#userLimitMb(queue);
    return user.used.memoryMb > limitMb ? { kind: 'user-limit', queue, limitMb } : undefined;
  }

  headroomMb({ queue, user }: Claimant): number {
    const roomMb = Math.min(this.#userLimitMb(queue) - user.used.memoryMb, this.#roomMb(queue));
    return roundDown(Math.max(roomMb, 0), this.pool.minimumMb);
  }

  /** Hadoop counts the node heartbeats that an ask lets pass. These are the times that they would take. */
  localityDelays({ count, locationCount }: Ask): LocalityDelays {
    const { nodeLocalityDelay, rackLocalityAdditionalDelay, heartbeatMs } = this.rules;
    if (locationCount === 0) return { rackMs: 0, anywhereMs: 0 };
    const nodes = this.pool.size;
    const timeOfMs = (misses: number): number =>
      (Math.floor(Math.min(Math.max(misses, 0), nodes)) / nodes) * heartbeatMs;
    const missesForAnywhere =
      rackLocalityAdditionalDelay >= 0
        ? nodeLocalityDelay + rackLocalityAdditionalDelay
        : (count * Math.min(locationCount, nodes)) / nodes;
    return { rackMs: timeOfMs(nodeLocalityDelay), anywhereMs: timeOfMs(missesForAnywhere) };
  }

  /** An even split among the users who want more, but no less than their minimum, and capped by the factor. */
  #userLimitMb(queue: Queue): number {
    const { minimumUserPercent, userLimitFactor } = this.standing(queue);
    const { minimumMb } = this.pool;
    const guaranteeMb = this.#guaranteeMb(queue);
    const capacityMb = Math.max(guaranteeMb, minimumMb);
    const currentMb = queue.used.memoryMb < capacityMb ? capacityMb : queue.used.memoryMb + minimumMb;
    const evenSplitMb = (queue.askingUsersMb + minimumMb) / Math.max(queue.askingUsers, 1);
    const ceilingMb =
      userLimitFactor === undefined || guaranteeMb === 0
        ? roundDown(this.#maximumMb(queue), minimumMb)
        : Math.floor(capacityMb * userLimitFactor);
    return roundUp(
      Math.min(ceilingMb, Math.max(evenSplitMb, (currentMb * minimumUserPercent) / 100)),
      minimumMb,
    );
  }

  /** How much the queue can grow before it, or one above it, is at its maximum. */
  #roomMb(queue: Queue): number {
    return Math.min(...queue.lineage.map((each) => this.#maximumMb(each) - each.used.memoryMb));
  }

  #guaranteeMb(queue: Queue): number {
    return this.#clusterMb(this.standing(queue).guaranteedShare);
  }

  #maximumMb(queue: Queue): number {
    return this.#clusterMb(this.standing(queue).maximumShare);
  }

  #clusterMb(share: number): number {
    return Math.round(this.pool.total.memoryMb * share);
  }

  /** Rounds to the megabyte first, lest 0.1 of 30 GB come out a hair over 3 GB and so become 4. */
  #wholeContainersMb(amountMb: number): number {
    return roundUp(Math.round(amountMb), this.pool.minimumMb);
  }

  #index(rules: QueueRules): void {
    this.#rulesByPath.set(rules.path, rules);
    for (const child of rules.children) this.#index(child);
  }
}
