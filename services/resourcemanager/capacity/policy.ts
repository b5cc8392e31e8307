import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import { CapacityPreemption } from '../preemption/capacity-preemption.ts';
import type { CapacityPreemptionSettings } from '../preemption/capacity-settings.ts';
import type { Account } from '../scheduler/account.ts';
import type { Ask } from '../scheduler/ask.ts';
import { MEMORY_ONLY } from '../scheduler/calculator.ts';
import type { Claim, Claimant } from '../scheduler/claimant.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { LocalityDelays } from '../scheduler/placement.ts';
import type { Applicant, Limit, Policy, QueueStanding, QueueTerms, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { QueueTree } from '../scheduler/queue-tree.ts';
import { eachKind, roundDown, roundUp } from '../scheduler/resources.ts';
import type { CapacityRules, QueueRules } from './configuration.ts';

/** The rules of Hadoop's CapacityScheduler. */
export class CapacityPolicy implements Policy {
  readonly name = 'CapacityScheduler';
  readonly savesUpAtMaximum = true;
  readonly calculator = MEMORY_ONLY;
  readonly preemption: CapacityPreemption | undefined;
  readonly #rulesByPath = new Map<string, QueueRules>();

  constructor(
    private readonly rules: CapacityRules,
    preemption?: CapacityPreemptionSettings,
  ) {
    const userLimit = ({ account, partition }: Claim): Resource => ({
      ...partition.total,
      memoryMb: this.#userLimitMb(account),
    });
    this.preemption = preemption && new CapacityPreemption(preemption, this, userLimit);
    this.#index(rules.root);
  }

  layout(): QueueRules {
    return this.rules.root;
  }

  standing({ queue, partition }: Account): QueueStanding {
    const { guaranteedShare, maximumShare, stopped } = this.#rulesOf(queue);
    const partOfAll = (share: number): Resource =>
      eachKind((kind) => Math.round(partition.total[kind] * share));
    return {
      guarantee: partOfAll(guaranteedShare),
      maximum: partOfAll(maximumShare),
      guaranteedShare,
      maximumShare,
      stopped,
    };
  }

  terms(): QueueTerms {
    return { defaultLabel: NO_LABEL, defaultPriority: 0 };
  }

  route({ queue }: Applicant, queues: QueueTree): Routing {
    const name = queue || 'default';
    const [leaf, ...namesakes] = queues.named(name);
    if (leaf === undefined) {
      const leaves = queues.root.subtree().filter(({ isLeaf }) => isLeaf);
      return {
        refusal: `to unknown queue: ${name}. The queues are ${leaves.map(({ path }) => path).join(', ')}`,
      };
    }
    if (namesakes.length > 0)
      return { refusal: `to ambiguous queue: ${name} please use full queue path instead.` };
    return leaf.isLeaf ? { leaf } : { refusal: `to non-leaf queue : ${name}` };
  }

  permits(): boolean {
    return true;
  }

  mayUseLabel(_queue: Queue, label: string): boolean {
    return label === NO_LABEL;
  }

  mostReservations({ count }: Ask): number {
    return count;
  }

  refusal(queue: Queue, user: string): string | undefined {
    const { stopped, maxApplications, minimumUserPercent, userLimitFactor } = this.#rulesOf(queue);
    if (stopped) return `Queue ${queue.path} is STOPPED`;
    // The root's limit is the whole cluster's. Those of the parents in between do not bind.
    const limited = queue.lineage.filter((each) => each.isLeaf || each.parent === undefined);
    const full = limited.find((each) => each.applications >= this.#rulesOf(each).maxApplications);
    if (full !== undefined) return `Queue ${full.path} already has ${full.applications} applications`;
    const userShare = userLimitFactor === undefined ? 1 : (minimumUserPercent / 100) * userLimitFactor;
    const owned = queue.applicationsByUser.get(user) ?? 0;
    if (owned < Math.trunc(Math.fround(maxApplications * userShare))) return undefined;
    return `Queue ${queue.path} already has ${owned} applications from user ${user}`;
  }

  /** The queue that is furthest below its guarantee goes first, and those with none go last. */
  compareQueues(a: Account, b: Account): number {
    const shareOfA = this.#rulesOf(a.queue).guaranteedShare;
    const shareOfB = this.#rulesOf(b.queue).guaranteedShare;
    if (shareOfA === 0 && shareOfB === 0) return a.used.memoryMb - b.used.memoryMb;
    return a.used.memoryMb * shareOfB - b.used.memoryMb * shareOfA || shareOfB - shareOfA;
  }

  compareClaims({ claimant: a }: Claim, { claimant: b }: Claim): number {
    return b.priority - a.priority || a.order - b.order;
  }

  limitOnActivating({ home: { account, user }, masterSize }: Claimant): Limit | undefined {
    // Otherwise a limit that is smaller than one ApplicationMaster would stop the queue for good.
    if (account.masters.containers === 0) return undefined;
    const { masterShare, minimumUserPercent, userLimitFactor } = this.#rulesOf(account.queue);
    const minimumMb = account.partition.minimum.memoryMb;
    const whole = (amountMb: number): number => roundUp(Math.round(amountMb), minimumMb);
    const guaranteeMb = this.standing(account).guarantee.memoryMb;
    const reachMb = roundDown(account.used.memoryMb + this.#roomMb(account), minimumMb);
    const queueLimitMb = whole(Math.max(guaranteeMb, reachMb) * masterShare);
    if (account.masters.memoryMb + masterSize.memoryMb > queueLimitMb)
      return limit('queue-masters', account, queueLimitMb, account.masters, 'maximum-am-resource-percent');

    const userShare = Math.max(minimumUserPercent / 100, 1 / Math.max(account.askingUsers, 1));
    const scale = userLimitFactor === undefined ? 1 : userLimitFactor * userShare;
    const limitMb = whole(guaranteeMb * masterShare * scale);
    if (user.masters.memoryMb + masterSize.memoryMb <= limitMb) return undefined;
    return limit('user-masters', account, limitMb, user.masters, 'maximum-am-resource-percent');
  }

  limitOnQueue(account: Account, size: Resource): Limit | undefined {
    const limitMb = this.standing(account).maximum.memoryMb;
    if (account.used.memoryMb + size.memoryMb <= limitMb) return undefined;
    return limit('queue-maximum', account, limitMb, account.used, 'maximum-capacity');
  }

  /** As in Hadoop, a user is stopped only when already past the limit, so one container may overshoot it. */
  limitOnUser({ account, user }: Claim): Limit | undefined {
    const limitMb = this.#userLimitMb(account);
    return user.used.memoryMb > limitMb
      ? limit('user-limit', account, limitMb, user.used, 'user-limit-factor')
      : undefined;
  }

  headroom({ account, user, partition }: Claim): Resource {
    const roomMb = Math.min(this.#userLimitMb(account) - user.used.memoryMb, this.#roomMb(account));
    return { memoryMb: roundDown(roomMb, partition.minimum.memoryMb), vcores: partition.total.vcores };
  }

  /** Hadoop counts the node heartbeats that an ask lets pass. These are the times that they would take. */
  localityDelays({ count, locationCount, claim }: Ask): LocalityDelays {
    const { nodeLocalityDelay, rackLocalityAdditionalDelay, heartbeatMs } = this.rules;
    if (locationCount === 0) return { rackMs: 0, anywhereMs: 0 };
    const nodes = claim.partition.size;
    const timeOfMs = (misses: number): number =>
      (Math.floor(Math.min(Math.max(misses, 0), nodes)) / nodes) * heartbeatMs;
    const missesForAnywhere =
      rackLocalityAdditionalDelay >= 0
        ? nodeLocalityDelay + rackLocalityAdditionalDelay
        : (count * Math.min(locationCount, nodes)) / nodes;
    return { rackMs: timeOfMs(nodeLocalityDelay), anywhereMs: timeOfMs(missesForAnywhere) };
  }

  /** An even split among the users who want more, but no less than their minimum, and capped by the factor. */
  #userLimitMb(account: Account): number {
    const { minimumUserPercent, userLimitFactor } = this.#rulesOf(account.queue);
    const minimumMb = account.partition.minimum.memoryMb;
    const { guarantee, maximum } = this.standing(account);
    const capacityMb = Math.max(guarantee.memoryMb, minimumMb);
    const currentMb = account.used.memoryMb < capacityMb ? capacityMb : account.used.memoryMb + minimumMb;
    const evenSplitMb = (account.usedByAskingUsers.memoryMb + minimumMb) / Math.max(account.askingUsers, 1);
    const ceilingMb =
      userLimitFactor === undefined || guarantee.memoryMb === 0
        ? roundDown(maximum.memoryMb, minimumMb)
        : Math.floor(capacityMb * userLimitFactor);
    return roundUp(
      Math.min(ceilingMb, Math.max(evenSplitMb, (currentMb * minimumUserPercent) / 100)),
      minimumMb,
    );
  }

  /** How much the queue can grow before it, or one above it, is at its maximum. */
  #roomMb({ lineage }: Account): number {
    return Math.min(...lineage.map((each) => this.standing(each).maximum.memoryMb - each.used.memoryMb));
  }

  #rulesOf({ path }: Queue): QueueRules {
    const rules = this.#rulesByPath.get(path);
    invariant(rules, 'a queue has no rules');
    return rules;
  }

  #index(rules: QueueRules): void {
    this.#rulesByPath.set(rules.path, rules);
    for (const child of rules.children) this.#index(child);
  }
}

function limit(
  kind: Limit['kind'],
  { queue }: Account,
  memoryMb: number,
  used: Resource,
  key: string,
): Limit {
  return {
    kind,
    queue,
    limit: { memoryMb, vcores: 0 },
    used,
    key: `yarn.scheduler.capacity.${queue.path}.${key}`,
  };
}
