import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Assessment, Donor, Need, PreemptionRules } from '../preemption/rules.ts';
import type { Account } from '../scheduler/account.ts';
import { DOMINANT } from '../scheduler/calculator.ts';
import type { Claim } from '../scheduler/claimant.ts';
import type { Policy } from '../scheduler/policy.ts';
import { eachKind, minus, NO_RESOURCES, plus } from '../scheduler/resources.ts';
import { demandOfClaim, neededOfMinimum } from './demand.ts';
import type { FairQueues } from './queues.ts';
import type { FairSettings } from './settings.ts';
import { calculatorOf, type FairShares, runningClaimsIn } from './shares.ts';

/** Since when each application has been below its fair share, and each leaf below its minimum. */
type StarvedSince = Map<Claim | Account, number>;

/** Notes that it starves now, and says whether it has done so for that long. */
type HasStarvedFor = (starved: Claim | Account, timeoutMs: number) => boolean;

/** Applications above their fair share give to those that have starved for their queue's timeout. */
export class FairPreemption implements PreemptionRules {
  readonly negotiable = false;
  readonly intervalMs: number;
  readonly waitMs: number;
  readonly #starvedByPartition = new WeakMap<Account, StarvedSince>();

  constructor(
    private readonly settings: FairSettings,
    private readonly policy: Policy,
    private readonly queues: FairQueues,
    private readonly shares: FairShares,
  ) {
    this.intervalMs = settings.updateIntervalMs;
    this.waitMs = settings.waitBeforeKillMs;
  }

  assess(root: Account, nowMs: number): Assessment {
    const before = this.#starvedByPartition.get(root);
    const starved: StarvedSince = new Map();
    this.#starvedByPartition.set(root, starved);
    const hasStarvedFor: HasStarvedFor = (who, timeoutMs) => {
      const sinceMs = before?.get(who) ?? nowMs;
      if (Number.isFinite(timeoutMs)) starved.set(who, sinceMs);
      return nowMs - sinceMs >= timeoutMs;
    };
    const needs = this.#askingLeaves(root).flatMap((leaf) => this.#needsIn(leaf, hasStarvedFor));
    const watching = starved.size > 0;
    const isBusy = DOMINANT.share(root.held, root.partition.total) > this.settings.preemptsAboveUtilization;
    return isBusy && needs.length > 0
      ? { needs, donors: this.#donors(root), watching }
      : { needs: [], donors: [], watching };
  }

  /** In the order in which they would be served. */
  #askingLeaves(account: Account): Account[] {
    if (account.askingClaims.length > 0) return [account];
    return account.askingChildren
      .toSorted((a, b) => this.policy.compareQueues(a, b))
      .flatMap((child) => this.#askingLeaves(child));
  }

  #needsIn(leaf: Account, hasStarvedFor: HasStarvedFor): Need[] {
    const { minShareTimeoutMs, fairShareTimeoutMs } = this.queues.rulesOf(leaf.queue).preemption;
    const shareOf = this.shares.within(leaf);
    // Room is of no use to an ApplicationMaster that maxAMShare holds back.
    const claims = leaf.askingClaims.filter((claim) => this.policy.limitOnUser(claim) === undefined);
    const forFairShare = claims
      .sort((a, b) => this.policy.compareClaims(a, b))
      .map((claim) => {
        const lack = this.#lackOfFairShare(claim, shareOf(claim));
        const isDue = lack.memoryMb > 0 && lack.vcores > 0 && hasStarvedFor(claim, fairShareTimeoutMs);
        return { claim, amount: isDue ? lack : NO_RESOURCES };
      });
    const lackMb = neededOfMinimum(this.queues, leaf, 'memoryMb') - leaf.held.memoryMb;
    const needs =
      lackMb > 0 && hasStarvedFor(leaf, minShareTimeoutMs) ? raisedTo(lackMb, forFairShare) : forFairShare;
    return needs.filter(({ amount }) => amount.memoryMb > 0);
  }

  #lackOfFairShare(claim: Claim, share: Resource): Resource {
    const { sharing, preemption } = this.queues.rulesOf(claim.account.queue);
    const owed = eachKind((kind) =>
      Math.min(Math.floor(share[kind] * preemption.threshold), demandOfClaim(claim, kind)),
    );
    if (sharing !== 'drf') return ofMemory(owed.memoryMb - claim.used.memoryMb);
    const { total } = claim.partition;
    const dominantShare = DOMINANT.share(owed, total);
    return eachKind((kind) => Math.round(total[kind] * dominantShare) - claim.used[kind]);
  }

  /** Whoever is furthest above its share loses first, and nobody is taken below it. */
  #donors({ queue: root, partition }: Account): Donor[] {
    const donors = root.subtree().flatMap((queue) => {
      const { sharing, preemption } = this.queues.rulesOf(queue);
      if (!preemption.preemptable || queue.claimants.size === 0) return [];
      const partOf = (amount: Resource): number => calculatorOf(sharing).share(amount, partition.total);
      const leaf = queue.accountIn(partition);
      const shareOf = this.shares.within(leaf);
      return runningClaimsIn(leaf).map((claim) => ({
        claims: [claim],
        keepsMasters: !this.settings.preemptsMastersIn(queue.path),
        excess: partOf(claim.used) - partOf(shareOf(claim)),
        canSpare: (size: Resource, taken: Resource) =>
          partOf(minus(claim.used, plus(taken, size))) >= partOf(shareOf(claim)),
      }));
    });
    return donors.filter(({ excess }) => excess > 0).sort((a, b) => b.excess - a.excess);
  }
}

/** Adds to the needs, in turn and as far as each asks, until together they make up the lack. */
function raisedTo(lackMb: number, needs: readonly Need[]): Need[] {
  let restMb = needs.reduce((rest, { amount }) => rest - amount.memoryMb, lackMb);
  return needs.map(({ claim, amount }) => {
    const askedMb = demandOfClaim(claim, 'memoryMb') - claim.used.memoryMb;
    const moreMb = Math.min(restMb, askedMb - amount.memoryMb);
    if (moreMb <= 0) return { claim, amount };
    restMb -= moreMb;
    return { claim, amount: ofMemory(amount.memoryMb + moreMb) };
  });
}

/** With whatever cores its containers need. */
function ofMemory(memoryMb: number): Resource {
  return { memoryMb, vcores: Number.POSITIVE_INFINITY };
}
